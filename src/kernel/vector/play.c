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
    fy_vector last_step[33];           /* A bit-sliced number: the step at which a game has its longest length. */
    fy_dice dice;
    fy_lanes *lanes;
    const fy_code *code;
    fy_playouts *request;
    fy_packing starts;
    queue queues[FY_MAX_PHASES];
    uint32_t owners[FY_LANES]; /* The start of each lane's game. */
    uint64_t steps;
    unsigned length_bits; /* Of `last_step`, or 0 if there is no longest length. */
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

/* A single start is read from its packed bits, which touches half as much memory. */
static void set_facts(table *self, fy_vector dealt) {
    fy_vector *facts = fy_slots(self->lanes) + self->code->first_fact;
    const fy_vector *starts = fy_slots(self->lanes) + self->code->first_start;
    size_t count = self->starts.bits;
    if (self->request->count > 1) {
        for (size_t fact = 0; fact < count; fact++)
            facts[fact] ^= (facts[fact] ^ starts[fact]) & dealt;
        return;
    }
#pragma GCC unroll 4
    for (size_t fact = 0; fact < count; fact++)
        facts[fact] &= ~dealt;
    for (size_t word = 0; word < self->starts.words; word++)
        for (uint64_t bits = self->request->starts[word]; bits; bits &= bits - 1)
            facts[64 * word + (size_t)__builtin_ctzll(bits)] |= dealt;
}

static fy_vector differs_from_bit(fy_vector lanes, uint64_t number, unsigned bit) {
    return lanes ^ -(number >> bit & 1);
}

static void refill(table *self, size_t phase) {
    fy_vector dealt = deal(self, phase);
    set_facts(self, dealt);
    uint64_t last_step = self->steps + self->request->max_length;
    for (unsigned bit = 0, bits = self->length_bits; bit < bits; bit++)
        self->last_step[bit] ^= differs_from_bit(self->last_step[bit], last_step, bit) & dealt;
    self->active |= dealt;
}

/* The lanes that may make no more moves. Most are far from that, which the highest bits show. */
static fy_vector out_of_moves(const table *self) {
    fy_vector equal = self->length_bits ? self->active : (fy_vector){0};
    for (unsigned bit = self->length_bits; bit-- > 0 && fy_any(equal);)
        equal &= ~differs_from_bit(self->last_step[bit], self->steps, bit);
    return equal;
}

static uint64_t length_in(const table *self, size_t word, int bit) {
    uint64_t last_step = 0, mask = ((uint64_t)1 << self->length_bits) - 1;
    for (unsigned i = 0; i < self->length_bits; i++)
        last_step |= (self->last_step[i][word] >> bit & 1) << i;
    return self->request->max_length - ((last_step - self->steps) & mask);
}

static fy_status hand_over(table *self, const fy_phase_code *code, size_t word, int bit, fy_error *error) {
    const fy_relief *relief = self->lanes->relief;
    const fy_vector *facts = fy_slots(self->lanes) + self->code->first_fact;
    memcpy(relief->state, code->fixed_high, self->starts.words * sizeof *relief->state);
    for (size_t fact = 0; fact < self->starts.bits; fact++)
        relief->state[fact / 64] |= (facts[fact][word] >> bit & 1) << fact % 64 & ~code->fixed[fact / 64];
    size_t start = self->request->count > 1 ? self->owners[64 * word + (size_t)bit] : 0;
    return relief->finish(relief->context, self->request, start, relief->state, length_in(self, word, bit), error);
}

/* To drop the games that escape would favour the others. */
static fy_status relieve(table *self, const fy_phase_code *code, fy_error *error) {
    fy_vector escaped = fy_slots(self->lanes)[FY_SLOT_ESCAPES + FY_CONE_LEGAL] & self->active;
    if (!self->lanes->relief)
        return fy_escaped(error);
    self->active &= ~escaped;
    for (size_t word = 0; word < FY_WORDS; word++)
        for (uint64_t bits = escaped[word]; bits; bits &= bits - 1)
            FY_TRY(hand_over(self, code, word, __builtin_ctzll(bits), error));
    return FY_OK;
}

static fy_status step(table *self, size_t phase, fy_error *error) {
    const fy_phase_code *code = &self->code->phases[phase];
    fy_vector *slots = fy_slots(self->lanes);
    fy_run_routine(self->lanes, code->survey);
    if (fy_any(slots[FY_SLOT_ESCAPES + FY_CONE_LEGAL] & self->active))
        FY_TRY(relieve(self, code, error));
    fy_vector unended = self->active & ~slots[FY_SLOT_TERMINAL], in_time = unended & ~out_of_moves(self),
              going = in_time;
    self->steps++;
    for (size_t role = 0; role < self->code->circuit->roles && fy_any(going); role++) {
        fy_choice choice = code->choices[role];
        if (choice.rows == 1)
            going &= slots[choice.first_pick] = slots[choice.first_row];
        else
            going &= fy_choose_move(self->lanes, choice, going, &self->dice);
    }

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
    if (!fy_any(going))
        return FY_OK;
    fy_run_routine(self->lanes, code->advance);
    return fy_any(slots[FY_SLOT_ESCAPES + FY_CONE_NEXT] & going) ? fy_escaped(error) : FY_OK;
}

/* What a refill costs, in steps of one lane. It is put off until idle lanes have wasted that much. */
static uint64_t refill_price(const table *self) {
    size_t per_fact = self->request->count > 1 ? 32 : 3;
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
    table self = {.lanes = lanes, .code = code, .request = playouts};
    self.length_bits = fy_bits_for(2 * (uint64_t)playouts->max_length); /* One to spare keeps the highest apart. */
    self.starts = (fy_packing){fy_words_for(facts), FY_LANES, code->first_start, facts};
    for (int word = 0; word < FY_WORDS; word++) {
        self.dice.older[word] = fy_random_next(&lanes->random);
        self.dice.newer[word] = fy_random_next(&lanes->random);
    }
    for (size_t phase = 0; phase < code->phase_count; phase++)
        seek_start(&self, phase, 0);
    fy_status status = play(&self, budget, error);
    if (status != FY_HORIZON) /* Games that ended before a stop still count. */
        FY_TRY(score(&self, error));
    return status;
}
