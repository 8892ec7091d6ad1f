#include "check/state_checks.h"

#include "game/position.h"
#include "syntax/pattern.h"
#include "syntax/print.h"

#include <limits.h>

enum { FAULT_KINDS = FY_GOAL_OUT_OF_RANGE + 1 };

/* One state of a batch. */
typedef struct {
    const fy_reached_states *batch;
    size_t index;
} sight;

static const uint64_t *state_of(const fy_state_checker *checks, sight seen) {
    return seen.batch->states + seen.index * checks->engine->state_words;
}

static fy_brief_text brief(const fy_state_checker *checks, const fy_term *term) {
    return fy_brief(term, checks->engine->game->program.syntax);
}

/* Finds the line to a state that is about to be reported, and puts the evaluator there. */
static fy_status go_to(fy_state_checker *checks, sight seen, fy_error *error) {
    FY_TRY(seen.batch->line(seen.batch->context, seen.index, &checks->line, error));
    FY_TRY(fy_engine_unpack(checks->engine, state_of(checks, seen), &checks->state, error));
    return fy_eval_set_state(checks->eval, checks->state.items, checks->state.count, error);
}

static void attest(fy_state_checker *checks, fy_finding *finding, sight seen, uint64_t subject) {
    fy_set_witness(checks->findings, finding, (fy_witness){subject, &checks->line, seen.batch->shortest});
}

/* The rule that gives a ground literal in the evaluator's state or, if none is seen to, the first that might. */
static fy_status find_source(fy_state_checker *checks, fy_keyword keyword, const fy_term *const *args, fy_span *span,
                             fy_error *error) {
    const fy_game *game = checks->engine->game;
    const fy_relation *relation = game->program.keywords[keyword];
    const fy_term *literal = fy_compound(game->terms, relation->name, relation->arity, args);
    *span = FY_NOWHERE;
    for (size_t i = 0; literal && i < relation->rules.count; i++) {
        const fy_rule *rule = relation->rules.items[i];
        const fy_term *bindings[FY_MAX_VARIABLES] = {0};
        if (!fy_match(rule->head, literal, bindings))
            continue;
        fy_status status = fy_eval_rule(checks->eval, rule, bindings, &checks->answers, error);
        bool gives = status == FY_OK && checks->answers.count > 0;
        if (status == FY_MEMORY)
            return status;
        if (gives || (span->end == 0 && !fy_is_frame_rule(&game->program, rule)))
            *span = rule->head_span;
        if (gives)
            break;
    }
    return literal ? FY_OK : fy_out_of_memory(error);
}

static fy_status find_goal_source(fy_state_checker *checks, const fy_term *role, int value, fy_span *span,
                                  fy_error *error) {
    const fy_term *args[] = {role, fy_integer(checks->engine->game->terms, value)};
    return find_source(checks, FY_GOAL, args, span, error);
}

static fy_status describe_goals(fy_state_checker *checks, sight seen, fy_finding_kind kind, size_t role,
                                fy_finding **finding, fy_error *error) {
    const fy_term *name = checks->engine->game->roles.items[role];
    FY_TRY(fy_machine_goals(checks->machine, state_of(checks, seen), role, &checks->goals, error));
    int lowest = checks->goals.items[0], highest = checks->goals.items[checks->goals.count - 1];
    fy_span low, high;
    FY_TRY(find_goal_source(checks, name, lowest, &low, error));
    FY_TRY(find_goal_source(checks, name, highest, &high, error));
    if (kind == FY_GOAL_OUT_OF_RANGE) {
        *finding = fy_add_finding(checks->findings, kind, high, "%s scores %d, but goals run from 0 to 100",
                                  brief(checks, name).text, highest);
        return FY_OK;
    }
    *finding = fy_add_finding(checks->findings, kind, low, "the game ends with %zu goals for %s: this rule gives %d",
                              checks->goals.count, brief(checks, name).text, lowest);
    fy_add_note(checks->findings, *finding, high, "and this one gives %d", highest);
    return FY_OK;
}

static fy_status report_fault(fy_state_checker *checks, sight seen, fy_finding_kind kind, size_t role,
                              fy_error *error) {
    const fy_game *game = checks->engine->game;
    const fy_term *name = game->roles.items[role];
    uint32_t *reported = &checks->fault_depths[kind * checks->engine->roles + role];
    if (*reported != 0 && *reported <= seen.batch->depth + 1)
        return FY_OK;
    FY_TRY(go_to(checks, seen, error));
    fy_finding *finding = NULL;
    if (kind == FY_NO_LEGAL_MOVE) {
        finding = fy_add_finding(checks->findings, kind, fy_keyword_span(game, FY_LEGAL, name),
                                 "%s has no legal move, yet the game is not over", brief(checks, name).text);
        fy_suggest(&finding->diagnostic.detail, "make such a state terminal, or give the role a move that only waits");
        fy_suggest_waiting(game, &checks->state, role, &finding->diagnostic.detail);
    } else if (kind == FY_NO_GOAL) {
        finding = fy_add_finding(checks->findings, kind, fy_keyword_span(game, FY_GOAL, name),
                                 "the game ends with no goal for %s", brief(checks, name).text);
    } else {
        FY_TRY(describe_goals(checks, seen, kind, role, &finding, error));
    }
    attest(checks, finding, seen, role);
    *reported = seen.batch->depth + 1;
    return FY_OK;
}

static bool declares(const fy_state_checker *checks, fy_keyword keyword) {
    const fy_relation *relation = checks->engine->game->program.keywords[keyword];
    return relation->rules.count > 0 && relation->scope == FY_STATIC && !relation->in_play;
}

/* A declaration that cannot be evaluated is given the benefit of the doubt, since play never calls it. */
static fy_status is_declared(fy_state_checker *checks, fy_keyword keyword, const fy_term *const *args, bool *declared,
                             fy_error *error) {
    const fy_game *game = checks->engine->game;
    const fy_relation *relation = game->program.keywords[keyword];
    const fy_term *literal = fy_compound(game->terms, relation->name, relation->arity, args);
    FY_NEED(literal, error);
    fy_status status = fy_eval_literal(checks->eval, relation, literal, &checks->answers, error);
    *declared = status != FY_OK || checks->answers.count > 0;
    return status == FY_MEMORY || status == FY_STOPPED ? status : FY_OK;
}

/* One finding stands for all the undeclared terms of a name, so only the first is worth finding a line for. */
static bool is_new_name(const fy_state_checker *checks, fy_finding_kind kind, const fy_term *term, uint32_t depth) {
    for (size_t i = 0; i < checks->findings->list.count; i++) {
        const fy_finding *finding = &checks->findings->list.items[i];
        if (finding->kind == kind && finding->subject == fy_functor(term)->id &&
            finding->line.count <= depth * checks->engine->roles)
            return false;
    }
    return true;
}

static fy_status meet_move(fy_state_checker *checks, sight seen, size_t role, fy_move move, fy_error *error) {
    const fy_game *game = checks->engine->game;
    const fy_term *args[] = {game->roles.items[role], fy_engine_move_term(checks->engine, move)};
    FY_NEED(FY_PUSH(&checks->legal, args[1]), error);
    bool declared = !declares(checks, FY_INPUT) || (game->program.operator_style && fy_term_is(args[1], "noop", 0));
    if (!declared)
        FY_TRY(is_declared(checks, FY_INPUT, args, &declared, error));
    if (declared || !is_new_name(checks, FY_UNDECLARED_MOVE, args[1], seen.batch->depth))
        return FY_OK;
    fy_span span;
    FY_TRY(go_to(checks, seen, error));
    FY_TRY(find_source(checks, FY_LEGAL, args, &span, error));
    attest(checks,
           fy_add_finding(checks->findings, FY_UNDECLARED_MOVE, span,
                          "%s is legal for %s, but input does not declare it", brief(checks, args[1]).text,
                          brief(checks, args[0]).text),
           seen, fy_functor(args[1])->id);
    return FY_OK;
}

static fy_status meet_fact(fy_state_checker *checks, sight seen, const fy_term *fact, fy_error *error) {
    fy_map_entry *entry = fy_map_insert(&checks->facts, FY_KEY(fact));
    FY_NEED(entry, error);
    /* Control belongs to the operator model, as noop does, rather than to the game. */
    bool declared =
        entry->index++ > 0 || (checks->engine->game->program.operator_style && fy_term_is(fact, "control", 1));
    if (!declared)
        FY_TRY(is_declared(checks, FY_BASE, &fact, &declared, error));
    if (declared || !is_new_name(checks, FY_UNDECLARED_FACT, fact, seen.batch->depth))
        return FY_OK;
    fy_span span;
    FY_TRY(go_to(checks, seen, error));
    FY_TRY(find_source(checks, seen.batch->depth == 0 ? FY_INIT : FY_NEXT, &fact, &span, error));
    if (span.end == 0)
        span = fy_keyword_span(checks->engine->game, FY_BASE, NULL);
    attest(checks,
           fy_add_finding(checks->findings, FY_UNDECLARED_FACT, span, "%s comes true, but base does not declare it",
                          brief(checks, fact).text),
           seen, fy_functor(fact)->id);
    return FY_OK;
}

static fy_status check_facts(fy_state_checker *checks, sight seen, fy_error *error) {
    const uint64_t *state = state_of(checks, seen);
    bool news = !checks->engine->circuit;
    for (size_t i = 0; checks->engine->circuit && i < checks->engine->state_words; i++) {
        news |= (state[i] & ~checks->known_bits[i]) != 0;
        checks->known_bits[i] |= state[i];
    }
    if (!news)
        return FY_OK;
    FY_TRY(fy_engine_unpack(checks->engine, state, &checks->state, error));
    for (size_t i = 0; i < checks->state.count; i++)
        FY_TRY(meet_fact(checks, seen, checks->state.items[i], error));
    return FY_OK;
}

static fy_status check_moves(fy_state_checker *checks, sight seen, size_t role, const fy_survey *survey,
                             fy_error *error) {
    size_t roles = checks->engine->roles;
    const uint32_t *first = &survey->first_move.items[seen.index * roles + role];
    for (const fy_move *move = survey->moves.items + first[0]; move < survey->moves.items + first[1]; move++) {
        size_t slot = *move * roles + role;
        while (checks->known_moves.count <= slot)
            FY_NEED(FY_PUSH(&checks->known_moves, false), error);
        if (!checks->known_moves.items[slot])
            FY_TRY(meet_move(checks, seen, role, *move, error));
        checks->known_moves.items[slot] = true;
    }
    return FY_OK;
}

static fy_status check_role(fy_state_checker *checks, sight seen, size_t role, const fy_survey *survey,
                            fy_error *error) {
    size_t slot = seen.index * checks->engine->roles + role;
    if (!survey->terminal.items[seen.index])
        return survey->first_move.items[slot] == survey->first_move.items[slot + 1]
                   ? report_fault(checks, seen, FY_NO_LEGAL_MOVE, role, error)
                   : check_moves(checks, seen, role, survey, error);
    if (role == checks->engine->game->chance)
        return FY_OK;
    if (survey->goal_counts.items[slot] == 0 && !checks->engine->game->program.operator_style)
        FY_TRY(report_fault(checks, seen, FY_NO_GOAL, role, error));
    if (survey->goal_counts.items[slot] > 1)
        FY_TRY(report_fault(checks, seen, FY_MANY_GOALS, role, error));
    if (survey->goals.items[slot] < 0 || survey->goals.items[slot] > FY_WIN)
        FY_TRY(report_fault(checks, seen, FY_GOAL_OUT_OF_RANGE, role, error));
    return FY_OK;
}

fy_status fy_check_states(fy_state_checker *checks, const fy_reached_states *reached, const fy_survey *survey,
                          fy_error *error) {
    bool has_base = declares(checks, FY_BASE);
    for (sight seen = {reached, 0}; seen.index < reached->count; seen.index++) {
        for (size_t role = 0; role < checks->engine->roles; role++)
            FY_TRY(check_role(checks, seen, role, survey, error));
        if (has_base)
            FY_TRY(check_facts(checks, seen, error));
    }
    return FY_OK;
}

bool fy_is_rule_error(fy_status status, const fy_error *error) {
    return status == FY_INVALID || (status == FY_LIMIT && error->span.end != 0);
}

static fy_status try_all_moves(fy_expander *expander, const uint64_t *state, fy_error *error) {
    FY_TRY(fy_expander_begin(expander, state, 1, error));
    while (!fy_expander_done(expander))
        FY_TRY(fy_expander_next(expander, error));
    return FY_OK;
}

/* The machine refuses a goal that is not a number, but that has a finding of its own. */
static fy_status find_odd_goal(fy_state_checker *checks, bool *found, fy_error *error) {
    const fy_term_vector *roles = &checks->engine->game->roles;
    for (size_t role = 0; role < roles->count; role++) {
        fy_status status = fy_eval_ask(checks->eval, FY_GOAL, roles->items[role], &checks->answers, error);
        if (status != FY_OK)
            return status == FY_MEMORY ? status : FY_OK;
        for (size_t i = 0; i < checks->answers.count; i++) {
            const fy_term *goal = checks->answers.items[i];
            *found |= goal->kind != FY_INTEGER || goal->value < INT_MIN || goal->value > INT_MAX;
        }
    }
    return FY_OK;
}

fy_status fy_report_rule_error(fy_state_checker *checks, const fy_reached_states *reached, const fy_error *failure,
                               fy_error *error) {
    fy_expander expander = {.engine = checks->engine, .machine = checks->machine};
    fy_status status = FY_OK;
    sight seen = {reached, 0};
    while (seen.index < reached->count && (status = try_all_moves(&expander, state_of(checks, seen), error)) == FY_OK)
        seen.index++;
    fy_expander_free(&expander);
    if (status == FY_MEMORY)
        return status;
    if (!fy_is_rule_error(status, error)) {
        fy_add_rule_error(checks->findings, FY_RULE_ERROR, failure);
        return FY_OK;
    }
    fy_error cause = *error;
    bool odd_goal = false;
    FY_TRY(go_to(checks, seen, error));
    FY_TRY(find_odd_goal(checks, &odd_goal, error));
    attest(checks, fy_add_rule_error(checks->findings, odd_goal ? FY_GOAL_OUT_OF_RANGE : FY_RULE_ERROR, &cause), seen,
           (uint64_t)cause.span.end << 32);
    return FY_OK;
}

bool fy_state_checker_start(fy_state_checker *checks, const fy_engine *engine, const fy_budget *budget,
                            fy_findings *findings) {
    *checks = (fy_state_checker){
        .engine = engine,
        .findings = findings,
        .machine = fy_machine_new(engine, 0, budget),
        .eval = fy_game_evaluator(engine->game),
        .fault_depths = FY_ALLOCATE(uint32_t, FAULT_KINDS * engine->roles),
        .known_bits = FY_ALLOCATE(uint64_t, engine->state_words),
    };
    if (checks->eval)
        fy_eval_set_budget(checks->eval, budget);
    return checks->machine && checks->eval && checks->fault_depths && checks->known_bits;
}

void fy_state_checker_free(fy_state_checker *checks) {
    fy_machine_free(checks->machine);
    fy_eval_free(checks->eval);
    fy_map_free(&checks->facts);
    free(checks->fault_depths);
    free(checks->known_moves.items);
    free(checks->known_bits);
    free((void *)checks->legal.items);
    free((void *)checks->state.items);
    free((void *)checks->line.items);
    free((void *)checks->answers.items);
    free(checks->goals.items);
}
