#include "search/puzzle/gauge.h"

#include "search/bounds/encode.h"
#include "search/core/states.h"

/* States are measured in groups, in loops that compilers turn into vector instructions. */
enum { GROUP = 32, FEEDBACK_PASSES = 3 };

typedef struct {
    int16_t of[GROUP];
} distances;

/* While `from` is true, `to` is this far. */
typedef struct {
    uint32_t from, to;
    int16_t distance;
} journey;

struct fy_gauge {
    fy_gauge_options options;
    const fy_circuit *circuit;
    size_t words;
    fy_u32_vector cone, facts; /* The nodes that the goal depends on, and the facts among them. */
    distances *wires;
    size_t passes;
    double work;

    FY_VECTOR(journey) journeys; /* In order of `from`. */
    uint32_t *first_journeys;    /* By fact, with one entry more. */
    uint32_t *strays, *vacancies;
};

static void fill(distances *wire, int16_t distance) {
    for (size_t i = 0; i < GROUP; i++)
        wire->of[i] = distance;
}

static void measure_and(const fy_gauge *self, fy_gate gate, fy_wire output) {
    distances high = {0}, low;
    fill(&low, FY_FAR);
    for (const fy_wire *input = &self->circuit->inputs.items[gate.index], *end = input + gate.count; input < end;
         input++) {
        const distances *rise = &self->wires[*input], *fall = &self->wires[fy_not(*input)];
        for (size_t i = 0; i < GROUP; i++) {
            int16_t sum = (int16_t)(high.of[i] + rise->of[i]);
            high.of[i] = FY_MIN(sum, (int16_t)FY_FAR);
            low.of[i] = FY_MIN(low.of[i], fall->of[i]);
        }
    }
    self->wires[output] = high;
    self->wires[fy_not(output)] = low;
}

static void measure_gates(const fy_gauge *self, size_t pass) {
    for (size_t at = 0; at < self->cone.count; at++) {
        fy_gate gate = self->circuit->gates.items[self->cone.items[at]];
        fy_wire wire = fy_wire_of(self->cone.items[at]);
        distances *high = &self->wires[wire], *low = &self->wires[fy_not(wire)];
        if (gate.kind == FY_GATE_AND) {
            measure_and(self, gate, wire);
        } else if (gate.kind == FY_GATE_FEEDBACK && pass > 0) {
            fy_wire source = self->circuit->feedbacks.items[gate.index].source;
            *high = self->wires[source];
            *low = self->wires[fy_not(source)];
        } else if (gate.kind != FY_GATE_FACT) {
            fill(high, FY_FAR);
            fill(low, 0);
        }
    }
}

static void measure_facts(const fy_gauge *self, const uint64_t *states, size_t count) {
    for (size_t at = 0; at < self->facts.count; at++) {
        uint32_t fact = self->facts.items[at];
        distances *high = &self->wires[fy_fact_wire(fact)], *low = &self->wires[fy_not(fy_fact_wire(fact))];
        for (size_t i = 0; i < count; i++) {
            low->of[i] = fy_bit(states + i * self->words, fact);
            high->of[i] = (int16_t)(1 - low->of[i]);
        }
    }
    for (size_t i = 0; self->journeys.count > 0 && i < count; i++)
        for (size_t word = 0; word < self->words; word++)
            for (uint64_t bits = states[i * self->words + word]; bits; bits &= bits - 1) {
                const uint32_t *first = self->first_journeys + 64 * word + __builtin_ctzll(bits);
                for (uint32_t at = first[0]; at < first[1]; at++)
                    self->wires[fy_fact_wire(self->journeys.items[at].to)].of[i] = self->journeys.items[at].distance;
            }
}

/* Tokens that are alike may fill any place, so each that is astray takes the nearest that is still vacant. */
static int match_tokens(const fy_gauge *self, const fy_route_map *map, const uint64_t *state, uint32_t *remoteness) {
    const fy_u32_vector *facts = &map->group->facts;
    size_t strays = 0, vacancies = 0;
    for (uint32_t at = 0; at < facts->count; at++) {
        bool holds = fy_bit(state, facts->items[at]),
             unwanted = fy_bit(self->options.tokens->unwanted, facts->items[at]);
        self->strays[strays] = self->vacancies[vacancies] = at;
        strays += holds & unwanted;
        vacancies += !holds & !unwanted;
    }
    for (size_t i = 0; i < vacancies; i++)
        *remoteness += map->remoteness[self->vacancies[i]];
    int total = 0;
    while (strays > 0 && vacancies > 0) {
        const uint8_t *row = map->distances + self->strays[--strays] * facts->count;
        size_t nearest = 0;
        for (size_t i = 1; i < vacancies; i++)
            nearest = row[self->vacancies[i]] < row[self->vacancies[nearest]] ? i : nearest;
        total += row[self->vacancies[nearest]];
        self->vacancies[nearest] = self->vacancies[--vacancies];
    }
    return total;
}

static bool is_matched(const fy_gauge *self, const fy_route_map *map) {
    return map->group->most > 1 && fy_bit(self->options.tokens->scored, map->group->facts.items[0]);
}

static fy_reading reading_of(const fy_gauge *self, const uint64_t *state, size_t lane) {
    int score = 0, distance = FY_FAR;
    for (size_t i = 0; i < self->circuit->goals.count; i++) {
        const fy_circuit_goal *goal = &self->circuit->goals.items[i];
        if (goal->value >= self->options.goal)
            distance = FY_MIN(distance, self->wires[goal->holds].of[lane]);
        if (self->options.scores && self->wires[goal->holds].of[lane] == 0)
            score = (int)FY_MIN(i + 1, (size_t)UINT16_MAX);
    }
    const fy_routes *routes = self->options.routes;
    uint32_t vacancies = 0;
    for (size_t i = 0; routes && i < routes->maps.count; i++)
        if (is_matched(self, &routes->maps.items[i]))
            distance += match_tokens(self, &routes->maps.items[i], state, &vacancies);
    return (fy_reading){(uint16_t)FY_MIN(distance, FY_FAR), (uint16_t)score, vacancies};
}

void fy_gauge_read(fy_gauge *gauge, const uint64_t *states, size_t count, fy_reading *readings) {
    for (size_t first = 0; first < count; first += GROUP) {
        size_t size = FY_MIN(count - first, (size_t)GROUP);
        measure_facts(gauge, states + first * gauge->words, size);
        for (size_t pass = 0; pass < gauge->passes; pass++)
            measure_gates(gauge, pass);
        for (size_t i = 0; i < size; i++)
            readings[first + i] = reading_of(gauge, states + (first + i) * gauge->words, i);
    }
}

/* Where a fact is in several groups, it goes by the one whose distances say most: a tile's, and not a square's. */
static bool add_journeys_to(fy_gauge *self, uint32_t fact) {
    const fy_route_map *best = NULL;
    size_t place = 0;
    for (size_t i = 0; i < self->options.routes->maps.count; i++) {
        const fy_route_map *map = &self->options.routes->maps.items[i];
        for (size_t at = 0; map->group->most == 1 && at < map->group->facts.count; at++)
            if (map->group->facts.items[at] == fact && (!best || map->mean > best->mean)) {
                best = map;
                place = at;
            }
    }
    for (size_t from = 0; best && from < best->group->facts.count; from++) {
        int16_t distance = best->distances[from * best->group->facts.count + place];
        if (distance > 1 && !FY_PUSH(&self->journeys, (journey){best->group->facts.items[from], fact, distance}))
            return false;
    }
    return true;
}

static int compare_journeys(const void *left, const void *right) {
    const journey *a = left, *b = right;
    return (a->from > b->from) - (a->from < b->from);
}

static bool follow_routes(fy_gauge *self) {
    size_t facts = self->circuit->facts.count;
    self->first_journeys = FY_ALLOCATE(uint32_t, facts + 1);
    self->strays = FY_ALLOCATE(uint32_t, facts + 1);
    self->vacancies = FY_ALLOCATE(uint32_t, facts + 1);
    bool room = self->first_journeys && self->strays && self->vacancies;
    for (size_t i = 0; room && i < self->facts.count; i++)
        room = add_journeys_to(self, self->facts.items[i]);
    FY_SORT(&self->journeys, compare_journeys);
    for (size_t fact = 0, at = 0; room && fact <= facts; fact++) {
        while (at < self->journeys.count && self->journeys.items[at].from < fact)
            at++;
        self->first_journeys[fact] = (uint32_t)at;
    }
    for (size_t i = 0; i < self->options.routes->maps.count; i++) {
        const fy_route_map *map = &self->options.routes->maps.items[i];
        self->work += is_matched(self, map) ? 3 * (double)map->group->facts.count : 3;
    }
    return room;
}

static bool read_cone(fy_gauge *self) {
    fy_error error;
    if (fy_ending_cone(self->circuit, self->options.scores ? INT32_MIN : self->options.goal, &self->cone, &error) !=
        FY_OK)
        return false;
    for (size_t i = 0; i < self->cone.count; i++) {
        fy_gate gate = self->circuit->gates.items[self->cone.items[i]];
        self->work += gate.kind == FY_GATE_AND ? 0.15 * (gate.count + 1) : 1;
        if (gate.kind == FY_GATE_FEEDBACK)
            self->passes = FEEDBACK_PASSES;
        if (gate.kind == FY_GATE_FACT && !FY_PUSH(&self->facts, gate.index))
            return false;
    }
    self->work *= (double)self->passes;
    return true;
}

fy_gauge *fy_gauge_new(const fy_gauge_options *options) {
    const fy_circuit *circuit = options->engine->circuit;
    fy_gauge *self = FY_ALLOCATE(fy_gauge, 1);
    if (!self)
        return NULL;
    *self = (fy_gauge){*options, circuit, options->engine->state_words, .passes = 1,
                       .wires = FY_ALLOCATE(distances, fy_wire_of(circuit->gates.count))};
    if (self->wires && read_cone(self) && (!options->routes || follow_routes(self)))
        return self;
    fy_gauge_free(self);
    return NULL;
}

void fy_gauge_free(fy_gauge *gauge) {
    if (!gauge)
        return;
    free(gauge->cone.items);
    free(gauge->facts.items);
    free(gauge->wires);
    free(gauge->journeys.items);
    free(gauge->first_journeys);
    free(gauge->strays);
    free(gauge->vacancies);
    free(gauge);
}

size_t fy_gauge_bytes(const fy_circuit *circuit) {
    return fy_wire_of(circuit->gates.count) * sizeof(distances);
}

double fy_gauge_work(const fy_gauge *gauge) {
    return gauge->work;
}
