/* For one size after another, every set of that many of the root's tokens is played out in the projection. A set is
 * hopeful if it may be a winning ending, or has an edge to one that is hopeful. When all have been played the rest are
 * lost: a state that has one of them is no win, and every legal move leads to a state that has another. */
#include "search/lost/lost.h"

#include "game/machine.h"
#include "search/core/sample.h"
#include "search/core/states.h"
#include "search/lost/projection.h"
#include "search/lost/relaxation.h"

/* Guesses. */
enum {
    TRIAL_WORK = 100000000, /* It goes on past this only while each size adds some set. */
    MEMORY_SHARES = 8,
    MOST_KEEPERS = 2,
    MOST_SETS = 1 << 26,
    WORK_A_LOOKUP = 100,
    SAMPLE_GAMES = 16,
    SAMPLE_PLIES = 48,
    RELAXED_SHARES = 3, /* It must see one of these, of the states in the sample that the sets do not. */
};

typedef enum {
    DOUBTFUL,
    HOPEFUL,
    REDUNDANT, /* It has a smaller set that is lost. */
} verdict;

/* An edge to a set that is still doubtful. */
typedef struct {
    uint32_t parent, next; /* `next` is another edge to the same set, plus 1. */
} waiting_edge;

typedef struct fy_lost_learner {
    fy_projection projection;
    FY_VECTOR(uint16_t) tokens; /* The root's, ascending. */
    size_t keepers;             /* The last so many, which the goal does not look at. */
    uint64_t *state;            /* Empty between uses. */
    double first_work;          /* Before the sets were begun. */
    bool fruitful;              /* The last size added some set. */

    size_t size;
    size_t choice[FY_MOST_MEMBERS]; /* Of the tokens for the next set to start from. */
    bool started_all;
    fy_states sets;
    size_t expanded;
    FY_VECTOR(uint8_t) verdicts; /* By set. */
    fy_u32_vector first_edges;   /* By set: a waiting edge to it, plus 1. */
    FY_VECTOR(waiting_edge) edges;
    fy_u32_vector numbers, stack;

    fy_u64_vector sample;    /* States from random play, but for endings, */
    FY_VECTOR(bool) hopeful; /* and what relaxation says of them. */
    double relaxation_work;  /* Of one. */
} learner;

static void stop_learning(fy_lost *lost) {
    learner *self = lost->learner;
    if (!self)
        return;
    fy_projection_free(&self->projection);
    free(self->tokens.items);
    free(self->state);
    fy_states_free(&self->sets);
    free(self->verdicts.items);
    free(self->first_edges.items);
    free(self->edges.items);
    free(self->numbers.items);
    free(self->stack.items);
    free(self->sample.items);
    free(self->hopeful.items);
    free(self);
    lost->learner = NULL;
}

static void begin_next_size(learner *self) {
    self->size++;
    for (size_t i = 0; i < FY_MOST_MEMBERS; i++)
        self->choice[i] = i;
    self->started_all = self->size > self->tokens.count;
    fy_states_clear(&self->sets);
    self->expanded = self->verdicts.count = self->first_edges.count = self->edges.count = 0;
}

static bool has_lost_part(const fy_lost *lost, const fy_fact_set *set) {
    uint64_t *state = lost->learner->state;
    size_t size = 0;
    for (; size < FY_MOST_MEMBERS && set->members[size] != FY_NO_MEMBER; size++)
        fy_set_bit(state, fy_member_fact(set->members[size]));
    bool found = fy_is_lost(lost, state);
    while (size-- > 0)
        state[fy_member_fact(set->members[size]) / 64] = 0;
    return found;
}

static const fy_fact_set *set_at(const learner *self, size_t number) {
    return (const fy_fact_set *)fy_states_at(&self->sets, number);
}

/* A set that has lost a token is smaller, so all that can be known of it already is. */
static bool add_sets(fy_lost *lost, const fy_fact_set *sets, size_t count) {
    learner *self = lost->learner;
    size_t known = self->sets.count;
    if (!FY_RESIZE(&self->numbers, count) ||
        !fy_states_add(&self->sets, (const uint64_t *)sets, count, self->numbers.items) ||
        !FY_RESIZE(&self->verdicts, self->sets.count) || !FY_RESIZE(&self->first_edges, self->sets.count))
        return false;
    for (size_t i = known; i < self->sets.count; i++) {
        bool whole = set_at(self, i)->members[self->size - 1] != FY_NO_MEMBER;
        self->verdicts.items[i] = has_lost_part(lost, set_at(self, i)) ? REDUNDANT : whole ? DOUBTFUL : HOPEFUL;
        self->first_edges.items[i] = 0;
    }
    lost->work += WORK_A_LOOKUP * (double)(count + self->sets.count - known);
    return true;
}

/* Takes the next subset of the root's tokens, in dictionary order. */
static fy_fact_set next_start(learner *self) {
    fy_fact_set set = {.words = {UINT64_MAX, UINT64_MAX}};
    for (size_t i = 0; i < self->size; i++)
        set.members[i] = self->tokens.items[self->choice[i]];
    size_t place = self->size;
    while (place > 0 && self->choice[place - 1] + self->size - place + 1 == self->tokens.count)
        place--;
    self->started_all = place == 0;
    for (size_t i = place; place > 0 && i <= self->size; i++)
        self->choice[i - 1] = i == place ? self->choice[i - 1] + 1 : self->choice[i - 2] + 1;
    return set;
}

/* A set without the keeper must try his moves from every square, and shows little that a larger one with him does not.
 */
static bool lacks_keeper(const learner *self) {
    size_t keepers = self->keepers;
    return keepers > 0 && keepers <= MOST_KEEPERS && self->size > MOST_KEEPERS &&
           self->choice[self->size - keepers] + keepers < self->tokens.count;
}

static bool add_starts(fy_lost *lost) {
    fy_fact_set sets[FY_TERNARY_LANES];
    size_t count = 0;
    for (size_t i = 0; i < FY_TERNARY_LANES && !lost->learner->started_all; i++) {
        bool wanted = !lacks_keeper(lost->learner);
        sets[count] = next_start(lost->learner);
        count += wanted;
    }
    lost->work += FY_TERNARY_LANES * FY_MOST_MEMBERS;
    return add_sets(lost, sets, count);
}

static bool spread_hope(learner *self, uint32_t set) {
    if (self->verdicts.items[set] == HOPEFUL)
        return true;
    self->verdicts.items[set] = HOPEFUL;
    for (;; set = self->stack.items[--self->stack.count]) {
        for (uint32_t edge = self->first_edges.items[set]; edge; edge = self->edges.items[edge - 1].next) {
            uint32_t parent = self->edges.items[edge - 1].parent;
            if (self->verdicts.items[parent] != HOPEFUL && !FY_PUSH(&self->stack, parent))
                return false;
            self->verdicts.items[parent] = HOPEFUL;
        }
        if (self->stack.count == 0)
            return true;
    }
}

static bool add_edge(learner *self, uint32_t parent, uint32_t child) {
    if (self->verdicts.items[parent] == HOPEFUL || self->verdicts.items[child] == REDUNDANT || parent == child)
        return true;
    if (self->verdicts.items[child] == HOPEFUL)
        return spread_hope(self, parent);
    if (!FY_PUSH(&self->edges, (waiting_edge){parent, self->first_edges.items[child]}))
        return false;
    self->first_edges.items[child] = (uint32_t)self->edges.count;
    return true;
}

static bool expand_batch(fy_lost *lost) {
    learner *self = lost->learner;
    fy_projection *projection = &self->projection;
    fy_fact_set sets[FY_TERNARY_LANES];
    uint32_t numbers[FY_TERNARY_LANES] = {0};
    size_t count = 0;
    for (; count < FY_TERNARY_LANES && self->expanded < self->sets.count; self->expanded++) {
        sets[count] = *set_at(self, self->expanded);
        numbers[count] = (uint32_t)self->expanded;
        count += self->verdicts.items[self->expanded] == DOUBTFUL;
    }
    projection->work = 0;
    bool room = fy_projection_expand(projection, sets, count, self->size) &&
                add_sets(lost, projection->children.items, projection->children.count);
    lost->work += projection->work;
    for (size_t i = 0; room && i < count; i++)
        room = !projection->may_win[i] || spread_hope(self, numbers[i]);
    for (size_t i = 0; room && i < projection->children.count; i++)
        room = add_edge(self, numbers[projection->parents.items[i]], self->numbers.items[i]);
    return room;
}

/* Their table is not needed any more, so the lost sets are gathered at its start. */
static bool keep_lost_sets(fy_lost *lost) {
    learner *self = lost->learner;
    fy_fact_set *sets = (fy_fact_set *)self->sets.packed.items;
    size_t count = 0;
    for (size_t i = 0; i < self->sets.count; i++)
        if (self->verdicts.items[i] == DOUBTFUL)
            sets[count++] = sets[i];
    self->fruitful = count > 0;
    return fy_fact_sets_add(&lost->sets, sets, count, self->size);
}

static bool worth_going_on(const fy_lost *lost, const fy_budget *budget) {
    const learner *self = lost->learner;
    size_t bytes = fy_states_bytes(&self->sets, 0) + self->sets.count * (sizeof(uint8_t) + sizeof(uint32_t)) +
                   self->edges.count * sizeof(waiting_edge);
    bool room = !budget || budget->memory == 0 || bytes < budget->memory / MEMORY_SHARES;
    return room && FY_MAX(self->sets.count, self->edges.count) < MOST_SETS &&
           self->size <= FY_MIN(FY_MAX(self->tokens.count, 1), (size_t)FY_MOST_MEMBERS) &&
           (self->fruitful || lost->work < self->first_work + TRIAL_WORK);
}

static void choose_means(fy_lost *lost) {
    const learner *self = lost->learner;
    size_t unseen = 0, hopeless = 0;
    for (size_t i = 0; i < self->hopeful.count; i++)
        if (!fy_is_lost(lost, self->sample.items + i * lost->sets.words)) {
            unseen++;
            hopeless += !self->hopeful.items[i];
        }
    lost->relaxed = RELAXED_SHARES * hopeless > unseen ? self->projection.ternary.circuit : NULL;
    lost->state_work = (lost->sets.count > 0 ? WORK_A_LOOKUP : 0) + (lost->relaxed ? self->relaxation_work : 0);
}

static bool step(fy_lost *lost) {
    learner *self = lost->learner;
    if (!self->started_all)
        return add_starts(lost);
    if (self->expanded < self->sets.count)
        return expand_batch(lost);
    bool room = keep_lost_sets(lost);
    choose_means(lost);
    begin_next_size(self);
    return room;
}

fy_status fy_lost_learn(fy_lost *lost, double work, const fy_budget *budget, fy_error *error) {
    while (lost->learner && lost->work < work) {
        FY_TRY(fy_budget_check(budget, error));
        if (!worth_going_on(lost, budget)) {
            stop_learning(lost);
        } else if (!step(lost)) {
            stop_learning(lost); /* An edge may be missing. */
            return fy_out_of_memory(error);
        }
    }
    return FY_OK;
}

/* Those that the goal looks at, and then those that are alone in their families, as a keeper is. Others, such as empty
 * squares, would multiply the sets and say little. */
static bool list_tokens(learner *self, const fy_circuit *circuit, const uint64_t *root) {
    const fy_tokens *tokens = &self->projection.tokens;
    const fy_invariants *invariants = self->projection.invariants;
    for (size_t fact = 0; fact < circuit->facts.count; fact++)
        if (fy_bit(root, fact) && fy_bit(tokens->scored, fact) && !FY_PUSH(&self->tokens, (uint16_t)fact))
            return false;
    size_t scored = self->tokens.count;
    for (size_t fact = 0; fact < circuit->facts.count; fact++) {
        size_t family = tokens->families[fact];
        bool alone = family < invariants->groups.count && invariants->groups.items[family].most == 1;
        if (fy_bit(root, fact) && alone && !fy_bit(tokens->scored, fact) && !fy_bit(tokens->clock, fact) &&
            !FY_PUSH(&self->tokens, fy_projection_member(&self->projection, fact)))
            return false;
    }
    self->keepers = self->tokens.count - scored;
    return true;
}

/* A fact may be fatal without being any token's, if it comes from nowhere. */
static bool start_singly(fy_lost *lost, const fy_circuit *circuit) {
    bool room = true;
    begin_next_size(lost->learner);
    for (size_t fact = 0; room && fact < circuit->facts.count; fact++) {
        fy_fact_set set = {.words = {UINT64_MAX, UINT64_MAX}};
        set.members[0] = fy_projection_member(&lost->learner->projection, fact);
        room = fy_bit(lost->learner->projection.tokens.clock, fact) || add_sets(lost, &set, 1);
    }
    return room;
}

static fy_status drop_endings(const fy_engine *engine, fy_u64_vector *states, fy_error *error) {
    size_t words = engine->state_words, count = states->count / words;
    fy_machine *machine = fy_machine_new(engine, 0, NULL);
    fy_survey survey = {0};
    fy_status status =
        machine ? fy_machine_survey(machine, states->items, count, &survey, error) : fy_out_of_memory(error);
    states->count = 0;
    for (size_t i = 0; status == FY_OK && i < count; i++) {
        memmove(states->items + states->count, states->items + i * words, words * sizeof(uint64_t));
        states->count += survey.terminal.items[i] ? 0 : words;
    }
    fy_survey_free(&survey);
    fy_machine_free(machine);
    return status;
}

static fy_status try_relaxation(fy_lost *lost, const fy_engine *engine, const uint64_t *root, const fy_budget *budget,
                                fy_error *error) {
    learner *self = lost->learner;
    FY_TRY(fy_sample_states(engine, root, SAMPLE_GAMES, SAMPLE_PLIES, budget, &self->sample, error));
    FY_TRY(drop_endings(engine, &self->sample, error));
    FY_NEED(FY_RESIZE(&self->hopeful, self->sample.count / engine->state_words), error);
    memset(self->hopeful.items, true, self->hopeful.count);
    fy_lost_judge judge = {0};
    lost->relaxed = engine->circuit;
    bool room = fy_close_lost(lost, &judge, self->sample.items, self->hopeful.count, self->hopeful.items);
    lost->work = self->first_work = judge.work;
    self->relaxation_work = judge.work / (double)FY_MAX(self->hopeful.count, 1);
    fy_lost_judge_free(&judge);
    choose_means(lost);
    return room ? FY_OK : fy_out_of_memory(error);
}

fy_status fy_lost_start(fy_lost *lost, const fy_engine *engine, const uint64_t *root, const fy_invariants *invariants,
                        int goal, const fy_budget *budget, fy_error *error) {
    *lost = (fy_lost){.goal = goal, .sets.words = engine->state_words};
    /* An ending that has no goal is worth 0, and no wire shows it. */
    if (!invariants->closed || goal <= 0 || engine->circuit->facts.count >= FY_LAST_MEMBERS)
        return FY_OK;
    learner *self = lost->learner = FY_ALLOCATE(learner, 1);
    FY_NEED(self, error);
    self->sets.words = sizeof(fy_fact_set) / sizeof(uint64_t);
    self->state = FY_ALLOCATE(uint64_t, engine->state_words);
    fy_status status = fy_projection_open(&self->projection, engine, invariants, goal, budget, error);
    if (status == FY_OK &&
        !(self->state && list_tokens(self, engine->circuit, root) && start_singly(lost, engine->circuit)))
        status = fy_out_of_memory(error);
    if (status == FY_OK)
        status = try_relaxation(lost, engine, root, budget, error);
    if (status != FY_OK)
        stop_learning(lost);
    return status;
}

void fy_lost_free(fy_lost *lost) {
    stop_learning(lost);
    free(lost->sets.nodes.items);
    *lost = (fy_lost){0};
}
