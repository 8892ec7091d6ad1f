/* Which move a proof search tries first. That decides how long it takes, and never what it finds. A move scores for
 * leaving few replies, for having succeeded where its siblings failed, and for how random games go after it. */
#include "search/proof/worker.h"

#include <math.h>

/* These four were the best of a few tries, by the states searched on small boards of connect four, domineering,
 * breakthrough, othello and hex. */
static const float mobility_weight = 2;
static const float playout_weight = 10;
static const float games_a_state = 0.05F;       /* Of the search that a node is expected to need. */
static const float lessons[] = {0.003F, 0.01F}; /* For a move, and for its effect on the facts. */

/* Guesses. */
static const float unknown_work = 1e5F, memory_of_work = 0.05F;
enum { GAMES_A_START = 16, MOST_STARTS = 64, LONGEST_GAME = 200, EVALUATOR_SLOWNESS = 100 };

void fy_score_option(const fy_proof_worker *worker, const fy_proof_node *node, size_t edge, fy_open_move *option) {
    const fy_engine *engine = worker->commons->engine;
    const uint64_t *child = worker->children.items + edge * engine->state_words;
    uint64_t move = 2 * (uint64_t)worker->moves.items[2 * edge + node->mover] + node->mover, effect = ~move;
    for (size_t i = 0; engine->circuit && i < engine->state_words; i++)
        effect = (effect ^ child[i] ^ node->state[i]) * 0x9E3779B97F4A7C15U;
    option->traits[0] = (uint16_t)(move % (FY_HISTORY_SLOTS / 2));
    option->traits[1] = (uint16_t)(FY_HISTORY_SLOTS / 2 + (effect >> 51));
    const uint32_t *replies = worker->outcomes.first_move.items + 2 * edge + !node->mover;
    option->score = worker->history[option->traits[0]] + worker->history[option->traits[1]] -
                    mobility_weight * logf((float)(replies[1] - replies[0]));
}

/* Where all moves are expected to fail, their order matters little. */
static size_t starts_for(const fy_proof_worker *worker, const fy_proof_node *node) {
    if (node->options.count < 2 || !node->hopeful)
        return 0;
    float work = worker->usual_work[node->ply] > 0 ? worker->usual_work[node->ply] : unknown_work;
    float games = work * games_a_state / (float)node->options.count;
    return (size_t)FY_MIN(games / GAMES_A_START / (worker->commons->engine->circuit ? 1 : EVALUATOR_SLOWNESS),
                          MOST_STARTS);
}

fy_status fy_score_by_playouts(fy_proof_worker *worker) {
    size_t words = worker->commons->table.words;
    worker->starts.count = 0;
    for (size_t i = 0; i < worker->batch.count; i++) {
        const fy_proof_node *node = worker->batch.items[i].node;
        for (size_t start = 0, each = starts_for(worker, node); start < each * node->options.count; start++)
            FY_NEED(FY_APPEND(&worker->starts, node->children.items + node->options.items[start / each].choice * words,
                              words),
                    worker->error);
    }
    size_t count = worker->starts.count / words;
    if (count == 0)
        return FY_OK;
    FY_NEED(FY_RESIZE(&worker->goal_sums, 2 * count), worker->error);
    int64_t *sums = memset(worker->goal_sums.items, 0, 2 * count * sizeof *sums);
    fy_playouts playouts = {worker->starts.items, count, GAMES_A_START, LONGEST_GAME, .goal_sums = sums};
    FY_TRY(fy_machine_playouts(worker->machine, &playouts, worker->error));
    for (size_t i = 0; i < worker->batch.count; i++) {
        fy_proof_node *node = worker->batch.items[i].node;
        size_t each = starts_for(worker, node);
        for (size_t option = 0; each > 0 && option < node->options.count; option++) {
            int64_t lead = 0;
            for (size_t start = 0; start < each; start++, sums += 2)
                lead += sums[node->mover] - sums[!node->mover];
            node->options.items[option].score +=
                playout_weight * (float)lead / worker->goal_span / (float)((each + 1) * GAMES_A_START);
        }
    }
    return FY_OK;
}

void fy_learn_order(fy_proof_worker *worker, const fy_proof_node *node, const fy_open_move *won) {
    float *usual = &worker->usual_work[node->ply];
    if (node->started > 0)
        *usual += ((float)node->work - *usual) * (*usual > 0 ? memory_of_work : 1);
    for (const fy_open_move *option = node->options.items; won && option < won; option++)
        for (size_t i = 0; option->failed && i < FY_COUNT(option->traits); i++) {
            worker->history[won->traits[i]] += lessons[i];
            worker->history[option->traits[i]] -= lessons[i];
        }
}
