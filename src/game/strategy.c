#include "game/strategy.h"

enum { MOST_UNFOLDED = 2000000, LONGEST_UNFOLDED = 200 };

bool fy_append_list(fy_term_vector *terms, const fy_term *list) {
    for (; list->kind == FY_COMPOUND; list = list->args[1])
        if (!FY_PUSH(terms, list->args[0]))
            return false;
    return true;
}

void fy_strategy_free(fy_strategy *strategy) {
    free(strategy->situations.items);
    free(strategy->moves.items);
    free(strategy->links.items);
    fy_map_free(&strategy->link_targets);
    *strategy = (fy_strategy){0};
}

void fy_expectation_free(fy_expectation *expectation) {
    free(expectation->values.items);
    free(expectation->bounds.items);
    fy_strategy_free(&expectation->strategy);
    *expectation = (fy_expectation){0};
}

/* An information set, as the step that leads to it from an earlier one. */
typedef struct {
    uint32_t situation, parent, length;
    fy_observation seen;
} history;

typedef struct {
    const fy_strategy *strategy;
    bool played_only;
    bool *listed; /* By situation, if each is wanted only once. */
    FY_VECTOR(history) histories;
    fy_knowledge knowledge;
    FY_VECTOR(bool) chosen;
} unfolding;

static bool extend(unfolding *self, uint32_t parent, const fy_mixed_move *move) {
    const fy_strategy *strategy = self->strategy;
    size_t first = self->histories.count;
    for (uint32_t at = move->first_link; at != FY_NONE; at = strategy->links.items[at].next_link) {
        const fy_situation_link *link = &strategy->links.items[at];
        if (self->listed && self->listed[link->situation])
            continue;
        if (self->listed)
            self->listed[link->situation] = true;
        history next = {
            link->situation, parent, self->histories.items[parent].length + 1, {move->move, link->percepts}};
        if (!FY_PUSH(&self->histories, next))
            return false;
    }
    for (size_t last = self->histories.count; first + 1 < last; first++, last--) { /* Links are kept latest first. */
        history swapped = self->histories.items[first];
        self->histories.items[first] = self->histories.items[last - 1];
        self->histories.items[last - 1] = swapped;
    }
    return true;
}

/* FY_LIMIT if there are too many, unless each situation is wanted only once. */
static fy_status unfold(unfolding *self, uint32_t player, fy_error *error) {
    const fy_strategy *strategy = self->strategy;
    self->histories.count = 0;
    FY_NEED(FY_PUSH(&self->histories, (history){.situation = player}), error);
    if (self->listed)
        self->listed[player] = true;
    for (uint32_t at = 0; at < self->histories.count; at++) {
        if (!self->listed && (self->histories.count > FY_MAX(MOST_UNFOLDED, strategy->situations.count) ||
                              self->histories.items[at].length > FY_MAX(LONGEST_UNFOLDED, strategy->situations.count)))
            return FY_LIMIT;
        const fy_situation *situation = &strategy->situations.items[self->histories.items[at].situation];
        for (uint32_t i = 0; i < situation->move_count; i++) {
            const fy_mixed_move *move = &strategy->moves.items[situation->first_move + i];
            FY_NEED((self->played_only && move->probability < FY_RARELY) || extend(self, at, move), error);
        }
    }
    return FY_OK;
}

static fy_status visit_player(unfolding *self, uint32_t player, fy_strategy_visitor *visit, void *context,
                              fy_error *error) {
    const fy_strategy *strategy = self->strategy;
    fy_status status = self->played_only || self->listed ? FY_LIMIT : unfold(self, player, error);
    if (status == FY_LIMIT) {
        FY_NEED(self->listed || (self->listed = FY_ALLOCATE(bool, strategy->situations.count)), error);
        status = unfold(self, player, error);
    }
    for (size_t i = 0; status == FY_OK && i < self->histories.count; i++) {
        const history *at = &self->histories.items[i];
        const fy_situation *situation = &strategy->situations.items[at->situation];
        if (situation->move_count < 2)
            continue;
        FY_NEED(FY_RESIZE(&self->knowledge, at->length) && FY_RESIZE(&self->chosen, at->length), error);
        for (size_t step = at->length; step-- > 0;) {
            self->knowledge.items[step] = at->seen;
            at = &self->histories.items[at->parent];
            self->chosen.items[step] = strategy->situations.items[at->situation].move_count > 1;
        }
        fy_strategy_entry entry = {situation, strategy->moves.items + situation->first_move, &self->knowledge,
                                   self->chosen.items};
        status = visit(context, &entry, error);
    }
    return status;
}

static fy_status visit_states(const fy_strategy *strategy, size_t player, fy_strategy_visitor *visit, void *context,
                              fy_error *error) {
    for (size_t i = player; i < strategy->situations.count; i += strategy->players) {
        const fy_situation *situation = &strategy->situations.items[i];
        if (!situation->facts)
            continue;
        fy_strategy_entry entry = {situation, strategy->moves.items + situation->first_move, &(fy_knowledge){0}, NULL};
        FY_TRY(visit(context, &entry, error));
    }
    return FY_OK;
}

fy_status fy_strategy_visit(const fy_strategy *strategy, bool played_only, fy_strategy_visitor *visit, void *context,
                            fy_error *error) {
    unfolding self = {.strategy = strategy, .played_only = played_only};
    fy_status status = FY_OK;
    for (uint32_t player = 0; status == FY_OK && player < strategy->players; player++)
        status = strategy->by_state ? visit_states(strategy, player, visit, context, error)
                                    : visit_player(&self, player, visit, context, error);
    free(self.listed);
    free(self.histories.items);
    free(self.knowledge.items);
    free(self.chosen.items);
    return status;
}
