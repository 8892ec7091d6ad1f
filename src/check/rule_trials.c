#include "check/audit.h"

#include "syntax/pattern.h"

/* Probes are given up once they have gone this long without news, if at that pace they cannot finish. */
static const double PATIENCE_SECONDS = 0.3;

static bool needs_moves(const fy_goal *goal) {
    bool needs = goal->kind == FY_GOAL_CALL && goal->relation->scope == FY_PER_MOVE;
    for (size_t i = 0; i < goal->part_count && !needs; i++)
        needs = needs_moves(goal->parts[i]);
    return needs;
}

/* A rule has not fired where its head is false. That question is planned only once, so it is much the quicker. */
static fy_status rule_out(fy_audit *audit, const fy_rule_trial *trial, bool *out) {
    const fy_rule *rule = trial->rule;
    if (rule != trial->original || !rule->head->ground || rule->relation->has_cut)
        return FY_OK;
    fy_status status = fy_eval_literal(audit->eval, rule->relation, rule->head, &audit->answers, audit->error);
    *out = status == FY_OK && audit->answers.count == 0;
    return status == FY_MEMORY ? status : FY_OK;
}

bool fy_trial_bindings(const fy_audit *audit, const fy_rule *rule, const fy_term *call, const fy_term **bindings) {
    const fy_term *head = rule->head;
    for (uint32_t i = 0; call && i < head->arity; i++)
        if (call->args[i]->ground)
            fy_match(head->args[i], call->args[i], bindings);
    return fy_takes_role(&audit->game->program, rule->relation) && head->args[0]->kind == FY_VARIABLE &&
           !bindings[head->args[0]->variable];
}

static bool answers_call(const fy_audit *audit, const fy_term *call) {
    for (size_t i = 0; i < audit->answers.count; i++)
        if (!call || fy_may_unify(audit->answers.items[i], call))
            return true;
    return false;
}

static fy_status try_trial(fy_audit *audit, fy_rule_trial *trial) {
    bool out = false;
    FY_TRY(rule_out(audit, trial, &out));
    if (out)
        return FY_OK;
    /* A whole rule is asked as play asks it, since a cut or a condition may choose otherwise once the answer is given.
     */
    bool whole = trial->rule == trial->original;
    const fy_term *bindings[FY_MAX_VARIABLES] = {0};
    bool each_role = fy_trial_bindings(audit, trial->original, whole ? NULL : trial->call, bindings);
    for (size_t role = 0; role < (each_role ? audit->game->roles.count : 1) && trial->verdict == FY_NOT_SEEN; role++) {
        if (each_role)
            bindings[trial->original->head->args[0]->variable] = audit->game->roles.items[role];
        bool answered = false;
        FY_TRY(fy_audit_ask(audit, trial->rule, bindings, &answered));
        trial->verdict = !answered                                         ? FY_CANNOT_TELL
                         : answers_call(audit, whole ? trial->call : NULL) ? FY_SEEN
                                                                           : FY_NOT_SEEN;
    }
    return FY_OK;
}

typedef FY_VECTOR(fy_rule_trial *) trial_list;

/* Tries each trial, and keeps those that are still open. */
static fy_status try_trials(fy_audit *audit, trial_list *open) {
    size_t kept = 0;
    for (size_t i = 0; i < open->count; i++) {
        fy_rule_trial *trial = open->items[i];
        if (audit->terminal || !trial->at_end)
            FY_TRY(try_trial(audit, trial));
        if (trial->verdict == FY_NOT_SEEN)
            open->items[kept++] = trial;
    }
    open->count = kept;
    return FY_OK;
}

static fy_status sweep(fy_audit *audit, trial_list *of_states, trial_list *of_moves) {
    size_t total = audit->exploration->count, news_turn = 0;
    double news_time = fy_wall_seconds();
    for (size_t turn = 0; turn < total && of_states->count + of_moves->count > 0; turn++) {
        size_t open = of_states->count + of_moves->count;
        FY_TRY(fy_audit_visit(audit, fy_audit_state_at(audit, turn)));
        FY_TRY(try_trials(audit, of_states));
        for (uint32_t choice = 0; choice < audit->choices && of_moves->count > 0; choice++) {
            FY_TRY(fy_audit_play(audit, choice));
            FY_TRY(try_trials(audit, of_moves));
        }
        double now = fy_wall_seconds();
        if (of_states->count + of_moves->count < open) {
            news_turn = turn;
            news_time = now;
        }
        double needed = (now - news_time) * (double)(total - turn) / (double)(turn - news_turn + 1);
        if (audit->budget.deadline > 0 && now - news_time > PATIENCE_SECONDS && now + needed > audit->budget.deadline)
            return fy_fail(audit->error, FY_STOPPED, FY_NOWHERE, "there are too many states to try the rules in");
    }
    return FY_OK;
}

fy_status fy_try_rules(fy_audit *audit, fy_rule_trial *trials, size_t count) {
    trial_list of_states = {0}, of_moves = {0};
    bool listed = true;
    for (size_t i = 0; listed && i < count; i++) {
        listed = trials[i].rule != NULL;
        trial_list *list = listed && trials[i].rule->body && needs_moves(trials[i].rule->body) ? &of_moves : &of_states;
        listed = listed && (trials[i].verdict != FY_NOT_SEEN || FY_PUSH(list, &trials[i]));
    }
    fy_status status = listed ? sweep(audit, &of_states, &of_moves) : fy_out_of_memory(audit->error);
    free((void *)of_states.items);
    free((void *)of_moves.items);
    return status;
}
