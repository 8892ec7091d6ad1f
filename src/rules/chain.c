#include "rules/chain.h"

#include "syntax/print.h"

enum { LONGEST_SPELLED = 8 };

typedef struct {
    const fy_use *call;
    size_t parent; /* Its own position, for a call that the search starts from. */
} step;

typedef struct {
    const fy_analysis *analysis;
    const fy_rule *target; /* Or NULL, to look for `scope`. */
    fy_scope scope;
    FY_VECTOR(step) steps;
    fy_map seen; /* Rules and literals. */
    fy_rule_vector matches;
} search;

/* Marks `object` as seen. False when memory runs out. */
static bool see(search *state, const void *object, bool *is_new) {
    size_t before = state->seen.count;
    bool inserted = fy_map_insert(&state->seen, FY_KEY(object)) != NULL;
    *is_new = state->seen.count > before;
    return inserted;
}

static bool add_calls(search *state, const fy_rule *rule, const size_t *parent) {
    const fy_analysis *analysis = state->analysis;
    for (const fy_use *use = fy_uses_begin(analysis, rule); use < fy_uses_end(analysis, rule); use++) {
        if (use->goal->kind != FY_GOAL_CALL ||
            (state->target ? !fy_use_recurs(analysis, use) : use->goal->relation->scope < state->scope))
            continue;
        step next = {use, parent ? *parent : state->steps.count};
        bool is_new;
        if (!see(state, use->goal->term, &is_new) || (is_new && !FY_PUSH(&state->steps, next)))
            return false;
    }
    return true;
}

static bool follow(search *state, size_t position, bool *arrived) {
    const fy_goal *goal = state->steps.items[position].call->goal;
    *arrived = goal->relation->rules.count == 0;
    state->matches.count = 0;
    if (!fy_rules_matching(goal->relation, goal->term, &state->matches))
        return false;
    for (size_t i = 0; !*arrived && i < state->matches.count; i++) {
        const fy_rule *rule = state->matches.items[i];
        bool is_new;
        *arrived = rule == state->target;
        if (!see(state, rule, &is_new) || (is_new && !add_calls(state, rule, &position)))
            return false;
    }
    return true;
}

static bool trace_back(const search *state, size_t last, fy_chain *chain) {
    const step *steps = state->steps.items;
    size_t length = 1;
    for (size_t at = last; steps[at].parent != at; at = steps[at].parent)
        length++;
    if (!FY_RESIZE(chain, length))
        return false;
    for (size_t at = last; length > 0; at = steps[at].parent)
        chain->items[--length] = steps[at].call;
    return true;
}

/* Breadth first from the steps so far. Frees the search. */
static bool finish(search *state, bool complete, fy_chain *chain) {
    chain->count = 0;
    bool arrived = false;
    for (size_t i = 0; complete && !arrived && i < state->steps.count; i++)
        complete = follow(state, i, &arrived) && (!arrived || trace_back(state, i, chain));
    free(state->steps.items);
    free((void *)state->matches.items);
    fy_map_free(&state->seen);
    return complete;
}

bool fy_find_cycle(const fy_analysis *analysis, const fy_use *call, fy_chain *chain) {
    search state = {.analysis = analysis, .target = call->rule};
    return finish(&state, FY_PUSH(&state.steps, (step){call, 0}), chain);
}

bool fy_find_dependence(const fy_analysis *analysis, const fy_relation *relation, fy_scope scope, fy_chain *chain) {
    search state = {.analysis = analysis, .scope = scope};
    bool complete = true;
    for (size_t i = 0; complete && relation->scope >= scope && i < relation->rules.count; i++)
        complete = add_calls(&state, relation->rules.items[i], NULL);
    return finish(&state, complete, chain);
}

static void spell(fy_text *out, const fy_chain *chain, fy_syntax syntax) {
    fy_text_add(out, fy_brief(chain->items[0]->rule->relation->name, syntax).text);
    for (size_t i = 0; i < chain->count; i++) {
        const fy_use *call = chain->items[i];
        if (i >= LONGEST_SPELLED && i + 1 < chain->count) {
            fy_text_add(out, i == LONGEST_SPELLED ? " -> ..." : "");
            continue;
        }
        fy_text_add(out, " -> ");
        if (call->barrier)
            fy_text_format(out, "%s ", call->barrier->kind == FY_GOAL_NOT ? "not" : call->barrier->term->functor->name);
        fy_text_add(out, fy_brief(call->goal->relation->name, syntax).text);
    }
}

static fy_span where(const fy_use *call) {
    return call->goal->span.end ? call->goal->span : call->rule->head_span;
}

void fy_report_chain(const fy_analysis *analysis, const fy_chain *chain, const char *problem, const char *help) {
    fy_syntax syntax = analysis->program->syntax;
    fy_text spelled = {0};
    spell(&spelled, chain, syntax);
    fy_suggest(
        fy_report_error(analysis->diagnostics, where(chain->items[0]), "%s: %s", problem, fy_text_string(&spelled)),
        "%s", help);
    for (size_t i = 1; i < FY_MIN(chain->count, (size_t)LONGEST_SPELLED); i++) {
        const fy_use *call = chain->items[i];
        fy_report_note(analysis->diagnostics, where(call), "`%s` depends on `%s` here",
                       fy_brief(call->rule->relation->name, syntax).text,
                       fy_brief(call->goal->relation->name, syntax).text);
    }
    if (spelled.failed)
        fy_report_out_of_memory(analysis->diagnostics);
    fy_text_free(&spelled);
}
