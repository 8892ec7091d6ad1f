/* The Vim files, in Neovim. */
#include "harness.h"

/* Opens a file, runs `command`, and gives what that left in the buffer. */
static const char *edit(const char *text, const char *command) {
    write_text("rules.gdl", text);
    const char *script = "HOME=$PWD PATH=$0:$PATH exec nvim --clean --headless -n --cmd \"set runtimepath^=$1\" "
                         "rules.gdl -c \"$2\" -c wq";
    ASSERT_EXIT(RUN(NULL, "sh", "-c", script, build_path(""), source_path("editors/vim"), command), 0);
    return read_text("rules.gdl");
}

/* Below each text is the initial of each character's group. */
static const struct {
    const char *text, *groups;
} colourings[] = {
    {"goal(X, 10) :- \\+ goals('a%', 0'%) ; p2. % Why", /**/
     "KKKK.V..NN..OO.OO.......SSSS..NNN..O.....CCCCC"},
    {"(<= (GOAL ?x 10) (not (next-to X 1a %))) ; Why", /**/
     ".OO..KKKK.VV.NN...OOO....................CCCCC"},
    {"m(_) :: ~true(\"a\") & X ==> b % Why", /**/
     "..V..OO.OKKKK.SSS..O.V.OOO...CCCCC"},
};

START_TEST(colours_each_syntax) {
    const char *command = "call setline(1, join(map(range(1, col('$') - 1), "
                          "{_, at -> (synIDattr(synID(1, at, 1), 'name') . '....')[3]}), ''))";
    ck_assert_str_eq(edit(colourings[_i].text, command), test_format("%s\n", colourings[_i].groups));
}
END_TEST

START_TEST(formats_a_buffer_unless_it_has_an_error) {
    ck_assert_str_eq(edit("a( 1 ).\n\n\n\nb:-c.\n", "FerryFormat"), "a(1).\n\nb :- c.\n");
    ck_assert_str_eq(edit("a( 1 .\n", "FerryFormat"), "a( 1 .\n");
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, colours_each_syntax, colourings);
    tcase_add_test(tests, formats_a_buffer_unless_it_has_an_error);
}
