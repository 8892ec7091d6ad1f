#include "search/mcts/move_model.h"

/* A weight is at first the mean of its lessons, and later forgets the oldest, so that it follows the game. These
 * are guesses. The three shares below are tuned, as descent.c tells. */
enum { FIRST_LESSON = 100, LAST_LESSON = 2000, STEADY_CHANGES = 8 };

/* How much of a value's departure from the model is believed. */
static const float trust = 0.06F;
/* Random play squanders material and leaves exposed pieces alone, so it makes too little of growth, and too much of
 * where things stand. */
static const float placement_share = 0.6F;
static const float growth_share = 3;

/* How a child differs from its parent. */
typedef struct fy_difference {
    uint32_t first, end; /* Its changes, each twice a fact's number, plus 1 if the fact was added. */
    float growth, gain;  /* Less the mean of the siblings'. */
} difference;

bool fy_move_model_start(fy_move_model *model, const fy_engine *engine) {
    size_t facts = 64 * engine->state_words, roles = engine->roles;
    *model = (fy_move_model){.roles = roles, .words = engine->state_words};
    model->weights = FY_ALLOCATE(float, facts *roles);
    model->lessons = FY_ALLOCATE(uint32_t, facts);
    model->slopes = FY_ALLOCATE(fy_slope, roles * roles);
    return model->weights && model->lessons && model->slopes;
}

void fy_move_model_free(fy_move_model *model) {
    free(model->weights);
    free(model->lessons);
    free(model->slopes);
    free(model->changes.items);
    free(model->differences.items);
}

static float sign_of(uint32_t change) {
    return (float)(2 * (int)(change & 1) - 1);
}

static void list_differences(fy_move_model *model, const fy_siblings *siblings) {
    fy_u32_vector *changes = &model->changes;
    changes->count = 0;
    float total = 0;
    for (size_t i = 0; i < siblings->count; i++) {
        const uint64_t *child = siblings->children + i * model->words;
        difference own = {.first = (uint32_t)changes->count};
        for (size_t word = 0; word < model->words; word++)
            for (uint64_t bits = child[word] ^ siblings->parent[word]; bits; bits &= bits - 1) {
                size_t bit = (size_t)__builtin_ctzll(bits);
                uint32_t change = (uint32_t)(2 * (64 * word + bit) + (child[word] >> bit & 1));
                changes->items[changes->count++] = change;
                own.growth += sign_of(change);
            }
        own.end = (uint32_t)changes->count;
        total += own.growth;
        model->differences.items[i] = own;
    }
    for (size_t i = 0; i < siblings->count; i++)
        model->differences.items[i].growth -= total / (float)siblings->count;
}

static void weigh_differences(fy_move_model *model, size_t role) {
    difference *first = model->differences.items, *end = first + model->differences.count;
    float total = 0;
    for (difference *own = first; own < end; own++) {
        float gain = 0;
        for (const uint32_t *change = model->changes.items + own->first; change < model->changes.items + own->end;
             change++)
            gain += sign_of(*change) * model->weights[*change / 2 * model->roles + role];
        own->gain = gain;
        total += gain;
    }
    for (difference *own = first; own < end; own++)
        own->gain -= total / (float)model->differences.count;
}

/* A move that changes many facts shares its correction among them, or the weights would swing ever wider. */
static void correct_weights(fy_move_model *model, const difference *own, size_t role, float surprise) {
    surprise *= (float)STEADY_CHANGES / (float)FY_MAX(own->end - own->first, (uint32_t)STEADY_CHANGES);
    for (uint32_t at = own->first; at < own->end; at++) {
        uint32_t change = model->changes.items[at], *lessons = &model->lessons[change / 2];
        *lessons += role == 0 && *lessons < LAST_LESSON;
        model->weights[change / 2 * model->roles + role] +=
            sign_of(change) * surprise / (float)(FIRST_LESSON + *lessons);
    }
}

static void consult(fy_move_model *model, const fy_siblings *siblings, size_t role) {
    fy_slope *slope = &model->slopes[siblings->mover * model->roles + role];
    float worth = (float)(slope->covariance / (slope->variance + FIRST_LESSON)), mean = 0;
    for (size_t i = 0; i < siblings->count; i++)
        mean += siblings->values[siblings->rows[i] * model->roles + role];
    mean /= (float)siblings->count;
    weigh_differences(model, role);
    for (size_t i = 0; i < siblings->count; i++) {
        const difference *own = &model->differences.items[i];
        size_t cell = siblings->rows[i] * model->roles + role;
        float excess = siblings->values[cell] - mean, surprise = excess - own->gain;
        correct_weights(model, own, role, surprise);
        slope->covariance += own->growth * excess;
        slope->variance += own->growth * own->growth;
        siblings->values[cell] -= (1 - trust) * surprise;
        siblings->gains[cell] = placement_share * own->gain + growth_share * worth * own->growth;
    }
}

fy_status fy_move_model_update(fy_move_model *model, const fy_siblings *siblings, fy_error *error) {
    FY_NEED(FY_RESIZE(&model->differences, siblings->count), error);
    FY_NEED(FY_RESERVE(&model->changes, siblings->count * 64 * model->words), error);
    list_differences(model, siblings);
    for (size_t role = 0; role < model->roles; role++)
        consult(model, siblings, role);
    return FY_OK;
}
