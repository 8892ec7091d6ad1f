/* Fails each allocation of a library call in turn. The call must then report that memory ran out, or still give the
 * right answer; must give the right answer when it is tried again; and must leak nothing. */
#include "failing_allocator.h"
#include "harness.h"
#include "samples.h"

#include <ferry/batch.h>
#include <ferry/workbench.h>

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

void test_cases(TCase *tests) {
    count_json_allocations();
    ADD_TABLE_TEST(tests, survives_each_failed_allocation, sweeps);
}
