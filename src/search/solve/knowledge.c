#include "search/solve/knowledge.h"

typedef struct fy_knowledge {
    bool has_invariants;
    fy_invariants invariants;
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

void fy_solve_forget(fy_solve_context *context) {
    if (context->knowledge)
        fy_invariants_free(&context->knowledge->invariants);
    free(context->knowledge);
    context->knowledge = NULL;
}
