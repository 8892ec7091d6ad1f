#include "rules/builder.h"

#include "rules/missing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void report_limit(fy_builder *builder, fy_span span, const char *subject, int limit, const char *unit) {
    if (builder->diagnostics->errors > builder->rule.earlier_errors)
        return;
    fy_error error;
    fy_fail(&error, FY_LIMIT, span.end ? span : builder->rule.sentence->span, "%s has more than %d %s", subject, limit,
            unit);
    fy_report(builder->diagnostics, &error);
}

fy_relation *fy_new_relation(fy_builder *builder, const fy_term *name, size_t arity) {
    fy_program *program = builder->growing;
    fy_relation *relation = name ? FY_NEW(builder->arena, fy_relation, 1) : NULL;
    if (!relation)
        return NULL;
    *relation = (fy_relation){.name = name, .arity = (uint32_t)arity, .index = (uint32_t)program->relations.count};
    return FY_PUSH(&program->relations, relation) ? relation : NULL;
}

bool fy_publish_relation(fy_builder *builder, fy_relation *relation) {
    fy_map_entry *entry =
        fy_map_insert(&builder->growing->relations_by_name, fy_signature(relation->name, relation->arity));
    if (entry && !entry->pointer)
        entry->pointer = relation;
    return entry != NULL;
}

static fy_relation *relation_named(fy_builder *builder, const fy_term *name, size_t arity) {
    const fy_map_entry *entry = fy_map_find(&builder->program->relations_by_name, fy_signature(name, arity));
    if (entry || !builder->growing)
        return entry ? entry->pointer : NULL;
    fy_relation *relation = fy_new_relation(builder, name, arity);
    return relation && fy_publish_relation(builder, relation) ? relation : NULL;
}

fy_relation *fy_define_relation(fy_builder *builder, const fy_term *name, size_t arity) {
    fy_relation *relation = name ? relation_named(builder, name, arity) : NULL;
    if (relation)
        relation->defined = true;
    return relation;
}

bool fy_game_defines(const fy_builder *builder, const fy_node *literal) {
    const fy_relation *relation = fy_program_relation(builder->program, literal->symbol, literal->count);
    return relation && relation->defined && !literal->library;
}

void fy_start_rule(fy_builder *builder, const fy_node *sentence) {
    builder->rule = (fy_open_rule){.sentence = sentence, .earlier_errors = builder->diagnostics->errors};
}

bool fy_finish_rule(fy_builder *builder, fy_rule *rule, bool complete) {
    size_t count = rule->variable_count = builder->rule.variable_count;
    rule->variable_names = fy_arena_copy(builder->arena, (const void *)builder->variable_names, count, sizeof(char *));
    rule->variable_spans = fy_arena_copy(builder->arena, builder->variable_spans, count, sizeof(fy_span));
    bool reported = builder->diagnostics->errors > builder->rule.earlier_errors;
    if (!rule->variable_names || !rule->variable_spans || (!complete && !reported))
        fy_report_out_of_memory(builder->diagnostics);
    return complete && !reported && builder->diagnostics->status != FY_MEMORY;
}

void fy_add_rule(fy_builder *builder, fy_rule rule) {
    fy_program *program = builder->growing;
    if (!fy_finish_rule(builder, &rule, rule.head && rule.body && rule.relation))
        return;
    if (rule.body->kind == FY_GOAL_AND && rule.body->part_count == 0)
        rule.body = NULL;
    rule.index = (uint32_t)(program ? program->rules.count : rule.relation->rules.count);
    fy_relation *relation = (fy_relation *)rule.relation; /* A query's has room for its rules. */
    relation->defined = true;
    const fy_rule *kept = fy_arena_copy(builder->arena, &rule, 1, sizeof rule);
    if (!kept || (program && !FY_PUSH(&program->rules, kept)) || !FY_PUSH(&relation->rules, kept))
        fy_report_out_of_memory(builder->diagnostics);
}

const fy_term *fy_new_variable(fy_builder *builder, const char *name, fy_span span) {
    uint32_t number = builder->rule.variable_count;
    if (number == FY_MAX_VARIABLES) {
        report_limit(builder, span, "this rule", FY_MAX_VARIABLES, "variables");
        return NULL;
    }
    builder->variable_symbols[number] = NULL;
    builder->variable_names[number] = name;
    builder->variable_spans[number] = span;
    return fy_variable(builder->program->terms, builder->rule.variable_count++);
}

uint32_t fy_variable_number(const fy_builder *builder, const fy_term *symbol) {
    uint32_t number = 0;
    while (number < builder->rule.variable_count && builder->variable_symbols[number] != symbol)
        number++;
    return number;
}

static const fy_term *lower_variable(void *context, const fy_node *node) {
    fy_builder *builder = context;
    uint32_t number = fy_variable_number(builder, node->symbol);
    if (number < builder->rule.variable_count)
        return fy_variable(builder->program->terms, number);
    const fy_term *variable = fy_new_variable(builder, fy_functor(node->symbol)->name, node->span);
    if (variable && !fy_term_is(node->symbol, "_", 0))
        builder->variable_symbols[number] = node->symbol;
    return variable;
}

const fy_term *fy_lower_term(fy_builder *builder, const fy_node *node) {
    const fy_term *term = fy_node_term(node, builder->program->terms, lower_variable, builder);
    if (!term || term->depth <= FY_MAX_TERM_DEPTH)
        return term;
    report_limit(builder, node->span, "this term", FY_MAX_TERM_DEPTH, "levels of nesting");
    return NULL;
}

const fy_term *fy_lower_literal(fy_builder *builder, const fy_node *node) {
    if (node->kind != FY_NODE_CONSTANT || node->symbol->kind != FY_INTEGER)
        return fy_lower_term(builder, node);
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, node->symbol->value);
    return fy_atom(builder->program->terms, digits);
}

const fy_term *fy_make_term(fy_builder *builder, const char *name, size_t arity, const fy_term *const *args) {
    return fy_compound(builder->program->terms, fy_atom(builder->program->terms, name), arity, args);
}

fy_goal *fy_make_leaf(fy_builder *builder, fy_goal_kind kind, fy_span span, const fy_term *term) {
    fy_goal *goal = term ? FY_NEW(builder->arena, fy_goal, 1) : NULL;
    if (goal)
        *goal = (fy_goal){.kind = kind, .span = span, .term = term};
    return goal;
}

fy_goal *fy_make_branch(fy_builder *builder, fy_goal_kind kind, fy_span span, size_t count,
                        const fy_goal *const *parts) {
    fy_goal goal = {.kind = kind, .span = span, .part_count = count};
    for (size_t i = 0; i < count; i++) {
        if (!parts[i])
            return NULL;
        goal.depth = FY_MAX(goal.depth, parts[i]->depth + 1);
    }
    if (goal.depth > FY_MAX_NESTING) {
        report_limit(builder, span, "this goal", FY_MAX_NESTING, "levels of nesting");
        return NULL;
    }
    goal.parts = fy_arena_copy(builder->arena, (const void *)parts, count, sizeof(const fy_goal *));
    return goal.parts ? fy_arena_copy(builder->arena, &goal, 1, sizeof goal) : NULL;
}

const fy_goal *fy_make_chain(fy_builder *builder, fy_goal_kind kind, fy_span span, size_t count,
                             const fy_goal *const *parts) {
    return count == 1 ? parts[0] : fy_make_branch(builder, kind, span, count, parts);
}

const fy_goal *fy_make_truth(fy_builder *builder, fy_span span, bool value) {
    return fy_make_branch(builder, value ? FY_GOAL_AND : FY_GOAL_OR, span, 0, NULL);
}

const fy_goal *fy_make_call(fy_builder *builder, fy_span span, const fy_relation *relation, const fy_term *term) {
    fy_goal *goal = relation ? fy_make_leaf(builder, FY_GOAL_CALL, span, term) : NULL;
    if (goal)
        goal->relation = relation;
    return goal;
}

const fy_goal *fy_make_keyword_call(fy_builder *builder, fy_span span, fy_keyword keyword, size_t arity,
                                    const fy_term *const *args) {
    const fy_relation *relation = builder->program->keywords[keyword];
    return fy_make_call(builder, span, relation, fy_compound(builder->program->terms, relation->name, arity, args));
}

const fy_goal *fy_make_builtin(fy_builder *builder, fy_span span, const fy_term *term) {
    fy_goal *goal = fy_make_leaf(builder, FY_GOAL_BUILTIN, span, term);
    if (goal)
        goal->builtin = fy_builtin_find(builder->program->syntax, fy_functor(term)->name, term->arity);
    return goal;
}

const fy_goal *fy_make_lookup(fy_builder *builder, fy_span span, const fy_term *term) {
    if (!term)
        return NULL;
    if (fy_map_find(&builder->state_facts, fy_signature(fy_functor(term), term->arity)))
        return fy_make_keyword_call(builder, span, FY_TRUE, FY_TERMS(term));
    const fy_relation *relation = relation_named(builder, fy_functor(term), term->arity);
    if (!relation && !builder->growing)
        fy_report_unknown(builder->program, term, span, builder->diagnostics);
    return fy_make_call(builder, span, relation, term);
}

static fy_variables bound_by_every_branch(const fy_goal *choice) {
    bool conditional = choice->kind == FY_GOAL_IF, first = true;
    fy_variables common = {0};
    for (size_t i = conditional; i < choice->part_count; i++) {
        const fy_goal *branch = choice->parts[i];
        if (branch->kind == FY_GOAL_OR && branch->part_count == 0)
            continue;
        fy_variables bound =
            fy_union(fy_bound_by(branch), fy_bound_by(conditional && i == 1 ? choice->parts[0] : NULL));
        common = first ? bound : fy_common(common, bound);
        first = false;
    }
    return common;
}

fy_variables fy_bound_by(const fy_goal *goal) {
    fy_variables bound = {0};
    if (!goal)
        return bound;
    if (goal->kind == FY_GOAL_CALL || goal->kind == FY_GOAL_BUILTIN || goal->kind == FY_GOAL_UNIFY)
        return fy_variables_of(goal->term);
    if (goal->kind == FY_GOAL_AGGREGATE)
        return fy_variables_of(goal->term->args[1]);
    if (goal->kind == FY_GOAL_OR || goal->kind == FY_GOAL_IF)
        return bound_by_every_branch(goal);
    for (size_t i = 0; goal->kind == FY_GOAL_AND && i < goal->part_count; i++)
        bound = fy_union(bound, fy_bound_by(goal->parts[i]));
    return bound;
}

fy_variables fy_bound_in_some_branch(const fy_goal *goal) {
    fy_variables bound = fy_bound_by(goal);
    if (goal->kind == FY_GOAL_AND || goal->kind == FY_GOAL_OR || goal->kind == FY_GOAL_IF)
        for (size_t i = 0; i < goal->part_count; i++)
            bound = fy_union(bound, fy_bound_in_some_branch(goal->parts[i]));
    return bound;
}

const fy_term *fy_make_tuple(fy_builder *builder, const char *name, const fy_variables *set) {
    const fy_term *variables[FY_MAX_VARIABLES];
    size_t count = 0;
    for (uint32_t i = 0; i < builder->rule.variable_count; i++)
        if (fy_has(set, i))
            variables[count++] = fy_variable(builder->program->terms, i);
    return fy_make_term(builder, name, count, variables);
}
