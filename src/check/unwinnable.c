/* unwinnable: a puzzle with no line to 100, and what stands in the way. */
#include "check/audit.h"

#include "syntax/pattern.h"
#include "syntax/print.h"

enum { MOST_WINNING_RULES = 3, DEEPEST_HELPER = 4, MOST_MOVES_LISTED = 8 };

static const fy_rule *only_rule_for(const fy_relation *relation, const fy_term *call) {
    const fy_rule *only = NULL;
    for (size_t i = 0; i < relation->rules.count; i++) {
        const fy_rule *rule = relation->rules.items[i];
        if (!fy_may_unify(rule->head, call))
            continue;
        if (only)
            return NULL;
        only = rule;
    }
    return only;
}

/* Notes the condition that stops a rule, and goes on down while that is a helper with one rule. */
static fy_status explain_rule(fy_audit *audit, fy_finding *finding, const fy_rule *rule, const fy_term *call) {
    for (int depth = 0; rule && depth < DEEPEST_HELPER; depth++) {
        fy_obstacle obstacle;
        FY_TRY(fy_find_obstacle(audit, rule, call, &obstacle));
        fy_note_obstacle(audit, finding, &obstacle);
        if (!obstacle.goal || obstacle.company != FY_ALONE || obstacle.goal->kind != FY_GOAL_CALL)
            break;
        const fy_term *bindings[FY_MAX_VARIABLES] = {0};
        fy_trial_bindings(audit, rule, call, bindings);
        call = fy_substitute(audit->game->terms, obstacle.goal->term, bindings);
        FY_NEED(call, audit->error);
        rule = only_rule_for(obstacle.goal->relation, call);
    }
    return FY_OK;
}

static fy_status explain_winning_rule(fy_audit *audit, fy_finding *finding, const fy_rule *rule, const fy_term *win) {
    fy_rule_trial trials[] = {{rule, win, rule, .at_end = true}, {rule, win, rule, .at_end = false}};
    FY_TRY(fy_try_rules(audit, trials, FY_COUNT(trials)));
    if (trials[0].verdict == FY_SEEN)
        fy_add_note(audit->findings, finding, rule->head_span, "this rule would give 100, but a cut comes first");
    else if (trials[0].verdict == FY_NOT_SEEN && trials[1].verdict == FY_SEEN)
        fy_add_note(audit->findings, finding, rule->head_span,
                    "this rule gives 100 only in states where the game is not over: is a rule for terminal missing?");
    else
        FY_TRY(explain_rule(audit, finding, rule, win));
    return FY_OK;
}

/* The moves that were never legal, as they are gathered. */
typedef struct {
    const fy_term_vector *legal;
    fy_term_vector moves;
} move_list;

static bool covered(const fy_term_vector *moves, const fy_term *move) {
    for (size_t i = 0; i < moves->count; i++)
        if (fy_may_unify(moves->items[i], move))
            return true;
    return false;
}

static fy_status consider_move(fy_audit *audit, move_list *list, const fy_term *move) {
    FY_TRY(fy_budget_check(&audit->budget, audit->error));
    if (move->kind == FY_VARIABLE || list->moves.count > MOST_MOVES_LISTED || covered(list->legal, move) ||
        covered(&list->moves, move))
        return FY_OK;
    return FY_PUSH(&list->moves, move) ? FY_OK : fy_out_of_memory(audit->error);
}

/* The moves that a rule gives with its negations left out: those that its author presumably had in mind. */
static fy_status consider_rule(fy_audit *audit, move_list *list, const fy_rule *rule) {
    fy_goal_list goals = {0};
    bool listed = !rule->body || fy_goal_conjuncts(rule->body, &goals);
    size_t kept = 0;
    for (size_t i = 0; i < goals.count; i++)
        if (goals.items[i]->kind != FY_GOAL_NOT && goals.items[i]->kind != FY_GOAL_CUT)
            goals.items[kept++] = goals.items[i];
    const fy_rule *relaxed = kept > 0 ? fy_audit_rule(audit, rule, rule->head->args[1], goals.items, kept) : rule;
    free((void *)goals.items);
    FY_NEED(listed && relaxed, audit->error);
    bool answered = false;
    if (kept > 0)
        FY_TRY(fy_audit_ask(audit, relaxed, NULL, &answered));
    if (answered)
        fy_terms_sort(audit->answers.items, audit->answers.count);
    for (size_t i = 0; answered && i < audit->answers.count; i++)
        FY_TRY(consider_move(audit, list, audit->answers.items[i]));
    return consider_move(audit, list, rule->head->args[1]);
}

/* Puts the evaluator where every fact that was ever true is true at once. */
static fy_status assume_every_fact(fy_audit *audit) {
    const fy_exploration *exploration = audit->exploration;
    fy_map known = {0};
    fy_term_vector *all = &audit->answers;
    fy_status status = FY_OK;
    all->count = 0;
    for (uint32_t state = 0; status == FY_OK && state < exploration->count && !fy_budget_spent(&audit->budget);
         state++) {
        status = fy_engine_unpack(exploration->engine, fy_exploration_state(exploration, state), &audit->facts,
                                  audit->error);
        for (size_t i = 0; status == FY_OK && i < audit->facts.count; i++) {
            fy_map_entry *entry = fy_map_insert(&known, FY_KEY(audit->facts.items[i]));
            if (!entry || (entry->index++ == 0 && !FY_PUSH(all, audit->facts.items[i])))
                status = fy_out_of_memory(audit->error);
        }
    }
    fy_map_free(&known);
    return status == FY_OK ? fy_eval_set_state(audit->eval, all->items, all->count, audit->error) : status;
}

static fy_status gather_moves(fy_audit *audit, move_list *list) {
    const fy_program *program = &audit->game->program;
    FY_TRY(assume_every_fact(audit));
    fy_goal_list calls = {0};
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < program->rules.count; i++) {
        const fy_rule *rule = program->rules.items[i];
        if (rule->relation == program->keywords[FY_LEGAL] || rule->relation == program->keywords[FY_INPUT])
            status = rule->implied ? FY_OK : consider_rule(audit, list, rule);
        if (status == FY_OK && !fy_goal_calls(rule->body, &calls))
            status = fy_out_of_memory(audit->error);
    }
    for (size_t i = 0; status == FY_OK && i < calls.count; i++)
        if (calls.items[i]->relation == program->keywords[FY_DOES])
            status = consider_move(audit, list, calls.items[i]->term->args[1]);
    free((void *)calls.items);
    return status;
}

static fy_status note_moves(fy_audit *audit, fy_finding *finding, const fy_term_vector *legal) {
    move_list list = {.legal = legal};
    fy_status status = gather_moves(audit, &list);
    const char *names[FY_MAX_VARIABLES];
    for (size_t i = 0; i < FY_MAX_VARIABLES; i++)
        names[i] = audit->game->program.syntax == FY_SYNTAX_KIF ? "?_" : "_";
    fy_text text = {0};
    for (size_t i = 0; i < list.moves.count; i++) {
        fy_text_add(&text, i == 0 ? "" : i < MOST_MOVES_LISTED ? ", " : " and more");
        if (i < MOST_MOVES_LISTED)
            fy_print_term(&text, list.moves.items[i], audit->game->program.syntax, names);
    }
    if (list.moves.count > 0)
        fy_add_note(audit->findings, finding, FY_NOWHERE, "never legal: %s", fy_text_string(&text));
    audit->findings->failed |= text.failed;
    fy_text_free(&text);
    free((void *)list.moves.items);
    return status;
}

static fy_status explain(fy_audit *audit, fy_finding *finding, const fy_term_vector *legal) {
    if (audit->checker->options->screening)
        return FY_OK;
    const fy_game *game = audit->game;
    const fy_relation *goal = game->program.keywords[FY_GOAL];
    const fy_term *args[] = {game->roles.items[0], fy_integer(game->terms, FY_WIN)};
    const fy_term *win = fy_compound(game->terms, goal->name, FY_COUNT(args), args);
    FY_NEED(win, audit->error);
    size_t winning = 0;
    fy_status status = FY_OK;
    audit->budget = fy_checker_budget(audit->checker, 0.4);
    for (size_t i = 0; status == FY_OK && i < goal->rules.count && winning < MOST_WINNING_RULES; i++) {
        const fy_rule *rule = goal->rules.items[i];
        if (!fy_may_unify(rule->head, win))
            continue;
        if (winning++ == 0)
            finding->diagnostic.detail.span = rule->head_span;
        status = explain_winning_rule(audit, finding, rule, win);
    }
    if (winning == 0)
        fy_suggest(&finding->diagnostic.detail, "no rule gives the role a goal of 100");
    audit->budget = fy_checker_budget(audit->checker, 0.2);
    return status == FY_OK || status == FY_STOPPED ? note_moves(audit, finding, legal) : status;
}

fy_status fy_audit_unwinnable(fy_audit *audit, int best_goal, const fy_term_vector *legal) {
    fy_span span = fy_keyword_span(audit->game, FY_GOAL, audit->game->roles.items[0]);
    if (audit->best == FY_NO_STATE)
        return explain(audit,
                       fy_add_finding(audit->findings, FY_UNWINNABLE, span, "the puzzle cannot be won: it never ends"),
                       legal);
    FY_TRY(fy_exploration_line(audit->exploration, audit->best, &audit->line, audit->error));
    /* With facts set aside, only whether the goal is 100 is sure to be the same in the states that were merged. */
    bool merged = audit->exploration->options.filter.ignores != NULL;
    fy_finding *finding =
        fy_add_finding(audit->findings, FY_UNWINNABLE, span, "the puzzle cannot be won: the best goal %s is %d",
                       merged ? "found" : "that can be reached", best_goal);
    fy_set_witness(audit->findings, finding, (fy_witness){.line = &audit->line, .shortest = true});
    return explain(audit, finding, legal);
}
