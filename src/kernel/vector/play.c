/* Random games. All lanes go round the phases together; one whose game has ended idles until refilling has become worth
 * its cost. Every game that is begun is played to its end, since dropping the last ones would favour short games. */
#include "kernel/vector/vector.h"

enum { OPERATIONS_BETWEEN_CHECKS = 1 << 20 };

/* The next game to begin in one phase. */
typedef struct {
    size_t start;
    uint64_t games_begun;
} queue;

typedef struct {
    fy_vector active;
    fy_vector unscored[FY_MAX_PHASES]; /* By the phase in which their games ended. */
    fy_vector moves_left[32];          /* A bit-sliced number, if there is a longest length. */
    fy_dice dice;
    fy_lanes *lanes;
    const fy_code *code;
    fy_playouts *request;
    fy_packing starts;
    queue queues[FY_MAX_PHASES];
    uint32_t owners[FY_LANES]; /* The start of each lane's game. */
    unsigned length_bits;
} table;

static size_t phase_of(const table *self, size_t start) {
    const uint64_t *state = self->request->starts + start * self->starts.words;
    size_t phase = 0;
    for (size_t word = 0; phase + 1 < self->code->phase_count && word < self->starts.words;) {
        const fy_phase_code *code = &self->code->phases[phase];
        bool fits = (state[word] & code->fixed[word]) == code->fixed_high[word];
        word = fits ? word + 1 : 0;
        phase += !fits;
    }
    return phase;
}

static void seek_start(table *self, size_t phase, size_t from) {
    while (from < self->request->count && phase_of(self, from) != phase)
        from++;
    self->queues[phase] = (queue){.start = from};
}

static bool has_games(const table *self, size_t phase) {
    return self->queues[phase].start < self->request->count;
}

static void record(table *self, size_t role, int goal, fy_vector lanes) {
    size_t roles = self->code->circuit->roles;
    if (self->request->count == 1) {
        if (fy_any(lanes))
            fy_record_goal(self->request, role, goal, fy_population(lanes));
        return;
    }
    for (int word = 0; word < FY_WORDS; word++)
        for (uint64_t bits = lanes[word]; bits; bits &= bits - 1)
            fy_record_goal(self->request, self->owners[64 * word + __builtin_ctzll(bits)] * roles + role, goal, 1);
}

static fy_status score(table *self, fy_error *error) {
    const fy_circuit *circuit = self->code->circuit;
    const fy_vector *slots = fy_slots(self->lanes);
    for (size_t phase = 0; phase < self->code->phase_count; phase++) {
        fy_vector ended = self->unscored[phase];
        if (!fy_any(ended))
            continue;
        fy_run_routine(self->lanes, self->code->phases[phase].score);
        if (fy_any(slots[FY_SLOT_ESCAPES + FY_CONE_GOAL] & ended))
            return fy_escaped(error);
        for (size_t role = circuit->roles, goal = circuit->goals.count; role-- > 0;) {
            fy_vector left = ended;
            for (; goal > 0 && circuit->goals.items[goal - 1].role == role; goal--) { /* The highest goal counts. */
                record(self, role, circuit->goals.items[goal - 1].value, left & slots[FY_SLOT_GOALS + goal - 1]);
                left &= ~slots[FY_SLOT_GOALS + goal - 1];
            }
            record(self, role, 0, left);
        }
        self->request->played += fy_population(ended);
        self->unscored[phase] = (fy_vector){0};
    }
    return FY_OK;
}

/* Hands out games to idle lanes, and returns the lanes that got one. */
static fy_vector deal(table *self, size_t phase) {
    queue *next = &self->queues[phase];
    fy_vector idle = ~self->active, dealt = {0};
    if (self->request->count == 1 && self->request->games - next->games_begun > FY_LANES) {
        next->games_begun += fy_population(idle);
        return idle;
    }
    for (int word = 0; word < FY_WORDS; word++) {
        uint64_t bits = idle[word];
        for (; bits && has_games(self, phase); bits &= bits - 1) {
            self->owners[64 * word + __builtin_ctzll(bits)] = (uint32_t)next->start;
            if (++next->games_begun == self->request->games)
                seek_start(self, phase, next->start + 1);
        }
        dealt[word] = idle[word] ^ bits;
    }
    if (self->request->count > 1)
        fy_load_lanes(self->lanes, self->starts, self->request->starts, self->owners);
    return dealt;
}

static void refill(table *self, size_t phase) {
    fy_vector dealt = deal(self, phase);
    fy_vector *facts = fy_slots(self->lanes) + self->code->first_fact;
    const fy_vector *starts = fy_slots(self->lanes) + self->code->first_start;
    for (size_t fact = 0; fact < self->starts.bits; fact++)
        facts[fact] ^= (facts[fact] ^ starts[fact]) & dealt;
    for (unsigned bit = 0; bit < self->length_bits; bit++)
        self->moves_left[bit] =
            self->request->max_length >> bit & 1 ? self->moves_left[bit] | dealt : self->moves_left[bit] & ~dealt;
    self->active |= dealt;
}

/* Counts a move off, and returns the lanes that had none left. */
static fy_vector count_down(table *self) {
    fy_vector borrow = self->length_bits ? self->active : (fy_vector){0};
    for (unsigned bit = 0; bit < self->length_bits; bit++) {
        self->moves_left[bit] ^= borrow;
        borrow &= self->moves_left[bit];
    }
    return borrow;
}

static fy_status step(table *self, size_t phase, fy_error *error) {
    const fy_phase_code *code = &self->code->phases[phase];
    fy_vector *slots = fy_slots(self->lanes);
    fy_run_routine(self->lanes, code->survey);
    fy_vector escaped = slots[FY_SLOT_ESCAPES + FY_CONE_LEGAL] & self->active;
    fy_vector unended = self->active & ~slots[FY_SLOT_TERMINAL], in_time = unended & ~count_down(self), going = in_time;
    for (size_t role = 0; role < self->code->circuit->roles && fy_any(going); role++)
        going &= fy_choose_row(slots + code->rows[role].first, code->rows[role].count, slots + self->code->first_count,
                               going, &self->dice);

    slots[FY_SLOT_ENDING] = self->active & ~going;
    if (fy_any(slots[FY_SLOT_ENDING])) {
        fy_run_routine(self->lanes, code->park);
        self->unscored[phase] |= slots[FY_SLOT_ENDING];
    }
    if (fy_any(unended & ~going)) {
        self->request->unfinished += fy_population(unended & ~going);
        self->request->stuck += fy_population(in_time & ~going);
    }
    self->active = going;
    if (fy_any(going)) {
        fy_run_routine(self->lanes, code->advance);
        escaped |= slots[FY_SLOT_ESCAPES + FY_CONE_NEXT] & going;
    }
    return fy_any(escaped) ? fy_escaped(error) : FY_OK;
}

/* What a refill costs, in steps of one lane. It is put off until idle lanes have wasted that much. */
static uint64_t refill_price(const table *self) {
    size_t per_fact = self->request->count > 1 ? 32 : 4;
    size_t refill_cost = 100 + per_fact * self->starts.bits + self->code->phase_count * (100 + self->code->score_cost);
    return FY_LANES * refill_cost / (300 + self->code->step_cost);
}

static fy_status play(table *self, const fy_budget *budget, fy_error *error) {
    uint64_t price = refill_price(self), wasted = 0, unchecked = 0;
    unsigned playing = 0;
    for (size_t phase = 0, idle_phases = 0; idle_phases < self->code->phase_count;) {
        if (has_games(self, phase) && (playing == 0 || wasted > price)) {
            FY_TRY(score(self, error));
            refill(self, phase);
            wasted = 0;
        }
        idle_phases++;
        if (fy_any(self->active)) {
            FY_TRY(step(self, phase, error));
            playing = fy_population(self->active);
            wasted += FY_LANES - playing;
            self->request->moves += playing;
            self->request->lane_steps += FY_LANES;
            idle_phases = 0;
        }
        if ((unchecked += 1000 + self->code->step_cost) > OPERATIONS_BETWEEN_CHECKS) {
            FY_TRY(fy_budget_check(budget, error));
            unchecked = 0;
        }
        phase = phase + 1 < self->code->phase_count ? phase + 1 : 0;
    }
    return FY_OK;
}

fy_status fy_play_lanes(fy_lanes *lanes, fy_playouts *playouts, const fy_budget *budget, fy_error *error) {
    const fy_code *code = lanes->code;
    uint32_t facts = (uint32_t)code->circuit->facts.count;
    table self = {.lanes = lanes, .code = code, .request = playouts, .length_bits = fy_bits_for(playouts->max_length)};
    self.starts = (fy_packing){fy_words_for(facts), FY_LANES, code->first_start, facts};
    for (int word = 0; word < FY_WORDS; word++) {
        self.dice.older[word] = fy_random_next(&lanes->random);
        self.dice.newer[word] = fy_random_next(&lanes->random);
    }
    for (size_t phase = 0; phase < code->phase_count; phase++)
        seek_start(&self, phase, 0);
    if (playouts->count == 1)
        fy_load_lanes(lanes, self.starts, playouts->starts, self.owners);
    fy_status status = play(&self, budget, error);
    if (status != FY_HORIZON) /* Games that ended before a stop still count. */
        FY_TRY(score(&self, error));
    return status;
}
