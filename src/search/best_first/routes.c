#include "search/best_first/routes.h"

#include "base/random.h"
#include "circuit/ternary.h"
#include "search/core/states.h"

/* Guesses, meant to keep it within a tenth of a second. */
enum {
    MOST_CUBES = 1 << 27, /* Of the groups' sizes, in all. */
    MOST_WIRES = 1 << 23, /* That are run, in all. */
    FEWEST_ROUNDS = 16,
    FAR = 127,
    SEVERAL = UINT16_MAX,
};

/* The scattered states are not real ones, so they are played on the bare gates, where nothing can escape. */
typedef struct {
    fy_routes *routes;
    const fy_tokens *tokens;
    const fy_invariants *invariants;
    fy_ternary ternary;
    fy_lane_set *facts; /* By fact: the lanes in which it is true. */
    fy_lane_set moved;
    fy_random random;
} sampler;

static bool add_maps(sampler *self) {
    size_t cubes = 0;
    for (size_t i = self->invariants->groups.count; i-- > 0;) {
        const fy_fact_group *group = &self->invariants->groups.items[i];
        size_t size = group->facts.count;
        if (group->least == 0 || fy_bit(self->tokens->clock, group->facts.items[0]))
            continue;
        if ((cubes += size * size * size) > MOST_CUBES)
            break;
        if (!FY_PUSH(&self->routes->maps, (fy_route_map){.group = group}))
            return false;
        fy_route_map *map = &self->routes->maps.items[self->routes->maps.count - 1];
        map->distances = malloc(size * size);
        map->remoteness = FY_ALLOCATE(uint16_t, size);
        if (!map->distances || !map->remoteness)
            return false;
        for (size_t at = 0; at < size * size; at++)
            map->distances[at] = at % (size + 1) ? FAR : 0;
    }
    return true;
}

static void scatter(sampler *self, const fy_fact_group *group) {
    const uint32_t *facts = group->facts.items;
    if (group->facts.count < 2 || self->invariants->groups.items + self->tokens->families[facts[0]] != group)
        return;
    for (size_t at = 0; at < group->facts.count; at++)
        self->facts[facts[at]] = (fy_lane_set){0};
    for (size_t i = 0; i < (size_t)FY_TERNARY_LANES * group->least; i++) {
        size_t lane = i % FY_TERNARY_LANES, at = fy_random_below(&self->random, (uint32_t)group->facts.count);
        self->facts[facts[at]].words[lane / 64] |= (uint64_t)1 << lane % 64;
    }
}

static void choose_moves(sampler *self) {
    const fy_circuit *circuit = self->ternary.circuit;
    uint32_t counts[FY_TERNARY_LANES] = {0}, choices[FY_TERNARY_LANES] = {0};
    self->moved = (fy_lane_set){0};
    for (uint32_t move = 0; move < circuit->moves.count; move++)
        for (size_t i = 0; i < FY_TERNARY_WORDS; i++) {
            uint64_t bits = self->ternary.sure[circuit->moves.items[move].legal].words[i];
            for (self->moved.words[i] |= bits; bits; bits &= bits - 1) {
                size_t lane = 64 * i + (size_t)__builtin_ctzll(bits);
                if (fy_random_below(&self->random, ++counts[lane]) == 0)
                    choices[lane] = move;
            }
        }
    for (size_t lane = 0; lane < FY_TERNARY_LANES; lane++) {
        if (counts[lane])
            fy_ternary_set(&self->ternary, fy_move_wire(circuit, choices[lane]), lane);
        self->routes->moves += counts[lane] > 0;
    }
    fy_ternary_exclude_moves(&self->ternary);
}

static void play(sampler *self) {
    const fy_ternary *ternary = &self->ternary;
    fy_ternary_clear(ternary);
    for (size_t fact = 0; fact < ternary->circuit->facts.count; fact++) {
        ternary->sure[fy_fact_wire(fact)] = self->facts[fact];
        for (size_t i = 0; i < FY_TERNARY_WORDS; i++)
            ternary->sure[fy_not(fy_fact_wire(fact))].words[i] = ~self->facts[fact].words[i];
    }
    fy_ternary_run(ternary);
    choose_moves(self);
    fy_ternary_run(ternary);
    for (size_t fact = 0; fact < ternary->circuit->facts.count; fact++)
        self->facts[fact] = ternary->sure[ternary->circuit->facts.items[fact].next];
}

/* Notes each move that changes one of the group's facts for another, and says whether any is new. */
static bool observe(const sampler *self, fy_route_map *map) {
    uint16_t places[2][FY_TERNARY_LANES] = {0}; /* Left and reached, plus 1. */
    size_t size = map->group->facts.count;
    for (size_t at = 0; at < size; at++) {
        uint32_t fact = map->group->facts.items[at];
        for (size_t i = 0; i < FY_TERNARY_WORDS; i++) {
            uint64_t before = self->ternary.sure[fy_fact_wire(fact)].words[i], after = self->facts[fact].words[i];
            for (uint64_t bits = (before ^ after) & self->moved.words[i]; bits; bits &= bits - 1) {
                size_t bit = (size_t)__builtin_ctzll(bits);
                uint16_t *place = &places[after >> bit & 1][64 * i + bit];
                *place = *place ? SEVERAL : (uint16_t)(at + 1);
            }
        }
    }
    bool news = false;
    for (size_t lane = 0; lane < FY_TERNARY_LANES; lane++) {
        size_t from = (size_t)places[0][lane] - 1, to = (size_t)places[1][lane] - 1;
        if (from >= size || to >= size)
            continue;
        news |= map->distances[from * size + to] == FAR;
        map->distances[from * size + to] = 1;
        map->moves++;
    }
    return news;
}

/* Goes on until the later half of its rounds has shown nothing new. */
static void sample(sampler *self) {
    const fy_circuit *circuit = self->ternary.circuit;
    size_t most = MOST_WIRES / (circuit->inputs.count + circuit->gates.count);
    for (size_t round = 0, last_news = 0; round < FY_MAX((size_t)FEWEST_ROUNDS, FY_MIN(most, 2 * last_news)); round++) {
        for (size_t i = 0; i < self->routes->maps.count; i++)
            scatter(self, self->routes->maps.items[i].group);
        play(self);
        for (size_t i = 0; i < self->routes->maps.count; i++)
            if (observe(self, &self->routes->maps.items[i]))
                last_news = round;
    }
}

/* Floyd and Warshall's method. */
static void complete(fy_route_map *map) {
    size_t size = map->group->facts.count;
    uint8_t *distances = map->distances, longest = 0;
    for (size_t via = 0; via < size; via++)
        for (size_t from = 0; from < size; from++) {
            int first = distances[from * size + via];
            for (size_t to = 0; first < FAR && to < size; to++)
                distances[from * size + to] =
                    (uint8_t)FY_MIN(distances[from * size + to], first + distances[via * size + to]);
        }
    for (size_t at = 0; at < size * size; at++)
        longest = distances[at] < FAR ? FY_MAX(longest, distances[at]) : longest;
    for (size_t at = 0; at < size * size; at++) {
        distances[at] = (uint8_t)FY_MIN(distances[at], longest + 1);
        map->remoteness[at % size] += distances[at];
        map->mean += distances[at] / (double)(size * size);
    }
}

bool fy_routes_find(fy_routes *routes, const fy_circuit *circuit, const uint64_t *root, const fy_invariants *invariants,
                    const fy_tokens *tokens) {
    *routes = (fy_routes){0};
    sampler self = {routes, tokens, invariants, .facts = FY_ALLOCATE(fy_lane_set, circuit->facts.count)};
    bool room = self.facts && add_maps(&self) && fy_ternary_open(&self.ternary, circuit);
    for (size_t fact = 0; room && fact < circuit->facts.count; fact++)
        memset(&self.facts[fact], fy_bit(root, fact) ? UINT8_MAX : 0, sizeof(fy_lane_set));
    if (room && routes->maps.count > 0)
        sample(&self);
    for (size_t i = 0; room && i < routes->maps.count; i++)
        complete(&routes->maps.items[i]);
    free(self.facts);
    free(self.ternary.sure);
    return room;
}

void fy_routes_free(fy_routes *routes) {
    for (size_t i = 0; i < routes->maps.count; i++) {
        free(routes->maps.items[i].distances);
        free(routes->maps.items[i].remoteness);
    }
    free(routes->maps.items);
    *routes = (fy_routes){0};
}
