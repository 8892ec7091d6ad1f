/* Symmetries, against exhaustive search: those that are there are found, those that nearly are there are not, and play
 * from a representative is play from the state that it stands for. */
#include "harness.h"
#include "planted_game.h"
#include "puzzles.h"

#include "search/core/breadth_first.h"
#include "search/core/expand.h"
#include "search/symmetry/miter.h"

enum { PLANTED_GAMES = 16, MOST_STATES = PLANTED_NODES, ORBITS = 8, MOST_WORDS = 4 };

/* Check's own assertions are too slow for the inner loops. */
#define REQUIRE(holds) ((holds) ? (void)0 : ck_abort_msg("%s", #holds))

typedef struct {
    const fy_engine *engine;
    size_t words;
    fy_exploration reached;
    fy_machine *machine;
    fy_expander plain, other;
    fy_symmetry symmetry;
    fy_reducer *reducer;
} subject;

static void release_subject(void *context) {
    subject *self = context;
    fy_reducer_free(self->reducer);
    fy_symmetry_free(&self->symmetry);
    fy_expander_free(&self->plain);
    fy_expander_free(&self->other);
    fy_machine_free(self->machine);
    fy_exploration_free(&self->reached);
    free(self);
}

static subject *study(const fy_engine *engine, fy_symmetry_options options) {
    subject *self = FY_ALLOCATE(subject, 1);
    fy_error error;
    *self = (subject){engine, engine->state_words, .machine = fy_machine_new(engine, 0, NULL)};
    test_defer(release_subject, self);
    ck_assert_uint_le(self->words, MOST_WORDS);
    self->plain = self->other = (fy_expander){engine, .machine = self->machine};
    ASSERT_OK(fy_exploration_start(&self->reached, engine, &(fy_exploration_options){0}, &error), error);
    while (!fy_exploration_complete(&self->reached) && self->reached.count <= MOST_STATES)
        ASSERT_OK(fy_exploration_step(&self->reached, &error), error);
    ASSERT_OK(fy_symmetry_find(&self->symmetry, engine, &options, &error), error);
    self->reducer = fy_reducer_new(&self->symmetry);
    return self;
}

static const fy_engine *circuit_for(const char *rules) {
    return engine_for(load_rules(rules), FY_ENGINE_CIRCUIT);
}

/* All the states of a small game are tried, and some of a larger one. */
static uint32_t stride(const subject *self) {
    return fy_exploration_complete(&self->reached) ? 1 : 1 + (uint32_t)self->reached.count / 100;
}

static bool same(const subject *self, const uint64_t *left, const uint64_t *right) {
    return memcmp(left, right, self->words * sizeof *left) == 0;
}

/* False if the state has a fact that goes nowhere. */
static bool apply(const subject *self, const uint32_t *permutation, const uint64_t *state, uint64_t *image) {
    memset(image, 0, self->words * sizeof *image);
    for (size_t fact = 0; fact < self->engine->circuit->facts.count; fact++) {
        if (fy_bit(state, fact) && permutation[fact] == FY_NO_ATOM)
            return false;
        if (fy_bit(state, fact))
            fy_set_bit(image, permutation[fact]);
    }
    return true;
}

/* Expands both, and says whether they end alike, or each role has as many moves in both. */
static bool look_alike(subject *self, const uint64_t *state, const uint64_t *other) {
    fy_error error;
    REQUIRE(fy_expander_begin(&self->plain, state, 1, &error) == FY_OK);
    REQUIRE(fy_expander_begin(&self->other, other, 1, &error) == FY_OK);
    REQUIRE(fy_expander_next(&self->plain, &error) == FY_OK && fy_expander_done(&self->plain));
    REQUIRE(fy_expander_next(&self->other, &error) == FY_OK);
    const fy_survey *left = &self->plain.survey, *right = &self->other.survey;
    bool alike = left->terminal.items[0] == right->terminal.items[0];
    for (size_t role = 0; role < self->engine->roles; role++)
        alike &= left->goals.items[role] == right->goals.items[role] &&
                 left->first_move.items[role + 1] == right->first_move.items[role + 1];
    return alike;
}

/* Whether the image of an edge of the plain state is an edge of the other. */
static bool has_counterpart(const subject *self, const uint32_t *permutation, size_t edge) {
    size_t roles = self->engine->roles, facts = self->engine->circuit->facts.count;
    uint64_t child[MOST_WORDS];
    bool exists = apply(self, permutation, self->plain.children.items + edge * self->words, child), found = false;
    for (size_t other = 0; exists && !found && other < self->other.count; other++) {
        found = same(self, child, self->other.children.items + other * self->words);
        for (size_t role = 0; role < roles; role++)
            found &= permutation[facts + self->plain.moves.items[edge * roles + role]] ==
                     facts + self->other.moves.items[other * roles + role];
    }
    return found;
}

static bool commutes(subject *self, const uint32_t *permutation) {
    bool kept = true;
    for (uint32_t number = 0; kept && number < self->reached.count; number += stride(self)) {
        const uint64_t *state = fy_exploration_state(&self->reached, number);
        uint64_t image[MOST_WORDS];
        if (!apply(self, permutation, state, image))
            continue;
        kept = look_alike(self, state, image);
        for (size_t edge = 0; kept && edge < self->plain.count; edge++)
            kept = has_counterpart(self, permutation, edge);
    }
    return kept;
}

static size_t occurrences(const subject *self, const fy_expander *edges, const uint64_t *child) {
    size_t count = 0;
    for (size_t edge = 0; edge < edges->count; edge++)
        count += same(self, child, edges->children.items + edge * self->words);
    return count;
}

static void check_play_from_representative(subject *self, const uint64_t *state) {
    uint64_t representative[MOST_WORDS];
    fy_reduce(self->reducer, state, 1, representative);
    REQUIRE(look_alike(self, state, representative));
    fy_reduce(self->reducer, self->plain.children.items, self->plain.count, self->plain.children.items);
    fy_reduce(self->reducer, self->other.children.items, self->other.count, self->other.children.items);
    for (size_t edge = 0; edge < self->plain.count; edge++) {
        const uint64_t *child = self->plain.children.items + edge * self->words;
        REQUIRE(occurrences(self, &self->plain, child) == occurrences(self, &self->other, child));
    }
}

static uint32_t *identity(const fy_circuit *circuit) {
    uint32_t *permutation = test_keep(FY_ALLOCATE(uint32_t, fy_atom_count(circuit)));
    for (uint32_t atom = 0; atom < fy_atom_count(circuit); atom++)
        permutation[atom] = atom;
    return permutation;
}

/* The images, and the swaps of neighbouring pieces. Those leave the moves as they are. */
static fy_permutations list_generators(const subject *self) {
    fy_permutations generators = {0};
    ck_assert(FY_ASSIGN(&generators, &self->symmetry.images));
    for (size_t number = 0; number < self->symmetry.kinds.count; number++) {
        const fy_pieces *kind = &self->symmetry.kinds.items[number];
        for (size_t i = 0; i + kind->width < kind->facts.count; i++) {
            uint32_t upper = kind->facts.items[i], lower = kind->facts.items[i + kind->width];
            REQUIRE(i % kind->width > 0 || FY_PUSH(&generators, identity(self->engine->circuit)));
            if (upper != FY_NO_ATOM)
                generators.items[generators.count - 1][upper] = lower;
            if (lower != FY_NO_ATOM)
                generators.items[generators.count - 1][lower] = upper;
        }
    }
    test_keep((void *)generators.items);
    return generators;
}

/* All the states that are symmetric to this one have one representative, which is among them. */
static void check_orbit(const subject *self, const fy_permutations *generators, const uint64_t *state) {
    fy_states orbit = {.words = self->words};
    uint32_t number;
    REQUIRE(fy_states_add(&orbit, state, 1, &number));
    for (size_t at = 0; at < orbit.count; at++)
        for (size_t i = 0; i < generators->count; i++) {
            uint64_t image[MOST_WORDS];
            if (apply(self, generators->items[i], fy_states_at(&orbit, at), image))
                REQUIRE(fy_states_add(&orbit, image, 1, &number));
        }
    uint64_t *representatives = test_keep(FY_ALLOCATE(uint64_t, orbit.count * self->words));
    fy_reduce(self->reducer, orbit.packed.items, orbit.count, representatives);
    for (size_t at = 0; at < orbit.count; at++)
        REQUIRE(same(self, representatives, representatives + at * self->words));
    fy_states_find(&orbit, representatives, 1, &number);
    REQUIRE(number != FY_NO_STATE);
    fy_states_free(&orbit);
}

static void check_symmetry(subject *self) {
    for (size_t i = 1; i < self->symmetry.images.count; i++)
        ck_assert(commutes(self, self->symmetry.images.items[i]));
    fy_permutations generators = list_generators(self);
    for (uint32_t number = 0; self->symmetry.order > 1 && number < self->reached.count; number += stride(self))
        check_play_from_representative(self, fy_exploration_state(&self->reached, number));
    for (size_t i = 0; i < ORBITS; i++)
        check_orbit(self, &generators,
                    fy_exploration_state(&self->reached, (uint32_t)(i * self->reached.count / ORBITS)));
}

/* With nothing to screen it first. */
static bool is_proven(const fy_engine *engine, const uint32_t *permutation) {
    fy_symmetry_options options = {0};
    fy_miter *miter = fy_miter_new(engine->as_grounded, &options);
    bool proven;
    fy_error error;
    ASSERT_OK(fy_prove_symmetry(miter, permutation, &proven, &error), error);
    fy_miter_free(miter);
    return proven;
}

/* The mirror of a planted game, or else the swap of its first two pieces. */
static const uint32_t *planted_permutation(const fy_circuit *circuit, bool mirror) {
    uint32_t *permutation = identity(circuit);
    for (uint32_t atom = 0; atom < fy_atom_count(circuit); atom++) {
        const fy_term *term = fy_term_of(circuit, atom);
        if (term->arity != 2)
            continue;
        int64_t piece = term->args[0]->value, place = term->args[1]->value;
        piece = !mirror && piece < 2 ? 1 - piece : piece;
        place = mirror ? PLANTED_PLACES - 1 - place : place;
        permutation[atom] = FY_NO_ATOM;
        for (uint32_t other = 0; other < fy_atom_count(circuit); other++) {
            const fy_term *image = fy_term_of(circuit, other);
            if (image->arity == 2 && fy_role_of(circuit, other) == fy_role_of(circuit, atom) &&
                image->args[0]->value == piece && image->args[1]->value == place)
                permutation[atom] = other;
        }
    }
    return permutation;
}

static void check_oracle(subject *self, const planted_game *game) {
    size_t reached = 0;
    for (int i = 0; i < PLANTED_NODES; i++)
        reached += game->nodes[i].fewest_moves >= 0;
    ck_assert_uint_eq(self->reached.count, reached);
    for (uint32_t number = 0; number < reached; number++) {
        const uint64_t *state = fy_exploration_state(&self->reached, number);
        uint64_t representative[MOST_WORDS];
        fy_reduce(self->reducer, state, 1, representative);
        const graph_node *node = planted_node(game, self->engine, state);
        const graph_node *like = planted_node(game, self->engine, representative);
        REQUIRE(look_alike(self, state, representative) && self->plain.count == (size_t)node->edge_count);
        REQUIRE(!node->terminal || self->plain.survey.goals.items[0] == node->value.goals[0]);
        REQUIRE(node->value.goals[0] == like->value.goals[0] && node->value.distance == like->value.distance);
    }
}

START_TEST(planted_symmetries_are_found_and_flawed_ones_are_not) {
    const planted_game *game = random_planted_game((uint64_t)_i, 1 + _i / 8 % 2);
    subject *self = study(circuit_for(game->rules), (fy_symmetry_options){0});
    const fy_circuit *circuit = self->engine->circuit;
    check_oracle(self, game);
    check_symmetry(self);
    /* Where a piece cannot come everywhere, the circuit may lack what would be symmetric. */
    bool whole = !game->flaw && circuit->facts.count >= PLANTED_PIECES * PLANTED_PLACES + (size_t)game->roles;
    for (int mirror = 0; mirror < 2; mirror++) {
        const uint32_t *permutation = planted_permutation(circuit, mirror);
        if (is_proven(self->engine, permutation))
            ck_assert(commutes(self, permutation));
        else
            ck_assert(!whole || !(mirror ? game->mirrored : game->alike > 1));
    }
    ck_assert(!whole || self->symmetry.order >= (1 + game->mirrored) * (game->alike == 3 ? 6 : game->alike));
}
END_TEST

#define TURNS                                                                                                          \
    "role(a). role(b). init(turn(a)). next(turn(R)) :- role(R), \\+ true(turn(R)).\n"                                  \
    "legal(R, wait) :- role(R), \\+ true(turn(R)).\n"

#define PLACING(N)                                                                                                     \
    TURNS "cell(X, Y) :- between(1, " #N ", X), between(1, " #N ", Y).\n"                                              \
          "legal(R, put(X, Y)) :- true(turn(R)), cell(X, Y), \\+ true(stone(X, Y, _)).\n"                              \
          "next(stone(X, Y, R)) :- does(R, put(X, Y)) ; true(stone(X, Y, R)).\n"

/* A path is followed from the top, and in the mirror from the bottom. */
#define HEX                                                                                                            \
    PLACING(4)                                                                                                         \
    "way(0, 1). way(0, -1). way(1, 0). way(-1, 0). way(1, -1). way(-1, 1).\n"                                          \
    "link(X, Y, U, V) :- cell(X, Y), way(A, B), U is X + A, V is Y + B, cell(U, V).\n"                                 \
    "joined(U, V) :- true(stone(U, V, a)), (U = 1 ; joined(X, Y), link(X, Y, U, V)).\n"                                \
    "terminal :- joined(4, _). goal(a, 100). goal(b, 0).\n"

/* Two adders, which a transposed board feeds in another order. */
#define MAJORITY                                                                                                       \
    PLACING(4)                                                                                                         \
    "near(X, Y, U, V) :- cell(X, Y), cell(U, V), abs(X - U) + abs(Y - V) =:= 1.\n"                                     \
    "terminal :- true(stone(X, Y, a)), near(X, Y, U, V), true(stone(U, V, a)).\n"                                      \
    "count(R, N) :- role(R), aggregate_all(count, true(stone(_, _, R)), N).\n"                                         \
    "goal(a, 100) :- count(a, A), count(b, B), A > B. goal(b, 0).\n"

#define NIM                                                                                                            \
    TURNS "init(heap(p, 5)). init(heap(q, 1)). init(heap(r, 3)). init(heap(s, 3)).\n"                                  \
          "legal(R, take(H, K)) :- true(turn(R)), true(heap(H, N)), between(1, N, K).\n"                               \
          "next(heap(H, M)) :- true(heap(H, N)), (does(_, take(H, K)), K =< N, M is N - K ;\n"                         \
          "                                       \\+ does(_, take(H, _)), M = N).\n"                                  \
          "terminal :- \\+ (true(heap(_, N)), N > 0).\n"                                                               \
          "goal(R, 0) :- true(turn(R)). goal(R, 100) :- role(R), \\+ true(turn(R)).\n"

/* Trucks and parcels share the facts in(Parcel, Truck), so only one of them can be sorted. */
#define TRUCKS                                                                                                         \
    "role(p). truck(t). truck(u). truck(v). parcel(x). parcel(y). parcel(z). other(1, 2). other(2, 1).\n"              \
    "init(at(T, 1)) :- truck(T). init(lies(P, 1)) :- parcel(P).\n"                                                     \
    "legal(p, drive(T)) :- truck(T). legal(p, unload(P, T)) :- true(in(P, T)).\n"                                      \
    "legal(p, load(P, T)) :- true(at(T, A)), true(lies(P, A)).\n"                                                      \
    "next(at(T, B)) :- true(at(T, A)), (does(p, drive(T)) -> other(A, B) ; B = A).\n"                                  \
    "next(in(P, T)) :- does(p, load(P, T)) ; true(in(P, T)), \\+ does(p, unload(P, T)).\n"                             \
    "next(lies(P, A)) :- does(p, unload(P, T)), true(at(T, A)) ; true(lies(P, A)), \\+ does(p, load(P, _)).\n"         \
    "terminal :- forall(parcel(P), true(lies(P, 2))). goal(p, 100).\n"

static const struct {
    const char *bundled, *rules;
    int order;
} games[] = {
    {"tic_tac_toe.gdl", NULL, 8},
    {"connect_four.gdl", NULL, 2},
    {NULL, QUEENS(5), 4},
    {NULL, SWITCHES(5), 120},
    {NULL, SWITCHES(5) "terminal :- true(on(1)), true(on(2)), \\+ true(on(3)).", 4},
    {NULL, PENNIES, 2},
    {NULL, HEX, 2},
    {NULL, MAJORITY, 8},
    {NULL, NIM, 24},
    {NULL, NIM "terminal :- true(heap(q, 0)), true(heap(p, 2)).", 4},
    /* Heap p can grow again, to a size for which the others have no fact. */
    {NULL, NIM "next(heap(p, 5)) :- does(_, take(p, 1)), true(heap(p, 1)).", 6},
    {NULL, STACKS(4, "1, 2, 3"), 6},
    {NULL, TRUCKS, 36},
    {NULL, TRUCKS "next(in(x, t)) :- true(in(x, t)), true(in(y, t)), true(in(z, t)).", 4},
};

START_TEST(finds_all_of_a_games_symmetries) {
    const fy_game *game = games[_i].bundled ? load_bundled(games[_i].bundled) : load_rules(games[_i].rules);
    subject *self = study(engine_for(game, FY_ENGINE_CIRCUIT), (fy_symmetry_options){0});
    ck_assert_int_eq((int)self->symmetry.order, games[_i].order);
    check_symmetry(self);
}
END_TEST

/* Each flaw leaves the facts and moves as they were, and shows in few states or in none that random play comes to. */
static const struct {
    const char *rules, *flaw;
    size_t images_left;
} flaws[] = {
    {HEX, "link(2, 1, 3, 2).", 1},
    {HEX, "terminal :- forall(cell(X, Y), (X = 1 ; true(stone(X, Y, b)))).", 1},
    {MAJORITY, "goal(b, 0) :- count(b, 8).", 8},
    {MAJORITY, "goal(a, 100) :- count(b, 8), true(stone(1, 1, b)).", 2},
    {MAJORITY, "goal(a, 100) :- aggregate_all(count, (true(stone(X, Y, b)), X-Y \\== 1-2), 8).", 1},
    {MAJORITY, "next(stone(1, 1, a)) :- count(b, 7), does(a, put(3, 3)).", 2},
    {MAJORITY, "legal(b, put(2, 2)) :- count(b, 7), true(turn(b)).", 2},
};

START_TEST(a_flaw_fails_the_proof) {
    const fy_engine *flawed = circuit_for(test_format("%s%s", flaws[_i].rules, flaws[_i].flaw));
    const fy_engine *engine = circuit_for(flaws[_i].rules);
    ck_assert_uint_eq(fy_atom_count(engine->circuit), fy_atom_count(flawed->circuit));
    fy_symmetry symmetry;
    fy_error error;
    ASSERT_OK(fy_symmetry_find(&symmetry, engine, &(fy_symmetry_options){0}, &error), error);
    size_t proven = 0;
    for (size_t i = 0; i < symmetry.images.count; i++)
        proven += is_proven(flawed, symmetry.images.items[i]);
    fy_symmetry_free(&symmetry);
    ck_assert_uint_eq(proven, flaws[_i].images_left);
}
END_TEST

START_TEST(every_kernel_reduces) {
    fy_engine *engine = open_engine(load_rules(NIM), _i);
    test_defer(release_engine, engine);
    subject *self = study(engine, (fy_symmetry_options){0});
    ck_assert_int_eq((int)self->symmetry.order, _i == FY_ISA_NONE ? 1 : 24);
    check_symmetry(self);
}
END_TEST

START_TEST(facts_outside_the_mask_are_ignored) {
    const fy_engine *engine = circuit_for(SWITCHES(4) "next(last) :- does(p, flip(1)).");
    uint64_t mask = 0;
    for (size_t fact = 0; fact < engine->circuit->facts.count; fact++)
        mask |= (uint64_t)fy_term_is(engine->circuit->facts.items[fact].term, "on", 1) << fact;
    ck_assert_int_eq((int)study(engine, (fy_symmetry_options){0})->symmetry.order, 6);
    ck_assert_int_eq((int)study(engine, (fy_symmetry_options){.mask = &mask})->symmetry.order, 24);
}
END_TEST

static bool is_cancelled(void *polls_left) {
    return --*(int *)polls_left < 0;
}

START_TEST(stops_wherever_it_is_cancelled) {
    const fy_engine *engine = circuit_for(_i ? NIM : HEX);
    for (int polls = 0, left = -1; left < 0; polls += 1 + polls / 4) {
        fy_budget budget = {.cancelled = is_cancelled, .context = &left};
        fy_symmetry symmetry;
        fy_error error;
        left = polls;
        fy_status status = fy_symmetry_find(&symmetry, engine, &(fy_symmetry_options){.budget = &budget}, &error);
        ck_assert_int_eq(status, left < 0 ? FY_STOPPED : FY_OK);
        ck_assert((symmetry.order == 1) == (left < 0));
        fy_symmetry_free(&symmetry);
    }
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_loop_test(tests, planted_symmetries_are_found_and_flawed_ones_are_not, 0, PLANTED_GAMES);
    ADD_TABLE_TEST(tests, finds_all_of_a_games_symmetries, games);
    ADD_TABLE_TEST(tests, a_flaw_fails_the_proof, flaws);
    tcase_add_loop_test(tests, every_kernel_reduces, 0, engine_kinds());
    tcase_add_test(tests, facts_outside_the_mask_are_ignored);
    tcase_add_loop_test(tests, stops_wherever_it_is_cancelled, 0, 2);
}
