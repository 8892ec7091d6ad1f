/* Fails each allocation in turn of the jobs that lie behind the commands. A job must then report that memory ran out,
 * or still give the right answer, and must leak nothing. */
#include "failing_allocator.h"
#include "harness.h"
#include "puzzles.h"
#include "samples.h"

#include "check/check.h"
#include "convert/convert.h"
#include "design/compare.h"
#include "design/generate.h"
#include "explain/explain.h"
#include "format/format.h"
#include "page/page.h"
#include "search/bounds/endings.h"
#include "search/bounds/invariants.h"
#include "search/core/perft.h"
#include "search/proof/value.h"
#include "search/puzzle/attempt.h"
#include "search/solve/solve.h"
#include "search/symmetry/symmetry.h"
#include "view/chart.h"
#include "view/svg.h"

#include <ferry/ferry.h>

/* It has a finding of most kinds, a cycle, and a lamp that affects nothing. */
static const char faulty[] =
    "role(me). init(at(1)). init(at(2)). init(lamp). spare(X). base(at(_)). input(me, go(1)).\n"
    "first(N) :- true(at(N)), !. legal(me, go(N)) :- first(N). legal(me, stop).\n"
    "next(at(N)) :- does(me, go(_)), true(at(N)). next(over) :- does(me, stop).\n"
    "terminal :- true(over). goal(me, 100) :- true(over), true(won). goal(you, 0).\n";

static fy_status check_faulty(const fy_game *game, bool *right, fy_error *error) {
    fy_check_report report;
    fy_status status = fy_check(game, &(fy_check_options){.engine.kind = FY_ENGINE_CIRCUIT}, &report, error);
    *right = report.findings.list.count == 11 && report.explored.states == 3;
    fy_check_report_free(&report);
    return status;
}

/* The pit is a trap. */
static const char pitfall[] =
    "role(me). init(at(1)). road(1, 2). road(1, pit). road(pit, pit). road(2, 3).\n"
    "legal(me, go(To)) :- true(at(From)), road(From, To). next(at(To)) :- does(me, go(To)).\n"
    "init(step(0)). next(step(N)) :- true(step(M)), N is M + 1.\n"
    "terminal :- true(at(3)) ; true(step(3)). goal(me, 100) :- true(at(3)), !. goal(me, 0).\n";

static fy_status screen_level(const fy_game *game, bool *right, fy_error *error) {
    fy_check_report report;
    fy_check_options options = {.engine.kind = FY_ENGINE_RULES, .screening = true};
    fy_status status = fy_check(game, &options, &report, error);
    *right = report.puzzle.lost_positions == 1 && report.puzzle.trap.count == 1 && report.puzzle.difficulty.length == 2;
    fy_check_report_free(&report);
    return status;
}

static fy_status draw_faulty(const fy_game *game, bool *right, fy_error *error) {
    fy_engine *engine = NULL;
    FY_TRY(fy_engine_open(game, &(fy_engine_options){.kind = FY_ENGINE_RULES}, &engine, error));
    fy_chart chart = {.options = {UINT32_MAX, (const char *[]){"lamp"}, 1, .every_round = true}};
    fy_text dot = {0};
    fy_status status = fy_chart_build(engine, &chart, error);
    if (status == FY_OK)
        status = fy_chart_dot(&chart, 1, &dot, error);
    *right = strstr(fy_text_string(&dot), "n0 -> n0") != NULL;
    fy_text_free(&dot);
    fy_chart_free(&chart);
    fy_engine_free(engine);
    return status;
}

static fy_status write_page_as(fy_engine_kind form, const fy_game *game, bool *right, fy_error *error) {
    fy_text html = {0};
    fy_page_report report;
    fy_page_options options = {.form = form, .threads = 1, .budget = &(fy_budget){0}};
    fy_status status = fy_write_page(game, &options, &html, &report, error);
    *right = strstr(fy_text_string(&html), "\"percepts\":[\"done\"]") && strstr(fy_text_string(&html), "</html>");
    fy_text_free(&html);
    return status;
}

static fy_status write_table_page(const fy_game *game, bool *right, fy_error *error) {
    return write_page_as(FY_ENGINE_RULES, game, right, error);
}

static fy_status write_circuit_page(const fy_game *game, bool *right, fy_error *error) {
    return write_page_as(FY_ENGINE_CIRCUIT, game, right, error);
}

static fy_status animate_line(const fy_game *game, bool *right, fy_error *error) {
    fy_text svg = {0};
    const fy_term *move = fy_atom(game->terms, "go");
    fy_status status = fy_write_svg(game, &game->initial, &move, 1, &svg, error);
    *right = strstr(fy_text_string(&svg), "1 of 1: go") != NULL;
    fy_text_free(&svg);
    return status;
}

static const char one_step[] = "role(p). legal(p, go). next(on). sees(p, done). terminal :- true(on). goal(p, 100).\n"
                               "view(1, 1, o) :- true(on). view_colour(o, red).";

static fy_status explain_rich(const fy_game *game, bool *right, fy_error *error) {
    static char goal[] = "under(1, 4), \\+ terminal, \\+ goal(_, 100), \\+ aggregate_all(count, role(_), 2)";
    fy_source source = {.text = goal, .size = sizeof goal - 1};
    fy_diagnostics diagnostics = {0};
    fy_question question;
    fy_text text = {0};
    fy_eval *eval = fy_game_evaluator(game);
    fy_status status = fy_question_parse(&question, game, &source, &diagnostics);
    fy_explanation explanation = {0};
    if (status == FY_OK)
        status = eval ? fy_explain(&question, eval, NULL, &explanation, error) : FY_MEMORY;
    fy_draw_explanation(&text, &explanation, false);
    fy_explanation_free(&explanation);
    status = text.failed ? FY_MEMORY : status;
    *right = strstr(fy_text_string(&text), "succ(3, 4) holds") && strstr(fy_text_string(&text), "the result is 1");
    fy_text_free(&text);
    fy_question_free(&question);
    fy_diagnostics_free(&diagnostics);
    fy_eval_free(eval);
    return status;
}

static fy_status count_lines(const fy_game *game, bool *right, fy_error *error) {
    fy_engine *engine = NULL;
    FY_TRY(fy_engine_open(game, &(fy_engine_options){.kind = FY_ENGINE_RULES}, &engine, error));
    uint64_t counts[4];
    fy_status status = fy_perft(engine, engine->start, FY_COUNT(counts), 2, NULL, counts, error);
    *right = status == FY_OK && counts[3] == 51;
    fy_engine_free(engine);
    return status;
}

static fy_status list_lines(const fy_game *game, bool *right, fy_error *error) {
    fy_engine *engine = NULL;
    FY_TRY(fy_engine_open(game, &(fy_engine_options){.kind = FY_ENGINE_RULES}, &engine, error));
    fy_solution solution = {0};
    fy_status status = fy_solve(engine, &(fy_solve_options){.depth = FY_ANY_DEPTH, .all = true}, &solution, error);
    *right = solution.all && solution.line_count == 6;
    fy_solution_free(&solution);
    fy_engine_free(engine);
    return status;
}

static fy_status run_heuristics(const fy_game *game, bool *right, fy_error *error) {
    fy_heuristic *const portfolio[] = {fy_choose_move_set, fy_beam_by_distance, fy_beam_by_novelty};
    fy_engine *engine = NULL;
    FY_TRY(fy_engine_open(game, &(fy_engine_options){.kind = FY_ENGINE_CIRCUIT}, &engine, error));
    fy_machine *machine = fy_machine_new(engine, 0, NULL);
    fy_int_vector goal_bounds = {0};
    fy_status status =
        machine ? fy_find_goal_bounds(engine, engine->start, FY_WIN, NULL, &goal_bounds, error) : FY_MEMORY;
    *right = true;
    for (size_t i = 0; status == FY_OK && i < FY_COUNT(portfolio); i++) {
        fy_attempt attempt = {engine, machine, engine->start, .max_length = FY_ANY_DEPTH,
                              .goal_bound = goal_bounds.items[0]};
        status = portfolio[i](&attempt, error);
        *right &= attempt.goal == FY_WIN;
        free((void *)attempt.line.items);
    }
    free(goal_bounds.items);
    fy_machine_free(machine);
    fy_engine_free(engine);
    return status;
}

static fy_status search_best_first(const fy_game *game, bool *right, fy_error *error) {
    fy_engine *engine = NULL;
    FY_TRY(fy_engine_open(game, &(fy_engine_options){.kind = FY_ENGINE_CIRCUIT}, &engine, error));
    fy_solution solution = {0};
    fy_status status =
        fy_solve(engine, &(fy_solve_options){.depth = FY_ANY_DEPTH, .method = "best-first search"}, &solution, error);
    *right = solution.proven && solution.length == 3;
    fy_solution_free(&solution);
    fy_engine_free(engine);
    return status;
}

static fy_status convert_to_each(const fy_game *game, bool *right, fy_error *error) {
    (void)error;
    fy_text text = {0};
    fy_diagnostics diagnostics = {0};
    fy_status status = fy_convert(game, FY_SYNTAX_KIF, &text, &diagnostics);
    if (status == FY_OK)
        status = fy_convert(game, FY_SYNTAX_PROLOG, &text, &diagnostics);
    *right = strstr(fy_text_string(&text), "(not (exists_1 ?role))") && strstr(fy_text_string(&text), "goal(Role, 0)");
    fy_text_free(&text);
    fy_diagnostics_free(&diagnostics);
    return status;
}

static fy_status format_rules(const fy_game *game, bool *right, fy_error *error) {
    (void)error;
    const fy_source *source = game->source;
    fy_formatted formatted;
    fy_diagnostics diagnostics = {0};
    fy_status status = fy_format(source, source->text, source->size, FY_SYNTAX_DETECT, &formatted, &diagnostics);
    *right = strstr(fy_text_string(&formatted.saved), "\nterminal.  % At once.\n");
    fy_formatted_free(&formatted);
    fy_diagnostics_free(&diagnostics);
    return status;
}

static fy_status load_files(const fy_game *game, bool *right, fy_error *error) {
    long paused = countdown;
    countdown = 0;
    write_text("main.pl", ":- include(part), use_module(board).\n");
    write_text("part.pl", game->source->text);
    write_text("board.pl", ":- module(board, [size/1]).\nsize(2).\n");
    countdown = paused;
    const char *position = "{\"state\":[\"here\"]}";
    ferry_input rules[] = {{.path = "main.pl"}, {.text = "more.", .size = 5}};
    ferry_input start = {.text = position, .size = strlen(position)};
    ferry_game *loaded;
    ferry_report *report;
    ferry_status status = ferry_game_load_inputs(rules, 2, &start, FERRY_SYNTAX_DETECT, &loaded, &report, NULL);
    *right = status == FERRY_OK && ferry_game_roles(loaded).count == 1;
    ferry_game_free(loaded);
    ferry_report_free(report);
    return status == FERRY_ERR_MEMORY ? fy_out_of_memory(error) : FY_OK;
}

/* Heaps of three sizes, three switches, and a loop whose mirror image runs the other way. */
#define SYMMETRIC                                                                                                      \
    "role(p). init(heap(N, N)) :- between(1, 3, N). legal(p, take(H)) :- true(heap(H, N)), N > 0.\n"                   \
    "next(heap(H, M)) :- true(heap(H, N)), (does(p, take(H)), N > 0, M is N - 1 ; \\+ does(p, take(H)), M = N).\n"     \
    "legal(p, set(S)) :- member(S, [a, b, c, u, v]). next(on(S)) :- does(p, set(S)) ; true(on(S)).\n"                  \
    "lit(S) :- true(on(S)), (S = u ; S = v, lit(u) ; S = u, lit(v)). terminal :- lit(v). goal(p, 100).\n"

static fy_status find_symmetry(const fy_game *game, bool *right, fy_error *error) {
    static const fy_engine *engine; /* Made in the first run, in which nothing fails. */
    engine = engine ? engine : engine_for(game, FY_ENGINE_CIRCUIT);
    fy_invariants invariants;
    fy_symmetry symmetry = {0};
    fy_reducer *reducer = NULL;
    fy_status status = fy_invariants_find(&invariants, engine, engine->start, NULL, error);
    if (status == FY_OK)
        status = fy_symmetry_find(&symmetry, engine, &(fy_symmetry_options){0}, error);
    if (status == FY_OK && !(reducer = fy_reducer_new(&symmetry)))
        status = fy_out_of_memory(error);
    *right = invariants.groups.count == 3 && symmetry.order == 72;
    fy_reducer_free(reducer);
    fy_symmetry_free(&symmetry);
    fy_invariants_free(&invariants);
    return status;
}

/* Two tiles go round three squares. */
#define ROUNDABOUT                                                                                                     \
    "role(p). init(at(a, 1)). init(at(b, 2)). gap(S) :- between(1, 3, S), \\+ true(at(_, S)).\n"                       \
    "legal(p, slide(S)) :- gap(G), S is G mod 3 + 1.\n"                                                                \
    "next(at(T, G)) :- true(at(T, S)), (does(p, slide(S)), gap(G) ; \\+ does(p, slide(S)), G = S).\n"                  \
    "terminal :- true(at(a, 2)), true(at(b, 1)). goal(p, 100).\n"

static fy_status solve_in_three(const fy_game *game, const char *method, bool *right, fy_error *error) {
    long paused = countdown;
    countdown = 0;
    fy_engine *engine = open_engine(game, engine_kinds() - 1);
    countdown = paused;
    fy_solution solution = {0};
    fy_solve_options options = {.depth = FY_ANY_DEPTH, .shortest = true, .method = method};
    fy_status status = fy_solve(engine, &options, &solution, error);
    *right = solution.shortest && solution.length == 3 && strcmp(solution.method, method) == 0;
    fy_solution_free(&solution);
    fy_engine_free(engine);
    return status;
}

static fy_status search_by_patterns(const fy_game *game, bool *right, fy_error *error) {
    return solve_in_three(game, "pattern databases", right, error);
}

static fy_status search_from_both_ends(const fy_game *game, bool *right, fy_error *error) {
    return solve_in_three(game, "breadth-first search from both ends", right, error);
}

/* The game is compared with itself, begun a step on. */
static fy_status compare_starts(const fy_game *game, fy_compare_options options, bool *right, fy_error *error) {
    options.games[FY_OLD_SIDE] = options.games[FY_NEW_SIDE] = game;
    options.engines[FY_NEW_SIDE] = options.engines[FY_OLD_SIDE];
    options.engines[FY_NEW_SIDE].start = &(fy_term_vector){0};
    options.budget = &(fy_budget){0};
    fy_comparison found;
    fy_status status = fy_compare(&options, &found, error);
    *right = found.difference == FY_TERMINAL && found.length == 1 && found.cause.origin.literal;
    fy_comparison_free(&found);
    return status;
}

static fy_status compare_by_exploring(const fy_game *game, bool *right, fy_error *error) {
    return compare_starts(game, (fy_compare_options){.engines = {{.kind = FY_ENGINE_RULES}}}, right, error);
}

static fy_status compare_circuits(const fy_game *game, bool *right, fy_error *error) {
    unsigned left_out = 1 << FY_BY_EXPLORING | 1 << FY_BY_RANDOM_PLAY;
    return compare_starts(game, (fy_compare_options){.left_out = left_out}, right, error);
}

static fy_status generate_levels(const fy_game *game, bool *right, fy_error *error) {
    fy_generate_options options = {.engine = {FY_ENGINE_RULES, .budget = &(fy_budget){0}}, .moves = 1};
    fy_generation levels;
    fy_status status = fy_generate(game, &options, &levels, error);
    *right = levels.list.count == 2;
    fy_generation_free(&levels);
    return status;
}

static fy_status prove_with_aids(const fy_game *game, bool *right, fy_error *error) {
    fy_engine *engine;
    FY_TRY(fy_engine_open(game, &(fy_engine_options){.kind = FY_ENGINE_CIRCUIT}, &engine, error));
    fy_prover prover;
    fy_proven_value proof = {0};
    fy_prover_options options = {.memory = 1 << 12, .forced = FY_AID_OUTLOOK | FY_AID_FORECASTS};
    fy_status status = fy_prover_start(&prover, engine, &options, error);
    if (status == FY_OK)
        status = fy_prove_value(&prover, engine->start, &(fy_proof_limits){0}, NULL, true, &proof, error);
    *right = proof.proven && proof.bounds[0].least == 100;
    free((void *)proof.line.items);
    fy_prover_free(&prover);
    fy_engine_free(engine);
    return status;
}

#define FUSE "role(p). init(long). legal(p, go). next(out) :- \\+ true(long). terminal :- true(out). goal(p, 0)."

static const struct {
    const char *rules;
    fy_status (*run)(const fy_game *game, bool *right, fy_error *error);
} workbench_jobs[] = {
    {"role(p). legal(p, a). goal(p, 0). terminal.", load_files},
    {faulty, check_faulty},
    {pitfall, screen_level},
    {faulty, draw_faulty},
    {one_step, write_table_page},
    {one_step, write_circuit_page},
    {one_step, animate_line},
    {RICH_PROLOG, explain_rich},
    {KITCHEN_INFIX, convert_to_each},
    {"role(p). legal(p, a). goal(p, 0).\nterminal. % At once.", format_rules},
    {SWITCHES(2) "legal(p, wait).", count_lines},
    {FUSE, compare_by_exploring},
    {FUSE, compare_circuits},
    {SWITCHES(2), generate_levels},
    {SWITCHES(3), list_lines},
    {SWITCHES(3), run_heuristics},
    {KAYLES(3), prove_with_aids},
    {SYMMETRIC, find_symmetry},
    {ROUNDABOUT, search_by_patterns},
    {SWITCHES(3), search_from_both_ends},
    {ROADS ALONE "road(0, 1). road(1, 0). road(1, 2). road(2, 3). road(1, 4). prize(3, p, 100).", search_best_first},
};

/* The first run makes the terms, which stay with the game. */
START_TEST(the_workbench_survives_each_failed_allocation) {
    const fy_game *game = load_rules(workbench_jobs[_i].rules);
    fy_error error;
    bool right = false;
    ASSERT_OK(workbench_jobs[_i].run(game, &right, &error), error);
    for (long failing = 1, left = 0; left == 0; failing += step_after(failing)) {
        long blocks_before = live_blocks;
        countdown = failing;
        fy_status status = workbench_jobs[_i].run(game, &right, &error);
        left = countdown;
        countdown = 0;
        long leaked = live_blocks - blocks_before;
        ck_assert_msg((status == FY_OK ? right : status == FY_MEMORY && left == 0) && leaked == 0,
                      "job %d, failing allocation %ld: status %d; %ld blocks leaked", _i, failing, status, leaked);
    }
}
END_TEST

void test_cases(TCase *tests) {
    count_json_allocations();
    ADD_TABLE_TEST(tests, the_workbench_survives_each_failed_allocation, workbench_jobs);
}
