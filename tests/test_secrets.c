/* Chance and secrets as users meet them: in the commands, the REPL and the library, with players that cannot peek. */
#include "harness.h"

#include <ferry/ferry.h>

/* Win five times in six, or take a sure 20. */
#define WAGER                                                                                                          \
    "role(random). role(p). init(offer). legal(p, M) :- true(offer), member(M, [risk, settle]). "                      \
    "legal(p, wait) :- true(cast). legal(random, wait) :- true(offer). "                                               \
    "legal(random, pips(N)) :- true(cast), between(1, 6, N). next(cast) :- does(p, risk). "                            \
    "next(paid(20)) :- does(p, settle). next(paid(G)) :- does(random, pips(N)), (N > 1 -> G = 100 ; G = 0). "          \
    "terminal :- true(paid(_)). goal(p, G) :- true(paid(G)). "

/* A coin is hidden, and p may only call the side that it does not show. */
#define MUDDLE                                                                                                         \
    "role(p). role(random). init(toss). side(heads). side(tails). legal(p, wait) :- true(toss). "                      \
    "legal(random, S) :- true(toss), side(S). legal(random, wait) :- true(coin(_)). "                                  \
    "legal(p, S) :- true(coin(T)), side(S), S \\== T. next(coin(S)) :- does(random, S), side(S). "                     \
    "next(over) :- true(coin(_)). terminal :- true(over). goal(p, 100). sees(p, tossed) :- true(toss). "

/* Matching pennies, in which a match of heads is worth three times as much. */
#define PENNIES                                                                                                        \
    "role(a). role(b). legal(R, S) :- role(R), member(S, [heads, tails]). next(showed(R, S)) :- does(R, S). "          \
    "terminal :- true(showed(_, _)). goal(a, G) :- won(G). "                                                           \
    "won(G) :- true(showed(a, S)), true(showed(b, T)), (S \\== T -> G = 0 ; S == heads -> G = 90 ; G = 30). "

/* A prize is behind one of two doors, and p may listen for it as often as it likes, and hears it 1 time in 3. */
#define LISTENING                                                                                                      \
    "role(p). role(random). init(empty). door(l). door(r). legal(p, wait) :- true(empty). "                            \
    "legal(random, put(D)) :- true(empty), door(D). legal(random, N) :- true(prize(_)), between(1, 3, N). "            \
    "legal(p, M) :- true(prize(_)), member(M, [listen, l, r]). next(prize(D)) :- does(random, put(D)). "               \
    "next(prize(D)) :- true(prize(D)). next(took(D)) :- does(p, D), door(D). terminal :- true(took(_)). "              \
    "sees(p, D) :- does(p, listen), true(prize(D)), does(random, 1). "                                                 \
    "goal(p, 100) :- true(took(D)), true(prize(D)). goal(p, 0) :- true(took(D)), \\+ true(prize(D)). "

static const struct {
    const char *rules, *command, *input;
    int status;
    const char *said, *unsaid;
} uses[] = {
    {WAGER, "solve game.gdl", NULL, 0, "with offer: risk\n\nValue 83.33 for p. Proven to within", "random"},
    {WAGER, "solve game.gdl --json", NULL, 0, "\"values\":[83.33333333]", "\"proven\":true"},
    {WAGER, "solve game.gdl --json --depth 1", NULL, 1, "\"values\":null,\"value_error\":null,\"value_bounds\":[[19.9",
     "83"},
    {WAGER, "check game.gdl", NULL, 0, "0 errors", "random:"},
    {WAGER, "graph game.gdl", NULL, 0, "1/6: 100", "?"},
    {WAGER, "graph game.gdl --json", NULL, 0, "\"utility\":83.33333333", "\"sure\":true"},
    {WAGER, "play game.gdl", "hint\n", 0, "risk     83.33  play it\n  2. settle   20.00\n", "estimate"},
    {WAGER, "play game.gdl", "risk\nhint\npips(1)\n", 0, "pips(2)  100.00  odds 1 in 6", "random scores"},
    {WAGER, "play game.gdl", "auto p\n", 0, "Game over: p scores", "scores 20"},
    {WAGER, "play game.gdl", "expect solve 83.3\n", 1, "but the value is 83.33", "ok"},
    {WAGER, "match game.gdl --player auto", NULL, 0, " as p, in 2 moves", "random"},
    {PENNIES "goal(b, G) :- won(H), G is 100 - H.", "solve game.gdl", NULL, 0, "heads 1 time in 4, tails 3 times in 4",
     "Not solved"},
    {PENNIES "goal(b, G) :- won(G).", "solve game.gdl --json", NULL, 1, "\"value_error\":null", "\"obstacle\":null"},
    {LISTENING, "solve game.gdl", NULL, 0, "Value 100.00 for p", "limit"},
    {"", "monty_hall", "move park(left)\nsolve\n", 3, "has no value of its own", "Proven"},
    {MUDDLE, "check game.gdl", NULL, 1, "p cannot tell from what it has seen whether tails is legal", "no goal"},
    {MUDDLE, "check game.gdl --json", NULL, 1, "\"other_moves\":[[\"wait\",\"tails\"]]", "no-goal"},
    {MUDDLE, "solve game.gdl", NULL, 1, "No value is proven: a player cannot tell its legal moves", "Value"},
    {MUDDLE "sees(p, S) :- does(random, S).", "check game.gdl", NULL, 0, "0 errors", "cannot tell"},
    {"", "solve kuhn_poker", NULL, 0, "holding the jack, facing a check: bet 1 time in 3, check 2 times in 3", "Not"},
    {"", "graph kuhn_poker --depth 1 --json", NULL, 0, "\"probability\":0.1666666667", "\"utility\":null"},
    {"", "play monty_hall", "as guest\npick(left)\nhint\n", 0, "swap   66.67  play it", "park("},
    {"", "play monty_hall", "as guest\npick(left)\nquery true(car(D))\n", 0, "answer depends on what guest has not",
     "D ="},
    {"", "play monty_hall", "as guest\npick(left)\nwhy true(picked(left))\n", 0, "true(picked(left))", "depends"},
    {"", "play monty_hall", "as guest\nsolve\nlegal random\nas off\nhistory\n", 3, "random park(", "Value"},
};

START_TEST(says_what_it_should) {
    write_text("game.gdl", uses[_i].rules);
    run_result result = run_ferry(uses[_i].input, uses[_i].command);
    ASSERT_EXIT(result, uses[_i].status);
    const char *all = test_format("%s%s", result.out, result.err);
    ASSERT_CONTAINS(all, uses[_i].said);
    ck_assert_msg(!strstr(all, uses[_i].unsaid), "\"%s\" in:\n%.3000s", uses[_i].unsaid, all);
}
END_TEST

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

START_TEST(writes_each_information_set) {
    ASSERT_EXIT(FERRY(NULL, "solve", "monty_hall", "--strategy", "out.jsonl"), 0);
    const char *lines = read_text("out.jsonl");
    ck_assert_uint_eq(count_of(lines, "\n"), 7);
    ck_assert_uint_eq(count_of(lines, "\"sees\":[\"(goat right)\"]}]},\"moves\":{\"keep\":0.0,\"swap\":1.0}}"), 2);
}
END_TEST

START_TEST(rolls_fairly_and_by_the_seed) {
    write_text("game.gdl", WAGER);
    const char *input = "risk\n";
    for (int i = 0; i < 600; i++)
        input = test_format("%smove\nundo\n", input);
    const char *out = FERRY(input, "game.gdl", "--seed", "5").out;
    for (int face = 1; face <= 6; face++) {
        size_t rolls = count_of(out, test_format("random pips(%d), p wait\n", face));
        ck_assert_msg(rolls > 65 && rolls < 135, "%zu rolls of %d", rolls, face);
    }
    ck_assert(strcmp(out, FERRY(input, "game.gdl", "--seed", "5").out) == 0);
    ck_assert(strcmp(out, FERRY(input, "game.gdl", "--seed", "6").out) != 0);
}
END_TEST

/* The opener has the queen whatever the dealer has, so nothing that it is shown or told may differ. */
START_TEST(a_role_is_shown_the_same_in_histories_that_look_alike) {
    static const char commands[] =
        "as opener\nstate\nhistory\nlegal\nhint\nquery true(hand(P, C))\nwhy true(hand(dealer, king))\n"
        "whynot goal(opener, 100)\nquery sees(R, S)\nfold\ndeal(jack, king)\nundo\nredo\n";
    run_result results[2];
    for (int i = 0; i < 2; i++)
        results[i] = FERRY(test_format("deal(queen, %s)\n%s", i ? "king" : "jack", commands), "kuhn_poker");
    ck_assert_str_eq(strstr(results[0].out, "You are opener"), strstr(results[1].out, "You are opener"));
    ck_assert_str_eq(results[0].err, results[1].err);
    ASSERT_CONTAINS(results[0].out, "You know:  betting(fresh)  hand(opener, queen)");
}
END_TEST

/* Guess the number that chance picked, told only whether each guess was high or low. */
#define GUESSING                                                                                                       \
    "role(random). role(p). init(tries(0)). legal(p, wait) :- true(tries(0)). "                                        \
    "legal(random, N) :- true(tries(0)), between(1, 8, N). legal(random, wait) :- true(secret(_)). "                   \
    "legal(p, N) :- true(secret(_)), between(1, 8, N). next(secret(N)) :- true(tries(0)), does(random, N). "           \
    "next(secret(N)) :- true(secret(N)). next(tries(T)) :- true(tries(S)), T is S + 1. "                               \
    "next(found) :- does(p, N), true(secret(N)). terminal :- true(found) ; true(tries(5)). "                           \
    "sees(p, high) :- true(secret(S)), does(p, N), N > S. "                                                            \
    "goal(p, G) :- true(tries(T)), (true(found) -> G is 140 - 20 * T ; G = 0). "

/* Whatever the secret, the guesses must be the same for as long as the answers have been. */
START_TEST(a_player_chooses_alike_in_histories_that_look_alike) {
    static const char *const players[] = {"auto", "mcts"};
    const char *seed = test_format("%d", 1 + _i / 2), *guesses[8][5] = {{0}};
    for (int secret = 1; secret <= 8; secret++) {
        ferry_game *game;
        ferry_machine *machine;
        ferry_state *state, *next;
        ferry_observation steps[5];
        const ferry_term *joint_move[2], *percepts[5];
        const ferry_choice *choice;
        ck_assert(!ferry_game_load(GUESSING, strlen(GUESSING), FERRY_SYNTAX_DETECT, &game, NULL, NULL));
        ck_assert(!ferry_machine_new(game, &machine, NULL) && !ferry_state_initial(game, &state, NULL));
        ck_assert(!ferry_set_option(machine, FERRY_OPTION_SEED, strtoull(seed, NULL, 10), NULL));
        ck_assert(!ferry_set_option(machine, FERRY_OPTION_ENGINE, FERRY_ENGINE_RULES, NULL));
        ck_assert(
            !ferry_set_option(machine, FERRY_OPTION_PLAYER, _i % 2 ? FERRY_PLAYER_MCTS : FERRY_PLAYER_AUTO, NULL));
        ck_assert_int_eq(ferry_choose_move(machine, state, 1, &choice, NULL), FERRY_ERR_INVALID);
        bool over = false;
        for (size_t step = 0; !over; step++) {
            ck_assert(!ferry_choose_by_percepts(machine, 1, steps, step, &choice, NULL));
            ck_assert(!ferry_term_parse(game, step == 0 ? test_format("%d", secret) : "wait", &joint_move[0], NULL));
            steps[step].move = joint_move[1] = choice->move;
            ck_assert(!ferry_percepts(machine, state, joint_move, 1, &steps[step].percepts, NULL));
            percepts[step] = steps[step].percepts.count > 0 ? steps[step].percepts.items[0] : NULL;
            steps[step].percepts.items = &percepts[step];
            guesses[secret - 1][step] =
                test_format("%s%s", ferry_term_text(game, choice->move), percepts[step] ? ">" : "");
            ck_assert(!ferry_next_state(machine, state, joint_move, &next, NULL));
            ferry_state_free(state);
            ck_assert(!ferry_is_terminal(machine, state = next, &over, NULL));
        }
        int goal;
        ck_assert(!ferry_goal(machine, state, 1, &goal, NULL));
        ck_assert_msg(goal > 0 || _i % 2, "%s missed %d", players[_i % 2], secret);
        ferry_state_free(state);
        ferry_machine_free(machine);
        ferry_game_free(game);
    }
    size_t compared = 0;
    for (int pair = 0; pair < 64; pair++) {
        const char **left = guesses[pair / 8], **right = guesses[pair % 8];
        for (int step = 1;
             pair / 8 < pair % 8 && step < 5 && left[step] && right[step] && !strcmp(left[step - 1], right[step - 1]);
             step++, compared++)
            ck_assert_int_eq(left[step][0], right[step][0]);
    }
    ck_assert_uint_gt(compared, 28);
}
END_TEST

/* A player that could see the car would win every game. */
START_TEST(wins_at_monty_hall_as_often_as_can_be_without_peeking) {
    const char *out = FERRY(NULL, "match", "monty_hall", "--player", "auto", "--games", "600", "--json").out;
    double mean = strtod(strstr(out, "\"mean_goal\":") + strlen("\"mean_goal\":"), NULL);
    ck_assert_msg(mean > 60 && mean < 73, "%s", out);
}
END_TEST

static void count_swaps(void *context, const ferry_information_set *set) {
    *(double *)context += set->step_count == 3 && set->steps[2].percepts.count == 1 ? set->probabilities[1] : 0;
}

START_TEST(the_library_gives_values_and_the_strategy) {
    ferry_game *game;
    ferry_machine *machine;
    ferry_state *state;
    const ferry_solution *solution;
    double swaps = 0;
    ck_assert(!ferry_game_load_file(source_path("games/monty_hall.gdl"), FERRY_SYNTAX_DETECT, &game, NULL, NULL));
    ck_assert(!ferry_machine_new(game, &machine, NULL) && !ferry_state_initial(game, &state, NULL));
    ck_assert(ferry_game_chance(game) == 1 && ferry_game_has_percepts(game));
    ck_assert(!ferry_solve_strategy(machine, state, count_swaps, &swaps, &solution, NULL));
    ck_assert_double_eq(swaps, 6);
    ck_assert_double_eq_tol(solution->values[0], 200.0 / 3, solution->value_error);
    ck_assert(solution->value_bounds[0] < 66.667 && solution->value_bounds[1] > 66.666 && !solution->found);
    ferry_state_free(state);
    ferry_machine_free(machine);
    ferry_game_free(game);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, says_what_it_should, uses);
    tcase_add_test(tests, writes_each_information_set);
    tcase_add_test(tests, rolls_fairly_and_by_the_seed);
    tcase_add_test(tests, a_role_is_shown_the_same_in_histories_that_look_alike);
    tcase_add_loop_test(tests, a_player_chooses_alike_in_histories_that_look_alike, 0, 2);
    tcase_add_test(tests, wins_at_monty_hall_as_often_as_can_be_without_peeking);
    tcase_add_test(tests, the_library_gives_values_and_the_strategy);
}
