#include "game_pair.h"

#include "base/random.h"
#include "convert/convert.h"

enum { FIRST_NODES = PAIR_NODES / 2, JOINT_MOVES = PAIR_MOVES * PAIR_MOVES };

static int below(fy_random *random, int limit) {
    return (int)fy_random_below(random, (uint32_t)limit);
}

/* Most moves go a short way, so that some nodes are far from the start. */
static void draw_table(game_table *table, bool cyclic, fy_random *random) {
    table->count = FIRST_NODES;
    for (int number = 0; number < FIRST_NODES; number++) {
        table_node *node = &table->nodes[number];
        node->terminal = number == FIRST_NODES - 1 || (number > 2 && below(random, 5) == 0);
        for (int role = 0; role < PAIR_ROLES; role++) {
            node->legal[role] = 1 + (unsigned)below(random, 7);
            node->goals[role] = 1U << below(random, 3) | (below(random, 4) == 0);
        }
        for (int i = 0; i < JOINT_MOVES; i++) {
            int child = cyclic && below(random, 4) == 0 ? below(random, number + 1) : number + 1 + below(random, 2);
            node->children[i / PAIR_MOVES][i % PAIR_MOVES] = FY_MIN(child, FIRST_NODES - 1);
            node->percepts[i / PAIR_MOVES][i % PAIR_MOVES] = below(random, 2);
        }
    }
}

/* Each node gets a twin, and each move goes to either. */
static void double_nodes(game_table *table, fy_random *random) {
    memcpy(table->nodes + FIRST_NODES, table->nodes, FIRST_NODES * sizeof *table->nodes);
    table->count = PAIR_NODES;
    table->start = FIRST_NODES * below(random, 2);
    for (int number = 0; number < PAIR_NODES; number++)
        for (int i = 0; i < JOINT_MOVES; i++)
            table->nodes[number].children[i / PAIR_MOVES][i % PAIR_MOVES] += FIRST_NODES * below(random, 2);
}

/* Play may never come to it. */
static void plant_change(game_table *table, bool percepts, fy_random *random) {
    table_node *node = &table->nodes[below(random, table->count)];
    int role = below(random, PAIR_ROLES), move = below(random, PAIR_MOVES);
    int first = __builtin_ctz(node->legal[0]), second = __builtin_ctz(node->legal[1]);
    int kind = below(random, percepts ? 6 : 4);
    if (kind == 0)
        node->terminal = !node->terminal;
    else if (node->terminal)
        node->goals[role] ^= node->goals[role] == 1U << move ? 7 : 1U << move;
    else if (kind == 1)
        node->legal[role] ^= 1U << move;
    else if (kind < 4)
        node->children[first][second] = below(random, table->count);
    else
        node->percepts[first][second] ^= 1;
}

static void write_node(fy_text *text, const game_pair *pair, const table_node *node, const char *const *roles,
                       int number) {
    if (node->terminal)
        fy_text_format(text, "last(%d). ", number);
    for (int role = 0; role < PAIR_ROLES; role++) {
        for (int i = 0; i < PAIR_MOVES; i++) {
            if (node->legal[role] >> i & 1)
                fy_text_format(text, "may(%d, %s, %d). ", number, roles[role], i);
            if (node->goals[role] >> i & 1)
                fy_text_format(text, "prize(%d, %s, %d). ", number, roles[role], 50 * i);
        }
    }
    for (int i = 0; i < JOINT_MOVES; i++) {
        int first = i / PAIR_MOVES, second = i % PAIR_MOVES;
        if (node->legal[0] >> first & node->legal[1] >> second & 1)
            fy_text_format(text, "edge(%d, %d, %d, %d, %d). ", number, first, second, node->children[first][second],
                           pair->percepts * node->percepts[first][second]);
    }
    fy_text_format(text, "split(%d, %d, %d).\n", number, number / 4, number % 4);
}

static const fy_game *write_game(const game_pair *pair, int side, int encoding, bool reversed) {
    static const char *const encodings[] = {
        "init(at(N)) :- first(N). here(N) :- true(at(N)). next(at(N)) :- goes(N, _).\n",
        "init(spot(N)) :- first(N). here(N) :- true(spot(N)). next(spot(N)) :- goes(N, _).\n",
        "init(row(R)) :- first(N), split(N, R, _). init(file(F)) :- first(N), split(N, _, F).\n"
        "here(N) :- true(row(R)), true(file(F)), split(N, R, F).\n"
        "next(row(R)) :- goes(N, _), split(N, R, _). next(file(F)) :- goes(N, _), split(N, _, F).\n"};
    const game_table *table = &pair->tables[side];
    const char *roles[] = {"ann", pair->chance ? "random" : "bob"};
    fy_text text = {0};
    fy_text_format(&text, "role(%s). role(%s). first(%d). last(none).\n%s", roles[reversed], roles[!reversed],
                   table->start, encodings[encoding]);
    fy_text_format(&text, "goes(M, P) :- here(N), does(ann, m(A)), does(%s, m(B)), edge(N, A, B, M, P).\n", roles[1]);
    fy_text_add(&text, "legal(R, m(A)) :- here(N), may(N, R, A). terminal :- here(N), last(N).\n"
                       "goal(R, G) :- here(N), prize(N, R, G).\n");
    if (pair->percepts)
        fy_text_add(&text, "sees(ann, sign(P)) :- goes(_, P).\n");
    if (side == 1 && pair->endless_counter)
        fy_text_add(&text, "init(clock(0)). next(clock(U)) :- true(clock(T)), U is T + 1.\n");
    for (int number = 0; number < table->count; number++)
        write_node(&text, pair, &table->nodes[number], roles, number);
    ck_assert(!text.failed);
    return load_rules(test_keep(text.bytes));
}

const fy_game *converted(const fy_game *game, fy_syntax syntax) {
    fy_text text = {0};
    fy_diagnostics diagnostics = {0};
    const fy_game *result = fy_convert(game, syntax, &text, &diagnostics) == FY_OK ? load_rules(text.bytes) : NULL;
    fy_diagnostics_free(&diagnostics);
    fy_text_free(&text);
    return result;
}

/* FY_KEYWORD_COUNT if the nodes agree. */
static fy_keyword difference_of(const table_node *one, const table_node *other) {
    if (one->terminal != other->terminal)
        return FY_TERMINAL;
    if (one->terminal)
        return memcmp(one->goals, other->goals, sizeof one->goals) != 0 ? FY_GOAL : FY_KEYWORD_COUNT;
    return memcmp(one->legal, other->legal, sizeof one->legal) != 0 ? FY_LEGAL : FY_KEYWORD_COUNT;
}

static bool allows(const table_node *node, int first, int second) {
    return !node->terminal && (node->legal[0] >> first & node->legal[1] >> second & 1);
}

static int find_distance(game_pair *pair) {
    bool reached[PAIR_NODES][PAIR_NODES] = {0}, sees_differently = false;
    reached[pair->tables[0].start][pair->tables[1].start] = true;
    for (int moves = 0; moves <= FIRST_NODES * PAIR_NODES; moves++) {
        bool next[PAIR_NODES][PAIR_NODES] = {0};
        if (sees_differently)
            return moves;
        for (int both = 0; both < PAIR_NODES * PAIR_NODES; both++) {
            const table_node *one = &pair->tables[0].nodes[both / PAIR_NODES];
            const table_node *other = &pair->tables[1].nodes[both % PAIR_NODES];
            if (!reached[both / PAIR_NODES][both % PAIR_NODES])
                continue;
            if (difference_of(one, other) != FY_KEYWORD_COUNT)
                return moves;
            for (int i = 0; i < JOINT_MOVES; i++) {
                int a = i / PAIR_MOVES, b = i % PAIR_MOVES;
                if (!allows(one, a, b))
                    continue;
                next[one->children[a][b]][other->children[a][b]] = true;
                sees_differently |= pair->percepts && one->percepts[a][b] != other->percepts[a][b];
            }
        }
        memcpy(reached, next, sizeof reached);
    }
    pair->endless = memchr(reached, true, sizeof reached) != NULL;
    return NO_DIFFERENCE;
}

bool line_shows(const game_pair *pair, const fy_term_vector *line, fy_keyword difference) {
    const game_table *tables = pair->tables;
    const table_node *one = &tables[0].nodes[tables[0].start], *other = &tables[1].nodes[tables[1].start];
    bool sees_differently = false;
    for (size_t i = 0; i < line->count; i += PAIR_ROLES) {
        int a = (int)line->items[i]->args[0]->value, b = (int)line->items[i + 1]->args[0]->value;
        if (!allows(one, a, b) || !allows(other, a, b))
            return false;
        sees_differently = pair->percepts && one->percepts[a][b] != other->percepts[a][b];
        one = &tables[0].nodes[one->children[a][b]];
        other = &tables[1].nodes[other->children[a][b]];
    }
    return difference == FY_SEES ? sees_differently : difference_of(one, other) == difference;
}

game_pair random_game_pair(uint64_t seed) {
    static const fy_syntax syntaxes[] = {FY_SYNTAX_KIF, FY_SYNTAX_INFIX};
    fy_random random = {seed};
    game_pair pair = {.chance = seed % 2, .percepts = seed % 3 == 0, .endless_counter = seed % 11 == 0};
    draw_table(&pair.tables[0], below(&random, 2), &random);
    pair.tables[1] = pair.tables[0];
    if (below(&random, 2))
        double_nodes(&pair.tables[1], &random);
    if (below(&random, 5))
        plant_change(&pair.tables[1], pair.percepts, &random);
    pair.distance = find_distance(&pair);
    pair.games[0] = write_game(&pair, 0, 0, false);
    int encoding = below(&random, 3);
    pair.games[1] = write_game(&pair, 1, encoding, below(&random, 2));
    if (!pair.endless_counter && below(&random, 2))
        pair.games[1] = converted(pair.games[1], syntaxes[below(&random, 2)]);
    ck_assert_ptr_nonnull(pair.games[1]);
    return pair;
}
