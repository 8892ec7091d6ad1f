/* Files as people save them, and what is said about text that is wrong. */
#include "harness.h"

#include "syntax/parse.h"
#include "syntax/render.h"

#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    const char *name, *bytes;
    size_t size;
    const char *text;
} savings[] = {
    {"byte-order mark", BYTES("\xEF\xBB\xBFp."), "p."},
    {"line ends", BYTES("a\r\nb\rc\r\r\nd\r\re\n"), "a\nb\nc\nd\n\ne\n"},
    {"UTF-16LE", BYTES("\xFF\xFEp\0\xE9\0\r\0\n\0\x3D\xD8\x00\xDE"), "pé\n\xF0\x9F\x98\x80"},
    {"UTF-16BE", BYTES("\xFE\xFF\0p\0\xE9"), "pé"},
    {"UTF-16 with no mark", BYTES("p\0.\0"), "p."},
    {"UTF-32", BYTES("\xFF\xFE\0\0p\0\0\0"), "p"},
    {"Windows-1252", BYTES("% \xE9t\xE9 \x80"), "% été €"},
    {"Windows-1252 that looks like Latin-2", BYTES("na(m\xE8re, pie, nie, prze)."), "na(mère, pie, nie, prze)."},
    {"UTF-8 in English prose", BYTES("% and the other one of them is in the café"),
     "% and the other one of them is in the café"},
    {"no-break spaces", BYTES("p\xC2\xA0q\xE2\x80\x8Br\xE2\x80\xA8s"), "p qr\ns"},
    {"no-break space in Windows-1252", BYTES("p\xA0q"), "p q"},
    {"DOS end of file", BYTES("p.\x1A"), "p."},
};

START_TEST(decodes_to_clean_text) {
    fy_source source;
    fy_diagnostics diagnostics = {0};
    ck_assert(fy_source_decode(&source, "f", savings[_i].bytes, savings[_i].size, &diagnostics) == FY_OK);
    ck_assert_msg(strcmp(source.text, savings[_i].text) == 0, "%s: %s", savings[_i].name, source.text);
    fy_source_free(&source);
}
END_TEST

static const char *messages_for(const char *bytes, size_t size) {
    fy_source source;
    fy_diagnostics diagnostics = {0};
    fy_tree tree = {0};
    fy_terms *terms = fy_terms_new();
    if (fy_source_decode(&source, "f", bytes, size, &diagnostics) == FY_OK)
        fy_parse_rules(&source, FY_SYNTAX_DETECT, terms, &tree, &diagnostics);
    fy_text out = {0};
    fy_render_diagnostics(&out, &source, &diagnostics, false);
    fy_tree_free(&tree);
    fy_terms_free(terms);
    fy_diagnostics_free(&diagnostics);
    fy_source_free(&source);
    return out.bytes ? test_keep(out.bytes) : "";
}

static const struct {
    const char *bytes;
    size_t size;
    const char *message;
} faults[] = {
    {BYTES(""), "f: error: this file is empty"},
    {BYTES("% soon\n"), "f: error: this file has no rules, only comments"},
    {BYTES("\177ELF\2\1\1\0\0"), "f:1:8: error: this is a binary file"},
    {BYTES("\x1F\x8B\x08"), "f: error: this file is compressed with gzip"},
    {BYTES("\n<!DOCTYPE html>"), "f:2:1: error: this is an HTML page"},
    {BYTES("(&lt;= a b)\n)"), "f:1:2: error: this is '<=' as HTML escapes it"},
    {BYTES("a(b)\nc(d)."), "f:1:5: error: missing full stop"},
    {BYTES("a(b).\nc(d) % e\n"), "f:2:5: error: missing full stop"},
    {BYTES("a :- b,\nc :- d."), "f:2:3: error: a second ':-' in one clause: missing full stop"},
    {BYTES("a :-\n  b\n  c."), "f:2:4: error: missing comma before 'c'"},
    {BYTES("a(b, c(d).\n"), "f:1:2: error: this '(' is never closed"},
    {BYTES("a([b)."), "f:1:5: error: expected ']', but found ')'"},
    {BYTES("a(1.5)."), "f:1:3: error: floating-point numbers are not supported"},
    {BYTES("a(\"b).\nc."), "f:1:3: error: this quote is never closed"},
    {BYTES("a({b)."), "f:1:5: error: expected '}', but found ')'"},
    {BYTES("sword beats goblin."), "f:1:7: error: 'beats' is not an operator"},
    {BYTES("a :- X in [1], b."), "help: declare it above, as in ':- op(700, xfx, name).'"},
    {BYTES("a :- X <+> Y, b."), "f:1:8: error: '<+>' is not an operator"},
    {BYTES("a(b = c = d)."), "f:1:9: error: '=' cannot follow the operator before it"},
    {BYTES(":- op(1300, xfx, a)."), "f:1:7: error: an operator's priority is a number from 0 to 1200"},
    {BYTES(":- op(700, xxx, a)."), "f:1:12: error: unknown type of operator"},
    {BYTES(":- op(700, xfx, [a, ','])."), "f:1:21: error: this cannot be made an operator"},
    {BYTES(":- set_prolog_flag(double_quotes, text)."), "f:1:35: error: double quotes cannot mean this"},
    {BYTES("(role a)\n(<= (init b) role(?p))"), "f:2:19: error: this is Prolog style or infix, but is read as KIF"},
    {BYTES("a(9223372036854775808)."), "f:1:3: error: this integer does not fit in 64 bits"},
    {BYTES("a(é, ‘b’)."), "f:1:6: error: this is a curly quote"},
    {BYTES("a(\x91z\x92)."), "f:1:3: error: this is a curly quote"},
    {BYTES("a('b).\nc."), "f:1:3: error: this quote is never closed"},
    {BYTES("a('\\q')."), "f:1:4: error: unknown escape"},
    {BYTES("a. /* b"), "f:1:4: error: this comment is never closed"},
    {BYTES("a :- X <= 1."), "help: write '=<'"},
    {BYTES("a :- b (c)."), "f:1:6: error: 'b' must be followed directly by its '('"},
    {BYTES("a(\x1B[2J)."), "    1 | a(\\x1B[2J).\n      |   ^~~~\n"},
    {BYTES("(a (b)\n(<= c d)"), "f:1:1: error: this '(' is never closed"},
    {BYTES("(<= (a (b)\n    (c))"), "f:1:5: note: by the indentation"},
    {BYTES("(a))"), "f:1:4: error: this ')' closes nothing"},
    {BYTES("(?r a)"), "f:1:2: error: expected a name after '('"},
    {BYTES("(<= (p X) (q X))"), "f:1:8: warning: this is a constant"},
    {BYTES("; Title\nrole(a)."), "f:2:1: warning: this is Prolog style or infix, but is read as KIF"},
    {BYTES("(p 1, 2)"), "f:1:4: warning: in KIF, this comma is part of the name"},
    {BYTES("(p)\n% (q)"), "f:2:1: warning: this starts no comment in KIF"},
    {BYTES("a :- b & c, d & e"), "help: in infix, conditions are joined by '&'"},
    {BYTES("a(b\nc :- d & e"), "f:1:2: error: this '(' is never closed"},
    {BYTES("a :- b &\n  c\n  d"), "f:3:3: warning: this is a fact of its own"},
    {BYTES("a :- b & done."), "f:1:14: warning: in infix, this dot is part of the name"},
    {BYTES("a(⚽, 1.5)."), "a(⚽, 1.5).\n      |       ^~~\n"},
    {BYTES("a :-\n\tb(漢字, 1.5)."), "f:2:8: error: floating-point numbers are not supported\n"
                                     "    2 |     b(漢字, 1.5).\n"
                                     "      |             ^~~\n"},
};

START_TEST(explains_faults) {
    const char *messages = messages_for(faults[_i].bytes, faults[_i].size);
    ASSERT_CONTAINS(messages, faults[_i].message);
}
END_TEST

/* Lines 1, 3 and 5 are wrong. */
static const char *const thrice_wrong[] = {
    "a(b)\nc(d).\ne(f,).\ng.\nh([i).\nj.",
    "(a (b)\n(<= c d)\n(e ())\n(f)\n(g))\n(h)",
    "a(b,)\nc :- d & e\nf :- g = h\ni\nj :- k, l & m\nn",
};

START_TEST(reports_each_error_once) {
    const char *messages = messages_for(thrice_wrong[_i], strlen(thrice_wrong[_i]));
    int errors = 0;
    for (const char *line = messages; *line != '\0'; line = strchr(line, '\n') + 1)
        if (line[0] == 'f' && strncmp(strchr(line, ' '), " error", strlen(" error")) == 0)
            ck_assert_msg(line[2] == '1' + 2 * errors++, "%s", messages);
    ck_assert_msg(errors == 3, "%s", messages);
}
END_TEST

START_TEST(shows_part_of_a_long_line) {
    const char *text = test_format("p(%01000d, 1.5, %01000d).", 0, 0);
    const char *messages = messages_for(text, strlen(text));
    ASSERT_CONTAINS(messages, test_format("| ...%058d, 1.5, %055d...\n      | %63s^~~\n", 0, 0, ""));
}
END_TEST

START_TEST(refuses_what_is_no_rule_file) {
    run_result folder = FERRY(NULL, "perft", ".", "1");
    ASSERT_EXIT(folder, 3);
    ASSERT_CONTAINS(folder.err, "directory");
    run_result made = RUN(NULL, "truncate", "--size=67108865", "vast.gdl");
    ASSERT_EXIT(made, 0);
    run_result vast = FERRY(NULL, "perft", "vast.gdl", "1");
    ASSERT_EXIT(vast, 4);
    ASSERT_CONTAINS(vast.err, "limit of 64 MiB");
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, decodes_to_clean_text, savings);
    ADD_TABLE_TEST(tests, explains_faults, faults);
    ADD_TABLE_TEST(tests, reports_each_error_once, thrice_wrong);
    tcase_add_test(tests, shows_part_of_a_long_line);
    tcase_add_test(tests, refuses_what_is_no_rule_file);
}
