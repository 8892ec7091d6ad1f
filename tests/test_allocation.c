/* Fails each allocation of a library call in turn. The call must then report that memory ran out, or still give the
 * right answer; must give the right answer when it is tried again; and must leak nothing.
 * The linker sends this program's calls of the allocator through the wrappers below; see meson.build. */
#include "convert/convert.h"
#include "format/format.h"
#include "harness.h"
#include "puzzles.h"
#include "samples.h"

#include "check/check.h"
#include "design/compare.h"
#include "design/generate.h"
#include "explain/explain.h"
#include "page/page.h"
#include "search/bounds/endings.h"
#include "search/bounds/invariants.h"
#include "search/core/perft.h"
#include "search/puzzle/attempt.h"
#include "search/solve/solve.h"
#include "search/symmetry/symmetry.h"
#include "view/chart.h"
#include "view/svg.h"

#include <errno.h>
#include <ferry/batch.h>
#include <ferry/workbench.h>
#include <jansson.h>
#include <stdatomic.h>

static atomic_long countdown; /* The allocation that takes this to 0 fails. */
static atomic_long live_blocks;

static bool must_fail(void) {
    return countdown > 0 && --countdown == 0 && (errno = ENOMEM);
}

/* A sweep takes the square of its length, which under a sanitizer is minutes. There it thins out as it goes. */
static long step_after(long failures) {
    return TEST_SANITIZED ? 1 + failures / 40 : 1;
}

static void *counted(void *block) {
    live_blocks += block != NULL;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names. */
#define WRAP(type, name, parameters)                                                                                   \
    type __real_##name parameters;                                                                                     \
    type __wrap_##name parameters;                                                                                     \
    type __wrap_##name parameters

WRAP(void *, malloc, (size_t size)) {
    return must_fail() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size)) {
    return must_fail() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size)) {
    return must_fail() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

WRAP(char *, strdup, (const char *text)) {
    return must_fail() ? NULL : counted(__real_strdup(text));
}

WRAP(void *, realloc, (void *block, size_t size)) {
    if (must_fail())
        return NULL;
    return block ? __real_realloc(block, size) : counted(__real_realloc(NULL, size));
}

WRAP(void, free, (void *block)) {
    live_blocks -= block != NULL;
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Uses lists, aggregates, a cut, recursion and a helper that works only on demand. Taking 3 and then 2 wins. */
#define RICH_PROLOG                                                                                                    \
    ":- dynamic true/1.\n"                                                                                             \
    "role(p). init(bag([1, 2, 3])). init(sum(0)).\n"                                                                   \
    "small(N) :- N < 5.\n"                                                                                             \
    "under(A, B) :- between(1, 3, A), succ(A, B).\n"                                                                   \
    "under(A, C) :- under(A, B), under(B, C).\n"                                                                       \
    "legal(p, take(N)) :- true(bag(B)), member(N, B), small(N), under(N, 4).\n"                                        \
    "next(bag(Rest)) :- does(p, take(N)), true(bag(B)), findall(M, (member(M, B), M < N), Rest).\n"                    \
    "next(sum(S)) :- does(p, take(N)), true(sum(T)), S is T + N.\n"                                                    \
    "terminal :- true(bag([])) ; true(sum(5)).\n"                                                                      \
    "goal(p, G) :- ( true(sum(5)) -> G = 100 ; aggregate_all(count, true(bag(_)), G) ), !.\n"

typedef struct {
    const char *rules;
    const char *query;
    size_t answers;
    const char *best_move; /* The first role's, on a winning line of `length` moves. */
    size_t length;
} sample;

static const sample kif = {TAKE_AWAY_KIF, "(legal ?role ?move)", 3, "(take 1)", 3};
static const sample declared = {DECLARED_TAKE_AWAY, .length = 3};
static const sample infix = {KITCHEN_INFIX, "pot(X) & ~served", 1, "heat", 2};
static const sample prolog = {RICH_PROLOG, "setof(X, under(X, 4), Xs), member(Y, Xs)", 3, "(take 3)", 2};
static const sample passing = {
    ":- op(700, xfx, to). role(p). way(up, succ). step(G, A, B) :- call(G, A, B). word --> \"a\" ; [].\n"
    "A to B :- way(_, G), step(G, A, B), phrase(word, []).\n"
    "legal(p, L) :- maplist([X, Y]>>(X to Y), [1], M), format(atom(L), \"~w~4|\", [M]), atom_number('0x1', _).\n"
    "terminal :- true(done). next(done). goal(p, 100).",
    "step([X, Y]>>sub_atom(X, _, 1, _, Y), ab, C), split_string(C, \",\", \"\", _)", 2, NULL, 1};
static const sample walk = {LONG_WALK_PROLOG, NULL, 0, "on", 70};
static const sample misspelt = {.rules = "role(a).\ninit(x)\nlegal(a, go(X).\n"};
static const sample unsound = {.rules = "(role a) (<= p (not q)) (<= q (not p)) (<= (legal a ?m) p rol)"};

typedef struct {
    const sample *sample;
    ferry_game *game;
    ferry_machine *machine;
    ferry_state *state;
    bool right; /* Whether the answer was. */
} trial;

#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        ferry_status status_ = (call);                                                                                 \
        if (status_ != FERRY_OK)                                                                                       \
            return status_;                                                                                            \
    } while (0)

static void release(trial *self) {
    ferry_state_free(self->state);
    ferry_machine_free(self->machine);
    ferry_game_free(self->game);
    *self = (trial){.sample = self->sample, .right = self->right};
}

static ferry_status load(trial *self) {
    const char *rules = self->sample->rules;
    ferry_report *report;
    release(self);
    ferry_status status = ferry_game_load(rules, strlen(rules), FERRY_SYNTAX_DETECT, &self->game, &report, NULL);
    ferry_report_free(report);
    self->right = status == (self->sample->length > 0 ? FERRY_OK : FERRY_ERR_INVALID);
    if (status != FERRY_OK)
        return self->right ? FERRY_OK : status;
    TRY(ferry_machine_new(self->game, &self->machine, NULL));
    return ferry_state_initial(self->game, &self->state, NULL);
}

static ferry_status step(trial *self) {
    ferry_terms moves;
    const ferry_term *joint_move[2], *best;
    for (size_t role = 0; role < ferry_game_roles(self->game).count; role++) {
        TRY(ferry_legal_moves(self->machine, self->state, role, &moves, NULL));
        joint_move[role] = moves.items[0];
    }
    TRY(ferry_term_parse(self->game, self->sample->best_move, &best, NULL));
    joint_move[0] = best;
    ferry_state *next, *copy;
    TRY(ferry_next_state(self->machine, self->state, joint_move, &next, NULL));
    ferry_status status = ferry_state_from_facts(self->game, ferry_state_facts(next), &copy, NULL);
    int goal;
    if (status == FERRY_OK)
        status = ferry_goal(self->machine, copy, 0, &goal, NULL);
    self->right = ferry_state_facts(next).count == 2;
    ferry_state_free(next);
    ferry_state_free(copy);
    return status;
}

static ferry_status query(trial *self) {
    const ferry_answers *answers;
    TRY(ferry_query(self->machine, self->state, self->sample->query, &answers, NULL));
    self->right = answers->count == self->sample->answers;
    return FERRY_OK;
}

static ferry_status play_out(trial *self) {
    const ferry_state *start = self->state;
    const ferry_tally *tally;
    TRY(ferry_playouts(self->machine, &start, 1, 40, &tally, NULL));
    self->right = tally->unfinished == 0 && tally->moves >= 40 && tally->mean_goals[0] > 1;
    return FERRY_OK;
}

static ferry_status solve(trial *self) {
    const ferry_solution *solution;
    TRY(ferry_solve(self->machine, self->state, &solution, NULL));
    self->right = solution->proven && solution->goals[0] == 100 && solution->length == self->sample->length;
    return FERRY_OK;
}

static ferry_status choose(trial *self) {
    const ferry_choice *choice;
    TRY(ferry_choose_move(self->machine, self->state, 0, &choice, NULL));
    const char *text = ferry_term_text(self->game, choice->move);
    self->right = text && strcmp(text, self->sample->best_move) == 0;
    return text ? FERRY_OK : FERRY_ERR_MEMORY;
}

/* Each role takes one counter, or waits, until Bob has taken the fourth. A step that fails is made again. */
static ferry_status take_ones(trial *self, ferry_batch *batch) {
    const int32_t moves[2][4] = {{1, 0, 1, 0}, {0, 1, 0, 1}};
    for (int turn = 0; turn < 4; turn++)
        if (ferry_batch_step(batch, moves[turn % 2], NULL, NULL) == FERRY_ERR_MEMORY)
            TRY(ferry_batch_step(batch, moves[turn % 2], NULL, NULL));
    int32_t goals[4];
    ferry_state *state;
    ferry_batch_goals(batch, goals);
    TRY(ferry_batch_state(batch, 1, &state, NULL));
    self->right = goals[1] == 100 && goals[2] == 0 && goals[3] == 100 && ferry_state_facts(state).count == 2;
    ferry_state_free(state);
    return FERRY_OK;
}

static ferry_status step_batch(trial *self) {
    ferry_numbering *numbering;
    ferry_batch *batch;
    TRY(ferry_numbering_new(self->machine, self->state, &numbering, NULL));
    ferry_status status = ferry_batch_new(numbering, 2, 1, &batch, NULL);
    if (status == FERRY_OK)
        status = take_ones(self, batch);
    ferry_batch_free(batch);
    ferry_numbering_free(numbering);
    return status;
}

static ferry_status use_workbench(trial *self) {
    const ferry_findings *findings;
    const ferry_explanation *why;
    const ferry_hint *best;
    const ferry_drawing *drawing;
    const char *text;
    TRY(ferry_explain(self->machine, self->state, "legal(heat)", &why, NULL));
    TRY(ferry_hints(self->machine, self->state, 0, &best, NULL));
    TRY(ferry_draw(self->machine, self->state, &drawing, NULL));
    TRY(ferry_convert(self->machine, FERRY_SYNTAX_PROLOG, &text, NULL));
    TRY(ferry_check(self->machine, self->state, &findings, NULL));
    self->right = why->holds && why->first->first_child && best->value == 100 && best->distance == 2 &&
                  strstr(drawing->text, "pot(cold)") && strstr(text, "role(cook).") && findings->states == 4 &&
                  strstr(findings->json, "\"exhaustive\":true");
    return FERRY_OK;
}

static const struct {
    const char *name;
    ferry_status (*call)(trial *self);
    const sample *sample;
    ferry_engine engine;
    ferry_player player;
} sweeps[] = {
#define SWEEP(call, sample, engine, player)                                                                            \
    { #call " " #sample " " #engine " " #player, call, &(sample), FERRY_ENGINE_##engine, FERRY_PLAYER_##player }
    SWEEP(load, kif, AUTO, AUTO),
    SWEEP(load, infix, AUTO, AUTO),
    SWEEP(load, prolog, AUTO, AUTO),
    SWEEP(load, misspelt, AUTO, AUTO),
    SWEEP(load, unsound, AUTO, AUTO),
    SWEEP(step, kif, AUTO, AUTO),
    SWEEP(step, infix, AUTO, AUTO),
    SWEEP(step, prolog, AUTO, AUTO),
    SWEEP(query, kif, AUTO, AUTO),
    SWEEP(query, infix, AUTO, AUTO),
    SWEEP(query, prolog, AUTO, AUTO),
    SWEEP(load, passing, AUTO, AUTO),
    SWEEP(query, passing, AUTO, AUTO),
    SWEEP(play_out, kif, RULES, AUTO),
    SWEEP(play_out, kif, CIRCUIT, AUTO),
    SWEEP(play_out, prolog, AUTO, AUTO),
    SWEEP(play_out, walk, CIRCUIT, AUTO),
    SWEEP(solve, kif, RULES, AUTO),
    SWEEP(solve, kif, CIRCUIT, AUTO),
    SWEEP(solve, prolog, RULES, AUTO),
    SWEEP(solve, infix, CIRCUIT, AUTO),
    SWEEP(choose, kif, RULES, DEEPENING),
    SWEEP(choose, kif, RULES, MCTS),
    SWEEP(choose, kif, CIRCUIT, MCTS),
    SWEEP(choose, infix, AUTO, AUTO),
    SWEEP(step_batch, kif, CIRCUIT, AUTO),
    SWEEP(use_workbench, infix, RULES, AUTO),
    SWEEP(step_batch, declared, RULES, AUTO),
};

/* Check allocates too, so nothing is asserted until the blocks have been counted. */
START_TEST(survives_each_failed_allocation) {
    long failures = 0;
    for (bool failed = true; failed; failures += failed ? step_after(failures) : 0) {
        trial self = {.sample = sweeps[_i].sample};
        long blocks_before = live_blocks;
        if (sweeps[_i].call != load && load(&self) == FERRY_OK) {
            ferry_set_option(self.machine, FERRY_OPTION_ENGINE, sweeps[_i].engine, NULL);
            ferry_set_option(self.machine, FERRY_OPTION_PLAYER, sweeps[_i].player, NULL);
        }
        self.right = false;
        countdown = failures + 1;
        ferry_status first = sweeps[_i].call(&self);
        failed = countdown == 0;
        countdown = 0;
        ferry_status last = failed && first == FERRY_ERR_MEMORY ? sweeps[_i].call(&self) : first;
        release(&self);
        long leaked = live_blocks - blocks_before;
        ck_assert_msg(last == FERRY_OK && self.right && leaked == 0,
                      "%s, failing allocation %ld: status %d, then %d; the answer is %s; %ld blocks leaked",
                      sweeps[_i].name, failures + 1, first, last, self.right ? "right" : "wrong", leaked);
    }
    ck_assert_msg(failures > 0, "%s: no allocation was intercepted", sweeps[_i].name);
}
END_TEST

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
    json_set_alloc_funcs(malloc, free); /* The wrappers, which the linker cannot put into a shared library. */
    ADD_TABLE_TEST(tests, the_workbench_survives_each_failed_allocation, workbench_jobs);
    ADD_TABLE_TEST(tests, survives_each_failed_allocation, sweeps);
}
