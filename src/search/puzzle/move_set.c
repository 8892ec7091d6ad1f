/* In many puzzles the order of the moves does not matter, only which are made. This heuristic assumes so. It plays each
 * move once from the start, to see which facts it changes and which other moves it rules out, and asks a SAT solver for
 * a set of moves whose changes add up to a win. Where the assumption is wrong, so is the answer: it is played out, and
 * refused if it fails. */
#include "search/bounds/encode.h"
#include "search/core/expand.h"
#include "search/core/states.h"
#include "search/core/trail.h"
#include "search/puzzle/attempt.h"

/* A conflict costs more in a larger formula: measured on 12 and 31 queens, 1.4 and 1.7 ns for each literal. */
static const double work_a_literal = 1.5;

/* Guesses. */
enum {
    FIRST_WORK = 150000000,  /* Of the solver, at level 0. */
    LOADING_CONFLICTS = 100, /* What it costs to give the solver the formula. */
    MOST_MOVES = 4096,
    LONGEST_COUNT = 128, /* A fact that counts the moves is followed this far. */
    MOST_DROPS = 256,    /* That are tried on a winning answer. */
    MOST_REFUSALS = 32,  /* After which the assumption is taken to be wrong. */
};

typedef struct {
    fy_attempt *attempt;
    const fy_circuit *circuit;
    size_t words;
    fy_sat *sat;
    fy_survey survey;
    fy_u32_vector scratch;

    fy_u32_vector moves;   /* The candidates. Candidate i is variable 1 + i. */
    fy_u64_vector results; /* By candidate: the state that it leads to. */
    fy_u64_vector clock;   /* The states after 0, 1, 2... moves, played whether or not they are legal. */
    size_t count_limit;
    fy_wire at_least[LONGEST_COUNT + 1]; /* By number, up to that limit: whether so many candidates are chosen. */
    fy_wire *literals;                   /* By node: its value in the final state. */

    fy_u32_vector answer; /* The candidates that are chosen. */
    bool *pending;        /* By candidate: chosen, and still to be played. */
    uint64_t *states;     /* Room for two, which take turns as parent and child. */
} planner;

static fy_wire chosen(size_t candidate) {
    return fy_wire_of(1 + candidate);
}

/* There is room for a literal for each candidate. */
static void gather(planner *self, fy_wire literal) {
    self->scratch.items[self->scratch.count++] = literal;
}

static fy_wire all_gathered(planner *self) {
    size_t count = self->scratch.count;
    self->scratch.count = 0;
    return fy_sat_and(self->sat, self->scratch.items, count);
}

static fy_wire both(planner *self, fy_wire left, fy_wire right) {
    return fy_sat_and(self->sat, (fy_wire[]){left, right}, 2);
}

/* The candidates are the first moves that do not end the game. */
static fy_status find_candidates(planner *self, fy_expander *edges, fy_error *error) {
    FY_TRY(fy_expander_begin(edges, self->attempt->root, 1, error));
    while (!fy_expander_done(edges) && edges->survey.moves.count <= MOST_MOVES) {
        FY_TRY(fy_expander_next(edges, error));
        FY_TRY(fy_machine_survey(edges->machine, edges->children.items, edges->count, &self->survey, error));
        for (size_t i = 0; i < edges->count; i++) {
            if (self->survey.terminal.items[i])
                continue;
            FY_NEED(FY_PUSH(&self->moves, edges->moves.items[i]), error);
            FY_NEED(FY_APPEND(&self->results, edges->children.items + i * self->words, self->words), error);
        }
    }
    FY_NEED(FY_RESERVE(&self->scratch, self->moves.count), error);
    for (size_t i = 0; i < self->moves.count; i++)
        fy_sat_variable(self->sat);
    return FY_OK;
}

static fy_status forbid_conflicts(planner *self, fy_error *error) {
    FY_TRY(fy_machine_survey(self->attempt->machine, self->results.items, self->moves.count, &self->survey, error));
    for (size_t first = 0; first < self->moves.count; first++) {
        /* On a circuit, both lists are in ascending order. */
        uint32_t legal = self->survey.first_move.items[first], end = self->survey.first_move.items[first + 1];
        for (size_t second = first + 1; second < self->moves.count; second++) {
            while (legal < end && self->survey.moves.items[legal] < self->moves.items[second])
                legal++;
            if (legal == end || self->survey.moves.items[legal] != self->moves.items[second])
                FY_SAT_REQUIRE(self->sat, fy_not(chosen(first)), fy_not(chosen(second)));
        }
    }
    return FY_OK;
}

static size_t clock_length(const planner *self) {
    return FY_MIN(self->moves.count, (size_t)LONGEST_COUNT);
}

static fy_status run_clock(planner *self, fy_error *error) {
    FY_NEED(FY_APPEND(&self->clock, self->attempt->root, self->words), error);
    FY_NEED(FY_RESIZE(&self->clock, (clock_length(self) + 1) * self->words), error);
    for (size_t i = 0; i < clock_length(self); i++) {
        uint64_t *state = self->clock.items + i * self->words;
        fy_status status =
            fy_machine_advance(self->attempt->machine, state, &self->moves.items[i], 1, state + self->words, error);
        if (status == FY_HORIZON) /* No legal line need ever come here. */
            memcpy(state + self->words, state, self->words * sizeof *state);
        else
            FY_TRY(status);
    }
    return FY_OK;
}

static bool on_clock(const planner *self, size_t moves, size_t fact) {
    return fy_bit(self->clock.items + moves * self->words, fact);
}

/* A unary counter, built one candidate at a time. */
static void count_chosen(planner *self) {
    fy_wire *at_least = self->at_least;
    for (size_t number = 0; number <= self->count_limit; number++)
        at_least[number] = number == 0 ? FY_HIGH : FY_LOW;
    for (size_t i = 0; i < self->moves.count; i++)
        for (size_t number = self->count_limit; number > 0; number--)
            at_least[number] =
                fy_not(both(self, fy_not(at_least[number]), fy_not(both(self, at_least[number - 1], chosen(i)))));
}

static size_t changer_count(const planner *self, size_t fact) {
    size_t count = 0;
    for (size_t i = 0; i < self->moves.count; i++)
        count += fy_bit(self->results.items + i * self->words, fact) != on_clock(self, 0, fact);
    return count;
}

/* When a fact last changes on the clock, if it depends on the number of moves and not on which; otherwise 0. */
static size_t last_tick(const planner *self, size_t fact) {
    size_t changers = changer_count(self, fact), tick = clock_length(self);
    if (changers != 0 && changers != self->moves.count)
        return 0;
    while (tick > 0 && on_clock(self, tick, fact) == on_clock(self, tick - 1, fact))
        tick--;
    return tick;
}

static fy_wire encode_fact(planner *self, size_t fact) {
    size_t ticks = last_tick(self, fact);
    bool initial = on_clock(self, 0, fact);
    for (size_t i = 0; ticks == 0 && i < self->moves.count; i++)
        if (fy_bit(self->results.items + i * self->words, fact) != initial)
            gather(self, fy_not(chosen(i)));
    for (size_t number = 1; number <= ticks; number++) {
        fy_wire no_more = number < ticks ? fy_not(self->at_least[number + 1]) : FY_HIGH;
        if (on_clock(self, number, fact) != initial)
            gather(self, fy_not(both(self, self->at_least[number], no_more)));
    }
    fy_wire unchanged = all_gathered(self);
    return initial ? unchanged : fy_not(unchanged);
}

static fy_status encode_ending(planner *self, fy_u32_vector *cone, fy_error *error) {
    const fy_gate *gates = self->circuit->gates.items;
    FY_TRY(fy_ending_cone(self->circuit, self->attempt->goal_bound, cone, error));
    for (size_t i = 0; i < cone->count; i++)
        if (gates[cone->items[i]].kind == FY_GATE_FACT)
            self->count_limit = FY_MAX(self->count_limit, last_tick(self, gates[cone->items[i]].index));
    count_chosen(self);
    for (size_t i = 0; i < cone->count; i++)
        if (gates[cone->items[i]].kind == FY_GATE_FACT)
            self->literals[cone->items[i]] = encode_fact(self, gates[cone->items[i]].index);
    return fy_require_ending(self->sat, self->circuit, self->attempt->goal_bound, cone, self->literals, error);
}

/* A chosen candidate that is legal in the surveyed state and has not been played, or the number of candidates. */
static size_t next_to_play(const planner *self) {
    for (size_t i = 0, legal = 0; i < self->moves.count; i++) {
        while (legal < self->survey.moves.count && self->survey.moves.items[legal] < self->moves.items[i])
            legal++;
        if (self->pending[i] && legal < self->survey.moves.count &&
            self->survey.moves.items[legal] == self->moves.items[i])
            return i;
    }
    return self->moves.count;
}

/* Plays the answer as far as it goes, but for `count` of its moves from `first` on. The attempt gets the line. */
static fy_status play_without(planner *self, size_t first, size_t count, bool *wins, fy_error *error) {
    fy_attempt *attempt = self->attempt;
    memset(self->pending, 0, self->moves.count * sizeof *self->pending);
    for (size_t i = 0; i < self->answer.count; i++)
        self->pending[self->answer.items[i]] = i < first || i >= first + count;
    attempt->line.count = 0;
    for (const uint64_t *state = attempt->root;; attempt->states++) {
        FY_TRY(fy_machine_survey(attempt->machine, state, 1, &self->survey, error));
        size_t next = next_to_play(self);
        if (next == self->moves.count || attempt->line.count == attempt->max_length)
            break;
        uint64_t *child = self->states + attempt->line.count % 2 * self->words;
        FY_TRY(fy_machine_advance(attempt->machine, state, &self->moves.items[next], 1, child, error));
        FY_NEED(fy_line_append(&attempt->line, attempt->engine, &self->moves.items[next]), error);
        self->pending[next] = false;
        state = child;
    }
    *wins = self->survey.terminal.items[0] && self->survey.goals.items[0] >= attempt->goal_bound;
    return FY_OK;
}

/* Nothing keeps the solver from choosing moves that do no good. They are dropped in ever shorter runs. */
static fy_status drop_needless_moves(planner *self, fy_error *error) {
    fy_u32_vector *answer = &self->answer;
    size_t tries = 0;
    for (size_t run = answer->count / 2; run > 0; run /= 2)
        for (size_t first = 0; first + run <= answer->count && tries < MOST_DROPS; tries++) {
            bool wins;
            FY_TRY(play_without(self, first, run, &wins, error));
            if (wins) {
                answer->count -= run;
                memmove(answer->items + first, answer->items + first + run, (answer->count - first) * sizeof(uint32_t));
            } else {
                first += run;
            }
        }
    return FY_OK;
}

/* Plays the solver's answer, and forbids it to give the same one again. */
static fy_status try_answer(planner *self, fy_error *error) {
    self->answer.count = 0;
    for (uint32_t i = 0; i < self->moves.count; i++) {
        bool is_chosen = fy_sat_value(self->sat, chosen(i));
        gather(self, is_chosen ? fy_not(chosen(i)) : chosen(i));
        FY_NEED(!is_chosen || FY_PUSH(&self->answer, i), error);
    }
    fy_sat_require(self->sat, self->scratch.items, self->scratch.count);
    self->scratch.count = 0;
    bool wins;
    FY_TRY(play_without(self, 0, 0, &wins, error));
    if (!wins)
        return FY_OK;
    FY_TRY(drop_needless_moves(self, error));
    FY_TRY(play_without(self, 0, 0, &wins, error));
    fy_attempt_improve(self->attempt, self->survey.goals.items[0]);
    return FY_OK;
}

static fy_status plan(planner *self, fy_expander *edges, fy_u32_vector *cone, fy_error *error) {
    fy_attempt *attempt = self->attempt;
    FY_TRY(find_candidates(self, edges, error));
    attempt->retired = true;
    if (self->moves.count == 0)
        return FY_OK;
    FY_TRY(forbid_conflicts(self, error));
    FY_TRY(run_clock(self, error));
    FY_TRY(encode_ending(self, cone, error));
    double conflict_work = work_a_literal * (double)fy_sat_literals(self->sat);
    uint64_t max_conflicts = (uint64_t)(FIRST_WORK / conflict_work + 1) << attempt->level;
    fy_sat_answer answer = FY_SATISFIABLE;
    for (size_t tries = 0; answer == FY_SATISFIABLE && !attempt->improved && tries < MOST_REFUSALS; tries++) {
        FY_TRY(fy_sat_solve(self->sat, max_conflicts, attempt->budget, &answer, error));
        if (answer == FY_SATISFIABLE)
            FY_TRY(try_answer(self, error));
    }
    attempt->retired = answer != FY_UNDECIDED;
    attempt->work += conflict_work * (double)(LOADING_CONFLICTS + fy_sat_conflicts(self->sat));
    return FY_OK;
}

fy_status fy_choose_move_set(fy_attempt *attempt, fy_error *error) {
    const fy_engine *engine = attempt->engine;
    planner self = {.attempt = attempt,
                    .circuit = engine->circuit,
                    .words = engine->state_words,
                    .sat = fy_sat_new(),
                    .literals = FY_ALLOCATE(fy_wire, engine->circuit->gates.count),
                    .pending = FY_ALLOCATE(bool, MOST_MOVES),
                    .states = FY_ALLOCATE(uint64_t, 2 * engine->state_words)};
    fy_expander edges = {.engine = engine, .machine = attempt->machine};
    fy_u32_vector cone = {0};
    bool ready = self.sat && self.literals && self.pending && self.states;
    fy_status status = ready ? plan(&self, &edges, &cone, error) : fy_out_of_memory(error);
    free(cone.items);
    fy_expander_free(&edges);
    fy_sat_free(self.sat);
    fy_survey_free(&self.survey);
    free(self.scratch.items);
    free(self.moves.items);
    free(self.results.items);
    free(self.clock.items);
    free(self.literals);
    free(self.answer.items);
    free(self.pending);
    free(self.states);
    return status;
}
