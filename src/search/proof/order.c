/* Each role has a network with one hidden layer. Its inputs are a child's facts, threats and counts, and the move. A
 * child differs from its parent in few facts, so its sums are the parent's with a few changes. */
#include "search/proof/order.h"

#include "base/random.h"

#include <math.h>

/* The best of a few tries on middling boards of five games. Results vary so much that none is sharp. */
enum { HIDDEN = 16, SURE_LESSON_WORK = 64 };
static const float work_weight = 2;
static const float forcing_weight = 1;
static const float learning_rate = 0.02F;
static const float odds_weight = 0.1F, output_rate = 0.3F, work_rate = 0.3F, promise_scale = 4;
static const float first_bit_weight = 0.05F, first_other_weight = 0.3F;

enum { WIDTH = 4, ROWS = HIDDEN / WIDTH, MOVE_INPUTS = 256, COUNTS = 2 * FY_COUNT_KINDS };
enum { LOG_ODDS, LOG_WORK, PROMISE, OUTPUTS };

typedef float floats __attribute__((vector_size(WIDTH * sizeof(float))));
typedef int32_t masks __attribute__((vector_size(WIDTH * sizeof(float))));

typedef struct {
    floats rows[ROWS];
} layer;

/* Unrolled, a layer stays in registers. */
#define EACH_ROW(row) _Pragma("GCC unroll 16") for (size_t row = 0; (row) < ROWS; (row)++)

typedef struct {
    layer biases, counts[COUNTS], moves[MOVE_INPUTS], outputs[OUTPUTS];
    float output_biases[OUTPUTS];
    layer *bits;
} network;

struct fy_move_order {
    size_t state_words, words;
    uint64_t *inputs; /* The bits of a state and its findings that are. */
    float logarithms[FY_MOST_COUNTED + 1];
    fy_random random;
    network networks[2];

    const uint64_t *parent;
    layer parent_sums;

    layer bits[];
};

static void scatter(layer *weights, size_t count, float size, fy_random *random) {
    for (size_t i = 0; i < count; i++)
        for (size_t unit = 0; unit < HIDDEN; unit++)
            weights[i].rows[unit / WIDTH][unit % WIDTH] = size * (float)(int32_t)fy_random_next(random) / 0x1p31F;
}

/* On the evaluator a state is only a number, so its bits are no inputs. */
fy_move_order *fy_move_order_new(const fy_engine *engine, const fy_outlook *outlook, uint64_t seed) {
    size_t words = engine->state_words + fy_findings_words(outlook), bits = 64 * words;
    fy_move_order *order = calloc(1, sizeof *order + 2 * bits * sizeof(layer) + words * sizeof(uint64_t));
    if (!order)
        return NULL;
    order->state_words = engine->state_words;
    order->words = words;
    order->random.state = seed;
    order->inputs = (uint64_t *)(order->bits + 2 * bits);
    memset(order->inputs, engine->circuit ? 0xFF : 0, engine->state_words * sizeof(uint64_t));
    for (size_t bit = outlook ? outlook->first_threat : 0; outlook && bit < outlook->first_move; bit++)
        order->inputs[engine->state_words + bit / 64] |= (uint64_t)1 << bit % 64;
    for (size_t count = 0; count <= FY_MOST_COUNTED; count++)
        order->logarithms[count] = logf(1 + (float)count);
    for (size_t role = 0; role < 2; role++) {
        network *net = &order->networks[role];
        net->bits = order->bits + role * bits;
        scatter(net->bits, bits, first_bit_weight, &order->random);
        scatter(net->counts, COUNTS, first_other_weight, &order->random);
        scatter(net->outputs, OUTPUTS, first_other_weight, &order->random);
    }
    return order;
}

static inline void add_scaled(layer *sums, const layer *weights, float factor) {
    EACH_ROW(row) sums->rows[row] += weights->rows[row] * factor;
}

static inline void keep_where_positive(layer *values, const layer *signs) {
    EACH_ROW(row) values->rows[row] = (floats)((masks)values->rows[row] & (signs->rows[row] > 0));
}

static inline layer sum_bits(const fy_move_order *order, const network *net, const uint64_t *record) {
    layer sums = net->biases;
    for (size_t word = 0; word < order->words; word++)
        for (uint64_t bits = record[word] & order->inputs[word]; bits; bits &= bits - 1)
            add_scaled(&sums, &net->bits[64 * word + (size_t)__builtin_ctzll(bits)], 1);
    return sums;
}

static inline float count_input(const fy_move_order *order, const uint64_t *record, size_t number) {
    return order->logarithms[fy_counted(record + order->state_words, (fy_count_kind)(number / 2), number % 2)];
}

/* Adds the other inputs to the sums of the bits, and gives the hidden layer. */
static inline __attribute__((always_inline)) layer conclude(const fy_move_order *order, fy_played_move played,
                                                            layer sums, float *outputs) {
    const network *net = &order->networks[played.mover];
    add_scaled(&sums, &net->moves[played.move % MOVE_INPUTS], 1);
#pragma GCC unroll 16
    for (size_t i = 0; i < COUNTS; i++)
        add_scaled(&sums, &net->counts[i], count_input(order, played.child, i));
    keep_where_positive(&sums, &sums);
#pragma GCC unroll 16
    for (size_t i = 0; i < OUTPUTS; i++) {
        floats total = {0};
        EACH_ROW(row) total += sums.rows[row] * net->outputs[i].rows[row];
        outputs[i] = net->output_biases[i] + (total[0] + total[1]) + (total[2] + total[3]);
    }
    return sums;
}

void fy_order_begin(fy_move_order *order, const uint64_t *record, size_t mover) {
    order->parent = record;
    order->parent_sums = sum_bits(order, &order->networks[mover], record);
}

/* Moves are best tried in the order of their chance of success over their work. This takes logarithms, and a hyperbola
 * stands in for that of the chance. */
fy_rating fy_order_rate(const fy_move_order *order, fy_played_move played) {
    const network *net = &order->networks[played.mover];
    layer sums = order->parent_sums;
    for (size_t word = 0; word < order->words; word++) {
        uint64_t now = played.child[word];
        for (uint64_t bits = (now ^ order->parent[word]) & order->inputs[word]; bits; bits &= bits - 1) {
            size_t bit = (size_t)__builtin_ctzll(bits);
            add_scaled(&sums, &net->bits[64 * word + bit], (float)(2 * (int)(now >> bit & 1) - 1));
        }
    }
    float outputs[OUTPUTS];
    conclude(order, played, sums, outputs);
    float odds = outputs[LOG_ODDS], chance = (odds - sqrtf(odds * odds + 2)) / 2;
    return (fy_rating){chance + odds_weight * odds - work_weight * outputs[LOG_WORK],
                       -forcing_weight * count_input(order, played.child, 2 * FY_COUNT_MOVES + !played.mover),
                       outputs[PROMISE] / promise_scale};
}

static layer predict(const fy_move_order *order, fy_played_move played, float *outputs) {
    return conclude(order, played, sum_bits(order, &order->networks[played.mover], played.child), outputs);
}

/* One step of gradient descent. */
static void correct(fy_move_order *order, fy_played_move played, const layer *hidden, const float *errors) {
    network *net = &order->networks[played.mover];
    layer step = {0};
    for (size_t i = 0; i < OUTPUTS; i++) {
        float change = learning_rate * FY_MAX(-1, FY_MIN(errors[i], 1));
        add_scaled(&step, &net->outputs[i], change);
        add_scaled(&net->outputs[i], hidden, change * output_rate);
        net->output_biases[i] += change;
    }
    keep_where_positive(&step, hidden);
    add_scaled(&net->biases, &step, 1);
    add_scaled(&net->moves[played.move % MOVE_INPUTS], &step, 1);
    for (size_t i = 0; i < COUNTS; i++)
        add_scaled(&net->counts[i], &step, count_input(order, played.child, i));
    for (size_t word = 0; word < order->words; word++)
        for (uint64_t bits = played.child[word] & order->inputs[word]; bits; bits &= bits - 1)
            add_scaled(&net->bits[64 * word + (size_t)__builtin_ctzll(bits)], &step, 1);
}

/* Small searches are the most numerous and matter least, so only some of them are learnt from. */
void fy_order_learn_result(fy_move_order *order, fy_played_move played, bool succeeded, uint64_t work) {
    if (work < SURE_LESSON_WORK && fy_random_below(&order->random, SURE_LESSON_WORK) > work)
        return;
    float outputs[OUTPUTS], errors[OUTPUTS] = {0};
    layer hidden = predict(order, played, outputs);
    errors[LOG_ODDS] = (float)succeeded - 1 / (1 + expf(-outputs[LOG_ODDS]));
    errors[LOG_WORK] = succeeded ? work_rate * (logf((float)work + 1) - outputs[LOG_WORK]) : 0;
    correct(order, played, &hidden, errors);
}

void fy_order_learn_promise(fy_move_order *order, fy_played_move played, float surprise) {
    float outputs[OUTPUTS], errors[OUTPUTS] = {[PROMISE] = promise_scale * surprise};
    layer hidden = predict(order, played, outputs);
    correct(order, played, &hidden, errors);
}

static void approach(layer *layers, const layer *others, size_t count, float share) {
    for (size_t i = 0; i < count; i++)
        EACH_ROW(row) layers[i].rows[row] += (others[i].rows[row] - layers[i].rows[row]) * share;
}

void fy_order_approach(fy_move_order *order, const fy_move_order *other, float share) {
    for (size_t role = 0; role < 2; role++) {
        network *net = &order->networks[role];
        const network *goal = &other->networks[role];
        approach(&net->biases, &goal->biases, 1, share);
        approach(net->counts, goal->counts, COUNTS, share);
        approach(net->moves, goal->moves, MOVE_INPUTS, share);
        approach(net->outputs, goal->outputs, OUTPUTS, share);
        approach(net->bits, goal->bits, 64 * order->words, share);
        for (size_t i = 0; i < OUTPUTS; i++)
            net->output_biases[i] += (goal->output_biases[i] - net->output_biases[i]) * share;
    }
}
