/* Questions about the position: their answers, their reasons, and assertions. */
#include "session/ask.h"
#include "cli/repl/arguments.h"
#include "cli/repl/chance.h"
#include "cli/repl/commands.h"
#include "cli/repl/moves.h"

enum { EXPLAINING_SECONDS = 3 };

static fy_status explain(fy_repl *repl, fy_inquiry *asked, FILE *stream, fy_text *out, fy_error *error) {
    repl->session.budget.deadline =
        fy_wall_seconds() + (repl->options->seconds > 0 ? repl->options->seconds : EXPLAINING_SECONDS);
    asked->question.folds_static = !repl->unfolds;
    fy_explanation explanation;
    fy_status status = fy_session_explain(&repl->session, asked, &explanation, error);
    fy_draw_explanation(out, &explanation, fy_use_colour(stream));
    fy_explanation_free(&explanation);
    fy_session_renew(&repl->session);
    return status;
}

void fy_repl_explain_illegal(fy_repl *repl, size_t role, const fy_term *move) {
    fy_inquiry asked;
    fy_error ignored; /* The refusal stands without its reason. */
    if (fy_repl_masked(repl))
        return;
    if (fy_session_ask_legal(&repl->session, role, move, &asked, &ignored) == FY_OK)
        explain(repl, &asked, stderr, &repl->details, &ignored);
    fy_inquiry_free(&asked);
}

static bool depends_on_moves(const fy_goal *goal) {
    for (size_t i = 0; i < goal->part_count; i++)
        if (depends_on_moves(goal->parts[i]))
            return true;
    return goal->kind == FY_GOAL_CALL && goal->relation->scope == FY_PER_MOVE;
}

static void notice_unknown_names(fy_repl *repl, const fy_goal *goal) {
    bool has_only_data = goal->kind == FY_GOAL_CALL && !goal->relation->specialised && !goal->relation->library;
    for (uint32_t i = 0; has_only_data && i < goal->term->arity; i++)
        fy_repl_notice_unknown(repl, goal->term->args[i]);
    for (size_t i = 0; i < goal->part_count; i++)
        notice_unknown_names(repl, goal->parts[i]);
}

/* What may account for a surprising answer. */
static void add_notes(fy_repl *repl, const fy_inquiry *asked) {
    const fy_goal *goal = asked->question.rule.body;
    notice_unknown_names(repl, goal);
    if (depends_on_moves(goal) && repl->session.supposed.count == 0)
        fy_text_add(&repl->out, "That depends on the move, and none is under way: 'suppose MOVE' sets one.\n");
}

static fy_status ask(fy_repl *repl, fy_status (*respond)(fy_repl *, fy_inquiry *)) {
    fy_inquiry asked;
    fy_status status = fy_session_ask(&repl->session, repl->argument, &asked, &repl->error);
    if (status == FY_OK)
        status = respond(repl, &asked);
    else if (asked.diagnostics.status != FY_OK)
        fy_repl_reject(repl, &asked.diagnostics);
    fy_inquiry_free(&asked);
    return status;
}

static fy_status list_answers(fy_repl *repl, fy_inquiry *asked) {
    const fy_rule *rule = &asked->question.rule;
    fy_syntax syntax = repl->game->program.syntax;
    fy_terms_sort(asked->answers.items, asked->answers.count);
    if (asked->answers.count == 0 || rule->head->ground)
        fy_text_add(&repl->out, asked->answers.count > 0 ? "yes\n" : "no\n");
    for (size_t i = 0; i < asked->answers.count; i++) {
        for (uint32_t v = 0; v < rule->head->arity; v++) {
            fy_print_term(&repl->out, rule->head->args[v], syntax, rule->variable_names);
            fy_text_add(&repl->out, " = ");
            fy_print_term(&repl->out, asked->answers.items[i]->args[v], syntax, NULL);
            fy_text_add(&repl->out, v + 1 < rule->head->arity ? ", " : "\n");
        }
    }
    add_notes(repl, asked);
    return FY_OK;
}

static fy_status give_reasons(fy_repl *repl, fy_inquiry *asked, bool expected) {
    size_t count = asked->answers.count;
    if ((count > 0) != expected)
        fy_text_add(&repl->out, expected ? "But it does not hold:\n" : "But it does hold:\n");
    FY_TRY(explain(repl, asked, stdout, &repl->out, &repl->error));
    if (count > 1)
        fy_text_format(&repl->out, "That is one of %zu answers, which 'query' lists.\n", count);
    add_notes(repl, asked);
    return FY_OK;
}

static fy_status prove(fy_repl *repl, fy_inquiry *asked) {
    return give_reasons(repl, asked, true);
}

static fy_status refute(fy_repl *repl, fy_inquiry *asked) {
    return give_reasons(repl, asked, false);
}

fy_status fy_repl_query(fy_repl *repl) {
    return ask(repl, list_answers);
}

/* For a viewer the command runs once in each state that it may be in, and only the first finds the option there. */
static fy_status ask_for_reasons(fy_repl *repl, fy_status (*respond)(fy_repl *, fy_inquiry *)) {
    repl->unfolds |= fy_repl_take_word(repl, "--all");
    if (*repl->argument)
        return ask(repl, respond);
    repl->verdict = FY_EXIT_USAGE;
    return FY_REFUSE(repl, "usage: %s %s", repl->command->name, repl->command->usage);
}

fy_status fy_repl_why(fy_repl *repl) {
    return ask_for_reasons(repl, prove);
}

fy_status fy_repl_whynot(fy_repl *repl) {
    return ask_for_reasons(repl, refute);
}

static fy_status judge(fy_repl *repl, fy_inquiry *asked, bool expected) {
    if ((asked->answers.count > 0) == expected)
        return FY_OK;
    add_notes(repl, asked);
    fy_error ignored; /* The verdict stands without its reason. */
    explain(repl, asked, stderr, &repl->details, &ignored);
    repl->verdict = FY_EXIT_NO;
    return FY_REFUSE(repl, "expected %s to %s", repl->argument, expected ? "hold" : "fail");
}

static fy_status expect_true(fy_repl *repl, fy_inquiry *asked) {
    return judge(repl, asked, true);
}

static fy_status expect_false(fy_repl *repl, fy_inquiry *asked) {
    return judge(repl, asked, false);
}

fy_status fy_repl_expect(fy_repl *repl) {
    if (fy_repl_take_word(repl, "solve"))
        FY_TRY(fy_repl_expect_solution(repl));
    else
        FY_TRY(ask(repl, fy_repl_take_word(repl, "not") ? expect_false : expect_true));
    fy_text_add(&repl->out, repl->mode == FY_FROM_SCRIPT ? "" : "ok\n");
    return FY_OK;
}
