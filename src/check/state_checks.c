#include "check/state_checks.h"

#include "syntax/pattern.h"
#include "syntax/print.h"

#include <limits.h>

enum { FAULT_KINDS = FY_GOAL_OUT_OF_RANGE + 1 };

/* One state of a batch. */
typedef struct {
    const fy_sighting *batch;
    size_t index;
} sight;

static const uint64_t *state_of(const fy_watch *watch, sight seen) {
    return seen.batch->states + seen.index * watch->engine->state_words;
}

static fy_brief_text brief(const fy_watch *watch, const fy_term *term) {
    return fy_brief(term, watch->engine->game->program.syntax);
}

/* Finds the line to a state that is about to be reported, and puts the evaluator there. */
static fy_status go_to(fy_watch *watch, sight seen, fy_error *error) {
    FY_TRY(seen.batch->line(seen.batch->context, seen.index, &watch->line, error));
    FY_TRY(fy_engine_unpack(watch->engine, state_of(watch, seen), &watch->state, error));
    return fy_eval_set_state(watch->eval, watch->state.items, watch->state.count, error);
}

static void attest(fy_watch *watch, fy_finding *finding, sight seen, uint64_t subject) {
    fy_set_witness(watch->findings, finding, (fy_witness){subject, &watch->line, seen.batch->shortest});
}

/* The rule that gives a ground literal in the evaluator's state or, if none is seen to, the first that might. */
static fy_status find_source(fy_watch *watch, fy_keyword keyword, const fy_term *const *args, fy_span *span,
                             fy_error *error) {
    const fy_game *game = watch->engine->game;
    const fy_relation *relation = game->program.keywords[keyword];
    const fy_term *literal = fy_compound(game->terms, relation->name, relation->arity, args);
    *span = FY_NOWHERE;
    for (size_t i = 0; literal && i < relation->rules.count; i++) {
        const fy_rule *rule = relation->rules.items[i];
        const fy_term *bindings[FY_MAX_VARIABLES] = {0};
        if (!fy_match(rule->head, literal, bindings))
            continue;
        fy_status status = fy_eval_rule(watch->eval, rule, bindings, &watch->answers, error);
        bool gives = status == FY_OK && watch->answers.count > 0;
        if (status == FY_MEMORY)
            return status;
        if (gives || (span->end == 0 && !fy_is_frame_rule(&game->program, rule)))
            *span = rule->head_span;
        if (gives)
            break;
    }
    return literal ? FY_OK : fy_out_of_memory(error);
}

static fy_status find_goal_source(fy_watch *watch, const fy_term *role, int value, fy_span *span, fy_error *error) {
    const fy_term *args[] = {role, fy_integer(watch->engine->game->terms, value)};
    return find_source(watch, FY_GOAL, args, span, error);
}

static fy_status describe_goals(fy_watch *watch, sight seen, fy_finding_kind kind, size_t role, fy_finding **finding,
                                fy_error *error) {
    const fy_term *name = watch->engine->game->roles.items[role];
    FY_TRY(fy_machine_goals(watch->machine, state_of(watch, seen), role, &watch->goals, error));
    int lowest = watch->goals.items[0], highest = watch->goals.items[watch->goals.count - 1];
    fy_span low, high;
    FY_TRY(find_goal_source(watch, name, lowest, &low, error));
    FY_TRY(find_goal_source(watch, name, highest, &high, error));
    if (kind == FY_GOAL_OUT_OF_RANGE) {
        *finding = fy_add_finding(watch->findings, kind, high, "%s scores %d, but goals run from 0 to 100",
                                  brief(watch, name).text, highest);
        return FY_OK;
    }
    *finding = fy_add_finding(watch->findings, kind, low, "the game ends with %zu goals for %s: this rule gives %d",
                              watch->goals.count, brief(watch, name).text, lowest);
    fy_add_note(watch->findings, *finding, high, "and this one gives %d", highest);
    return FY_OK;
}

static fy_status report_fault(fy_watch *watch, sight seen, fy_finding_kind kind, size_t role, fy_error *error) {
    const fy_game *game = watch->engine->game;
    const fy_term *name = game->roles.items[role];
    uint32_t *reported = &watch->fault_depths[kind * watch->engine->roles + role];
    if (*reported != 0 && *reported <= seen.batch->depth + 1)
        return FY_OK;
    FY_TRY(go_to(watch, seen, error));
    fy_finding *finding = NULL;
    if (kind == FY_NO_LEGAL_MOVE) {
        finding = fy_add_finding(watch->findings, kind, fy_keyword_span(game, FY_LEGAL, name),
                                 "%s has no legal move, yet the game is not over", brief(watch, name).text);
        fy_suggest(&finding->diagnostic.detail, "make such a state terminal, or give the role a move that only waits");
    } else if (kind == FY_NO_GOAL) {
        finding = fy_add_finding(watch->findings, kind, fy_keyword_span(game, FY_GOAL, name),
                                 "the game ends with no goal for %s", brief(watch, name).text);
    } else {
        FY_TRY(describe_goals(watch, seen, kind, role, &finding, error));
    }
    attest(watch, finding, seen, role);
    *reported = seen.batch->depth + 1;
    return FY_OK;
}

static bool declares(const fy_watch *watch, fy_keyword keyword) {
    const fy_relation *relation = watch->engine->game->program.keywords[keyword];
    return relation->rules.count > 0 && relation->scope == FY_STATIC && !relation->in_play;
}

/* A declaration that cannot be evaluated is given the benefit of the doubt, since play never calls it. */
static fy_status is_declared(fy_watch *watch, fy_keyword keyword, const fy_term *const *args, bool *declared,
                             fy_error *error) {
    const fy_game *game = watch->engine->game;
    const fy_relation *relation = game->program.keywords[keyword];
    const fy_term *literal = fy_compound(game->terms, relation->name, relation->arity, args);
    FY_NEED(literal, error);
    fy_status status = fy_eval_literal(watch->eval, relation, literal, &watch->answers, error);
    *declared = status != FY_OK || watch->answers.count > 0;
    return status == FY_MEMORY || status == FY_STOPPED ? status : FY_OK;
}

/* One finding stands for all the undeclared terms of a name, so only the first is worth finding a line for. */
static bool is_new_name(const fy_watch *watch, fy_finding_kind kind, const fy_term *term, uint32_t depth) {
    for (size_t i = 0; i < watch->findings->list.count; i++) {
        const fy_finding *finding = &watch->findings->list.items[i];
        if (finding->kind == kind && finding->subject == fy_functor(term)->id &&
            finding->line.count <= depth * watch->engine->roles)
            return false;
    }
    return true;
}

static fy_status meet_move(fy_watch *watch, sight seen, size_t role, fy_move move, fy_error *error) {
    const fy_game *game = watch->engine->game;
    const fy_term *args[] = {game->roles.items[role], fy_engine_move_term(watch->engine, move)};
    FY_NEED(FY_PUSH(&watch->legal, args[1]), error);
    bool declared = !declares(watch, FY_INPUT) || (game->program.operator_style && fy_term_is(args[1], "noop", 0));
    if (!declared)
        FY_TRY(is_declared(watch, FY_INPUT, args, &declared, error));
    if (declared || !is_new_name(watch, FY_UNDECLARED_MOVE, args[1], seen.batch->depth))
        return FY_OK;
    fy_span span;
    FY_TRY(go_to(watch, seen, error));
    FY_TRY(find_source(watch, FY_LEGAL, args, &span, error));
    attest(watch,
           fy_add_finding(watch->findings, FY_UNDECLARED_MOVE, span,
                          "%s is legal for %s, but input does not declare it", brief(watch, args[1]).text,
                          brief(watch, args[0]).text),
           seen, fy_functor(args[1])->id);
    return FY_OK;
}

static fy_status meet_fact(fy_watch *watch, sight seen, const fy_term *fact, fy_error *error) {
    fy_map_entry *entry = fy_map_insert(&watch->facts, FY_KEY(fact));
    FY_NEED(entry, error);
    /* Control belongs to the operator model, as noop does, rather than to the game. */
    bool declared =
        entry->index++ > 0 || (watch->engine->game->program.operator_style && fy_term_is(fact, "control", 1));
    if (!declared)
        FY_TRY(is_declared(watch, FY_BASE, &fact, &declared, error));
    if (declared || !is_new_name(watch, FY_UNDECLARED_FACT, fact, seen.batch->depth))
        return FY_OK;
    fy_span span;
    FY_TRY(go_to(watch, seen, error));
    FY_TRY(find_source(watch, seen.batch->depth == 0 ? FY_INIT : FY_NEXT, &fact, &span, error));
    if (span.end == 0)
        span = fy_keyword_span(watch->engine->game, FY_BASE, NULL);
    attest(watch,
           fy_add_finding(watch->findings, FY_UNDECLARED_FACT, span, "%s comes true, but base does not declare it",
                          brief(watch, fact).text),
           seen, fy_functor(fact)->id);
    return FY_OK;
}

static fy_status watch_facts(fy_watch *watch, sight seen, fy_error *error) {
    const uint64_t *state = state_of(watch, seen);
    bool news = !watch->engine->circuit;
    for (size_t i = 0; watch->engine->circuit && i < watch->engine->state_words; i++) {
        news |= (state[i] & ~watch->known_bits[i]) != 0;
        watch->known_bits[i] |= state[i];
    }
    if (!news)
        return FY_OK;
    FY_TRY(fy_engine_unpack(watch->engine, state, &watch->state, error));
    for (size_t i = 0; i < watch->state.count; i++)
        FY_TRY(meet_fact(watch, seen, watch->state.items[i], error));
    return FY_OK;
}

static fy_status watch_moves(fy_watch *watch, sight seen, size_t role, const fy_survey *survey, fy_error *error) {
    size_t roles = watch->engine->roles;
    const uint32_t *first = &survey->first_move.items[seen.index * roles + role];
    for (const fy_move *move = survey->moves.items + first[0]; move < survey->moves.items + first[1]; move++) {
        size_t slot = *move * roles + role;
        while (watch->known_moves.count <= slot)
            FY_NEED(FY_PUSH(&watch->known_moves, false), error);
        if (!watch->known_moves.items[slot])
            FY_TRY(meet_move(watch, seen, role, *move, error));
        watch->known_moves.items[slot] = true;
    }
    return FY_OK;
}

static fy_status watch_role(fy_watch *watch, sight seen, size_t role, const fy_survey *survey, fy_error *error) {
    size_t slot = seen.index * watch->engine->roles + role;
    if (!survey->terminal.items[seen.index])
        return survey->first_move.items[slot] == survey->first_move.items[slot + 1]
                   ? report_fault(watch, seen, FY_NO_LEGAL_MOVE, role, error)
                   : watch_moves(watch, seen, role, survey, error);
    if (survey->goal_counts.items[slot] == 0 && !watch->engine->game->program.operator_style)
        FY_TRY(report_fault(watch, seen, FY_NO_GOAL, role, error));
    if (survey->goal_counts.items[slot] > 1)
        FY_TRY(report_fault(watch, seen, FY_MANY_GOALS, role, error));
    if (survey->goals.items[slot] < 0 || survey->goals.items[slot] > FY_WIN)
        FY_TRY(report_fault(watch, seen, FY_GOAL_OUT_OF_RANGE, role, error));
    return FY_OK;
}

fy_status fy_watch_states(fy_watch *watch, const fy_sighting *sighting, const fy_survey *survey, fy_error *error) {
    bool has_base = declares(watch, FY_BASE);
    for (sight seen = {sighting, 0}; seen.index < sighting->count; seen.index++) {
        for (size_t role = 0; role < watch->engine->roles; role++)
            FY_TRY(watch_role(watch, seen, role, survey, error));
        if (has_base)
            FY_TRY(watch_facts(watch, seen, error));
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
static fy_status find_odd_goal(fy_watch *watch, bool *found, fy_error *error) {
    const fy_term_vector *roles = &watch->engine->game->roles;
    for (size_t role = 0; role < roles->count; role++) {
        fy_status status = fy_eval_ask(watch->eval, FY_GOAL, roles->items[role], &watch->answers, error);
        if (status != FY_OK)
            return status == FY_MEMORY ? status : FY_OK;
        for (size_t i = 0; i < watch->answers.count; i++) {
            const fy_term *goal = watch->answers.items[i];
            *found |= goal->kind != FY_INTEGER || goal->value < INT_MIN || goal->value > INT_MAX;
        }
    }
    return FY_OK;
}

fy_status fy_watch_failure(fy_watch *watch, const fy_sighting *sighting, const fy_error *failure, fy_error *error) {
    fy_expander expander = {.engine = watch->engine, .machine = watch->machine};
    fy_status status = FY_OK;
    sight seen = {sighting, 0};
    while (seen.index < sighting->count && (status = try_all_moves(&expander, state_of(watch, seen), error)) == FY_OK)
        seen.index++;
    fy_expander_free(&expander);
    if (status == FY_MEMORY)
        return status;
    if (!fy_is_rule_error(status, error)) {
        fy_add_rule_error(watch->findings, FY_RULE_ERROR, failure);
        return FY_OK;
    }
    fy_error cause = *error;
    bool odd_goal = false;
    FY_TRY(go_to(watch, seen, error));
    FY_TRY(find_odd_goal(watch, &odd_goal, error));
    attest(watch, fy_add_rule_error(watch->findings, odd_goal ? FY_GOAL_OUT_OF_RANGE : FY_RULE_ERROR, &cause), seen,
           (uint64_t)cause.span.end << 32);
    return FY_OK;
}

bool fy_watch_start(fy_watch *watch, const fy_engine *engine, const fy_budget *budget, fy_findings *findings) {
    *watch = (fy_watch){
        .engine = engine,
        .findings = findings,
        .machine = fy_machine_new(engine, 0, budget),
        .eval = fy_game_evaluator(engine->game),
        .fault_depths = FY_ALLOCATE(uint32_t, FAULT_KINDS * engine->roles),
        .known_bits = FY_ALLOCATE(uint64_t, engine->state_words),
    };
    if (watch->eval)
        fy_eval_set_budget(watch->eval, budget);
    return watch->machine && watch->eval && watch->fault_depths && watch->known_bits;
}

void fy_watch_free(fy_watch *watch) {
    fy_machine_free(watch->machine);
    fy_eval_free(watch->eval);
    fy_map_free(&watch->facts);
    free(watch->fault_depths);
    free(watch->known_moves.items);
    free(watch->known_bits);
    free((void *)watch->legal.items);
    free((void *)watch->state.items);
    free((void *)watch->line.items);
    free((void *)watch->answers.items);
    free(watch->goals.items);
}
