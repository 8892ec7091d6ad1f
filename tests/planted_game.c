#include "planted_game.h"

#include "base/random.h"
#include "harness.h"

enum { PIECES = PLANTED_PIECES, PLACES = PLANTED_PLACES, POSITIONS = PLANTED_POSITIONS, NO_PRIZE = -1 };

/* A position is a number, whose digits are the places of the pieces. A node is a position and a turn. */
static const int weights[PIECES] = {1, PLACES, PLACES *PLACES};

typedef struct {
    planted_game *game;
    fy_random random;
    bool blocking; /* A place holds one piece at most. */
    bool roads[2][PIECES][PLACES][PLACES];
    int prizes[POSITIONS]; /* The first role's goal. */
    int start;
} draft;

static int below(draft *self, int limit) {
    return (int)fy_random_below(&self->random, (uint32_t)limit);
}

static int place_of(int node, int piece) {
    return node / weights[piece] % PLACES;
}

static int moved(int node, int piece, int place) {
    return node + (place - place_of(node, piece)) * weights[piece];
}

static int after(const planted_game *game, int node, int piece, int place) {
    return (moved(node, piece, place) + POSITIONS) % (game->roles * POSITIONS);
}

static int mirror(int place) {
    return PLACES - 1 - place;
}

/* Without cycles, every road leads nearer to the middle. */
static int depth(int place) {
    return FY_MIN(place, mirror(place));
}

static int draw_destination(draft *self, int from) {
    int deeper = FY_MIN(depth(from) + 1, PLACES / 2);
    if (self->game->cyclic && below(self, 2))
        return (from + 1 + below(self, PLACES - 1)) % PLACES;
    return below(self, 2) ? deeper : mirror(deeper);
}

static void draw_roads(draft *self, int role, int first_piece, int end_piece) {
    for (int i = 0; i < 2 * PLACES; i++) {
        int from = i / 2, to = draw_destination(self, from);
        if (from == to || (self->game->mirrored && from > mirror(from)))
            continue;
        for (int piece = first_piece; piece < end_piece; piece++) {
            self->roads[role][piece][from][to] = true;
            self->roads[role][piece][mirror(from)][mirror(to)] |= self->game->mirrored;
        }
    }
}

static int with_pieces_sorted(const planted_game *game, int position) {
    for (int first = 0; first < PIECES; first++)
        for (int second = first + 1; second < PIECES && second < game->alike; second++) {
            int left = place_of(position, first), right = place_of(position, second);
            position = moved(moved(position, first, FY_MIN(left, right)), second, FY_MAX(left, right));
        }
    return position;
}

/* The same for the positions that the planted symmetries make alike. */
static int orbit_of(const planted_game *game, int position) {
    int plain = with_pieces_sorted(game, position), mirrored = with_pieces_sorted(game, POSITIONS - 1 - position);
    return game->mirrored ? FY_MIN(plain, mirrored) : plain;
}

static bool is_blocked(const draft *self, int node, int place) {
    bool held = false;
    for (int piece = 0; piece < PIECES; piece++)
        held |= place_of(node, piece) == place;
    return held && self->blocking;
}

static graph_node make_node(const draft *self, int number) {
    int prize = self->prizes[number % POSITIONS], roles = self->game->roles;
    graph_node node = {.owner = number / POSITIONS, .fewest_moves = number == self->start ? 0 : -1};
    for (int piece = 0; prize == NO_PRIZE && piece < PIECES; piece++)
        for (int to = 0; to < PLACES; to++)
            if (self->roads[node.owner][piece][place_of(number, piece)][to] && !is_blocked(self, number, to))
                node.edges[node.edge_count++] = after(self->game, number, piece, to);
    fy_sort_unique_ints(node.edges, (size_t)node.edge_count);
    node.terminal = node.value.ends = node.edge_count == 0;
    node.value.goals[0] = prize != NO_PRIZE ? prize : node.terminal ? 100 * node.owner : 50 * (roles - 1);
    node.value.goals[1] = roles > 1 ? 100 - node.value.goals[0] : 0;
    return node;
}

static void solve(const draft *self) {
    planted_game *game = self->game;
    for (int number = 0; number < PLANTED_NODES; number++)
        game->nodes[number] =
            number < game->roles * POSITIONS ? make_node(self, number) : (graph_node){.fewest_moves = -1};
    induce_values(game->nodes, game->roles * POSITIONS, game->roles);
}

/* The prizes lie far from the start, so that lines are long. */
static void draw_prizes(draft *self) {
    static const int prizes[] = {100, 0, 50, 100, 0, 75};
    const planted_game *game = self->game;
    int orbits[POSITIONS], distances[POSITIONS] = {0}; /* By orbit, from 1. */
    for (int number = 0; number < PLANTED_NODES; number++) {
        int orbit = orbits[number % POSITIONS] = orbit_of(game, number % POSITIONS);
        int distance = game->nodes[number].fewest_moves + 1;
        if (distance > 0 && (distances[orbit] == 0 || distance < distances[orbit]))
            distances[orbit] = distance;
    }
    int count = game->roles == 1 ? 1 + below(self, 4) : 36 / game->alike;
    for (int i = 0; i < count; i++) {
        int farthest = orbits[0];
        for (int tries = 0; tries < 4 + 32 / count; tries++) {
            int orbit = orbits[below(self, POSITIONS)];
            farthest = distances[orbit] > distances[farthest] ? orbit : farthest;
        }
        for (int position = 0; distances[farthest] > 3 && position < POSITIONS; position++)
            if (orbits[position] == farthest)
                self->prizes[position] = prizes[i % (int)FY_COUNT(prizes)];
        distances[farthest] = 0;
    }
}

/* One that play reaches after a few moves, if such a one turns up. */
static int draw_node(draft *self, bool with_prize) {
    int node = 0;
    for (int tries = 0; tries < PLANTED_NODES; tries++) {
        node = below(self, self->game->roles * POSITIONS);
        if (self->game->nodes[node].fewest_moves > 2 && (self->prizes[node % POSITIONS] != NO_PRIZE) == with_prize)
            break;
    }
    return node;
}

static void add_flaw(draft *self) {
    planted_flaw flaw = self->game->flaw;
    int node = draw_node(self, flaw == GOAL_OFF), *prize = &self->prizes[node % POSITIONS];
    int piece = below(self, PIECES), from = place_of(node, piece), to = draw_destination(self, from);
    for (int other = 0; other < PIECES && from != to; other++)
        self->roads[node / POSITIONS][other][from][to] ^=
            flaw == ROAD_FOR_ALL || (flaw == ROAD_FOR_ONE && other == piece);
    if (flaw == GOAL_OFF || flaw == ENDING_OFF)
        *prize = *prize == 100 ? 0 : 100;
}

static const char *write_rules(const draft *self) {
    fy_text text = {0};
    fy_text_add(&text,
                self->game->roles == 1 ? "role(0). after(0, 0).\n" : "role(0). role(1). after(0, 1). after(1, 0).\n");
    fy_text_add(&text, self->blocking ? "open(T) :- between(0, 8, T), \\+ true(at(_, T)).\n"
                                      : "open(T) :- between(0, 8, T).\n");
    fy_text_add(&text, "init(turn(0)). next(turn(S)) :- true(turn(R)), after(R, S).\n"
                       "next(at(P, T)) :- does(_, go(P, T)) ; true(at(P, T)), \\+ does(_, go(P, _)).\n"
                       "legal(R, go(P, T)) :- true(turn(R)), true(at(P, F)), road(R, P, F, T), open(T).\n"
                       "legal(R, wait) :- role(R), \\+ true(turn(R)).\n"
                       "prize(G) :- true(at(0, A)), true(at(1, B)), true(at(2, C)), prize(A, B, C, G).\n"
                       "terminal :- prize(_) ; \\+ legal(_, go(_, _)).\n"
                       "score(G) :- prize(G) ; \\+ prize(_), true(turn(R)), G is 100 * R.\n"
                       "goal(0, G) :- score(G).\n");
    if (self->game->roles > 1)
        fy_text_add(&text, "goal(1, G) :- score(S), G is 100 - S.\n");
    for (int piece = 0; piece < PIECES; piece++) {
        fy_text_format(&text, "init(at(%d, %d)).\n", piece, place_of(self->start, piece));
        for (int i = 0; i < self->game->roles * PLACES * PLACES; i++) {
            int role = i / (PLACES * PLACES), from = i / PLACES % PLACES, to = i % PLACES;
            if (self->roads[role][piece][from][to])
                fy_text_format(&text, "road(%d, %d, %d, %d). ", role, piece, from, to);
        }
    }
    for (int position = 0; position < POSITIONS; position++)
        if (self->prizes[position] != NO_PRIZE)
            fy_text_format(&text, "prize(%d, %d, %d, %d). ", place_of(position, 0), place_of(position, 1),
                           place_of(position, 2), self->prizes[position]);
    const char *rules = test_format("%s\n", fy_text_string(&text));
    fy_text_free(&text);
    return rules;
}

const planted_game *random_planted_game(uint64_t seed, int roles) {
    planted_game *game = test_keep(FY_ALLOCATE(planted_game, 1));
    draft self = {game, .random = {seed}};
    game->roles = roles;
    game->flaw = seed % 2 ? (planted_flaw)(1 + seed / 2 % (FLAW_COUNT - 1)) : NO_FLAW;
    game->cyclic = below(&self, 3) > 0;
    game->mirrored = below(&self, 4) > 0;
    game->alike = below(&self, 2) ? PIECES : 1 + below(&self, PIECES);
    self.blocking = below(&self, 2);
    self.start = moved(moved(0, 1, mirror(0)), 2, self.blocking ? 1 : 0);
    for (int role = 0; role < roles; role++) {
        draw_roads(&self, role, 0, game->alike);
        for (int piece = game->alike; piece < PIECES; piece++)
            draw_roads(&self, role, piece, piece + 1);
    }
    for (int position = 0; position < POSITIONS; position++)
        self.prizes[position] = NO_PRIZE;
    solve(&self);
    draw_prizes(&self);
    add_flaw(&self);
    solve(&self);
    game->start = &game->nodes[self.start];
    game->rules = write_rules(&self);
    return game;
}

const graph_node *planted_child(const planted_game *game, const graph_node *node, const fy_term *move) {
    int child = after(game, (int)(node - game->nodes), (int)move->args[0]->value, (int)move->args[1]->value), edge = 0;
    while (edge < node->edge_count && node->edges[edge] != child)
        edge++;
    if (edge == node->edge_count)
        ck_abort_msg("an illegal move, in this game:\n%.3000s", game->rules);
    return &game->nodes[child];
}

const graph_node *planted_node(const planted_game *game, const fy_engine *engine, const uint64_t *state) {
    fy_term_vector facts = {0};
    fy_error error;
    if (fy_engine_unpack(engine, state, &facts, &error) != FY_OK)
        ck_abort_msg("%s", error.message);
    int64_t number = 0;
    for (size_t i = 0; i < facts.count; i++) {
        const fy_term *const *args = facts.items[i]->args;
        number += facts.items[i]->arity == 2 ? weights[args[0]->value] * args[1]->value : POSITIONS * args[0]->value;
    }
    free((void *)facts.items);
    return &game->nodes[number];
}

const graph_node *planted_best_ending(const planted_game *game) {
    const graph_node *best = NULL;
    for (const graph_node *node = game->nodes; node < game->nodes + PLANTED_NODES; node++) {
        if (!node->terminal || node->fewest_moves < 0)
            continue;
        int gain = best ? node->value.goals[0] - best->value.goals[0] : 1;
        if (gain > 0 || (gain == 0 && node->fewest_moves < best->fewest_moves))
            best = node;
    }
    return best;
}
