/* A role is never told its legal moves, so they must follow from what it has done and seen. */
#include "check/checker.h"

#include "search/chance/beliefs.h"
#include "syntax/print.h"

enum { FIRST_EDGES = 1 << 8, MOST_EDGES = 1 << 20, GROWTH = 4, HISTORIES_AN_EDGE = 16 };

static void report(const fy_checker *checker, size_t role, const fy_confusion *confusion) {
    const fy_game *game = checker->game;
    fy_syntax syntax = game->program.syntax;
    fy_findings *findings = &checker->report->findings;
    fy_brief_text name = fy_brief(game->roles.items[role], syntax), move = fy_brief(confusion->move, syntax);
    fy_finding *finding =
        fy_add_finding(findings, FY_UNSEEN_LEGALITY, fy_keyword_span(game, FY_LEGAL, game->roles.items[role]),
                       "%s cannot tell from what it has seen whether %s is legal: here it is", name.text, move.text);
    fy_suggest(&finding->diagnostic.detail, "add a rule for `sees` that tells it, or allow the move and let it fail");
    findings->failed |= !FY_ASSIGN(&finding->other_line, &confusion->lines[1]);
    fy_set_witness(findings, finding, (fy_witness){role, &confusion->lines[0], false});
}

static fy_status check_player(const fy_checker *checker, const fy_model *model, size_t role, size_t edges,
                              fy_error *error) {
    fy_confusion confusion;
    fy_status status = fy_find_confusion(model, role, edges * HISTORIES_AN_EDGE, &confusion, error);
    if (status == FY_OK && confusion.found)
        report(checker, role, &confusion);
    free((void *)confusion.lines[0].items);
    free((void *)confusion.lines[1].items);
    return status;
}

static fy_status search(const fy_checker *checker, fy_model *model, fy_error *error) {
    for (size_t edges = FIRST_EDGES; edges <= MOST_EDGES; edges *= GROWTH) {
        FY_TRY(fy_model_grow(model, edges, 2 * (size_t)MOST_EDGES, UINT32_MAX, error));
        bool complete = fy_model_complete(model);
        for (size_t player = 0; model->hidden && player < model->players; player++)
            FY_TRY(check_player(checker, model, fy_player_role(model->game, player), complete ? MOST_EDGES / 4 : edges,
                                error));
        if (complete || fy_checker_found(checker, FY_UNSEEN_LEGALITY))
            break;
    }
    return FY_OK;
}

fy_status fy_check_secrets(const fy_engine *engine, void *context, fy_error *error) {
    fy_secrets_check *plan = context;
    fy_model model;
    fy_status status =
        fy_model_start(&model, engine, &(fy_model_options){.budget = &plan->budget, .tolerant = true}, error);
    if (status == FY_OK)
        status = search(plan->checker, &model, error);
    fy_model_free(&model);
    if (status == FY_INVALID && !fy_checker_found(plan->checker, FY_RULE_ERROR))
        fy_add_rule_error(&plan->checker->report->findings, FY_RULE_ERROR, error);
    return status == FY_INVALID ? FY_OK : fy_budget_explain(&plan->budget, status, error);
}
