/* Finds the steps by which a literal holds. Any rule instance will do unless the relation is recursive. Then the
 * candidates are gathered breadth first, and one is accepted only once its own recursive premises have been. */
#include "explain/explainer.h"

#include "syntax/pattern.h"

typedef FY_VECTOR(fy_derivation) derivation_list;

/* A derivation in the making. Its steps are in reverse. */
typedef struct {
    fy_derivation done;
    const fy_proof_step *pending;
} draft;

typedef FY_VECTOR(draft) draft_stack;

typedef struct {
    const fy_relation *relation;
    const fy_term *literal;
} claim;

typedef struct candidate {
    const fy_term *literal;
    fy_derivation derivation;
    struct candidate *next; /* Of those that wait for the same premise. */
} candidate;

typedef struct {
    fy_explainer *explainer;
    FY_VECTOR(claim) claims;
    fy_map claimed; /* From a literal to the candidates that wait for it. */
    FY_VECTOR(candidate *) ready;
    derivation_list found;
} proof_search;

static fy_status prepend(fy_explainer *self, const fy_goal *goal, bool holds, const fy_proof_step **list) {
    *list = fy_arena_copy(&self->arena, &(fy_proof_step){goal, holds, *list}, 1, sizeof(fy_proof_step));
    return *list ? FY_OK : fy_out_of_memory(self->error);
}

static fy_status prepend_parts(fy_explainer *self, const fy_goal *goal, size_t count, const fy_proof_step **list) {
    while (count > 0)
        FY_TRY(prepend(self, goal->parts[--count], true, list));
    return FY_OK;
}

static bool recurses(const fy_goal *goal) {
    for (size_t i = 0; i < goal->part_count; i++)
        if (recurses(goal->parts[i]))
            return true;
    return goal->kind == FY_GOAL_CALL && goal->relation->recursive;
}

/* Stacks a draft for the first solution of the goal's branches or, if `every`, for each of them. */
static fy_status take_branches(fy_explainer *self, draft from, const fy_goal *goal, bool every, draft_stack *stack) {
    size_t before = stack->count;
    for (size_t i = 0; i < goal->part_count && (every || stack->count == before); i++) {
        fy_solutions solutions;
        FY_TRY(fy_find_solutions(self, from.done.instance, goal->parts[i], &solutions));
        for (size_t n = 0; n < solutions.count && (every || n == 0); n++) {
            draft next = from;
            FY_TRY(fy_solution_at(self, &solutions, n, &next.done.instance));
            FY_TRY(prepend(self, goal->parts[i], true, &next.pending));
            FY_NEED(FY_PUSH(stack, next), self->error);
        }
    }
    return FY_OK;
}

static fy_status settle_condition(fy_explainer *self, draft *current, const fy_goal *goal) {
    fy_instance met;
    FY_TRY(fy_first_solution(self, current->done.instance, goal->parts[0], &met));
    fy_instance solution;
    FY_TRY(fy_first_solution(self, met.rule ? met : current->done.instance, goal->parts[met.rule ? 1 : 2], &solution));
    if (!solution.rule)
        return prepend(self, goal, true, &current->done.steps);
    current->done.instance = solution;
    if (met.rule)
        return prepend_parts(self, goal, 2, &current->pending);
    FY_TRY(prepend(self, goal->parts[0], false, &current->done.steps));
    return prepend(self, goal->parts[2], true, &current->pending);
}

static fy_status finish(fy_explainer *self, const draft *current, derivation_list *found) {
    fy_derivation derivation = {.instance = current->done.instance};
    for (const fy_proof_step *step = current->done.steps; step; step = step->next)
        FY_TRY(prepend(self, step->goal, step->holds, &derivation.steps));
    return FY_PUSH(found, derivation) ? FY_OK : fy_out_of_memory(self->error);
}

/* Works on a draft until it is finished or comes to a disjunction. */
static fy_status advance(fy_explainer *self, draft current, bool every, draft_stack *stack, derivation_list *found) {
    while (current.pending) {
        const fy_goal *goal = current.pending->goal;
        current.pending = current.pending->next;
        if (goal->kind == FY_GOAL_OR)
            return take_branches(self, current, goal, every && recurses(goal), stack);
        bool divisible = !fy_goal_is_one_call(goal);
        if (goal->kind == FY_GOAL_AND && divisible)
            FY_TRY(prepend_parts(self, goal, goal->part_count, &current.pending));
        else if (goal->kind == FY_GOAL_IF && divisible)
            FY_TRY(settle_condition(self, &current, goal));
        else if (goal->kind != FY_GOAL_CUT)
            FY_TRY(prepend(self, goal, true, &current.done.steps));
    }
    return finish(self, &current, found);
}

static fy_status unfold(fy_explainer *self, fy_instance solution, const fy_goal *goal, bool every,
                        derivation_list *found) {
    draft first = {.done.instance = solution};
    if (goal)
        FY_TRY(prepend(self, goal, true, &first.pending));
    draft_stack stack = {0};
    fy_status status = advance(self, first, every, &stack, found);
    while (status == FY_OK && stack.count > 0)
        status = advance(self, stack.items[--stack.count], every, &stack, found);
    free(stack.items);
    return status;
}

fy_status fy_derive_goal(fy_explainer *self, fy_instance solution, const fy_goal *goal, fy_derivation *derivation) {
    derivation_list found = {0};
    fy_status status = unfold(self, solution, goal, false, &found);
    *derivation = found.count > 0 ? found.items[0] : (fy_derivation){.instance = solution};
    free(found.items);
    return status;
}

static fy_status unfold_rule(fy_explainer *self, fy_instance instance, derivation_list *found) {
    const fy_goal *body = instance.rule->body;
    if (!body)
        return unfold(self, instance, NULL, false, found);
    bool every = instance.rule->relation->recursive && recurses(body);
    fy_solutions solutions;
    FY_TRY(fy_find_solutions(self, instance, body, &solutions));
    for (size_t i = 0; i < solutions.count && (every || i == 0); i++) {
        fy_instance solution;
        FY_TRY(fy_solution_at(self, &solutions, i, &solution));
        FY_TRY(unfold(self, solution, body, every, found));
    }
    return FY_OK;
}

static fy_status find_derivations(fy_explainer *self, claim wanted, derivation_list *found) {
    const fy_rule_vector *rules = &wanted.relation->rules;
    found->count = 0;
    for (size_t i = 0; i < rules->count; i++) {
        fy_instance instance;
        FY_TRY(fy_enter_rule(self, rules->items[i], wanted.literal, &instance));
        if (!instance.rule)
            continue;
        FY_TRY(unfold_rule(self, instance, found));
        if (found->count > 0 && (!wanted.relation->recursive || fy_goal_cuts(instance.rule->body)))
            break;
    }
    return FY_OK;
}

static bool is_proven(const fy_explainer *self, const fy_term *literal) {
    return fy_map_find(&self->proofs, FY_KEY(literal)) != NULL;
}

static fy_status add_claim(proof_search *search, claim wanted) {
    if (fy_map_find(&search->claimed, FY_KEY(wanted.literal)))
        return FY_OK;
    bool added = fy_map_insert(&search->claimed, FY_KEY(wanted.literal)) && FY_PUSH(&search->claims, wanted);
    return added ? FY_OK : fy_out_of_memory(search->explainer->error);
}

/* Claims each recursive premise that has no proof yet. *missing is one of them, or NULL. */
static fy_status claim_premises(proof_search *search, const fy_derivation *derivation, const fy_term **missing) {
    fy_explainer *self = search->explainer;
    *missing = NULL;
    for (const fy_proof_step *step = derivation->steps; step && derivation->instance.rule->relation->recursive;
         step = step->next) {
        if (!step->holds || step->goal->kind != FY_GOAL_CALL || !step->goal->relation->recursive)
            continue;
        const fy_term *premise = fy_substitute(self->program->terms, step->goal->term, derivation->instance.values);
        FY_NEED(premise, self->error);
        if (is_proven(self, premise))
            continue;
        *missing = premise;
        FY_TRY(add_claim(search, (claim){step->goal->relation, premise}));
    }
    return FY_OK;
}

/* Puts the candidate to wait for a premise, or accepts it and wakes those that waited for it. */
static fy_status consider(proof_search *search, candidate *offer) {
    fy_explainer *self = search->explainer;
    const fy_term *missing = NULL;
    FY_TRY(claim_premises(search, &offer->derivation, &missing));
    fy_map_entry *waiting = fy_map_find(&search->claimed, FY_KEY(missing ? missing : offer->literal));
    if (missing) {
        offer->next = waiting->pointer;
        waiting->pointer = offer;
        return FY_OK;
    }
    fy_map_entry *proof = fy_map_insert(&self->proofs, FY_KEY(offer->literal));
    FY_NEED(proof, self->error);
    proof->pointer = &offer->derivation;
    for (candidate *woken = waiting->pointer; woken; woken = woken->next)
        FY_NEED(FY_PUSH(&search->ready, woken), self->error);
    return FY_OK;
}

static fy_status gather(proof_search *search, claim wanted) {
    fy_explainer *self = search->explainer;
    FY_TRY(find_derivations(self, wanted, &search->found));
    search->ready.count = 0;
    for (size_t i = 0; i < search->found.count; i++) {
        candidate offer = {.literal = wanted.literal, .derivation = search->found.items[i]};
        candidate *copy = fy_arena_copy(&self->arena, &offer, 1, sizeof offer);
        FY_NEED(copy && FY_PUSH(&search->ready, copy), self->error);
    }
    for (size_t i = 0; i < search->ready.count; i++)
        if (!is_proven(self, search->ready.items[i]->literal))
            FY_TRY(consider(search, search->ready.items[i]));
    return FY_OK;
}

fy_status fy_derive_literal(fy_explainer *self, const fy_relation *relation, const fy_term *literal,
                            const fy_derivation **derivation) {
    proof_search search = {.explainer = self};
    fy_status status = add_claim(&search, (claim){relation, literal});
    for (size_t i = 0; status == FY_OK && i < search.claims.count && !is_proven(self, literal); i++)
        status = gather(&search, search.claims.items[i]);
    const fy_map_entry *entry = fy_map_find(&self->proofs, FY_KEY(literal));
    *derivation = entry ? entry->pointer : NULL;
    free(search.claims.items);
    free(search.ready.items);
    free(search.found.items);
    fy_map_free(&search.claimed);
    return status;
}
