/* order-dependent: a cut, or the condition of an if, keeps the first of several solutions. That is reported when the
 * order of the state's facts is what put it first, and another would have given the rule another result. */
#include "check/audit.h"

#include "syntax/pattern.h"
#include "syntax/print.h"

enum { DEEPEST_HELPER = 4, MOST_STATES = 2000, MOST_CHOICES = 16 };

/* A rule that commits to the first solution of the goals from `first` up to `end`. */
typedef struct {
    const fy_rule *rule;
    fy_span span;
    const fy_goal *const *goals;
    size_t first, end;
    const fy_rule *choices;       /* Lists the variables that are bound by then. */
    const fy_rule *rest;          /* What follows, with the rule's head. */
    bool given[FY_MAX_VARIABLES]; /* The variable has its value before those goals begin. */
    bool closed;                  /* It has been reported, or cannot be judged. */
} commitment;

typedef FY_VECTOR(commitment) commitment_list;

static bool occurs(const fy_term *term, uint32_t variable) {
    for (; !term->ground && term->kind == FY_COMPOUND; term = term->args[term->arity - 1])
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            if (occurs(term->args[i], variable))
                return true;
    return term->kind == FY_VARIABLE && term->variable == variable;
}

static bool mentions(const fy_goal *goal, uint32_t variable) {
    bool found = goal->term && occurs(goal->term, variable);
    for (size_t i = 0; i < goal->part_count && !found; i++)
        found = mentions(goal->parts[i], variable);
    return found;
}

/* The first of a body's conjuncts to mention a variable, or NULL. */
static const fy_goal *binder(const fy_goal *goal, uint32_t variable) {
    if (goal->kind != FY_GOAL_AND)
        return mentions(goal, variable) ? goal : NULL;
    const fy_goal *found = NULL;
    for (size_t i = 0; i < goal->part_count && !found; i++)
        found = binder(goal->parts[i], variable);
    return found;
}

/* Whether a goal finds a variable's values in the order of the state's facts. */
static bool follows_state(const fy_program *program, const fy_goal *goal, uint32_t variable, int depth) {
    if (!goal || goal->kind != FY_GOAL_CALL || goal->relation == program->keywords[FY_TRUE])
        return goal && goal->kind == FY_GOAL_CALL;
    if (goal->relation->rules.count != 1 || depth == DEEPEST_HELPER)
        return false;
    const fy_rule *helper = goal->relation->rules.items[0];
    for (uint32_t i = 0; helper->body && i < goal->term->arity; i++) {
        const fy_term *inner = helper->head->args[i];
        if (occurs(goal->term->args[i], variable) && inner->kind == FY_VARIABLE)
            return follows_state(program, binder(helper->body, inner->variable), inner->variable, depth + 1);
    }
    return false;
}

/* The engine leaves the last argument of a keyword free. */
static bool engine_frees(const fy_program *program, const fy_relation *relation, uint32_t argument) {
    return fy_is_keyword(program, relation) && argument + 1 == relation->arity;
}

static bool plainly_free(const fy_program *program, const fy_rule *caller, const fy_goal *call, uint32_t argument) {
    const fy_term *term = call->term->args[argument];
    if (term->kind != FY_VARIABLE || binder(caller->body, term->variable) != call)
        return false;
    for (uint32_t i = 0; i < caller->head->arity; i++)
        if (occurs(caller->head->args[i], term->variable) && !engine_frees(program, caller->relation, i))
            return false;
    return true;
}

/* An argument counts as given unless some call plainly leaves it free, so doubt never leads to a warning. */
static bool find_given(const fy_program *program, commitment *site) {
    const fy_relation *relation = site->rule->relation;
    uint64_t free_arguments = 0;
    fy_goal_list calls = {0};
    bool complete = true;
    for (size_t i = 0; complete && i < program->rules.count; i++) {
        const fy_rule *caller = program->rules.items[i];
        calls.count = 0;
        complete = !caller->relation->in_play || fy_goal_calls(caller->body, &calls);
        for (size_t j = 0; j < calls.count; j++)
            for (uint32_t k = 0; calls.items[j]->relation == relation && k < FY_MIN(relation->arity, 64U); k++)
                free_arguments |= (uint64_t)plainly_free(program, caller, calls.items[j], k) << k;
    }
    free((void *)calls.items);
    for (uint32_t variable = 0; variable < site->rule->variable_count; variable++) {
        for (uint32_t i = 0; i < relation->arity; i++)
            if (!engine_frees(program, relation, i) && (i >= 64 || !(free_arguments >> i & 1)))
                site->given[variable] |= occurs(site->rule->head->args[i], variable);
        for (size_t i = 0; i < site->first; i++)
            site->given[variable] |= mentions(site->goals[i], variable);
    }
    return complete;
}

static const fy_term *list_bound_variables(fy_audit *audit, const commitment *site) {
    const fy_term *variables[FY_MAX_VARIABLES];
    bool listed[FY_MAX_VARIABLES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < site->end; i++) {
        const fy_goal *goal = site->goals[i];
        bool binds = goal->kind == FY_GOAL_CALL || goal->kind == FY_GOAL_BUILTIN || goal->kind == FY_GOAL_UNIFY;
        for (uint32_t variable = 0; binds && variable < site->rule->variable_count; variable++) {
            if (listed[variable] || !occurs(goal->term, variable))
                continue;
            listed[variable] = true;
            variables[count++] = fy_variable(audit->game->terms, variable);
        }
    }
    return fy_compound(audit->game->terms, site->rule->relation->name, count, variables);
}

/* Lays out the goals of a rule whose conjunct `at` is a cut or an if, as they run when the condition holds. */
static bool lay_out(const fy_goal_list *conjuncts, size_t at, commitment *site, fy_goal_list *goals) {
    const fy_goal *goal = conjuncts->items[at];
    bool is_if = goal->kind == FY_GOAL_IF;
    site->span = goal->span;
    site->first = is_if ? at : 0;
    bool complete = true;
    for (size_t i = 0; complete && i < conjuncts->count; i++) {
        if (i != at) {
            complete = FY_PUSH(goals, conjuncts->items[i]);
            continue;
        }
        complete = !is_if || fy_goal_conjuncts(goal->parts[0], goals);
        site->end = goals->count;
        complete = complete && (!is_if || fy_goal_conjuncts(goal->parts[1], goals));
    }
    return complete;
}

static bool add_site(fy_audit *audit, const fy_rule *rule, const fy_goal_list *conjuncts, size_t at,
                     commitment_list *sites) {
    commitment site = {.rule = rule};
    fy_goal_list goals = {0};
    if (lay_out(conjuncts, at, &site, &goals) && FY_RESERVE(&goals, 1))
        site.goals = fy_arena_copy(&audit->arena, (const void *)goals.items, goals.count, sizeof *goals.items);
    free((void *)goals.items);
    if (!site.goals)
        return false;
    const fy_term *variables = list_bound_variables(audit, &site);
    if (variables && variables->ground)
        return true;
    site.choices = fy_audit_rule(audit, rule, variables, site.goals, site.end);
    site.rest = fy_audit_rule(audit, rule, rule->head, site.goals + site.end, goals.count - site.end);
    return site.choices && site.rest && find_given(&audit->game->program, &site) && FY_PUSH(sites, site);
}

static bool find_sites(fy_audit *audit, commitment_list *sites) {
    const fy_rule_vector *rules = &audit->game->program.rules;
    fy_goal_list conjuncts = {0};
    bool complete = true;
    for (size_t i = 0; complete && i < rules->count; i++) {
        const fy_rule *rule = rules->items[i];
        if (!rule->body || !rule->relation->has_cut || !rule->relation->in_play || rule->relation->scope == FY_STATIC)
            continue;
        conjuncts.count = 0;
        complete = fy_goal_conjuncts(rule->body, &conjuncts);
        for (size_t at = 0; complete && at < conjuncts.count; at++) {
            fy_goal_kind kind = conjuncts.items[at]->kind;
            if (kind == FY_GOAL_CUT || kind == FY_GOAL_IF)
                complete = add_site(audit, rule, &conjuncts, at, sites);
            if (kind == FY_GOAL_CUT)
                break;
        }
    }
    free((void *)conjuncts.items);
    return complete;
}

/* Solutions are instances of the head of `choices`, whose variables are in the order in which they are bound. */

static bool same_call(const commitment *site, const fy_term *left, const fy_term *right) {
    for (uint32_t i = 0; i < left->arity; i++)
        if (left->args[i] != right->args[i] && site->given[site->choices->head->args[i]->variable])
            return false;
    return true;
}

/* The place of the first variable in which two solutions differ. */
static uint32_t parting(const fy_term *left, const fy_term *right) {
    uint32_t place = 0;
    while (place + 1 < left->arity && left->args[place] == right->args[place])
        place++;
    return place;
}

static bool parts_by_state(const fy_audit *audit, const commitment *site, const fy_term *left, const fy_term *right) {
    uint32_t variable = site->choices->head->args[parting(left, right)]->variable;
    return follows_state(&audit->game->program, binder(site->choices->body, variable), variable, 0);
}

/* The results of the rule after one solution, as a sorted list; or NULL if they cannot be told. */
static fy_status outcome(fy_audit *audit, const commitment *site, const fy_term *solution, const fy_term **results) {
    const fy_term *bindings[FY_MAX_VARIABLES] = {0};
    fy_match(site->choices->head, solution, bindings);
    bool answered = false;
    *results = NULL;
    FY_TRY(fy_audit_ask(audit, site->rest, bindings, &answered));
    if (!answered)
        return FY_OK;
    fy_terms_sort(audit->answers.items, audit->answers.count);
    *results = fy_list(audit->game->terms, audit->answers.count, audit->answers.items);
    return *results ? FY_OK : fy_out_of_memory(audit->error);
}

static fy_status report(fy_audit *audit, commitment *site, const fy_term *first, const fy_term *other) {
    uint32_t place = parting(first, other);
    fy_syntax syntax = audit->game->program.syntax;
    FY_TRY(fy_exploration_line(audit->exploration, audit->state, &audit->line, audit->error));
    fy_finding *finding = fy_add_finding(
        audit->findings, FY_ORDER_DEPENDENT, site->span,
        "the outcome depends on the order of the state's facts: this keeps %s = %s, and %s would give another",
        site->rule->variable_names[site->choices->head->args[place]->variable],
        fy_brief(first->args[place], syntax).text, fy_brief(other->args[place], syntax).text);
    fy_suggest(&finding->diagnostic.detail, "other engines may keep their facts in another order; say which is meant");
    fy_set_witness(audit->findings, finding,
                   (fy_witness){site->span.start, &audit->line, audit->state < MOST_STATES / 2});
    site->closed = true;
    return FY_OK;
}

/* Compares each solution that another order could have put first with the one that is first. */
static fy_status compare_solutions(fy_audit *audit, commitment *site, const fy_term_vector *solutions) {
    for (size_t i = 1; i < solutions->count && !site->closed; i++) {
        const fy_term *other = solutions->items[i], *first = NULL, *previous = NULL;
        for (size_t j = 0; j < i; j++)
            if (same_call(site, solutions->items[j], other)) {
                previous = solutions->items[j];
                first = first ? first : previous;
            }
        if (!first || !parts_by_state(audit, site, first, other) || !parts_by_state(audit, site, previous, other))
            continue;
        const fy_term *kept = NULL, *lost = NULL;
        FY_TRY(outcome(audit, site, first, &kept));
        FY_TRY(outcome(audit, site, other, &lost));
        if (kept && lost && kept != lost)
            FY_TRY(report(audit, site, first, other));
    }
    return FY_OK;
}

/* Whether an earlier rule has cut this one off, for one call. It errs towards yes. */
static fy_status cut_off(fy_audit *audit, const commitment *site, bool *off) {
    const fy_rule *const *earlier = site->rule->relation->rules.items;
    for (*off = false; *earlier != site->rule && !*off; earlier++) {
        if (!fy_goal_cuts((*earlier)->body))
            continue;
        const fy_goal *guard = fy_goal_up_to_cut(&audit->arena, (*earlier)->body);
        const fy_rule *test = guard ? fy_audit_rule(audit, *earlier, site->rule->relation->name, &guard, 1) : NULL;
        FY_NEED(test, audit->error);
        bool answered = false;
        FY_TRY(fy_audit_ask(audit, test, NULL, &answered));
        *off = !answered || audit->answers.count > 0;
    }
    return FY_OK;
}

static fy_status try_site(fy_audit *audit, commitment *site, fy_term_vector *solutions) {
    bool answered = false, off = false;
    FY_TRY(fy_audit_ask(audit, site->choices, NULL, &answered));
    site->closed = !answered;
    if (!answered || audit->answers.count < 2)
        return FY_OK;
    FY_NEED(FY_ASSIGN(solutions, &audit->answers), audit->error);
    FY_TRY(cut_off(audit, site, &off));
    return off ? FY_OK : compare_solutions(audit, site, solutions);
}

/* Goals are read only at the end, and moves are made only before it. */
static fy_status try_state(fy_audit *audit, commitment *site, fy_term_vector *solutions) {
    const fy_relation *relation = site->rule->relation;
    const fy_relation *const *keywords = audit->game->program.keywords;
    if (site->closed || relation == keywords[audit->terminal ? FY_LEGAL : FY_GOAL])
        return FY_OK;
    if (relation->scope != FY_PER_MOVE)
        return try_site(audit, site, solutions);
    for (uint32_t choice = 0; choice < FY_MIN(audit->choices, MOST_CHOICES) && !site->closed; choice++) {
        FY_TRY(fy_audit_play(audit, choice));
        FY_TRY(try_site(audit, site, solutions));
    }
    return FY_OK;
}

/* The nearest states come first, for the sake of a shortest line, and then a sample of the others. */
fy_status fy_audit_cuts(fy_audit *audit) {
    commitment_list sites = {0};
    fy_term_vector solutions = {0};
    size_t count = audit->exploration->count;
    fy_status status = find_sites(audit, &sites) ? FY_OK : fy_out_of_memory(audit->error);
    audit->budget = fy_checker_budget(audit->checker, 0.15);
    for (size_t turn = 0; status == FY_OK && sites.count > 0 && turn < FY_MIN(count, MOST_STATES); turn++) {
        bool near = turn < MOST_STATES / 2 || count <= MOST_STATES;
        status = fy_audit_visit(audit, near ? (uint32_t)turn : fy_audit_state_at(audit, turn));
        for (size_t i = 0; status == FY_OK && i < sites.count; i++)
            status = try_state(audit, &sites.items[i], &solutions);
    }
    free(sites.items);
    free((void *)solutions.items);
    return status;
}
