#include "check/puzzle.h"

#include "search/core/counter.h"

enum { STATES_A_POLL = 1 << 12 };

typedef struct {
    const fy_exploration *exploration;
    const fy_wins *wins;
    const fy_budget *budget;
    uint32_t states;

    /* States that differ only in a move counter are one position. They are numbered in the order of their first states.
     */
    const fy_term *counter;
    uint32_t *positions;        /* By state. */
    fy_u32_vector first_states; /* By position, if there is a counter. */

    /* Difficulty is decided by the states that are no farther from the start than the win is. All these are theirs. */
    uint32_t length, near;
    double *shares;    /* By state: the chance of meeting it, if each move is any of those that win soonest. */
    uint8_t *horizons; /* By state: the moves, that into it included, that show it to be lost. 0 if too many. */
    bool *marks;       /* By position. */
} gauge;

typedef struct {
    const uint32_t *first, *end;
} child_range;

static child_range children_of(const gauge *self, uint32_t state) {
    const fy_wins *wins = self->wins;
    return (child_range){wins->children.items + wins->first_child.items[state],
                         wins->children.items + wins->first_child.items[state + 1]};
}

/* The number of states that are fewer than `depth` moves from the start. */
static uint32_t nearer_than(const gauge *self, uint32_t depth) {
    return depth == 0 ? 0 : self->exploration->layer_ends.items[depth - 1];
}

static bool is_set_aside(const void *context, const fy_term *fact) {
    const gauge *self = context;
    fy_fact_filter filter = self->exploration->options.filter;
    return fy_functor(fact) == self->counter || (filter.ignores && filter.ignores(filter.context, fact));
}

static fy_status merge_states(gauge *self, fy_merged_states *merged, fy_error *error) {
    FY_NEED(fy_merged_start(merged, self->exploration->engine, (fy_fact_filter){is_set_aside, self}), error);
    for (uint32_t first = 0; first < self->states; first += STATES_A_POLL) {
        FY_TRY(fy_budget_check(self->budget, error));
        FY_TRY(fy_merged_add(merged, fy_exploration_state(self->exploration, first),
                             FY_MIN(self->states - first, STATES_A_POLL), self->positions + first, error));
    }
    return FY_OK;
}

/* What looks like a counter may be the player's progress, as along a corridor. Counting on never brings a win nearer.
 */
static fy_status confirm_counter(gauge *self, fy_error *error) {
    const uint32_t *distances = self->wins->distances.items;
    for (uint32_t state = 0; state < self->states && self->counter; state++) {
        uint32_t position = self->positions[state];
        if (position == self->first_states.count)
            FY_NEED(FY_PUSH(&self->first_states, state), error);
        else if (distances[state] < distances[self->first_states.items[position]])
            self->counter = NULL;
    }
    return FY_OK;
}

static fy_status number_positions(gauge *self, fy_error *error) {
    FY_NEED(self->positions = FY_ALLOCATE(uint32_t, self->states), error);
    FY_TRY(fy_find_counter(self->exploration, &self->counter, error));
    if (self->counter) {
        fy_merged_states merged;
        fy_status status = merge_states(self, &merged, error);
        fy_merged_free(&merged);
        FY_TRY(status);
        FY_TRY(confirm_counter(self, error));
    }
    for (uint32_t state = 0; !self->counter && state < self->states; state++)
        self->positions[state] = state;
    return FY_OK;
}

/* Sets the shares, and marks the positions that lie on a shortest win. */
static void follow_wins(gauge *self) {
    const uint32_t *distances = self->wins->distances.items;
    self->shares[0] = 1;
    self->marks[0] = true;
    for (uint32_t state = 0; state < nearer_than(self, self->length); state++) {
        if (self->shares[state] == 0)
            continue;
        child_range children = children_of(self, state);
        size_t right = 0;
        for (const uint32_t *child = children.first; child < children.end; child++)
            right += distances[*child] < distances[state];
        for (const uint32_t *child = children.first; child < children.end; child++) {
            if (distances[*child] >= distances[state])
                continue;
            self->shares[*child] += self->shares[state] / (double)right;
            self->marks[self->positions[*child]] = true;
        }
    }
}

static void weigh_choices(const gauge *self, fy_difficulty *difficulty) {
    double moves = 0, losing_moves = 0;
    for (uint32_t state = 0; state < nearer_than(self, self->length); state++) {
        double share = self->shares[state];
        if (share == 0)
            continue;
        child_range children = children_of(self, state);
        size_t losing = 0, straying = 0;
        for (const uint32_t *child = children.first; child < children.end; child++) {
            losing += self->wins->distances.items[*child] == FY_NO_WIN;
            straying += !self->marks[self->positions[*child]];
        }
        difficulty->decisions += losing + straying > 0 ? share : 0;
        difficulty->critical += losing > 0 ? share : 0;
        moves += share * (double)(children.end - children.first);
        losing_moves += share * (double)losing;
    }
    difficulty->losing_share = moves > 0 ? losing_moves / moves : 0;
}

static void find_horizons(gauge *self) {
    for (unsigned horizon = 1; horizon <= FY_LOOKAHEAD; horizon++) {
        for (uint32_t state = 0; state < nearer_than(self, self->length); state++) {
            if (self->horizons[state] > 0 || self->wins->distances.items[state] != FY_NO_WIN)
                continue;
            child_range children = children_of(self, state);
            const uint32_t *child = children.first;
            while (child < children.end && self->horizons[*child] > 0 && self->horizons[*child] < horizon)
                child++;
            self->horizons[state] = child == children.end ? (uint8_t)horizon : 0;
        }
    }
}

/* The searcher is done at the first position from which it sees the win. */
static size_t count_effort(gauge *self) {
    size_t tried = 1;
    memset(self->marks, 0, self->near * sizeof *self->marks);
    for (uint32_t state = 0; state < nearer_than(self, self->length - FY_MIN(self->length, FY_LOOKAHEAD)); state++) {
        bool *mark = &self->marks[self->positions[state]];
        if (self->horizons[state] > 0 || *mark)
            continue;
        *mark = true;
        tried++;
    }
    return tried;
}

static fy_status measure_difficulty(gauge *self, fy_difficulty *difficulty, fy_error *error) {
    self->length = difficulty->length = self->wins->distances.items[0];
    self->near = nearer_than(self, self->length + 1);
    self->shares = FY_ALLOCATE(double, self->near);
    self->horizons = FY_ALLOCATE(uint8_t, self->near);
    self->marks = FY_ALLOCATE(bool, self->near);
    FY_NEED(self->shares && self->horizons && self->marks, error);
    follow_wins(self);
    weigh_choices(self, difficulty);
    FY_TRY(fy_budget_check(self->budget, error));
    find_horizons(self);
    difficulty->effort = count_effort(self);
    return FY_OK;
}

/* States are numbered by their depth, so the first that is lost is a nearest one. */
static fy_status find_lost_states(const gauge *self, fy_puzzle_figures *figures, fy_error *error) {
    const fy_wins *wins = self->wins;
    size_t in_play = 0;
    for (uint32_t state = 0; state < self->states; state++) {
        in_play += !wins->terminal.items[state];
        if (!wins->terminal.items[state] && wins->distances.items[state] == FY_NO_WIN && figures->lost_states++ == 0)
            FY_TRY(fy_exploration_line(self->exploration, state, &figures->trap, error));
    }
    figures->lost_share = (double)figures->lost_states / (double)FY_MAX(in_play, (size_t)1);
    return FY_OK;
}

/* A position has the moves of its first state, which has the most time left. */
static bool link_positions(const gauge *self, fy_wins *merged) {
    for (size_t position = 0; position < self->first_states.count; position++) {
        uint32_t state = self->first_states.items[position];
        if (!FY_PUSH(&merged->distances, self->wins->distances.items[state] == 0 ? 0 : FY_NO_WIN) ||
            !FY_PUSH(&merged->first_child, (uint32_t)merged->children.count))
            return false;
        child_range children = children_of(self, state);
        for (const uint32_t *child = children.first; child < children.end; child++)
            if (!FY_PUSH(&merged->children, self->positions[*child]))
                return false;
    }
    return true;
}

/* Tells the traps from the states that have only run short of moves. */
static fy_status count_lost_positions(const gauge *self, fy_puzzle_figures *figures, fy_error *error) {
    fy_wins merged = {0};
    fy_status status =
        link_positions(self, &merged) ? fy_wins_measure(&merged, NULL, self->budget, error) : fy_out_of_memory(error);
    figures->counter = self->counter;
    figures->positions = self->first_states.count;
    size_t in_play = 0;
    for (size_t position = 0; status == FY_OK && position < figures->positions; position++) {
        bool over = self->wins->terminal.items[self->first_states.items[position]];
        in_play += !over;
        figures->lost_positions += !over && merged.distances.items[position] == FY_NO_WIN;
    }
    figures->lost_share = (double)figures->lost_positions / (double)FY_MAX(in_play, (size_t)1);
    fy_wins_free(&merged);
    return status;
}

static fy_status measure(gauge *self, fy_puzzle_figures *figures, fy_error *error) {
    FY_TRY(find_lost_states(self, figures, error));
    if (!figures->winnable)
        return FY_OK;
    FY_TRY(number_positions(self, error));
    if (self->counter)
        FY_TRY(count_lost_positions(self, figures, error));
    return measure_difficulty(self, &figures->difficulty, error);
}

fy_status fy_measure_puzzle(const fy_exploration *exploration, fy_wins *wins, const fy_budget *budget,
                            fy_puzzle_figures *figures, fy_error *error) {
    FY_TRY(fy_wins_measure(wins, NULL, budget, error));
    gauge self = {.exploration = exploration, .wins = wins, .budget = budget, .states = (uint32_t)exploration->count};
    fy_puzzle_figures found = {.known = true,
                               .of_core = exploration->options.filter.ignores != NULL,
                               .winnable = wins->distances.items[0] != FY_NO_WIN};
    fy_status status = measure(&self, &found, error);
    free(self.first_states.items);
    free(self.positions);
    free(self.shares);
    free(self.horizons);
    free(self.marks);
    free((void *)(status == FY_OK ? figures : &found)->trap.items);
    if (status == FY_OK)
        *figures = found;
    return status;
}
