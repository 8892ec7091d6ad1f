#include "check/audit.h"

#include "check/state_checks.h"
#include "view/colour.h"

/* A prime above any number of states, so that its multiples reach each of them once. */
static const uint64_t SCATTER = 2654435761U;

enum { VIEWED_STATES = 100 };

/* An evaluator keeps the plan of each question that it is asked, so it is replaced after this many. */
enum { QUESTIONS_TO_AN_EVALUATOR = 2000 };

static bool renew_evaluator(fy_audit *audit) {
    fy_eval_free(audit->eval);
    audit->questions = 0;
    audit->eval = fy_game_evaluator(audit->game);
    if (audit->eval)
        fy_eval_set_budget(audit->eval, &audit->budget);
    return audit->eval != NULL;
}

bool fy_audit_start(fy_audit *audit, const fy_checker *checker, const fy_exploration *exploration, fy_error *error) {
    const fy_game *game = checker->game;
    *audit = (fy_audit){.checker = checker, .game = game, .exploration = exploration, .error = error};
    audit->findings = &checker->report->findings;
    audit->machine = fy_machine_new(exploration->engine, 0, &audit->budget);
    return renew_evaluator(audit) && audit->machine && FY_RESIZE(&audit->joint_move, game->roles.count);
}

void fy_audit_free(fy_audit *audit) {
    fy_eval_free(audit->eval);
    fy_machine_free(audit->machine);
    fy_arena_free(&audit->arena);
    fy_survey_free(&audit->survey);
    free(audit->joint_move.items);
    free((void *)audit->facts.items);
    free((void *)audit->moves.items);
    free((void *)audit->answers.items);
    free((void *)audit->line.items);
}

fy_status fy_audit_visit(fy_audit *audit, uint32_t state) {
    const fy_engine *engine = audit->exploration->engine;
    const uint64_t *packed = fy_exploration_state(audit->exploration, state);
    FY_TRY(fy_budget_check(&audit->budget, audit->error));
    if (audit->questions > QUESTIONS_TO_AN_EVALUATOR && !renew_evaluator(audit))
        return fy_out_of_memory(audit->error);
    FY_TRY(fy_machine_survey(audit->machine, packed, 1, &audit->survey, audit->error));
    audit->state = state;
    audit->terminal = audit->survey.terminal.items[0];
    audit->choices = audit->terminal ? 0 : fy_choice_count(&audit->survey, engine->roles, 0);
    FY_TRY(fy_engine_unpack(engine, packed, &audit->facts, audit->error));
    return fy_eval_set_state(audit->eval, audit->facts.items, audit->facts.count, audit->error);
}

fy_status fy_audit_play(fy_audit *audit, uint32_t choice) {
    const fy_engine *engine = audit->exploration->engine;
    FY_TRY(fy_budget_check(&audit->budget, audit->error));
    fy_choice_moves(&audit->survey, engine->roles, 0, choice, audit->joint_move.items);
    audit->moves.count = 0;
    FY_NEED(fy_line_append(&audit->moves, engine, audit->joint_move.items), audit->error);
    return fy_eval_set_moves(audit->eval, audit->game->roles.items, audit->moves.items, engine->roles, audit->error);
}

uint32_t fy_audit_state_at(const fy_audit *audit, size_t turn) {
    return (uint32_t)((audit->best + turn * SCATTER) % audit->exploration->count);
}

fy_status fy_audit_ask(fy_audit *audit, const fy_rule *rule, const fy_term *const *bindings, bool *answered) {
    fy_status status = fy_eval_rule(audit->eval, rule, bindings, &audit->answers, audit->error);
    audit->questions++;
    *answered = status == FY_OK;
    return status == FY_INVALID || status == FY_LIMIT ? FY_OK : status;
}

const fy_rule *fy_audit_rule(fy_audit *audit, const fy_rule *rule, const fy_term *head, const fy_goal *const *goals,
                             size_t count) {
    fy_rule part = *rule;
    part.relation = NULL;
    part.head = head;
    part.body = fy_goal_join(&audit->arena, FY_GOAL_AND, goals, count);
    return head && part.body ? fy_arena_copy(&audit->arena, &part, 1, sizeof part) : NULL;
}

static fy_status try_colours(fy_audit *audit) {
    fy_term_vector scratch = {0};
    fy_colour colour;
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < audit->answers.count; i++)
        status =
            fy_colour_of(audit->game, audit->eval, audit->answers.items[i]->args[2], &scratch, &colour, audit->error);
    free((void *)scratch.items);
    return status;
}

/* Play never calls view/3, view_colour/2 or move_label/2, so nothing else would notice an error in them. */
static fy_status try_views(fy_audit *audit, const fy_term *question) {
    const fy_engine *engine = audit->exploration->engine;
    FY_TRY(
        fy_eval_literal(audit->eval, audit->game->program.keywords[FY_VIEW], question, &audit->answers, audit->error));
    FY_TRY(try_colours(audit));
    for (size_t i = 0; i < audit->survey.moves.count; i++)
        FY_TRY(fy_eval_ask(audit->eval, FY_MOVE_LABEL, fy_engine_move_term(engine, audit->survey.moves.items[i]),
                           &audit->answers, audit->error));
    return FY_OK;
}

fy_status fy_audit_views(fy_audit *audit) {
    const fy_relation *const *keywords = audit->game->program.keywords;
    fy_terms *terms = audit->game->terms;
    const fy_term *unknowns[] = {fy_variable(terms, 0), fy_variable(terms, 1), fy_variable(terms, 2)};
    const fy_term *question = fy_compound(terms, keywords[FY_VIEW]->name, FY_COUNT(unknowns), unknowns);
    FY_NEED(question, audit->error);
    bool authored = keywords[FY_VIEW]->rules.count + keywords[FY_MOVE_LABEL]->rules.count > 0;
    audit->budget = fy_checker_budget(audit->checker, 0.05);
    for (uint32_t state = 0; authored && state < FY_MIN(audit->exploration->count, VIEWED_STATES); state++) {
        FY_TRY(fy_audit_visit(audit, state));
        fy_status status = try_views(audit, question);
        if (!fy_is_rule_error(status, audit->error)) {
            FY_TRY(status);
            continue;
        }
        fy_error cause = *audit->error;
        FY_TRY(fy_exploration_line(audit->exploration, state, &audit->line, audit->error));
        fy_set_witness(audit->findings, fy_add_rule_error(audit->findings, FY_RULE_ERROR, &cause),
                       (fy_witness){cause.span.start, &audit->line, true});
        break;
    }
    return FY_OK;
}
