/* Calls of definitions: one of the prelude's `=>` clauses is put in the goal's place, and any other gets an instance.
 */
#include "rules/expand/expand.h"

#include <stdatomic.h>

enum { MOST_GENERATIONS = 256, FEW_GENERATIONS = 4 };

static const fy_goal *as_written(fy_builder *builder, const fy_goal *goal, const fy_node *call) {
    return call->library || call->passed ? goal : fy_with_wording(builder, goal, call);
}

static const fy_goal *lower_inline(fy_builder *builder, const fy_node *node, const fy_definition *definition) {
    const fy_node *call = fy_copy_once(&(fy_copier){.builder = builder, .names_anonymous = true}, node);
    for (const fy_clause_node *clause = definition->first; call && clause; clause = clause->next) {
        fy_copier copier = {
            .builder = builder, .renames = true, .library = true, .span = &node->span, .variable_span = &FY_NOWHERE};
        bool fits = fy_fit_pattern(&copier, clause->sentence->children[0], call) == FY_FITS;
        const fy_node *body = fy_copy_once(&copier, fits ? clause->sentence->children[1] : NULL);
        if (fits)
            return body ? as_written(builder, fy_lower_goal(builder, body), call) : NULL;
    }
    /* The forms that are missing are reported with the built-ins that are. */
    return call ? fy_make_lookup(builder, node->span, fy_lower_term(builder, call)) : NULL;
}

typedef struct {
    fy_terms *terms;
    fy_map numbers;
} numbering;

static const fy_term *number_variable(void *context, const fy_node *variable) {
    numbering *self = context;
    size_t count = self->numbers.count;
    fy_map_entry *entry = fy_map_insert(&self->numbers, FY_KEY(variable->symbol));
    if (entry && self->numbers.count > count)
        entry->index = count;
    return entry ? fy_variable(self->terms, (uint32_t)entry->index) : NULL;
}

/* Equal for calls that differ only in their data and in the names of their variables. */
static const fy_term *key_of(fy_builder *builder, const fy_instance_request *request) {
    numbering variables = {.terms = builder->program->terms};
    const fy_term *call = fy_node_term(request->call, variables.terms, number_variable, &variables);
    fy_map_free(&variables.numbers);
    int64_t place = request->definition->declared ? -1 : (int64_t)request->site.start;
    return fy_cons(variables.terms, fy_integer(variables.terms, place), call);
}

static bool has_variable_of(const fy_node *node, const fy_map *variables) {
    for (uint32_t i = 0; i < node->count; i++)
        if (has_variable_of(node->children[i], variables))
            return true;
    return node->kind == FY_NODE_VARIABLE && fy_map_find(variables, FY_KEY(node->symbol));
}

/* The call with fresh variables in its goals, and [] for its data. Data that shares a variable with them stays, so that
 * a helper's bagof can tell its template's variables from the others; but a recursion must not make it grow for ever. A
 * query's spans mean nothing in the game's rules, but a variable without one would be taken for lowering's own. */
static const fy_node *goals_of(fy_builder *builder, const fy_node *node, const fy_definition *definition) {
    static const fy_span first_byte = {0, 1};
    fy_copier copier = {.builder = builder, .renames = true, .names_anonymous = true, .passed = true};
    copier.span = builder->growing ? NULL : &FY_NOWHERE;
    copier.variable_span = builder->growing ? NULL : &first_byte;
    const fy_node *data =
        fy_remake_node(builder, &(fy_node){FY_NODE_CONSTANT, .symbol = fy_nil(builder->program->terms)}, 0, NULL);
    const fy_node **parts = FY_NEW(&builder->expansion->arena, const fy_node *, node->count);
    for (uint32_t i = 0; parts && i < node->count; i++)
        parts[i] = definition->uses[i] == FY_AS_DATA ? data : fy_copy_node(&copier, node->children[i]);
    bool is_early = builder->expansion->current.generation < FEW_GENERATIONS;
    for (uint32_t i = 0; parts && definition->declared && i < node->count; i++)
        if (parts[i] == data && (is_early || node->children[i]->count == 0) &&
            has_variable_of(node->children[i], &copier.values))
            parts[i] = fy_copy_node(&copier, node->children[i]);
    fy_map_free(&copier.values);
    return parts ? fy_remake_node(builder, node, node->count, parts) : NULL;
}

/* A query's relation is not analysed, so but for its scope the worst is assumed of it. Plans are kept by index, and may
 * outlive it. */
static fy_relation *new_query_relation(fy_builder *builder, const fy_node *call, const fy_definition *definition) {
    fy_relation *relation = FY_NEW(builder->arena, fy_relation, 1);
    const fy_rule **rules = FY_NEW(builder->arena, const fy_rule *, definition->clause_count);
    if (!relation || !rules)
        return NULL;
    const fy_program *program = builder->program;
    uint32_t index = (uint32_t)program->relations.count + atomic_fetch_add(program->query_relations, 1);
    *relation = (fy_relation){call->symbol,
                              call->count,
                              index,
                              {rules, 0, definition->clause_count},

                              .component = UINT32_MAX,
                              .recursive = true,
                              .may_loop = true,
                              .has_cut = true};
    return relation;
}

static fy_relation *new_instance(fy_builder *builder, fy_instance_request request) {
    const fy_definition *definition = request.definition;
    if (request.generation > MOST_GENERATIONS && !fy_exhaust(builder, request.site))
        return NULL;
    fy_relation *relation = request.relation = builder->growing
                                                   ? fy_new_relation(builder, request.call->symbol, request.call->count)
                                                   : new_query_relation(builder, request.call, definition);
    if (!relation || !FY_PUSH(&builder->expansion->requests, request))
        return NULL;
    relation->defined = true;
    relation->library = !definition->declared;
    relation->specialised = definition->takes_goals;
    if (definition->declared) {
        relation->tabling = definition->declared->tabling;
        relation->moded_argument = definition->declared->moded_argument;
        relation->table_span = definition->declared->table_span;
    }
    return relation;
}

static const fy_goal *call_instance(fy_builder *builder, const fy_node *node) {
    struct fy_expansion *expansion = builder->expansion;
    const fy_definition *definition = fy_definition_of(builder, node, node->count);
    fy_instance_request request = {.definition = definition, .call = goals_of(builder, node, definition)};
    request.site = !builder->growing ? FY_NOWHERE : node->span.end ? node->span : expansion->current.site;
    request.generation = expansion->current.generation + 1;
    const fy_term *key = request.call ? key_of(builder, &request) : NULL;
    fy_map_entry *entry = key ? fy_map_insert(&expansion->instances, FY_KEY(key)) : NULL;
    if (entry && !entry->pointer)
        entry->pointer = new_instance(builder, request);
    return fy_make_call(builder, node->span, entry ? entry->pointer : NULL, fy_lower_term(builder, node));
}

bool fy_lower_defined(fy_builder *builder, const fy_node *node, const fy_goal **goal) {
    const fy_definition *definition = fy_definition_of(builder, node, node->count);
    if (!definition)
        return false;
    for (uint32_t i = 0; i < node->count; i++) {
        if (definition->uses[i] != FY_AS_DATA && node->children[i]->kind == FY_NODE_VARIABLE) {
            *goal = fy_lower_goal(builder, node->children[i]);
            return true;
        }
    }
    bool is_inline = !definition->declared && fy_node_named(definition->first->sentence, "=>");
    *goal = is_inline ? lower_inline(builder, node, definition) : fy_lower_closed(builder, node, call_instance);
    return true;
}

static void lower_clause(fy_builder *builder, const fy_instance_request *request, const fy_node *sentence) {
    const fy_node *head = fy_sentence_head(FY_SYNTAX_PROLOG, sentence);
    fy_copier copier = {.builder = builder};
    bool applies = true;
    for (uint32_t i = 0; applies && i < head->count; i++)
        applies = (request->definition->uses[i] == FY_AS_DATA && fy_is_nil(request->call->children[i]->symbol)) ||
                  fy_fit_pattern(&copier, head->children[i], request->call->children[i]) != FY_CLASHES;
    const fy_node *clause = fy_copy_once(&copier, applies ? sentence : NULL);
    fy_rule rule = {.relation = request->relation, .span = sentence->span, .head_span = head->span, .implied = true};
    if (request->relation->library)
        rule.span = rule.head_span = request->site;
    if (clause)
        fy_lower_rule(builder, clause, rule);
    else if (applies && !builder->expansion->exhausted)
        fy_report_out_of_memory(builder->diagnostics);
}

static fy_scope scope_of(const fy_goal *goal) {
    fy_scope scope = goal && goal->kind == FY_GOAL_CALL ? goal->relation->scope : FY_STATIC;
    for (size_t i = 0; goal && i < goal->part_count; i++) {
        fy_scope inner = scope_of(goal->parts[i]);
        scope = FY_MAX(scope, inner);
    }
    return scope;
}

/* Each of a query's relations is taken to depend on whatever any of them calls. */
static void set_query_scopes(const struct fy_expansion *expansion) {
    fy_scope widest = FY_STATIC;
    for (size_t i = 0; i < expansion->requests.count; i++) {
        const fy_rule_vector *rules = &expansion->requests.items[i].relation->rules;
        for (size_t j = 0; j < rules->count; j++) {
            fy_scope scope = scope_of(rules->items[j]->body);
            widest = FY_MAX(widest, scope);
        }
    }
    for (size_t i = 0; i < expansion->requests.count; i++)
        expansion->requests.items[i].relation->scope = widest;
}

void fy_lower_instances(fy_builder *builder) {
    struct fy_expansion *expansion = builder->expansion;
    for (size_t i = 0; i < expansion->requests.count && builder->diagnostics->status == FY_OK; i++) {
        fy_instance_request request = expansion->current = expansion->requests.items[i];
        for (const fy_clause_node *clause = request.definition->first; clause; clause = clause->next)
            lower_clause(builder, &request, clause->sentence);
    }
    expansion->current = (fy_instance_request){0};
    if (!builder->growing)
        set_query_scopes(expansion);
}
