/* States and moves as text. */
#include "terminal.h"

#include "view/view.h"

/* Rules under which nothing changes. */
#define STILL "role(me). legal(me, wait). next(F) :- true(F).\n"

static void release_viewer(void *viewer) {
    fy_viewer_free(viewer);
}

static fy_viewer *viewer_of(const fy_game *game) {
    fy_viewer *viewer = fy_viewer_new(game);
    ck_assert_ptr_nonnull(viewer);
    test_defer(release_viewer, viewer);
    return viewer;
}

static const struct {
    const char *name, *rules, *label, *drawing;
} states[] = {
    {"a row of letters", STILL "view(1, 1, 'A'). view(1, 2, 'B'). view(1, 4, 'Y'). view(1, 5, 'Z').", "AB_YZ",
     "A B . Y Z\n"},
    {"a view hides the facts", STILL "init(a). init(b). view(1, 1, x) :- true(a).", "x", "x\n"},
    {"named rows of words", STILL "view(left, 1, goat). view(left, 1, wolf). view(right, 1, 7).", "goat wolf / 7",
     " left  goat wolf\nright  7\n"},
    {"wide characters line up", STILL "view(1, 1, '狼'). view(1, 2, a). view(2, 1, b). view(2, 2, c).", "狼a/bc",
     "狼 a\nb  c\n"},
    {"an escape character", STILL "view(1, 1, '\\e[2J').", "\\x1B[2J", "\\x1B[2J\n"},
    {"a view with nothing to show", STILL "init(a). view(1, 1, x) :- true(b).", "a", "a\n"},

    {"no facts", STILL, "(no facts)", "(no facts)\n"},
    {"no board", STILL "init(step(1)). init(left(goat)). init(left(wolf)). init(dark).",
     "dark left(goat) left(wolf) step(1)", "dark\nleft(goat)  left(wolf)\nstep(1)\n"},
    {"a strip", STILL "init(at(1, a)). init(at(2, b)). init(at(4, y)).", "ab_y", "1 2 3 4\na b . y\n"},
    {"a strip of lights", STILL "init(lit(1)). init(lit(3)). init(lit(4)).", "#_##", "1 2 3 4\n# . # #\n"},
    {"amounts are no strip", STILL "init(jug(3, 0)). init(jug(5, 2)).", "jug(3, 0) jug(5, 2)",
     "jug(3, 0)  jug(5, 2)\n"},
    {"a list", STILL "init(row([a, gap, z])).", "a_z", "a . z\n"},
    {"a list of rows", STILL "init(tiles([[1, 2], [3, blank]])).", "12/3_", "1 2\n3 .\n"},
    {"a grid, with b for blank",
     STILL "init(cell(1, 1, x)). init(cell(1, 2, b)). init(cell(2, 1, b)). init(cell(2, 2, o)). init(turn(x)).",
     "x_/_o turn(x)", "   1 2\n1  x .\n2  . o\nturn(x)\n"},
    {"b for black", STILL "init(at(1/1, w)). init(at(1/2, b)). init(at(2/1, b)). init(at(2/2, w)).", "wb/bw",
     "   1 2\n1  w b\n2  b w\n"},
    {"files and ranks", STILL "init(on(a, 1, wk)). init(on(b, 2, bk)).", "_ bk / wk _",
     "   a   b\n2  .   bk\n1  wk  .\n"},
    {"pieces with relations of their own",
     STILL "init(cell(1, 1, x)). init(cell(1, 2, o)). init(cell(2, 1, o)). init(king(2, 2)). init(score(0, 7)).",
     "x o / o king score(0, 7)", "   1  2\n1  x  o\n2  o  king\nscore(0, 7)\n"},
    {"pieces turn with the board", STILL "init(on(a, 1, k)). init(on(b, 2, q)). init(at(p, a, 2)).", "pq/k_",
     "   a b\n2  p q\n1  k .\n"},
    {"a gap of its own", STILL "init(at(1, a)). init(at(2, b)). init(at(4, y)). init(gap(3)). init(step(2)).",
     "ab_y step(2)", "1 2 3 4\na b . y\nstep(2)\n"},
    {"a board of single pieces",
     "role(me). init(cat(1, 1)). init(mouse(2, 2)). legal(me, go(R, C)) :- between(1, 3, R), between(1, 3, C).\n"
     "next(cat(R, C)) :- does(me, go(R, C)). next(mouse(2, 2)).",
     "cat _ _ / _ mouse _ / _ _ _", "   1    2      3\n1  cat  .      .\n2  .    mouse  .\n3  .    .      .\n"},
    {"a piece that roams widens the board",
     "role(me). init(wall(1, 2)). init(wall(2, 3)). init(wall(3, 4)). init(wall(3, 3)). init(coin(1, 1)).\n"
     "init(hero(2, 2)). legal(me, go(R, C)) :- between(1, 3, R), between(1, 4, C).\n"
     "next(hero(R, C)) :- does(me, go(R, C)). next(F) :- true(F), F \\= hero(_, _).",
     "coin wall _ _ / _ hero wall _ / _ _ wall wall",
     "   1     2     3     4\n1  coin  wall  .     .\n2  .     hero  wall  .\n3  .     .     wall  wall\n"},
    {"a board that starts empty",
     "role(me). legal(me, put(R, C)) :- between(1, 2, R), between(1, 2, C), \\+ true(disc(R, C, red)).\n"
     "next(disc(R, C, red)) :- does(me, put(R, C)) ; true(disc(R, C, red)).",
     "__/__", "   1 2\n1  . .\n2  . .\n"},
};

START_TEST(shows_a_state) {
    const fy_game *game = load_rules(states[_i].rules);
    fy_viewer *viewer = viewer_of(game);
    fy_text label = {0}, drawing = {0};
    fy_error error;
    ASSERT_OK(fy_label_state(viewer, &game->initial, &label, &error), error);
    ASSERT_OK(fy_draw_state(viewer, &game->initial, 0, &drawing, &error), error);
    ck_assert_msg(strcmp(label.bytes, states[_i].label) == 0 && strcmp(drawing.bytes, states[_i].drawing) == 0,
                  "%s: %s\n%s", states[_i].name, label.bytes, drawing.bytes);
    fy_text_free(&label);
    fy_text_free(&drawing);
}
END_TEST

static const struct {
    const char *colour, *drawing; /* Or else the error. */
} colours[] = {
    {"red", "\033[1;38;5;167mx\033[0m o\n"},
    {"'#f00'", "\033[1;38;5;196mx\033[0m o\n"},
    {"\"#00AF00\"", "\033[1;38;5;34mx\033[0m o\n"},
    {"tile(yellow)", "\033[38;5;16;48;5;221mx\033[0m o\n"},
    {"'#000'", "\033[38;5;231;48;5;16mx\033[0m o\n"},
    {"mauve", "mauve is not a colour"},
    {"'#12345'", "'#12345' is not a colour"},
    {"'red;url(x)'", "'red;url(x)' is not a colour"},
    {"tile(7)", "7 is not a colour"},
};

START_TEST(colours_a_text) {
    const fy_game *game =
        load_rules(test_format(STILL "view(1, 1, x). view(1, 2, o).\nview_colour(x, %s).", colours[_i].colour));
    fy_viewer *viewer = viewer_of(game);
    fy_viewer_use_colour(viewer, true);
    fy_text drawing = {0};
    fy_error error;
    if (fy_draw_state(viewer, &game->initial, 0, &drawing, &error) == FY_OK) {
        ck_assert_str_eq(drawing.bytes, colours[_i].drawing);
    } else {
        ck_assert_str_eq(error.message, colours[_i].drawing);
        ck_assert_uint_eq(fy_source_locate(game->source, error.span).line, 3);
    }
    fy_text_free(&drawing);
}
END_TEST

static const struct {
    const char *command;
    bool coloured;
} terminals[] = {
    {"ferry solve red.gdl", true},
    {"echo restart | ferry play red.gdl", true},
    {"NO_COLOR=1 ferry solve red.gdl", false},
    {"ferry solve red.gdl | cat", false},
    {"echo restart | ferry play red.gdl | cat", false},
};

START_TEST(colours_only_a_terminal_that_wants_it) {
    write_text("red.gdl", "role(me). legal(me, go). next(done). terminal :- true(done). goal(me, 100).\n"
                          "view(1, 1, '@'). view_colour('@', red).");
    terminal *screen = terminal_start(test_format("unset NO_COLOR; %s; echo end$?", terminals[_i].command), "xterm");
    const char *shown = terminal_await(screen, "end0");
    ASSERT_CONTAINS(shown, "@");
    ck_assert_msg((strstr(shown, "167m@") != NULL) == terminals[_i].coloured, "%s: %s", terminals[_i].command, shown);
    terminal_finish(screen);
}
END_TEST

START_TEST(reports_mistakes_in_colours) {
    run_result check = FERRY(STILL "view(1, 1, x). view_colour(x, mauve).", "check", "-");
    ASSERT_CONTAINS(check.out, "mauve is not a colour");
    run_result load = FERRY(STILL "view_colour(x, red) :- true(hot).", "solve", "-");
    ASSERT_CONTAINS(load.err, "the colour of a text cannot depend on the state");
}
END_TEST

#define TWO_ROLES "role(x). role(o). legal(x, north). legal(x, south). legal(o, wait). "

static const struct {
    const char *rules, *moves[2], *label;
} moves[] = {
    {STILL, {"wait"}, "wait"},
    {STILL "move_label(wait, 'Sit still').", {"wait"}, "Sit still"},
    {STILL "init(hour(3)). move_label(wait, H) :- true(hour(H)).", {"wait"}, "3"},
    {TWO_ROLES, {"north", "wait"}, "x: north"},
    {TWO_ROLES "legal(o, run).", {"north", "wait"}, "x: north, o: wait"},
};

START_TEST(labels_a_move) {
    const fy_game *game = load_rules(moves[_i].rules);
    const fy_term *joint_move[2] = {0};
    for (size_t role = 0; role < game->roles.count; role++)
        joint_move[role] = fy_atom(game->terms, moves[_i].moves[role]);
    fy_text label = {0};
    fy_error error;
    ASSERT_OK(fy_label_joint_move(viewer_of(game), &game->initial, joint_move, &label, &error), error);
    ck_assert_str_eq(label.bytes, moves[_i].label);
    fy_text_free(&label);
}
END_TEST

START_TEST(refuses_a_view_without_bounds) {
    const fy_game *game = load_rules(STILL "view(1, C, x) :- between(1, 5000, C).");
    const fy_view *view = NULL;
    fy_error error;
    ck_assert_int_eq(fy_view_state(viewer_of(game), &game->initial, &view, &error), FY_LIMIT);
    ck_assert_str_eq(error.message, "the view has more than 1000 rows or columns");
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, shows_a_state, states);
    ADD_TABLE_TEST(tests, colours_a_text, colours);
    ADD_TABLE_TEST(tests, colours_only_a_terminal_that_wants_it, terminals);
    tcase_add_test(tests, reports_mistakes_in_colours);
    ADD_TABLE_TEST(tests, labels_a_move, moves);
    tcase_add_test(tests, refuses_a_view_without_bounds);
}
