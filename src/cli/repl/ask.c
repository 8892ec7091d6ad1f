/* Questions about the position: their answers, their reasons, and assertions. */
#include "cli/repl/repl.h"

#include "explain/explain.h"

enum { EXPLAINING_SECONDS = 3 };

typedef struct {
    fy_question question;
    fy_term_vector answers;
} inquiry;

static fy_status explain(fy_repl *repl, const fy_question *question, FILE *stream, fy_text *out, fy_error *error) {
    repl->budget.deadline =
        fy_wall_seconds() + (repl->options->seconds > 0 ? repl->options->seconds : EXPLAINING_SECONDS);
    fy_explanation explanation;
    fy_status status = fy_explain(question, repl->desk->history.position.eval, &repl->budget, &explanation, error);
    fy_draw_explanation(out, &explanation, fy_use_colour(stream));
    fy_explanation_free(&explanation);
    fy_repl_renew_budget(repl);
    return status;
}

void fy_repl_explain_illegal(fy_repl *repl, size_t role, const fy_term *move) {
    const fy_program *program = &repl->game->program;
    const fy_relation *legal = program->keywords[FY_LEGAL];
    const fy_term *arguments[] = {repl->game->roles.items[role], move};
    /* In an operator-style game, the role in control has the moves of legal/1. */
    const fy_relation *own = program->operator_style ? fy_program_relation(program, legal->name, 1) : NULL;
    fy_term_vector moves = fy_history_legal(&repl->desk->history, role);
    if (own && !(moves.count == 1 && fy_term_is(moves.items[0], "noop", 0)))
        legal = own;
    fy_question question;
    fy_error ignored; /* The refusal stands without its reason. */
    const fy_term *literal = fy_compound(repl->game->terms, legal->name, legal->arity, arguments + 2 - legal->arity);
    if (fy_question_of(&question, repl->game, legal, literal, &ignored) == FY_OK)
        explain(repl, &question, stderr, &repl->details, &ignored);
    fy_question_free(&question);
}

static bool depends_on_moves(const fy_goal *goal) {
    for (size_t i = 0; i < goal->part_count; i++)
        if (depends_on_moves(goal->parts[i]))
            return true;
    return goal->kind == FY_GOAL_CALL && goal->relation->scope == FY_PER_MOVE;
}

static void notice_strangers(fy_repl *repl, const fy_goal *goal) {
    for (uint32_t i = 0; goal->kind == FY_GOAL_CALL && i < goal->term->arity; i++)
        fy_repl_notice_stranger(repl, goal->term->args[i]);
    for (size_t i = 0; i < goal->part_count; i++)
        notice_strangers(repl, goal->parts[i]);
}

/* What may account for a surprising answer. */
static void add_notes(fy_repl *repl, const inquiry *asked) {
    const fy_goal *goal = asked->question.rule.body;
    notice_strangers(repl, goal);
    if (depends_on_moves(goal) && repl->desk->supposed.count == 0)
        fy_text_add(&repl->out, "That depends on the move, and none is under way: 'suppose MOVE' sets one.\n");
}

static fy_status answer(fy_repl *repl, inquiry *asked, fy_diagnostics *diagnostics) {
    if (fy_repl_read_source(repl, diagnostics) != FY_OK ||
        fy_question_parse(&asked->question, repl->game, &repl->typed, diagnostics) != FY_OK) {
        fy_repl_reject(repl, diagnostics);
        return FY_INVALID;
    }
    const fy_desk *desk = repl->desk;
    const fy_term_vector *facts = fy_history_now(&desk->history);
    fy_eval *eval = desk->history.position.eval;
    FY_TRY(fy_eval_set_state(eval, facts->items, facts->count, &repl->error));
    if (desk->supposed.count > 0)
        FY_TRY(
            fy_eval_set_moves(eval, repl->game->roles.items, desk->supposed.items, desk->supposed.count, &repl->error));
    return fy_question_answers(&asked->question, eval, &asked->answers, &repl->error);
}

static fy_status ask(fy_repl *repl, fy_status (*respond)(fy_repl *, const inquiry *)) {
    inquiry asked = {0};
    fy_diagnostics diagnostics = {0};
    fy_status status = answer(repl, &asked, &diagnostics);
    if (status == FY_OK)
        status = respond(repl, &asked);
    fy_diagnostics_free(&diagnostics);
    fy_question_free(&asked.question);
    free(asked.answers.items);
    return status;
}

static fy_status list_answers(fy_repl *repl, const inquiry *asked) {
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

static fy_status give_reasons(fy_repl *repl, const inquiry *asked, bool expected) {
    size_t count = asked->answers.count;
    if ((count > 0) != expected)
        fy_text_add(&repl->out, expected ? "But it does not hold:\n" : "But it does hold:\n");
    FY_TRY(explain(repl, &asked->question, stdout, &repl->out, &repl->error));
    if (count > 1)
        fy_text_format(&repl->out, "That is one of %zu answers, which 'query' lists.\n", count);
    add_notes(repl, asked);
    return FY_OK;
}

static fy_status prove(fy_repl *repl, const inquiry *asked) {
    return give_reasons(repl, asked, true);
}

static fy_status refute(fy_repl *repl, const inquiry *asked) {
    return give_reasons(repl, asked, false);
}

fy_status fy_repl_query(fy_repl *repl) {
    return ask(repl, list_answers);
}

fy_status fy_repl_why(fy_repl *repl) {
    return ask(repl, prove);
}

fy_status fy_repl_whynot(fy_repl *repl) {
    return ask(repl, refute);
}

static fy_status judge(fy_repl *repl, const inquiry *asked, bool expected) {
    if ((asked->answers.count > 0) == expected)
        return FY_OK;
    add_notes(repl, asked);
    fy_error ignored; /* The verdict stands without its reason. */
    explain(repl, &asked->question, stderr, &repl->details, &ignored);
    repl->verdict = FY_EXIT_NO;
    return FY_REFUSE(repl, "expected %s to %s", repl->argument, expected ? "hold" : "fail");
}

static fy_status expect_true(fy_repl *repl, const inquiry *asked) {
    return judge(repl, asked, true);
}

static fy_status expect_false(fy_repl *repl, const inquiry *asked) {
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
