#include "search/solve/knowledge.h"

typedef struct fy_knowledge {
    bool has_invariants;
    fy_invariants invariants;
    fy_symmetry symmetry; /* Its order is 0 until it has been looked for. */
    bool has_lost;
    fy_lost lost;
} knowledge;

static knowledge *knowledge_of(fy_solve_context *context) {
    if (!context->knowledge)
        context->knowledge = FY_ALLOCATE(knowledge, 1);
    return context->knowledge;
}

fy_status fy_solve_invariants(fy_solve_context *context, const fy_invariants **invariants, fy_error *error) {
    knowledge *self = knowledge_of(context);
    FY_NEED(self, error);
    *invariants = &self->invariants;
    if (self->has_invariants)
        return FY_OK;
    self->has_invariants = true;
    return fy_invariants_find(&self->invariants, context->engine, context->root.items, &context->budget, error);
}

fy_status fy_solve_lost(fy_solve_context *context, double work, const fy_lost **lost, fy_error *error) {
    const fy_invariants *invariants;
    FY_TRY(fy_solve_invariants(context, &invariants, error));
    knowledge *self = context->knowledge;
    *lost = &self->lost;
    if (!self->has_lost || self->lost.goal != fy_solve_aim(context)) {
        self->has_lost = true;
        fy_lost_free(&self->lost);
        FY_TRY(fy_lost_start(&self->lost, context->engine, context->root.items, invariants, fy_solve_aim(context),
                             &context->budget, error));
    }
    return fy_lost_learn(&self->lost, work, &context->budget, error);
}

fy_status fy_solve_symmetry(fy_solve_context *context, const fy_symmetry **symmetry, fy_error *error) {
    knowledge *self = knowledge_of(context);
    FY_NEED(self, error);
    *symmetry = &self->symmetry;
    if (self->symmetry.order > 0)
        return FY_OK;
    return fy_symmetry_find(&self->symmetry, context->engine, &(fy_symmetry_options){.budget = &context->budget},
                            error);
}

void fy_solve_forget(fy_solve_context *context) {
    if (context->knowledge) {
        fy_lost_free(&context->knowledge->lost);
        fy_symmetry_free(&context->knowledge->symmetry);
        fy_invariants_free(&context->knowledge->invariants);
    }
    free(context->knowledge);
    context->knowledge = NULL;
}
