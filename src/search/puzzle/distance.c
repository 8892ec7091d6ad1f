/* Favours the states nearest to the goal, as read off the circuit. A wire's distance is roughly the number of facts
 * that would have to change to make it high: the sum of its inputs' for an AND, and the least for an OR. */
#include "search/bounds/encode.h"
#include "search/core/states.h"
#include "search/puzzle/attempt.h"

/* States are measured in groups, in loops that compilers turn into vector instructions. */
enum { GROUP = 32, FAR = INT16_MAX / 2, FEEDBACK_PASSES = 3 };

typedef struct {
    int16_t of[GROUP];
} distances;

typedef struct {
    const fy_circuit *circuit;
    size_t words;
    int goal_bound;
    bool by_score;
    fy_u32_vector cone;
    distances *wires;
    size_t passes;
} gauge;

static void fill(distances *wire, int16_t distance) {
    for (size_t i = 0; i < GROUP; i++)
        wire->of[i] = distance;
}

static void measure_and(const gauge *self, fy_gate gate, fy_wire output) {
    distances high = {0}, low;
    fill(&low, FAR);
    for (const fy_wire *input = &self->circuit->inputs.items[gate.index], *end = input + gate.count; input < end;
         input++) {
        const distances *rise = &self->wires[*input], *fall = &self->wires[fy_not(*input)];
        for (size_t i = 0; i < GROUP; i++) {
            int16_t sum = (int16_t)(high.of[i] + rise->of[i]);
            high.of[i] = FY_MIN(sum, (int16_t)FAR);
            low.of[i] = FY_MIN(low.of[i], fall->of[i]);
        }
    }
    self->wires[output] = high;
    self->wires[fy_not(output)] = low;
}

static void measure(const gauge *self, const uint64_t *states, size_t count, size_t pass) {
    for (size_t at = 0; at < self->cone.count; at++) {
        fy_gate gate = self->circuit->gates.items[self->cone.items[at]];
        fy_wire wire = fy_wire_of(self->cone.items[at]);
        distances *high = &self->wires[wire], *low = &self->wires[fy_not(wire)];
        if (gate.kind == FY_GATE_AND) {
            measure_and(self, gate, wire);
        } else if (gate.kind == FY_GATE_FACT) {
            for (size_t i = 0; pass == 0 && i < count; i++) {
                low->of[i] = fy_bit(states + i * self->words, gate.index);
                high->of[i] = (int16_t)(1 - low->of[i]);
            }
        } else if (gate.kind == FY_GATE_FEEDBACK && pass > 0) {
            fy_wire source = self->circuit->feedbacks.items[gate.index].source;
            *high = self->wires[source];
            *low = self->wires[fy_not(source)];
        } else {
            fill(high, FAR);
            fill(low, 0);
        }
    }
}

static uint32_t rating_of(const gauge *self, size_t state) {
    int score = 0, distance = FAR;
    for (size_t i = 0; i < self->circuit->goals.count; i++) {
        const fy_circuit_goal *goal = &self->circuit->goals.items[i];
        if (goal->value >= self->goal_bound)
            distance = FY_MIN(distance, self->wires[goal->holds].of[state]);
        if (self->by_score && self->wires[goal->holds].of[state] == 0)
            score = (int)i + 1;
    }
    return (uint32_t)score << 14 | (uint32_t)(FAR - distance);
}

static fy_status rate(void *context, const uint64_t *states, const fy_survey *survey, uint32_t *ratings,
                      fy_error *error) {
    const gauge *self = context;
    (void)error;
    for (size_t first = 0; first < survey->terminal.count; first += GROUP) {
        size_t count = FY_MIN(survey->terminal.count - first, (size_t)GROUP);
        for (size_t pass = 0; pass < self->passes; pass++)
            measure(self, states + first * self->words, count, pass);
        for (size_t i = 0; i < count; i++)
            ratings[first + i] = rating_of(self, i);
    }
    return FY_OK;
}

static fy_status search(fy_attempt *attempt, bool by_score, fy_error *error) {
    const fy_circuit *circuit = attempt->engine->circuit;
    FY_TRY(fy_budget_check_memory(attempt->budget, 2 * circuit->gates.count * sizeof(distances), error));
    gauge self = {.circuit = circuit,
                  .words = attempt->engine->state_words,
                  .goal_bound = attempt->goal_bound,
                  .by_score = by_score,
                  .wires = FY_ALLOCATE(distances, 2 * circuit->gates.count),
                  .passes = 1};
    fy_status status = self.wires
                           ? fy_ending_cone(circuit, by_score ? INT32_MIN : attempt->goal_bound, &self.cone, error)
                           : fy_out_of_memory(error);
    double work = 0;
    for (size_t i = 0; i < self.cone.count; i++) {
        fy_gate gate = circuit->gates.items[self.cone.items[i]];
        work += gate.kind == FY_GATE_AND ? 0.15 * (gate.count + 1) : 1;
        if (gate.kind == FY_GATE_FEEDBACK)
            self.passes = FEEDBACK_PASSES;
    }
    fy_guide guide = {.rate = rate, .context = &self, .work = work * (double)self.passes};
    if (status == FY_OK)
        status = fy_beam_search(attempt, &guide, error);
    free(self.cone.items);
    free(self.wires);
    return status;
}

fy_status fy_beam_by_distance(fy_attempt *attempt, fy_error *error) {
    return search(attempt, false, error);
}

static fy_status rate_by_rules(void *context, const uint64_t *states, const fy_survey *survey, uint32_t *ratings,
                               fy_error *error) {
    const fy_attempt *attempt = context;
    fy_int_vector goals = {0};
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < survey->terminal.count; i++) {
        status = fy_machine_goals(attempt->machine, states + i * attempt->engine->state_words, 0, &goals, error);
        ratings[i] = status == FY_OK && goals.count > 0 ? (uint32_t)FY_MAX(goals.items[goals.count - 1], 0) : 0;
    }
    free(goals.items);
    return status;
}

fy_status fy_beam_by_score(fy_attempt *attempt, fy_error *error) {
    if (attempt->engine->circuit)
        return search(attempt, true, error);
    return fy_beam_search(
        attempt, &(fy_guide){.rate = rate_by_rules, .context = attempt, .work = fy_edge_work(attempt->engine)}, error);
}
