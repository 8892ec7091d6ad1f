/* A layer of states for each step. A joint move from one layer leads into the next if it gives the role the move and
 * the percepts that it had. Each state remembers which joint moves it has tried, so when a percept rules out a whole
 * layer the search can go back to an earlier one, and never does anything twice. */
#include "search/chance/worlds.h"

#include "search/core/expand.h"

enum { BATCH = 32, NEWEST = 8 };

#define SCATTER 2654435761U /* A prime above any number of joint moves, so its multiples take each one once. */

typedef struct {
    uint32_t tried, total, offset; /* Of its joint moves. `total` is 0 until they are counted. */
} cursor;

typedef enum { FITS_ALL, FITS_MOVE, FITS_ANYTHING } strictness;

typedef struct fy_world_layer {
    fy_states states;
    fy_real_vector weights;
    double scale;                    /* Keeps the weights of a long game from vanishing. */
    fy_u32_vector first_move, moves; /* As in a survey. */

    fy_observation seen; /* In the step to the next layer. */
    strictness strictness;
    FY_VECTOR(cursor) cursors;
    fy_u32_vector open; /* The states with joint moves left to try. */
} layer;

typedef struct {
    fy_worlds *worlds;
    fy_machine *machine;
    fy_random *random;
    const fy_worlds_limits *limits;
    uint64_t work;

    /* The batch. */
    fy_u64_vector sources, children;
    fy_u32_vector joint_moves;
    fy_term_vector percepts;
    double weights[BATCH];
    size_t count;
    fy_survey survey;
} finder;

static void drop_layers(fy_worlds *worlds, size_t kept) {
    while (worlds->layers.count > kept) {
        layer *last = &worlds->layers.items[--worlds->layers.count];
        fy_states_free(&last->states);
        free(last->weights.items);
        free(last->first_move.items);
        free(last->moves.items);
        free(last->cursors.items);
        free(last->open.items);
    }
}

void fy_worlds_free(fy_worlds *worlds) {
    drop_layers(worlds, 0);
    free(worlds->layers.items);
    *worlds = (fy_worlds){0};
}

static bool reopen(layer *at) {
    if (!FY_RESIZE(&at->open, at->states.count))
        return false;
    for (uint32_t i = 0; i < at->states.count; i++) {
        at->open.items[i] = i;
        at->cursors.items[i] = (cursor){0};
    }
    return true;
}

/* Adds the batch's children, but for those in which play cannot go on. */
static fy_status admit(finder *self, layer *into, fy_error *error) {
    size_t roles = self->worlds->engine->roles, words = self->worlds->engine->state_words;
    FY_TRY(fy_machine_survey(self->machine, self->children.items, self->count, &self->survey, error));
    FY_NEED(into->first_move.count > 0 || FY_PUSH(&into->first_move, 0), error);
    for (size_t i = 0; i < self->count; i++) {
        uint32_t number;
        if (fy_choice_count(&self->survey, roles, i) == 0)
            continue;
        into->scale = into->states.count == 0 ? self->weights[i] : into->scale;
        FY_NEED(fy_states_add(&into->states, self->children.items + i * words, 1, &number), error);
        if (number == into->weights.count) {
            const uint32_t *first = self->survey.first_move.items + i * roles;
            for (size_t role = 1; role <= roles; role++)
                FY_NEED(FY_PUSH(&into->first_move, (uint32_t)into->moves.count + first[role] - first[0]), error);
            FY_NEED(FY_APPEND(&into->moves, self->survey.moves.items + first[0], first[roles] - first[0]), error);
            FY_NEED(FY_PUSH(&into->weights, 0) && FY_PUSH(&into->cursors, (cursor){0}) && FY_PUSH(&into->open, number),
                    error);
        }
        into->weights.items[number] += FY_MAX(FY_MIN(self->weights[i] / into->scale, 1e100), 1e-100);
    }
    return FY_OK;
}

/* Fills in the joint move with that number, and returns how many there are: 0 if the role lacks the move that it made.
 */
static uint64_t pick_joint_move(const finder *self, const layer *from, uint32_t state, uint64_t number,
                                fy_move *joint_move) {
    const fy_engine *engine = self->worlds->engine;
    const uint32_t *first = from->first_move.items + state * engine->roles;
    uint64_t total = 1;
    for (size_t role = 0; role < engine->roles; role++) {
        uint32_t count = first[role + 1] - first[role], index = 0;
        if (role == self->worlds->role && from->seen.move && from->strictness != FITS_ANYTHING) {
            while (index < count &&
                   fy_engine_move_term(engine, from->moves.items[first[role] + index]) != from->seen.move)
                index++;
            if (index == count)
                return 0;
        } else {
            index = (uint32_t)(number % count);
            number /= count;
            total = FY_MIN(total * count, SCATTER);
        }
        joint_move[role] = from->moves.items[first[role] + index];
    }
    return total;
}

/* Half of the time it takes one of the newest states, which a search that went back has just brought here. */
static void draw_joint_move(finder *self, layer *from) {
    const fy_engine *engine = self->worlds->engine;
    size_t span = fy_random_below(self->random, 2) ? FY_MIN(from->open.count, NEWEST) : from->open.count;
    size_t place = from->open.count - 1 - fy_random_below(self->random, (uint32_t)span);
    uint32_t state = from->open.items[place];
    cursor *at = &from->cursors.items[state];
    fy_move *joint_move = self->joint_moves.items + self->count * engine->roles;
    if (at->total == 0) {
        at->total = (uint32_t)pick_joint_move(self, from, state, 0, joint_move);
        at->offset = (uint32_t)fy_random_next(self->random);
    }
    if (at->total > 0) {
        uint64_t number = at->total == SCATTER ? fy_random_next(self->random)
                                               : (at->offset + (uint64_t)at->tried * SCATTER) % at->total;
        pick_joint_move(self, from, state, number, joint_move);
        memcpy(self->sources.items + self->count * engine->state_words, fy_states_at(&from->states, state),
               engine->state_words * sizeof(uint64_t));
        self->weights[self->count++] = from->weights.items[state] / at->total;
    }
    if (++at->tried >= at->total)
        from->open.items[place] = from->open.items[--from->open.count];
}

static fy_status keep_those_that_fit(finder *self, const fy_term *percepts, fy_error *error) {
    size_t roles = self->worlds->engine->roles, words = self->worlds->engine->state_words, kept = 0;
    FY_TRY(fy_machine_percepts(self->machine, self->sources.items, self->joint_moves.items, self->count,
                               self->percepts.items, error));
    for (size_t i = 0; i < self->count; i++) {
        if (self->percepts.items[i * roles + self->worlds->role] != percepts)
            continue;
        memmove(self->sources.items + kept * words, self->sources.items + i * words, words * sizeof(uint64_t));
        memmove(self->joint_moves.items + kept * roles, self->joint_moves.items + i * roles, roles * sizeof(fy_move));
        self->weights[kept++] = self->weights[i];
    }
    self->count = kept;
    return FY_OK;
}

/* Tries a batch of joint moves from one layer. */
static fy_status advance(finder *self, size_t step, fy_error *error) {
    layer *from = &self->worlds->layers.items[step];
    for (self->count = 0; self->count < BATCH && from->open.count > 0;)
        draw_joint_move(self, from);
    self->work += self->count;
    if (from->strictness == FITS_ALL && from->seen.percepts)
        FY_TRY(keep_those_that_fit(self, from->seen.percepts, error));
    if (self->count == 0)
        return FY_OK;
    FY_TRY(fy_machine_advance(self->machine, self->sources.items, self->joint_moves.items, self->count,
                              self->children.items, error));
    return admit(self, from + 1, error);
}

static bool wants_more(const finder *self, size_t step, size_t wanted) {
    const fy_worlds_limits *limits = self->limits;
    size_t count = self->worlds->layers.items[step].states.count;
    return count == 0 ? self->work < limits->most_work && !fy_budget_spent(&limits->most_budget)
                      : count < wanted && self->work < limits->work && !fy_budget_spent(&limits->budget);
}

/* Every layer gets one batch however late it is, since some state is needed. */
static fy_status go_forward(finder *self, size_t step, fy_error *error) {
    for (const layer *layers = self->worlds->layers.items; step + 1 < self->worlds->layers.count; step++)
        do
            FY_TRY(advance(self, step, error));
        while (layers[step].open.count > 0 && wants_more(self, step + 1, self->limits->wanted));
    return FY_OK;
}

/* The latest layer with anything left to try or, now and then, an earlier one, in case that is where it went wrong.
 * SIZE_MAX if there is none. */
static size_t pick_layer(finder *self) {
    const fy_worlds *worlds = self->worlds;
    size_t picked = SIZE_MAX;
    bool any = fy_random_below(self->random, 3) == 0;
    for (uint32_t step = 0, open = 0; step + 1 < worlds->layers.count; step++)
        if (worlds->layers.items[step].open.count > 0 && (!any || fy_random_below(self->random, ++open) == 0))
            picked = step;
    return picked;
}

static bool has_room(const finder *self) {
    const fy_worlds *worlds = self->worlds;
    size_t bytes = fy_engine_bytes(worlds->engine), memory = self->limits->budget.memory;
    for (const layer *at = worlds->layers.items; at < FY_END(&worlds->layers); at++)
        bytes += 2 * fy_states_bytes(&at->states, 0) + at->moves.capacity * sizeof(fy_move) + 64 * at->states.count;
    return memory == 0 || bytes < memory / 2;
}

static fy_status go_back(finder *self, fy_error *error) {
    size_t last = self->worlds->layers.count - 1;
    for (size_t step;
         wants_more(self, last, self->limits->wanted) && has_room(self) && (step = pick_layer(self)) != SIZE_MAX;) {
        for (size_t before = SIZE_MAX; step < last && self->worlds->layers.items[step].states.count != before; step++) {
            before = self->worlds->layers.items[step + 1].states.count;
            FY_TRY(advance(self, step, error));
        }
    }
    return FY_OK;
}

/* Asks less of the step that nothing gets past, until something does. */
static fy_status relax(finder *self, fy_error *error) {
    layer *layers = self->worlds->layers.items;
    for (size_t step = 0; step + 1 < self->worlds->layers.count; step++) {
        while (layers[step + 1].states.count == 0 && layers[step].strictness != FITS_ANYTHING) {
            layers[step].strictness++;
            FY_NEED(reopen(&layers[step]), error);
            FY_TRY(go_forward(self, step, error));
        }
    }
    return FY_OK;
}

static fy_status add_layer(fy_worlds *worlds, fy_error *error) {
    FY_NEED(FY_PUSH(&worlds->layers, (layer){.states.words = worlds->engine->state_words}), error);
    return FY_OK;
}

static fy_status find(finder *self, const fy_knowledge *knowledge, fy_error *error) {
    fy_worlds *worlds = self->worlds;
    size_t words = worlds->engine->state_words, places = BATCH * worlds->engine->roles, shared = 0;
    FY_NEED(FY_RESIZE(&self->sources, BATCH * words) && FY_RESIZE(&self->children, BATCH * words) &&
                FY_RESIZE(&self->joint_moves, places) && FY_RESIZE(&self->percepts, places),
            error);
    if (worlds->layers.count == 0) {
        FY_TRY(add_layer(worlds, error));
        memcpy(self->children.items, worlds->engine->start, words * sizeof(uint64_t));
        self->weights[0] = 1;
        self->count = 1;
        FY_TRY(admit(self, worlds->layers.items, error));
    }
    while (shared < knowledge->count && shared + 1 < worlds->layers.count &&
           worlds->layers.items[shared].seen.move == knowledge->items[shared].move &&
           worlds->layers.items[shared].seen.percepts == knowledge->items[shared].percepts)
        shared++;
    drop_layers(worlds, shared + 1);
    worlds->lossy &= shared > 0;
    worlds->layers.items[shared].strictness = FITS_ALL;
    FY_NEED(reopen(&worlds->layers.items[shared]), error);
    for (size_t step = shared; step < knowledge->count; step++) {
        worlds->layers.items[step].seen = knowledge->items[step];
        FY_TRY(add_layer(worlds, error));
    }
    FY_TRY(go_forward(self, shared, error));
    FY_TRY(go_back(self, error));
    return relax(self, error);
}

static fy_status read_result(fy_worlds *worlds, fy_error *error) {
    const layer *layers = worlds->layers.items;
    size_t last = worlds->layers.count - 1;
    worlds->guessed = layers[last].states.count == 0;
    worlds->exact = !worlds->lossy;
    for (size_t step = 0; step < last; step++) {
        worlds->guessed |= layers[step].strictness != FITS_ALL;
        worlds->exact &= layers[step].open.count == 0;
    }
    worlds->exact &= !worlds->guessed;
    while (last > 0 && layers[last].states.count == 0)
        last--;
    worlds->states = layers[last].states.packed.items;
    worlds->weights = layers[last].weights.items;
    worlds->count = layers[last].states.count;
    return worlds->count > 0 ? FY_OK : fy_fail(error, FY_INVALID, FY_NOWHERE, "no move can be made");
}

fy_status fy_worlds_find(fy_worlds *worlds, const fy_knowledge *knowledge, fy_machine *machine, fy_random *random,
                         const fy_worlds_limits *limits, fy_error *error) {
    finder self = {.worlds = worlds, .machine = machine, .random = random, .limits = limits};
    fy_status status = find(&self, knowledge, error);
    free(self.sources.items);
    free(self.children.items);
    free(self.joint_moves.items);
    free((void *)self.percepts.items);
    fy_survey_free(&self.survey);
    worlds->lossy |= status != FY_OK; /* A batch was drawn and not tried. */
    if (status == FY_OK || (status == FY_STOPPED && worlds->layers.items[0].states.count > 0))
        return read_result(worlds, error);
    drop_layers(worlds, 0);
    return status;
}
