/* What the three grammars read, and that printing gives it back. */
#include "harness.h"

#include "base/random.h"
#include "syntax/names.h"
#include "syntax/parse.h"
#include "syntax/print.h"

#include <string.h>

#define PROLOG FY_SYNTAX_PROLOG
#define KIF FY_SYNTAX_KIF
#define INFIX FY_SYNTAX_INFIX

typedef struct {
    fy_terms *terms;
    fy_source source;
    fy_tree tree;
    fy_diagnostics diagnostics;
    fy_status status;
} reading;

static void release(void *object) {
    reading *read = object;
    fy_tree_free(&read->tree);
    fy_source_free(&read->source);
    fy_diagnostics_free(&read->diagnostics);
    fy_terms_free(read->terms);
    free(read);
}

/* Reads `text` in place of whatever `read` held, with the same terms. */
static void read_again(reading *read, const char *text, fy_syntax syntax, bool phrases) {
    fy_tree_free(&read->tree);
    fy_source_free(&read->source);
    ck_assert(fy_source_decode(&read->source, "test", text, strlen(text), &read->diagnostics) == FY_OK);
    read->status = (phrases ? fy_parse_phrases : fy_parse_rules)(&read->source, syntax, read->terms, &read->tree,
                                                                 &read->diagnostics);
}

static reading *read_text_as(const char *text, fy_syntax syntax, bool phrases) {
    reading *read = FY_ALLOCATE(reading, 1);
    ck_assert(read);
    test_defer(release, read);
    read->terms = fy_terms_new();
    read_again(read, text, syntax, phrases);
    return read;
}

#define ASSERT_PARSED(read)                                                                                            \
    ck_assert_msg((read)->status == FY_OK, "%.500s: %s", (read)->source.text,                                          \
                  (read)->status ? (read)->diagnostics.list.items[0].detail.message : "")

static void describe(fy_text *out, const fy_node *node, fy_syntax syntax) {
    fy_text_add(out, node->count > 0 ? "(" : "");
    if (node->kind == FY_NODE_VARIABLE)
        fy_text_format(out, "<%s>", node->symbol->name);
    else if (node->kind == FY_NODE_LIST)
        fy_text_add(out, "list");
    else
        fy_print_prefix(out, node->symbol, syntax);
    for (uint32_t i = 0; i < node->count; i++) {
        fy_text_add_char(out, ' ');
        describe(out, node->children[i], syntax);
    }
    fy_text_add(out, node->count > 0 ? ")" : "");
}

static const struct {
    fy_syntax syntax;
    const char *text, *trees;
} texts[] = {
    {PROLOG, "a :- b, c, d ; e -> f ; g.", "(:- a (; (',' b c d) (-> e f) g))"},
    {PROLOG, "p(X, _, _Y, Émile, été).", "(p <X> <_> <_Y> <Émile> été)"},
    {PROLOG, "p(1-2-3, 1 -2, 1 - -2, - 1, -(1), -a).", "(p (- (- 1 2) 3) (- 1 2) (- 1 -2) (- 1) (- 1) (- a))"},
    {PROLOG, "X is 1+2*3 mod 4^5^6.", "(is <X> (+ 1 (mod (* 2 3) (^ 4 (^ 5 6)))))"},
    {PROLOG, "a :- \\+ b, \\+(c), \\+ (d, e), not f.", "(:- a (',' (\\+ b) (\\+ c) (\\+ (',' d e)) (not f)))"},
    {PROLOG, "a :- @<(A, B), A-(B), (c | d).", "(:- a (',' (@< <A> <B>) (- <A> <B>) ('|' c d)))"},
    {PROLOG, "p([], [a, b|T], [-, +], (a, b), a :- b).", "(p [] (list a b <T>) (list - + []) (',' a b) (:- a b))"},
    {PROLOG, "p('it''s', 'a\\n\\x41\\', 'Up 2'(x), ♔).", "(p 'it\\'s' 'a\\nA' ('Up 2' x) ♔)"},
    {PROLOG, "p(007, 0x1F, 0b11, 0'a, 1_000, -9223372036854775808).", "(p 7 31 3 97 1000 -9223372036854775808)"},
    {PROLOG, ":- dynamic a/1, b/2. on(table). table(x).", "(:- (dynamic (',' (/ a 1) (/ b 2)))) (on table) (table x)"},
    {PROLOG, "/** a. */ b. % c.\nd /* * / */ .", "b d"},
    {PROLOG, "/* games/*.gdl */ a. /* b */ c.", "a c"},
    {KIF, "(<= (Legal ?X (p)) (NOT (q ?x)))", "(<= (legal <?x> p) (not (q <?x>)))"},
    {KIF, "(++ 007 -1 -0 9223372036854775808 É) bare;c\n(1 2)", "(++ 007 -1 -0 9223372036854775808 é) bare (1 2)"},
    {KIF, "(<= a\n(b)\n  (<= c d))", "(<= a b (<= c d))"},
    {INFIX, "a :- b & ~c | d e(X,_)", "(:- a (| (& b (~ c)) d)) (e <X> <_>)"},
    {INFIX, "m :: p & q ==> ~p & (r ==> s)", "(:: m (==> (& p q) (& (~ p) (==> r s))))"},
    {INFIX, "p(a-b, 3.5, -3, \"x y\", [a,b], H!I!T)", "(p a-b 3.5 -3 \"x y\" (list a b []) (list <H> <I> <T>))"},
    {INFIX, "p\n(a) q :- not r", "(p a) (:- q (~ r))"},
    {INFIX, "a :- done. b", "(:- a done.) b"},
    {INFIX, "p(x). a :- done. b", "(p x) (:- a done) b"},
};

START_TEST(builds_trees) {
    reading *read = read_text_as(texts[_i].text, texts[_i].syntax, false);
    ASSERT_PARSED(read);
    fy_text trees = {0};
    for (size_t i = 0; i < read->tree.sentences.count; i++) {
        fy_text_add(&trees, i > 0 ? " " : "");
        describe(&trees, read->tree.sentences.items[i], texts[_i].syntax);
    }
    ck_assert_str_eq(fy_text_string(&trees), texts[_i].trees);
    fy_text_free(&trees);
}
END_TEST

static const struct {
    fy_syntax syntax;
    const char *text;
} detections[] = {
    {KIF, "\n ; a & b.\n(role x)"},
    {KIF, "calm\n(role x)"},
    {INFIX, "role(x) init(a)"},
    {INFIX, "role(x). a :- b & c."},
    {INFIX, "% (a, b).\nm :: p"},
    {PROLOG, "role(x)."},
    {PROLOG, "p :- (init ; q)."},
    {PROLOG, "role('R & D'). % ~\n"},
    {PROLOG, "/* a & b */ role(x)"},
    {PROLOG, "a :- b, c"},
    {PROLOG, ":- op(200, xfy, &).\np(a & b & ~c)."},
    {PROLOG, "a :- b, c, d & e."},
    {INFIX, "a :- b, c & d & e"},
};

START_TEST(detects_by_content) {
    reading *read = read_text_as(detections[_i].text, FY_SYNTAX_DETECT, false);
    ck_assert_msg(read->tree.syntax == detections[_i].syntax, "%s", detections[_i].text);
}
END_TEST

START_TEST(spans_keep_the_spelling) {
    reading *read = read_text_as("; é\n(Role  (Big Ö))", KIF, false);
    fy_span span = read->tree.sentences.items[0]->children[0]->span;
    ck_assert_str_eq(test_format("%.*s", (int)(span.end - span.start), read->source.text + span.start), "(Big Ö)");
    ck_assert_uint_eq(read->tree.comments.items[0].end, strlen("; é"));
}
END_TEST

START_TEST(reads_several_phrases) {
    reading *read = read_text_as("mark(1, 1) noop \\+ p.", PROLOG, true);
    ASSERT_PARSED(read);
    ck_assert_uint_eq(read->tree.sentences.count, 3);
}
END_TEST

static const struct {
    fy_syntax syntax;
    const char *start, *before, *middle, *after, *end;
    int count;
    fy_status status;
} repetitions[] = {
    {KIF, "", "(f ", "a", ")", "", 1000, FY_OK},
    {KIF, "", "(f ", "a", ")", "", 1001, FY_LIMIT},
    {KIF, "(f", " a", "", "", ")", 50000, FY_OK},
    {PROLOG, "", "f(a, ", "a", ")", ".", 1000, FY_OK},
    {PROLOG, "", "(", "a", ")", ".", 1001, FY_LIMIT},
    {PROLOG, "", "1+", "1", "", ".", 1000, FY_OK},
    {PROLOG, "", "1+", "1", "", ".", 1001, FY_LIMIT},
    {PROLOG, "", "\\+ ", "a", "", ".", 50000, FY_LIMIT},
    {PROLOG, "", "a -> ", "a", "", ".", 50000, FY_LIMIT},
    {PROLOG, "p([", "a,", "a", "", "]).", 50000, FY_OK},
    {PROLOG, "p :- ", "a, ", "a", "; a", ".", 50000, FY_OK},
    {PROLOG, "p. %", "long ", "", "", "", 50000, FY_OK},
    {INFIX, "p :- ", "~", "a", "", "", 50000, FY_LIMIT},
    {INFIX, "p :- ", "a & ", "a", "", "", 50000, FY_OK},
    {INFIX, "p(", "a!", "a", "", ")", 50000, FY_OK},
};

START_TEST(limits_depth_but_not_length) {
    fy_text text = {0};
    fy_text_add(&text, repetitions[_i].start);
    for (int i = 0; i < repetitions[_i].count; i++)
        fy_text_add(&text, repetitions[_i].before);
    fy_text_add(&text, repetitions[_i].middle);
    for (int i = 0; i < repetitions[_i].count; i++)
        fy_text_add(&text, repetitions[_i].after);
    fy_text_add(&text, repetitions[_i].end);
    reading *read = read_text_as(test_keep(text.bytes), repetitions[_i].syntax, false);
    ck_assert_msg(read->status == repetitions[_i].status, "row %d: status %d", _i, read->status);
    if (read->status != FY_OK)
        ck_assert_uint_eq(fy_source_locate(&read->source, read->diagnostics.list.items[0].detail.span).line, 1);
}
END_TEST

static const fy_term *random_atom(fy_random *random, fy_terms *terms, fy_syntax syntax) {
    static const char *const names[] = {
        "a",  "b_1", "Big", "",    "two words", "it's", "\\",  "\n",    "\x1B", "é",  "É",        "♔",   "漢",
        "+",  "-",   "*",   "^",   "**",        "=",    ":-",  ",",     ";",    "|",  "->",       "\\+", ":",
        "is", "mod", "not", "007", "1a",        ".",    "/*",  "table", "!",    "{}", "dynamic",  "<",   "a-b",
        "&",  "~",   "%",   "a.b", "\"a b\"",   "?-",   "=..", "_",     "a(",   "[]", "\xC2\xA0",
    };
    for (;;) {
        const char *name = names[fy_random_below(random, FY_COUNT(names))];
        if (syntax == PROLOG || (fy_spells_atom(name, syntax) && name[0] != '['))
            return fy_atom(terms, name);
    }
}

static const fy_term *random_term(fy_random *random, fy_terms *terms, fy_syntax syntax, int depth) {
    uint32_t shape = fy_random_below(random, depth == 0 ? 2 : 8);
    if (shape == 0) {
        const fy_term *atom = random_atom(random, terms, syntax);
        return syntax == PROLOG && fy_random_below(random, 4) == 0 ? fy_string(terms, atom->name, strlen(atom->name))
                                                                   : atom;
    }
    if (shape == 1)
        return fy_integer(terms, (int64_t)fy_random_below(random, 7) - 3);
    const fy_term *args[3];
    for (size_t i = 0; i < FY_COUNT(args); i++)
        args[i] = random_term(random, terms, syntax, depth - 1);
    if (shape == 2 && syntax != KIF)
        return fy_random_below(random, 2) ? fy_list(terms, 3, args) : fy_cons(terms, args[0], args[1]);
    return fy_compound(terms, random_atom(random, terms, syntax), shape <= 4 ? 1 : 2 + (shape == 7), args);
}

START_TEST(parsing_undoes_printing) {
    fy_syntax syntax = (fy_syntax)_i;
    fy_random random = {2024};
    reading *read = read_text_as("", syntax, true);
    fy_text text = {0};
    for (int round = 0; round < 3000; round++) {
        const fy_term *term = random_term(&random, read->terms, syntax, round % 4), *again;
        fy_error error;
        fy_text_truncate(&text, 0);
        fy_print_term(&text, term, syntax, NULL);
        read_again(read, text.bytes, syntax, true);
        ASSERT_PARSED(read);
        ASSERT_OK(fy_node_ground_term(read->tree.sentences.items[0], read->terms, &again, &error), error);
        ck_assert_msg(read->tree.sentences.count == 1 && again == term, "%s", text.bytes);

        fy_text_truncate(&text, 0);
        fy_print_prefix(&text, term, syntax);
        ASSERT_OK(fy_parse_prefix(text.bytes, text.length, syntax, read->terms, &again, &error), error);
        ck_assert_msg(again == term, "%s", text.bytes);
    }
    fy_text_free(&text);
}
END_TEST

static const char *const bad_prefix_forms[] = {"", "(a", "a b", ")", "()", "[a | b c]", "'a", "'\\q'", "((a) b)"};

START_TEST(refuses_bad_prefix_forms) {
    const char *text = bad_prefix_forms[_i];
    const fy_term *term;
    fy_error error;
    fy_terms *terms = read_text_as("", PROLOG, true)->terms;
    ck_assert_msg(fy_parse_prefix(text, strlen(text), PROLOG, terms, &term, &error) == FY_INVALID, "%s", text);
}
END_TEST

START_TEST(abbreviates_a_vast_term) {
    fy_terms *terms = read_text_as("", KIF, true)->terms;
    const fy_term *term = fy_atom(terms, "é");
    for (int i = 0; i < 100; i++)
        term = fy_compound(terms, fy_atom(terms, "é"), 2, (const fy_term *[]){term, term});
    fy_brief_text brief = fy_brief(term, KIF);
    ck_assert_str_eq(brief.text + strlen(brief.text) - strlen("(é ..."), "(é ...");
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, builds_trees, texts);
    ADD_TABLE_TEST(tests, detects_by_content, detections);
    tcase_add_test(tests, spans_keep_the_spelling);
    tcase_add_test(tests, reads_several_phrases);
    ADD_TABLE_TEST(tests, limits_depth_but_not_length, repetitions);
    tcase_add_loop_test(tests, parsing_undoes_printing, PROLOG, INFIX + 1);
    ADD_TABLE_TEST(tests, refuses_bad_prefix_forms, bad_prefix_forms);
    tcase_add_test(tests, abbreviates_a_vast_term);
}
