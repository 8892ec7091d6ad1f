/* ferry fmt: the layout, what it must never change, and what it does to files. */
#include "harness.h"

#include "base/random.h"
#include "format/format.h"
#include "syntax/parse.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static fy_formatted format_bytes(const char *bytes, size_t size, fy_syntax syntax) {
    fy_source source;
    fy_diagnostics diagnostics = {0};
    fy_formatted formatted;
    ck_assert_int_eq(fy_source_decode(&source, "test.gdl", bytes, size, &diagnostics), FY_OK);
    if (fy_format(&source, bytes, size, syntax, &formatted, &diagnostics) != FY_OK)
        ck_abort_msg("%s, in:\n%.3000s", diagnostics.list.items[diagnostics.list.count - 1].detail.message, bytes);
    test_keep(formatted.text.bytes);
    test_keep(formatted.saved.bytes);
    fy_diagnostics_free(&diagnostics);
    fy_source_free(&source);
    return formatted;
}

static const char *format(const char *text, fy_syntax syntax) {
    return format_bytes(text, strlen(text), syntax).text.bytes;
}

#define LONG "a_name_that_takes_forty_columns_to_spell"

static const struct {
    const char *text, *expected;
} layouts[] = {
    /* Prolog. */
    {"\n\n  p( X,Y ):-q(X) ,\\+r(Y) .\n\n\n\ts.", "p(X, Y) :- q(X), \\+ r(Y).\n\ns.\n"},
    {"p:-X is-Y+2*(3- -1)**2,Z=R - C,m([ A|B ],D / E,F*G).",
     "p :- X is -Y + 2 * (3 - -1)**2, Z = R-C, m([A|B], D/E, F * G).\n"},
    {":-p(- 1,-1,- (1),-(1),- a,- - a,a- -1,a: -b,0xFF,0' ,'it''s').",
     ":- p(- 1, -1, - (1), -(1), -a, - -a, a - -1, a : -b, 0xFF, 0' , 'it''s').\n"},
    {"p:-X= + .", "p :- X = + .\n"},
    {"a(1). a(2).     b(3).\nc. d :- e. f.", "a(1).  a(2).  b(3).\nc.\nd :- e.\nf.\n"},
    {"p :- a, b\n, c.", "p :-\n    a,\n    b,\n    c.\n"},
    {"p :-\na, b,\n\n\nc.", "p :-\n    a, b,\n\n    c.\n"},
    {"p :- " LONG ", " LONG ", c, " LONG ".", "p :-\n    " LONG ",\n    " LONG ",\n    c,\n    " LONG ".\n"},
    {"p :- ( a -> b ;\nc -> d ; e ).", "p :-\n    (   a -> b\n    ;   c -> d\n    ;   e\n    ).\n"},
    {"p :- ( a ->\nb,\nc ; \\+ (d ;\ne)).",
     "p :-\n    (   a\n    ->  b,\n        c\n    ;   \\+ (   d\n           ;   e\n           )\n    ).\n"},
    {"p :- findall(X, (" LONG ", " LONG ", " LONG "), L).",
     "p :-\n    findall(X,\n            (" LONG ",\n             " LONG ",\n             " LONG
     "),\n            L).\n"},
    {"p :- X is " LONG " + " LONG " + " LONG ".", "p :-\n    X is " LONG " + " LONG " +\n         " LONG ".\n"},
    {"level(1,[[a,b],\n[c,d]\n]).", "level(1, [[a, b],\n          [c, d]]).\n"},
    {"init(grid([\n[a,b],\n% Last.\n[c,d]])).", "init(grid([\n    [a, b],\n    % Last.\n    [c, d]\n])).\n"},
    {":-dynamic a/1,\nb/2.", ":- dynamic a/1,\n           b/2.\n"},
    {"a. % One.  \nlonger. % Two,\n        % and more.\n  % Three.\nb:-c, /* x */ d.",
     "a.       % One.\nlonger.  % Two,\n         % and more.\n% Three.\nb :- c, /* x */ d.\n"},
    {"p :- % Why.\n% First.\na % Last.\n.", "p :-   % Why.\n    % First.\n    a  % Last.\n    .\n"},
    {"#!/usr/bin/env ferry\n /* One\n   two */\na.\nend_of_file.  It's (  free\n",
     "#!/usr/bin/env ferry\n/* One\n   two */\na.\nend_of_file.  It's (  free\n"},
    {"a('日本'). % One.\nb(abcd). % Two.", "a('日本').  % One.\nb(abcd).    % Two.\n"},
    {"rows([\"#####\",\n\"#@ .#\"]). x(0'a,`a b`).", "rows([\"#####\",\n      \"#@ .#\"]).\nx(0'a, `a b`).\n"},
    {"rows([\"" LONG "\",\"#\",\"" LONG "\",\"#########\"]).",
     "rows([\"" LONG "\",\n      \"#\",\n      \"" LONG "\",\n      \"#########\"]).\n"},
    {"p(\"one  \\\n   two\" ).", "p(\"one  \\\n   two\").\n"},
    {"a,[x]-->[B],{A==B},{ c },{ },{}.\nb-->c,\n{d,\ne}.",
     "a, [x] --> [B], { A == B }, {c}, { }, {}.\nb -->\n    c,\n    { d,\n      e }.\n"},
    {"p:-maplist(N / [X,Y] >> (Y is X-N),A),call(\\ X ^ q(X)).",
     "p :- maplist(N/[X, Y]>>(Y is X - N), A), call(\\X^q(X)).\n"},
    {":-op(700,xfx,beats),op(1150,xfx,if),op(200,xf,!).\na   beats(b). n(3!).\np if q,\nr.",
     ":- op(700, xfx, beats), op(1150, xfx, if), op(200, xf, !).\na beats (b).  n(3 !).\np if\n    q,\n    r.\n"},

    /* KIF. */
    {"( ROLE  x )(role o)\n\t(<= ( P ?X ) (q ?X)\n)", "(ROLE x) (role o)\n(<= (P ?X) (q ?X))\n"},
    {"(<=\np\n(or\n(a 1)\n(not (or b\nc)))\nd ; Why.\n)",
     "(<= p\n    (or (a 1)\n        (not (or b\n                 c)))\n    d  ; Why.\n    )\n"},
    {"(role x) (s 1) (s 2) (<= a b) (<= c d)", "(role x)\n(s 1) (s 2)\n(<= a b)\n(<= c d)\n"},
    {"(<= p " LONG " " LONG " " LONG ")", "(<= p\n    " LONG "\n    " LONG "\n    " LONG ")\n"},
    {"(s 1000000 1000001) (s 1000001 1000002) (s 1000002 1000003) (s 1000003 1000004) (s 1000004 1000005) (s 5 6)",
     "(s 1000000 1000001) (s 1000001 1000002) (s 1000002 1000003)\n(s 1000003 1000004) (s 1000004 1000005) (s 5 6)\n"},
    {"(role x)\n% Not a comment, (<= a b) but left a line.", "(role x)\n% Not a comment, (<= a b) but left a line.\n"},

    /* Infix. */
    {"p(X,[a,b],H ! T):-q\n(X)&~ r&not s(X)&(a|b)", "p(X, [a, b], H!T) :- q(X) & ~r & not s(X) & (a | b)\n"},
    {"m::a&b\n==>~a&c\nrole(x) role(o)", "m ::\n    a & b\n    ==> ~a & c\nrole(x)  role(o)\n"},
    {"p :- a . q :- ~b. r(c) .", "p :- a .\nq :- ~b.\nr(c).\n"},
};

START_TEST(lays_out_rules) {
    ck_assert_str_eq(format(layouts[_i].text, FY_SYNTAX_DETECT), layouts[_i].expected);
    ck_assert_str_eq(format(layouts[_i].expected, FY_SYNTAX_DETECT), layouts[_i].expected);
}
END_TEST

/* In a production, # is any term, @ any goal, and a space a gap that is filled at random. The first few of each list
 * have neither, and so end the recursion. */
enum { LEAVES = 4 };

typedef struct {
    fy_syntax syntax;
    const char *sentences[6], *goals[16], *terms[24], *comments[4];
} language;

static const language languages[] = {
    {FY_SYNTAX_PROLOG,
     {"f( # ) .", "f( # , # ) .", "h( # ) :- @ .", "h --> @ , @ , @ .", ":- dynamic a / 1 , b / 2 ."},
     {"a", "!", LONG, "q( X )", "g( # , # )", "@ , @", "( @ ; @ )", "( @ -> @ ; @ )", "\\+ ( @ )", "X is #", "# = #",
      "findall( # , ( @ ) , # )", "@ ; @", "{ @ }"},
     {"X", "-1", LONG, "'é,b'", "[ ]", "[ # , # , # ]", "[ # | # ]", "f( # )", "# - #", "# * #", "( # + # )", "- #",
      "# mod #", "\"a\\\nb\"", "[ X ] >> ( @ )", "( # : # )", "( @ :- @ )",
      "[ 1 , 2 , 3 , 4 , 5 , 6 , 7 , 8 , 9 , 10 ]"},
     {"% Why.\n", "/* Why. */", "/* Why\n  not. */", "%\n"}},
    {FY_SYNTAX_KIF,
     {"( f # )", "( f # # )", "(<= ( h # ) @ )", "(<= h @ @ @ )", "word"},
     {"a", "(q)", LONG, "( q ?x )", "( g # # )", "( or @ @ @ )", "( not @ )"},
     {"?X", "1", LONG, "é", "( f # )", "( f # # # # )"},
     {"; Why.\n", ";\n", ";; (\n", "; é \n"}},
    {FY_SYNTAX_INFIX,
     {"f ( # )", "f( # , # ) .", "h( # ) :- @ & z( X ).", "h :: @ & @ ==> @ & z( X )."},
     {"a", "q( )", LONG, "q( X )", "g( # , # )", "@ & @", "( @ | @ )", "~ @", "@ | @"},
     {"X", "a-1", LONG, "\"é,b\"", "[ ]", "[ # , # , # ]", "f ( # )", "X ! #"},
     {"% Why.\n", "%\n", "%% (\n", "% é \n"}},
};

typedef struct {
    const language *language;
    fy_random random;
    uint32_t calm; /* One gap in about this many is more than a space. */
    fy_text text;
} generator;

static const char *pick(generator *maker, const char *const *choices, uint32_t most) {
    uint32_t count = 1;
    while (count < most && choices[count])
        count++;
    return choices[fy_random_below(&maker->random, count)];
}

static void add_gap(generator *maker) {
    static const char *const blanks[] = {"\n ", "\n\t", "\n\n\n  ", "   "};
    fy_text_add_char(&maker->text, ' ');
    while (fy_random_below(&maker->random, maker->calm) == 0) {
        bool comment = fy_random_below(&maker->random, 3) == 0;
        fy_text_add(&maker->text, pick(maker, comment ? maker->language->comments : blanks, 4));
        fy_text_add_char(&maker->text, ' ');
    }
}

static void expand(generator *maker, const char *production, int depth) {
    for (const char *at = production; *at; at++) {
        const char *const *choices = *at == '#' ? maker->language->terms : maker->language->goals;
        if (*at == '#' || *at == '@')
            expand(maker, pick(maker, choices, depth > 0 ? UINT32_MAX : LEAVES), depth - 1);
        else if (*at == ' ')
            add_gap(maker);
        else
            fy_text_add_char(&maker->text, *at);
    }
}

static const char *without_blanks(const char *text) {
    char *kept = test_format("%s", text), *end = kept;
    for (; *text; text++)
        if (!strchr(" \t\n", *text))
            *end++ = *text;
    *end = '\0';
    return kept;
}

static void add_shape(fy_text *shape, const fy_node *node) {
    fy_text_format(shape, "(%d %u", node->kind, node->symbol->hash);
    for (uint32_t i = 0; i < node->count; i++)
        add_shape(shape, node->children[i]);
    fy_text_add_char(shape, ')');
}

/* The trees of a text, and the number of its comments. */
static const char *shape_of(const char *text, fy_syntax syntax) {
    fy_source source;
    fy_diagnostics diagnostics = {0};
    fy_terms *terms = fy_terms_new();
    fy_tree tree;
    ck_assert_int_eq(fy_source_decode(&source, "test.gdl", text, strlen(text), &diagnostics), FY_OK);
    ck_assert_int_eq(fy_parse_rules(&source, syntax, terms, &tree, &diagnostics), FY_OK);
    fy_text shape = {0};
    fy_text_format(&shape, "%zu", tree.comments.count);
    for (size_t i = 0; i < tree.sentences.count; i++)
        add_shape(&shape, tree.sentences.items[i]);
    fy_tree_free(&tree);
    fy_terms_free(terms);
    fy_diagnostics_free(&diagnostics);
    fy_source_free(&source);
    return test_keep(shape.bytes);
}

START_TEST(changes_only_blanks_and_only_once) {
    generator maker = {.language = &languages[_i], .random = {1}};
    fy_syntax syntax = maker.language->syntax;
    for (int round = 0; round < 350; round++) {
        maker.calm = 2U << round % 7;
        maker.text = (fy_text){0};
        for (int sentence = 0; sentence < 4; sentence++) {
            add_gap(&maker);
            expand(&maker, pick(&maker, maker.language->sentences, UINT32_MAX), round % 5);
        }
        add_gap(&maker);
        const char *text = test_keep(maker.text.bytes), *once = format(text, syntax), *twice = format(once, syntax);
        size_t same = 0;
        while (once[same] && once[same] == twice[same])
            same++;
        size_t shown = same - FY_MIN(same, 400);
        ck_assert_msg(once[same] == twice[same], "once:\n%.600s\ntwice:\n%.600s", once + shown, twice + shown);
        ck_assert_msg(strcmp(without_blanks(text), without_blanks(once)) == 0, "more than blanks: %.3000s", once);
        ck_assert_msg(strcmp(shape_of(text, syntax), shape_of(once, syntax)) == 0, "other trees: %.3000s", once);
        ck_assert_msg(!strstr(once, " \n") && !strstr(once, "\n\n\n") && !strchr(once, '\t'), "untidy: %.3000s", once);
    }
}
END_TEST

START_TEST(bounds_the_indentation_of_deep_terms) {
    fy_text text = {0};
    for (int i = 0; i < 2 * 900; i++)
        fy_text_add(&text, i < 900 ? "some_functor(a,\n" : i == 900 ? "b)" : ")");
    fy_text_add(&text, ".");
    ck_assert_uint_lt(strlen(format(test_keep(text.bytes), FY_SYNTAX_PROLOG)), 100000);
}
END_TEST

#define BYTES(literal)                                                                                                 \
    { literal, sizeof(literal) - 1 }

static const struct {
    struct {
        const char *bytes;
        size_t size;
    } before, after;
    const char *text;
} savings[] = {
    {BYTES("a:-b,\r\nc.  "), BYTES("a :-\r\n    b,\r\n    c.\r\n"), "a :-\n    b,\n    c.\n"},
    {BYTES("a .\rb ."), BYTES("a.\rb.\r"), "a.\nb.\n"},
    {BYTES("\xEF\xBB\xBF a ."),
     BYTES("\xEF\xBB\xBF"
           "a.\n"),
     "a.\n"},
    {BYTES("a . % \xE9t\xE9 \x80"), BYTES("a.  % \xE9t\xE9 \x80\n"), "a.  % été €\n"},
    {BYTES("\xFF\xFE\xE9\0 \0.\0\r\0\n\0"), BYTES("\xFF\xFE\xE9\0.\0\r\0\n\0"), "é.\n"},
    {BYTES("\0a\0 \0."), BYTES("\0a\0.\0\n"), "a.\n"},
    {BYTES("a\0\0\0.\0\0\0"), BYTES("a\0\0\0.\0\0\0\n\0\0\0"), "a.\n"},
    /* A no-break space is layout between tokens, and text within them. */
    {BYTES("a(\u00A0'x\u00A0y'). % z\u00A0!\u00AD"), BYTES("a('x\u00A0y').  % z\u00A0!\u00AD\n"),
     "a('x\u00A0y').  % z\u00A0!\u00AD\n"},
    /* In Shift JIS, these two bytes are one letter. */
    {BYTES("a . % \x82\xA0 "), BYTES("a.  % \x82\xA0\n"), "a.  % \u201A\u00A0\n"},
};

START_TEST(keeps_how_a_file_was_saved) {
    fy_formatted once = format_bytes(savings[_i].before.bytes, savings[_i].before.size, FY_SYNTAX_PROLOG);
    ck_assert(once.changed);
    ck_assert_str_eq(once.text.bytes, savings[_i].text);
    ck_assert_uint_eq(once.saved.length, savings[_i].after.size);
    ck_assert_mem_eq(once.saved.bytes, savings[_i].after.bytes, once.saved.length);
    ck_assert(!format_bytes(once.saved.bytes, once.saved.length, FY_SYNTAX_PROLOG).changed);
}
END_TEST

START_TEST(prints_and_checks_without_writing) {
    write_text("untidy.gdl", "size( 3 ).");
    write_text("tidy.gdl", ":- include('absent.gdl').\n");
    ck_assert_str_eq(FERRY(NULL, "fmt", "untidy.gdl").out, "size(3).\n");
    ck_assert_str_eq(FERRY("( a  b )", "fmt", "-").out, "(a b)\n");
    ASSERT_EXIT(FERRY(NULL, "fmt", "--check", "tidy.gdl"), 0);
    run_result result = FERRY(NULL, "fmt", "--check", "untidy.gdl", "tidy.gdl");
    ASSERT_EXIT(result, 1);
    ck_assert_str_eq(result.out, "untidy.gdl\n");
    ck_assert_str_eq(FERRY(NULL, "fmt", "--json", "untidy.gdl").out,
                     "{\"files\":[{\"file\":\"untidy.gdl\",\"changed\":true,\"text\":\"size(3).\\n\"}]}\n");
    ASSERT_EXIT(FERRY(NULL, "fmt", "--check", "--write", "untidy.gdl"), 2);
    ASSERT_EXIT(FERRY("a.", "fmt", "--write", "-"), 2);
    ASSERT_EXIT(RUN(NULL, "sh", "-c", "\"$0\" fmt tidy.gdl untidy.gdl >>untidy.gdl", build_path("ferry")), 3);
    ck_assert_str_eq(read_text("untidy.gdl"), "size( 3 ).");
}
END_TEST

START_TEST(rewrites_only_what_changes) {
    struct stat before, after;
    write_text("untidy.gdl", "size( 3 ).\r\n");
    write_text("tidy.gdl", "size(3).\n");
    ck_assert(chmod("untidy.gdl", 0640) == 0 && symlink("untidy.gdl", "link.gdl") == 0);
    ck_assert(stat("tidy.gdl", &before) == 0);
    run_result result = FERRY(NULL, "fmt", "--write", "link.gdl", "tidy.gdl");
    ASSERT_EXIT(result, 0);
    ck_assert_str_eq(result.out, "link.gdl\n");
    ck_assert_str_eq(read_text("untidy.gdl"), "size(3).\r\n");
    ck_assert(lstat("link.gdl", &after) == 0 && S_ISLNK(after.st_mode));
    ck_assert(stat("untidy.gdl", &after) == 0 && (after.st_mode & 0777) == 0640);
    ck_assert(stat("tidy.gdl", &after) == 0 && after.st_ino == before.st_ino);
}
END_TEST

static const struct {
    const char *text, *message;
} refusals[] = {
    {"a( 1 ).\nb( 2 .\n", "bad.gdl:2:"},
    {"(role  x)\n(<= a", "bad.gdl:2:"},
    {"p :- a & b\n     c\n", "would hide what looks like a mistake"},
    {"a( 1 ). % éééééééééééé \x81\n", "bad.gdl:1:24: error: this is not UTF-8"},
    /* With a space after it, the dot would make this Prolog. */
    {"a(1).b(2)", "would change how this file is read"},
};

START_TEST(leaves_a_faulty_file_alone_and_goes_on) {
    write_text("bad.gdl", refusals[_i].text);
    write_text("good.gdl", "a( 1 ).");
    run_result result = FERRY(NULL, "fmt", "--write", "bad.gdl", "good.gdl", "--json");
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, refusals[_i].message);
    ASSERT_CONTAINS(result.out, "{\"file\":\"bad.gdl\",\"error\":");
    ck_assert_str_eq(read_text("bad.gdl"), refusals[_i].text);
    ck_assert_str_eq(read_text("good.gdl"), "a(1).\n");
}
END_TEST

START_TEST(the_bundled_games_are_formatted) {
    glob_t games;
    ck_assert_int_eq(glob(source_path("games/*.gdl"), 0, NULL, &games), 0);
    for (size_t i = 0; i < games.gl_pathc; i++) {
        const char *text = read_text(games.gl_pathv[i]);
        ck_assert_msg(strcmp(format(text, FY_SYNTAX_DETECT), text) == 0, "run ferry fmt --write %s", games.gl_pathv[i]);
    }
    globfree(&games);
}
END_TEST

START_TEST(a_line_that_cannot_fit_settles_at_once) {
    write_text("long.gdl", test_format("a :- p%0120d(f(a, b), N, A).\n", 0));
    ASSERT_EXIT(FERRY(NULL, "fmt", "--write", "long.gdl"), 0);
    ASSERT_EXIT(FERRY(NULL, "fmt", "--check", "long.gdl"), 0);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_test(tests, a_line_that_cannot_fit_settles_at_once);
    ADD_TABLE_TEST(tests, lays_out_rules, layouts);
    ADD_TABLE_TEST(tests, changes_only_blanks_and_only_once, languages);
    tcase_add_test(tests, bounds_the_indentation_of_deep_terms);
    ADD_TABLE_TEST(tests, keeps_how_a_file_was_saved, savings);
    tcase_add_test(tests, prints_and_checks_without_writing);
    tcase_add_test(tests, rewrites_only_what_changes);
    ADD_TABLE_TEST(tests, leaves_a_faulty_file_alone_and_goes_on, refusals);
    tcase_add_test(tests, the_bundled_games_are_formatted);
}
