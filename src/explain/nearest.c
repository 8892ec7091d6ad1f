/* What holds in place of a fact that does not: at(4, y) for at(4, gap), or left(wolf) for right(wolf). */
#include "explain/explainer.h"

#include "syntax/pattern.h"

enum { NO_PLACE = -1, PLACES = 16 };

/* The one place where a fact differs from the one wanted: 0 for the name, and from 1 for an argument. */
static int only_difference(const fy_term *wanted, const fy_term *fact) {
    if (wanted->kind != FY_COMPOUND || wanted->arity != fact->arity || wanted->arity >= PLACES)
        return NO_PLACE;
    int place = wanted->functor == fact->functor ? NO_PLACE : 0;
    if (place == 0 && !wanted->ground)
        return NO_PLACE;
    for (uint32_t i = 0; i < wanted->arity; i++) {
        if (fy_may_unify(wanted->args[i], fact->args[i]))
            continue;
        if (place != NO_PLACE)
            return NO_PLACE;
        place = (int)i + 1;
    }
    return place;
}

/* A fact is near only if no other differs in the same place. Later places tend to hold values, and earlier ones keys.
 */
static const fy_term *nearest(const fy_term *wanted, const fy_term_vector *facts) {
    size_t counts[PLACES] = {0};
    const fy_term *found[PLACES] = {0};
    for (size_t i = 0; i < facts->count; i++) {
        int place = only_difference(wanted, facts->items[i]);
        if (place != NO_PLACE) {
            counts[place]++;
            found[place] = facts->items[i];
        }
    }
    if (wanted->arity == 1 && counts[0] == 1 && wanted->args[0]->kind != FY_INTEGER)
        return found[0];
    for (int place = PLACES - 1; place > 0; place--)
        if (counts[place] == 1)
            return found[place];
    return NULL;
}

fy_status fy_show_missing_fact(fy_explainer *self, fy_reason *reason, const fy_term *fact) {
    fy_term_vector *facts = &self->rows;
    FY_TRY(fy_eval_ask(self->eval, FY_TRUE, NULL, facts, self->error));
    const fy_term *near = nearest(fact, facts);
    fy_text_add(&self->words, near ? "the position has " : "not in the position");
    if (near)
        fy_word_literal(self, near, NULL);
    return fy_set_remark(self, reason);
}
