/* Operator-style games, where `move :: condition ==> effects` changes facts that otherwise persist.
 *
 *   move(X) :: p(X) ==> ~p(X) & q(X) & tick       next(q(X))   :- does(_, move(X)) & true(p(X))
 *                                                 deleted_p(X) :- does(_, move(X)) & true(p(X))
 *                                                 doing_tick   :- does(_, move(X)) & true(p(X))
 *                                                 next(p(X))   :- true(p(X)) & ~deleted_p(X)
 *   tick :: ticked                                next(ticked) :- doing_tick
 *                                                 doing_tick   :- does(_, tick)
 */
#include "rules/lower.h"

#include "base/text.h"

#include <assert.h>

/* A kind of fact or of operation. */
typedef struct {
    const fy_node *first; /* Where it was first seen. */
    fy_relation *helper;  /* The deletions of a fact, or the operations of this kind that other ones set off. */
} kind;

typedef struct {
    fy_map positions; /* By fy_signature. */
    FY_VECTOR(kind) list;
} kinds;

typedef struct {
    fy_builder *builder;
    kinds facts, operations;
    const fy_node *first_operation;
    const fy_node *open_init; /* An `init` of a variable, after which the kinds of fact are not all known. */
    fy_node control;          /* Stands for control/1, which the rules need not mention. */
} operator_game;

typedef struct condition {
    const fy_node *node;
    const struct condition *outer;
} condition;

typedef struct {
    const fy_node *sentence, *literal;
    bool deletes;
    const condition *conditions;
} effect;

typedef bool effect_visitor(operator_game *game, effect found);

bool fy_is_operation(fy_syntax syntax, const fy_node *sentence) {
    return syntax == FY_SYNTAX_INFIX && fy_node_has_form(sentence, "::", 2);
}

static bool is_named(const fy_node *node) {
    return (node->kind == FY_NODE_CONSTANT || node->kind == FY_NODE_COMPOUND) && node->symbol->kind == FY_ATOM;
}

static kind *find_kind(const kinds *known, const fy_node *node) {
    const fy_map_entry *entry = fy_map_find(&known->positions, fy_signature(node->symbol, node->count));
    return entry ? &known->list.items[entry->index] : NULL;
}

static kind *add_kind(kinds *known, const fy_node *node) {
    kind *found = find_kind(known, node);
    if (found || !FY_RESERVE(&known->list, known->list.count + 1))
        return found;
    fy_map_entry *entry = fy_map_insert(&known->positions, fy_signature(node->symbol, node->count));
    if (!entry)
        return NULL;
    entry->index = known->list.count++;
    known->list.items[entry->index] = (kind){.first = node};
    return &known->list.items[entry->index];
}

/* False when memory runs out. */
static bool visit_effects(operator_game *game, effect at, effect_visitor *visit) {
    const fy_node *node = at.literal;
    if (fy_node_has_form(node, "==>", 2)) {
        condition inner = {node->children[0], at.conditions};
        return visit_effects(game, (effect){at.sentence, node->children[1], false, &inner}, visit);
    }
    if (fy_node_has_form(node, "~", 1))
        return visit(game, (effect){at.sentence, node->children[0], true, at.conditions});
    if (!fy_node_named(node, "&"))
        return fy_node_has_form(node, "true", 0) || visit(game, at);
    for (uint32_t i = 0; i < node->count; i++)
        if (!visit_effects(game, (effect){at.sentence, node->children[i], false, at.conditions}, visit))
            return false;
    return true;
}

static bool visit_operation(operator_game *game, const fy_node *sentence, effect_visitor *visit) {
    return visit_effects(game, (effect){.sentence = sentence, .literal = sentence->children[1]}, visit);
}

/* Its name is new to the game, but the game's own rules cannot call it until they have all been lowered. */
static bool give_helper(operator_game *game, kind *owner, const char *prefix) {
    fy_builder *builder = game->builder;
    if (owner->helper)
        return true;
    fy_text name = {0};
    fy_text_format(&name, "%s_%s", prefix, owner->first->symbol->name);
    const fy_term *atom;
    do {
        atom = name.failed ? NULL : fy_atom(builder->program->terms, fy_text_string(&name));
        fy_text_add_char(&name, '_');
    } while (atom && fy_program_relation(builder->program, atom, owner->first->count));
    fy_text_free(&name);
    owner->helper = fy_new_relation(builder, atom, owner->first->count);
    return owner->helper != NULL;
}

static bool survey_effect(operator_game *game, effect found) {
    if (!is_named(found.literal))
        return true;
    kind *operation = found.deletes ? NULL : find_kind(&game->operations, found.literal);
    if (operation)
        return give_helper(game, operation, "doing");
    kind *fact = add_kind(&game->facts, found.literal);
    return fact && (!found.deletes || give_helper(game, fact, "deleted"));
}

static bool survey_sentence(operator_game *game, const fy_node *sentence) {
    const fy_node *head = fy_sentence_head(FY_SYNTAX_INFIX, sentence);
    if (!head) {
        game->first_operation = game->first_operation ? game->first_operation : sentence;
        return !is_named(sentence->children[0]) || add_kind(&game->operations, sentence->children[0]);
    }
    if (!fy_node_has_form(head, "init", 1))
        return true;
    if (is_named(head->children[0]))
        return add_kind(&game->facts, head->children[0]) != NULL;
    game->open_init = head;
    return true;
}

/* With an open `init`, any relation that is called and not defined may be a kind of fact. */
static bool survey_calls(operator_game *game, const fy_node *node) {
    if (fy_node_named(node, "&") || fy_node_named(node, "|") || fy_node_named(node, "~") || fy_node_named(node, ":-")) {
        for (uint32_t i = 0; i < node->count; i++)
            if (!survey_calls(game, node->children[i]))
                return false;
        return true;
    }
    if (fy_node_has_form(node, "::", 2) || fy_node_has_form(node, "countofall", 3))
        return survey_calls(game, node->children[1]);
    if (fy_node_has_form(node, "==>", 2))
        return survey_calls(game, node->children[0]);
    bool has_meaning = !is_named(node) || fy_game_defines(game->builder, node) || fy_is_built_in(FY_SYNTAX_INFIX, node);
    return has_meaning || find_kind(&game->operations, node) || add_kind(&game->facts, node);
}

static bool survey(operator_game *game, const fy_tree *tree) {
    for (size_t i = 0; i < tree->sentences.count; i++)
        if (!survey_sentence(game, tree->sentences.items[i]))
            return false;
    for (size_t i = 0; i < tree->sentences.count; i++) {
        const fy_node *sentence = tree->sentences.items[i];
        if ((fy_is_operation(FY_SYNTAX_INFIX, sentence) && !visit_operation(game, sentence, survey_effect)) ||
            (game->open_init && !survey_calls(game, sentence)))
            return false;
    }
    if (game->open_init) {
        game->control = (fy_node){.kind = FY_NODE_COMPOUND, .count = 1, .span = game->open_init->span};
        game->control.symbol = fy_atom(game->builder->program->terms, "control");
        if (!game->control.symbol || !survey_calls(game, &game->control))
            return false;
    }
    for (size_t i = 0; i < game->facts.list.count; i++) {
        const fy_node *fact = game->facts.list.items[i].first;
        if (!fy_game_defines(game->builder, fact) &&
            !fy_map_insert(&game->builder->state_facts, fy_signature(fact->symbol, fact->count)))
            return false;
    }
    return true;
}

static const fy_term *helper_term(fy_builder *builder, const kind *owner, const fy_term *term) {
    return term ? fy_compound(builder->program->terms, owner->helper->name, term->arity, term->args) : NULL;
}

static const fy_goal *in_control(fy_builder *builder, fy_span span, const fy_term *role) {
    return fy_make_lookup(builder, span, fy_make_term(builder, "control", FY_TERMS(role)));
}

/* The other roles play noop, which must not set off a game's own operation of that name. */
static const fy_goal *played(fy_builder *builder, fy_span span, const fy_term *move) {
    bool is_noop = move && fy_term_is(move, "noop", 0);
    const fy_term *role = fy_new_variable(builder, is_noop ? "Role" : "_", FY_NOWHERE);
    const fy_goal *does = fy_make_keyword_call(builder, FY_NOWHERE, FY_DOES, FY_TERMS(role, move));
    return is_noop ? fy_make_branch(builder, FY_GOAL_AND, FY_NOWHERE, FY_GOALS(does, in_control(builder, span, role)))
                   : does;
}

static const fy_goal *cause(operator_game *game, const fy_node *sentence, const condition *conditions) {
    fy_builder *builder = game->builder;
    if (conditions) {
        const fy_goal *earlier = cause(game, sentence, conditions->outer);
        return fy_make_branch(builder, FY_GOAL_AND, FY_NOWHERE,
                              FY_GOALS(earlier, fy_lower_goal(builder, conditions->node)));
    }
    const fy_node *action = sentence->children[0];
    const kind *operation = find_kind(&game->operations, action);
    const fy_term *term = fy_lower_term(builder, action);
    if (operation->helper)
        return fy_make_call(builder, FY_NOWHERE, operation->helper, helper_term(builder, operation, term));
    return played(builder, action->span, term);
}

static void imply(fy_builder *builder, const fy_relation *relation, const fy_term *head, fy_span head_span,
                  const fy_goal *body) {
    fy_span span = builder->rule.sentence->span;
    fy_add_rule(builder, (fy_rule){head, body, relation, .span = span, .head_span = head_span, .implied = true});
}

static void imply_keyword(fy_builder *builder, fy_keyword keyword, size_t arity, const fy_term *const *args,
                          const fy_goal *body) {
    const fy_relation *relation = builder->program->keywords[keyword];
    const fy_term *head = fy_compound(builder->program->terms, relation->name, arity, args);
    imply(builder, relation, head, builder->rule.sentence->span, body);
}

static bool require_name(fy_builder *builder, const fy_node *node, const char *place) {
    if (!fy_require_literal(builder, node, place))
        return false;
    if (!is_named(node))
        fy_report_error(builder->diagnostics, node->span, "a number cannot be %s", place);
    return is_named(node);
}

static bool lower_effect(operator_game *game, effect found) {
    fy_builder *builder = game->builder;
    if (!require_name(builder, found.literal, "an effect"))
        return true;
    fy_start_rule(builder, found.sentence);
    const fy_goal *body = cause(game, found.sentence, found.conditions);
    const fy_term *term = fy_lower_term(builder, found.literal);
    const kind *owner = find_kind(found.deletes ? &game->facts : &game->operations, found.literal);
    const fy_relation *relation = owner ? owner->helper : builder->program->keywords[FY_NEXT];
    const fy_term *head = owner ? helper_term(builder, owner, term) : fy_make_term(builder, "next", FY_TERMS(term));
    imply(builder, relation, head, found.literal->span, body);
    return builder->diagnostics->status != FY_MEMORY;
}

/* `example` with a variable for each argument. */
static const fy_term *most_general(fy_builder *builder, const fy_node *example, bool named) {
    fy_term_vector args = {0};
    fy_text name = {0};
    bool complete = true;
    for (uint32_t i = 0; complete && i < example->count; i++) {
        fy_text_truncate(&name, 0);
        fy_text_format(&name, "X%u", i + 1);
        const fy_term *atom = name.failed ? NULL : fy_atom(builder->program->terms, named ? name.bytes : "_");
        complete = atom && FY_PUSH(&args, fy_new_variable(builder, atom->name, FY_NOWHERE));
    }
    const fy_term *term =
        complete ? fy_compound(builder->program->terms, example->symbol, args.count, args.items) : NULL;
    fy_text_free(&name);
    free((void *)args.items);
    return term;
}

static const fy_goal *unless(fy_builder *builder, const fy_goal *goal, const fy_goal *exception) {
    const fy_goal *negation = fy_make_branch(builder, FY_GOAL_NOT, FY_NOWHERE, FY_GOALS(exception));
    return fy_make_branch(builder, FY_GOAL_AND, FY_NOWHERE, FY_GOALS(goal, negation));
}

/* A fact persists until it is deleted, and can be queried bare. */
static void imply_fact_rules(fy_builder *builder, const kind *fact) {
    fy_start_rule(builder, fact->first);
    const fy_term *term = most_general(builder, fact->first, true);
    const fy_goal *holds = fy_make_keyword_call(builder, FY_NOWHERE, FY_TRUE, FY_TERMS(term)), *persists = holds;
    if (fact->helper)
        persists =
            unless(builder, holds, fy_make_call(builder, FY_NOWHERE, fact->helper, helper_term(builder, fact, term)));
    imply_keyword(builder, FY_NEXT, FY_TERMS(term), persists);
    imply(builder, fy_define_relation(builder, fact->first->symbol, fact->first->count), term, fact->first->span,
          holds);
}

/* So do the facts of an open `init` that no rule mentions. */
static void imply_open_frame(operator_game *game) {
    fy_builder *builder = game->builder;
    fy_start_rule(builder, game->open_init);
    const fy_term *term = fy_new_variable(builder, "Fact", FY_NOWHERE);
    const fy_goal **cases = FY_NEW(builder->arena, const fy_goal *, game->facts.list.count);
    size_t count = 0;
    for (size_t i = 0; cases && i < game->facts.list.count; i++) {
        const kind *fact = &game->facts.list.items[i];
        if (!fact->helper)
            continue;
        const fy_term *test = fy_make_term(builder, "=", FY_TERMS(term, most_general(builder, fact->first, false)));
        cases[count++] = fy_make_leaf(builder, FY_GOAL_UNIFY, FY_NOWHERE, test);
    }
    const fy_goal *deletable = cases ? fy_make_chain(builder, FY_GOAL_OR, FY_NOWHERE, count, cases) : NULL;
    const fy_goal *holds = fy_make_keyword_call(builder, FY_NOWHERE, FY_TRUE, FY_TERMS(term));
    imply_keyword(builder, FY_NEXT, FY_TERMS(term), unless(builder, holds, deletable));
}

/* An operation that others set off can also be played as a move. */
static void imply_move_rule(fy_builder *builder, const kind *operation) {
    fy_start_rule(builder, operation->first);
    const fy_term *term = most_general(builder, operation->first, true);
    const fy_goal *body = played(builder, operation->first->span, term);
    imply(builder, operation->helper, helper_term(builder, operation, term), operation->first->span, body);
}

/* Gives `keyword` the moves that `source` lists, and noop. Legal moves depend on who is in control; inputs do not. */
static void imply_moves(operator_game *game, fy_keyword keyword, const char *source) {
    fy_builder *builder = game->builder;
    const fy_term *name = fy_atom(builder->program->terms, source);
    const fy_relation *listed = name ? fy_program_relation(builder->program, name, 1) : NULL;
    if (name && keyword == FY_INPUT && !(listed && listed->defined))
        return;
    fy_node site = {.span = listed && listed->rules.count ? listed->rules.items[0]->head_span
                                                          : game->first_operation->children[0]->span};
    fy_start_rule(builder, &site);
    const fy_term *role = fy_new_variable(builder, "Role", FY_NOWHERE);
    const fy_goal *is_role = fy_make_keyword_call(builder, FY_NOWHERE, FY_ROLE, FY_TERMS(role));
    const fy_goal *moves = keyword == FY_LEGAL ? in_control(builder, site.span, role) : is_role;
    imply_keyword(builder, keyword, FY_TERMS(role, fy_atom(builder->program->terms, "noop")),
                  keyword == FY_LEGAL ? unless(builder, is_role, moves) : is_role);
    const fy_term *move = fy_new_variable(builder, "Move", FY_NOWHERE);
    const fy_goal *listing = fy_make_lookup(builder, site.span, fy_make_term(builder, source, FY_TERMS(move)));
    imply_keyword(builder, keyword, FY_TERMS(role, move),
                  fy_make_branch(builder, FY_GOAL_AND, FY_NOWHERE, FY_GOALS(moves, listing)));
    builder->rule.sentence = NULL;
}

static bool imply_rules(operator_game *game) {
    fy_builder *builder = game->builder;
    imply_moves(game, FY_LEGAL, "legal");
    imply_moves(game, FY_INPUT, "action");
    if (game->open_init)
        imply_open_frame(game);
    for (size_t i = 0; i < game->facts.list.count; i++) {
        const kind *fact = &game->facts.list.items[i];
        imply_fact_rules(builder, fact);
        if (fact->helper && !fy_publish_relation(builder, fact->helper))
            return false;
    }
    for (size_t i = 0; i < game->operations.list.count; i++) {
        const kind *operation = &game->operations.list.items[i];
        if (!operation->helper)
            continue;
        imply_move_rule(builder, operation);
        if (!fy_publish_relation(builder, operation->helper))
            return false;
    }
    return true;
}

void fy_lower_operator_game(fy_builder *builder, const fy_tree *tree) {
    operator_game game = {.builder = builder};
    bool complete = survey(&game, tree);
    assert(!complete || game.first_operation);
    for (size_t i = 0; complete && i < tree->sentences.count; i++) {
        const fy_node *sentence = tree->sentences.items[i];
        if (!fy_is_operation(FY_SYNTAX_INFIX, sentence))
            fy_lower_sentence(builder, sentence);
        else if (require_name(builder, sentence->children[0], "an operation"))
            complete = visit_operation(&game, sentence, lower_effect);
    }
    if (!complete || (builder->diagnostics->status == FY_OK && !imply_rules(&game)))
        fy_report_out_of_memory(builder->diagnostics);
    fy_map_free(&game.facts.positions);
    fy_map_free(&game.operations.positions);
    free(game.facts.list.items);
    free(game.operations.list.items);
}
