#include "explain/question.h"

#include "explain/goals.h"
#include "syntax/parse.h"

/* Turns part of a question into the rule that is evaluated. */
typedef struct {
    const fy_program *program;
    fy_rule rule;
    fy_arena arena;
} rewriter;

static fy_status lower_phrase(fy_question *question, const fy_tree *tree, fy_diagnostics *diagnostics) {
    const fy_program *program = &question->game->program;
    if (tree->sentences.count == 1)
        return fy_program_query(program, tree->sentences.items[0], &question->arena, &question->rule, diagnostics);
    if (tree->sentences.count == 0) {
        fy_report_error(diagnostics, FY_NOWHERE, "expected a goal");
        return diagnostics->status;
    }
    static const char *const conjunctions[] = {
        [FY_SYNTAX_PROLOG] = "a, b", [FY_SYNTAX_KIF] = "(and a b)", [FY_SYNTAX_INFIX] = "a & b"};
    fy_suggest(fy_report_error(diagnostics, tree->sentences.items[1]->span, "expected one goal, but another follows"),
               "join goals as in %s", conjunctions[program->syntax]);
    return diagnostics->status;
}

fy_status fy_question_parse(fy_question *question, const fy_game *game, const fy_source *source,
                            fy_diagnostics *diagnostics) {
    *question = (fy_question){.game = game, .source = source};
    fy_tree tree = {0};
    fy_status status = fy_parse_phrases(source, game->program.syntax, game->terms, &tree, diagnostics);
    if (status == FY_OK)
        status = lower_phrase(question, &tree, diagnostics);
    fy_tree_free(&tree);
    return status;
}

fy_status fy_question_of(fy_question *question, const fy_game *game, const fy_relation *relation,
                         const fy_term *literal, fy_error *error) {
    *question = (fy_question){.game = game};
    fy_goal call = {.kind = FY_GOAL_CALL, .term = literal, .relation = relation};
    question->rule = (fy_rule){.head = fy_nil(game->terms), .body = fy_goal_copy(&question->arena, &call)};
    return literal && question->rule.body ? FY_OK : fy_out_of_memory(error);
}

void fy_question_free(fy_question *question) {
    fy_arena_free(&question->arena);
}

bool fy_question_asks_by_role(const fy_program *program, const fy_relation *relation) {
    const fy_relation *const *keywords = program->keywords;
    return relation == keywords[FY_LEGAL] || relation == keywords[FY_GOAL] || relation == keywords[FY_UTILITY];
}

bool fy_question_asks_freely(const fy_program *program, const fy_relation *relation) {
    return program->syntax == FY_SYNTAX_PROLOG && relation->has_cut && fy_question_asks_by_role(program, relation);
}

/* goal(R, 50) becomes role(R), goal(R, V), V = 50, or as much of that as it needs. */
static const fy_goal *call_as_play_does(rewriter *self, const fy_goal *call) {
    fy_terms *terms = self->program->terms;
    const fy_relation *roles = self->program->keywords[FY_ROLE];
    const fy_term *role = call->term->args[0];
    const fy_term *written = call->term->args[1];
    bool freed = fy_question_asks_freely(self->program, call->relation) && self->rule.variable_count < FY_MAX_VARIABLES;
    const fy_term *answer = freed ? fy_rule_add_variable(&self->rule, terms, &self->arena) : written;
    const fy_goal goals[] = {
        {.kind = FY_GOAL_CALL, .relation = roles, .term = fy_compound(terms, roles->name, 1, &role)},
        {.kind = FY_GOAL_CALL,
         .relation = call->relation,
         .term = fy_compound(terms, call->term->functor, 2, (const fy_term *[]){role, answer})},
        {.kind = FY_GOAL_UNIFY,
         .term = fy_compound(terms, fy_atom(terms, "="), 2, (const fy_term *[]){answer, written})},
    };
    const fy_goal *parts[FY_COUNT(goals)];
    size_t count = 0;
    for (size_t i = role->kind == FY_VARIABLE ? 0 : 1; i < (freed ? 3 : 2); i++)
        parts[count++] = goals[i].term ? fy_goal_copy(&self->arena, &goals[i]) : NULL;
    return fy_goal_join(&self->arena, FY_GOAL_AND, parts, count);
}

/* The copy has no spans, so that any span in an error points into the game's text. */
static const fy_goal *rewrite(rewriter *self, const fy_goal *goal) {
    if (goal->kind == FY_GOAL_CALL && fy_question_asks_by_role(self->program, goal->relation))
        return call_as_play_does(self, goal);
    const fy_goal **parts = FY_NEW(&self->arena, const fy_goal *, goal->part_count);
    if (!parts)
        return NULL;
    for (size_t i = 0; i < goal->part_count; i++) {
        parts[i] = rewrite(self, goal->parts[i]);
        if (!parts[i])
            return NULL;
    }
    fy_goal copy = *goal;
    copy.span = FY_NOWHERE;
    copy.parts = parts;
    return fy_goal_copy(&self->arena, &copy);
}

fy_status fy_question_solve(const fy_question *question, fy_eval *eval, const fy_rule *part,
                            const fy_term *const *bindings, fy_term_vector *instances, fy_error *error) {
    static const fy_span nowhere[FY_MAX_VARIABLES];
    rewriter self = {.program = &question->game->program, .rule = *part};
    const fy_term *values[FY_MAX_VARIABLES] = {0};
    for (uint32_t i = 0; bindings && i < part->variable_count; i++)
        values[i] = bindings[i];
    self.rule.span = self.rule.head_span = FY_NOWHERE;
    self.rule.variable_spans = nowhere;
    const fy_goal *body = rewrite(&self, part->body);
    self.rule.body = body;
    fy_status status = body ? fy_eval_rule(eval, &self.rule, values, instances, error) : fy_out_of_memory(error);
    fy_arena_free(&self.arena);
    return status;
}

fy_status fy_question_answers(const fy_question *question, fy_eval *eval, fy_term_vector *answers, fy_error *error) {
    return fy_question_solve(question, eval, &question->rule, NULL, answers, error);
}
