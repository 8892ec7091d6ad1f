/* The questions that can be put to an evaluator, each as a call of some procedure. */
#include "eval/frame.h"
#include "eval/relaxed.h"
#include "rules/variables.h"
#include "syntax/print.h"

#include <limits.h>
#include <string.h>

/* Plans name(V0, V1, ...), whose first `given` arguments are inputs. */
static fy_status plan_general_call(fy_eval *eval, fy_request request, const fy_term *name, size_t arity, size_t given,
                                   fy_procedure **procedure, fy_error *error) {
    if (arity > FY_MAX_VARIABLES)
        return fy_fail(error, FY_LIMIT, request.only_rule ? request.only_rule->head_span : FY_NOWHERE,
                       "a relation may have at most %d arguments", FY_MAX_VARIABLES);
    fy_terms *terms = eval->planner.program->terms;
    const fy_term *variables[FY_MAX_VARIABLES];
    char mode[FY_MAX_VARIABLES + 1] = {0};
    for (size_t i = 0; i < arity; i++) {
        variables[i] = fy_variable(terms, (uint32_t)i);
        mode[i] = i < given ? FY_GIVEN : FY_WANTED;
    }
    request.mode = mode;
    request.pattern = fy_compound(terms, name, arity, variables);
    FY_NEED(request.pattern, error);
    fy_procedure *planned;
    FY_TRY(fy_plan(&eval->planner, &request, &planned, error));
    *procedure = planned;
    return FY_OK;
}

static fy_status plan_keyword(fy_eval *eval, fy_keyword keyword, const fy_rule *only_rule, fy_procedure **procedure,
                              fy_error *error) {
    const fy_relation *relation = eval->planner.program->keywords[keyword];
    fy_request request = {.relation = relation, .only_rule = only_rule};
    return plan_general_call(eval, request, relation->name, relation->arity, relation->arity == 2, procedure, error);
}

fy_status fy_eval_ask(fy_eval *eval, fy_keyword keyword, const fy_term *first, fy_term_vector *answers,
                      fy_error *error) {
    answers->count = 0;
    if (!eval->questions[keyword])
        FY_TRY(plan_keyword(eval, keyword, NULL, &eval->questions[keyword], error));
    const fy_procedure *question = eval->questions[keyword];
    const fy_row *call;
    FY_TRY(fy_derive(eval, eval->questions[keyword], &first, &call, error));
    for (const fy_row *row = call->first; row; row = row->next)
        FY_NEED(FY_PUSH(answers, question->output_count ? row->terms[question->output_count - 1] : question->pattern),
                error);
    return FY_OK;
}

fy_status fy_eval_possible(fy_eval *eval, fy_keyword keyword, const fy_term *first, const fy_rule *only_rule,
                           fy_possibilities *possible, fy_error *error) {
    fy_map_entry *entry = only_rule ? fy_map_insert(&eval->rule_questions, FY_KEY(only_rule)) : NULL;
    if (only_rule && !entry)
        return fy_out_of_memory(error);
    fy_procedure *question = entry ? entry->pointer : eval->questions[keyword];
    if (!question)
        FY_TRY(plan_keyword(eval, keyword, only_rule, &question, error));
    if (entry)
        entry->pointer = question;
    else
        eval->questions[keyword] = question;

    const fy_row *call;
    FY_TRY(fy_derive(eval, question, &first, &call, error));
    possible->fault = call->condition;
    possible->answers.count = 0;
    for (const fy_row *row = call->first; row; row = row->next) {
        const fy_term *answer = question->output_count == 1
                                    ? row->terms[0]
                                    : fy_substitute(eval->planner.program->terms, question->pattern, row->terms);
        FY_NEED(answer && FY_PUSH(&possible->answers, (fy_possibility){answer, row->condition}), error);
    }
    return FY_OK;
}

bool fy_score_value(const fy_term *term, int *score) {
    long long value = term->kind == FY_INTEGER ? term->value : 0;
    if (term->kind == FY_ATOM && term->name[0] && term->name[strspn(term->name, "0123456789")] == '\0')
        value = strtoll(term->name, NULL, 10);
    else if (term->kind != FY_INTEGER)
        return false;
    *score = (int)value;
    return value >= -INT_MAX && value <= INT_MAX;
}

static fy_status refuse_score(const fy_eval *eval, fy_keyword keyword, const fy_term *role, const fy_term *value,
                              fy_error *error) {
    const fy_program *program = eval->planner.program;
    const fy_relation *relation = program->keywords[keyword];
    fy_span span = FY_NOWHERE;
    for (size_t i = relation->rules.count; i-- > 0;) {
        const fy_rule *rule = relation->rules.items[i];
        if (fy_may_unify(rule->head->args[0], role) && fy_may_unify(rule->head->args[1], value))
            span = rule->head_span;
    }
    return fy_fail(error, FY_INVALID, span, "the %s of %s is %s, which is not a 32-bit whole number",
                   relation->name->name, fy_brief(role, program->syntax).text, fy_brief(value, program->syntax).text);
}

fy_status fy_eval_scores(fy_eval *eval, fy_keyword keyword, const fy_term *role, fy_int_vector *scores,
                         fy_error *error) {
    scores->count = 0;
    FY_TRY(fy_eval_ask(eval, keyword, role, &eval->scratch, error));
    FY_NEED(FY_RESERVE(scores, eval->scratch.count + 1), error);
    for (size_t i = 0; i < eval->scratch.count; i++)
        if (!fy_score_value(eval->scratch.items[i], &scores->items[i]))
            return refuse_score(eval, keyword, role, eval->scratch.items[i], error);
    scores->count = fy_sort_unique_ints(scores->items, eval->scratch.count);
    if (scores->count == 0 && keyword == FY_GOAL && eval->planner.program->operator_style)
        scores->items[scores->count++] = 0;
    return FY_OK;
}

/* Appends `pattern` as each answer of the call fills it in. */
static fy_status list_instances(fy_eval *eval, const fy_row *call, const fy_term *pattern, fy_term_vector *instances,
                                fy_error *error) {
    for (const fy_row *row = call->first; row; row = row->next) {
        const fy_term *instance = fy_substitute(eval->planner.program->terms, pattern, row->terms);
        FY_NEED(instance && FY_PUSH(instances, instance), error);
    }
    return FY_OK;
}

fy_status fy_eval_literal(fy_eval *eval, const fy_relation *relation, const fy_term *literal, fy_term_vector *instances,
                          fy_error *error) {
    fy_terms *terms = eval->planner.program->terms;
    instances->count = 0;
    fy_forget_if_crowded(eval);
    const fy_term *renumbered[FY_MAX_SLOTS];
    char mode[FY_MAX_SLOTS + 1] = {0};
    uint32_t count = 0;
    fy_variables variables = fy_variables_of(literal);
    FY_EACH_VARIABLE (variable, &variables) {
        mode[count] = FY_WANTED;
        FY_NEED(renumbered[variable] = fy_variable(terms, count++), error);
    }
    fy_request request = {.relation = relation, .pattern = fy_substitute(terms, literal, renumbered), .mode = mode};
    FY_NEED(request.pattern, error);
    fy_procedure *procedure;
    const fy_row *call;
    FY_TRY(fy_plan(&eval->planner, &request, &procedure, error));
    FY_TRY(fy_derive(eval, procedure, NULL, &call, error));
    return list_instances(eval, call, request.pattern, instances, error);
}

/* The rule is given the head question(Bound, Head), where Bound lists the variables that have values. */
static fy_status ask_rule(fy_eval *eval, const fy_rule *rule, const fy_term *const *bindings, bool open,
                          fy_term_vector *instances, fy_error *error) {
    fy_terms *terms = eval->planner.program->terms;
    instances->count = 0;
    fy_forget_if_crowded(eval);
    const fy_term *variables = fy_nil(terms), *values = variables;
    for (uint32_t i = 0; bindings && i < rule->variable_count; i++) {
        if (bindings[i]) {
            variables = fy_cons(terms, fy_variable(terms, i), variables);
            values = fy_cons(terms, bindings[i], values);
        }
    }
    const fy_term *name = fy_atom(terms, "question");
    fy_rule question = *rule;
    question.head = fy_compound(terms, name, 2, (const fy_term *[]){variables, rule->head});
    static const char closed_mode[] = {FY_GIVEN, FY_WANTED, 0},
                      open_mode[] = {FY_GIVEN, FY_FREE, FY_GIVEN, FY_WANTED, 0};
    fy_request request = {
        .mode = open ? open_mode : closed_mode, .ordered = true, .open = open, .only_rule = &question};
    request.pattern = fy_compound(terms, name, 2, (const fy_term *[]){fy_variable(terms, 0), fy_variable(terms, 1)});
    FY_NEED(question.head && values && request.pattern, error);
    fy_procedure *procedure;
    const fy_row *call;
    FY_TRY(fy_plan(&eval->planner, &request, &procedure, error));
    FY_TRY(fy_derive(eval, procedure, (const fy_term *[]){values, fy_nil(terms)}, &call, error));
    for (const fy_row *row = call->first; row; row = row->next)
        FY_NEED(FY_PUSH(instances, open ? row->terms[0]->args[0] : row->terms[0]), error);
    return FY_OK;
}

fy_status fy_eval_rule(fy_eval *eval, const fy_rule *rule, const fy_term *const *bindings, fy_term_vector *instances,
                       fy_error *error) {
    return ask_rule(eval, rule, bindings, false, instances, error);
}

fy_status fy_eval_rule_partly(fy_eval *eval, const fy_rule *rule, const fy_term *const *bindings,
                              fy_term_vector *instances, fy_error *error) {
    return ask_rule(eval, rule, bindings, eval->planner.program->syntax == FY_SYNTAX_PROLOG, instances, error);
}

fy_status fy_eval_check_rule(fy_eval *eval, const fy_rule *rule, size_t given, fy_error *error) {
    fy_procedure *procedure;
    fy_request request = {.relation = rule->relation, .only_rule = rule};
    return plan_general_call(eval, request, fy_functor(rule->head), rule->head->arity, given, &procedure, error);
}
