#include "game/game.h"

#include "eval/prepare.h"
#include "syntax/parse.h"
#include "syntax/pattern.h"

static fy_status read_program(fy_game *game, fy_source *source, fy_syntax syntax, const fy_budget *budget,
                              fy_diagnostics *diagnostics) {
    fy_error error;
    fy_tree tree = {0};
    fy_status status = fy_parse_files(source, syntax, game->terms, &tree, diagnostics);
    if (status == FY_OK && fy_budget_check(budget, &error) != FY_OK)
        status = fy_report(diagnostics, &error);
    if (status == FY_OK)
        status = fy_program_build(&game->program, &tree, game->terms, diagnostics);
    fy_tree_free(&tree);
    return status;
}

/* The roles in the order in which they are written. */
static fy_status list_roles(fy_game *game, fy_eval *eval, fy_error *error) {
    const fy_relation *role = game->program.keywords[FY_ROLE];
    const fy_term *variable = fy_variable(game->terms, 0);
    fy_goal call = {.kind = FY_GOAL_CALL, .term = fy_compound(game->terms, role->name, 1, &variable), .relation = role};
    FY_NEED(call.term, error);
    FY_TRY(fy_eval_rule(eval, &(fy_rule){variable, &call, .variable_count = 1}, NULL, &game->roles, error));
    if (game->roles.count > 0)
        return FY_OK;
    fy_span span = role->rules.count ? role->rules.items[0]->head_span : (fy_span){0, 1};
    return fy_fail(error, FY_INVALID, span, "the game has no role: no rule for `role` succeeds");
}

static size_t find_chance(const fy_game *game) {
    for (size_t role = 0; role < game->roles.count; role++)
        if (fy_term_is(game->roles.items[role], "random", 0))
            return role;
    return FY_NO_ROLE;
}

/* "sees" is also a natural name for a line of sight. It is taken for one if it speaks of no role, or if play calls it
 * in a game without chance. */
static bool has_percepts(const fy_game *game) {
    if (game->program.calls_sees && game->chance == FY_NO_ROLE)
        return false;
    const fy_rule_vector *rules = &game->program.keywords[FY_SEES]->rules;
    for (size_t i = 0; i < rules->count; i++)
        for (size_t role = 0; role < game->roles.count; role++)
            if (fy_may_unify(rules->items[i]->head->args[0], game->roles.items[role]))
                return true;
    return false;
}

static fy_status find_start(fy_game *game, const fy_budget *budget, fy_error *error) {
    FY_TRY(fy_budget_check(budget, error));
    fy_eval *eval = fy_eval_new(&game->program, &game->statics);
    FY_NEED(eval, error);
    fy_eval_set_budget(eval, budget);
    fy_status status = list_roles(game, eval, error);
    if (status == FY_OK)
        status = fy_eval_ask(eval, FY_INIT, NULL, &game->initial, error);
    fy_eval_free(eval);
    FY_TRY(status);
    fy_terms_sort(game->initial.items, game->initial.count);
    game->chance = find_chance(game);
    game->has_percepts = has_percepts(game);
    return FY_OK;
}

static fy_status load(fy_game *game, fy_source *source, fy_syntax syntax, const fy_budget *budget,
                      fy_diagnostics *diagnostics) {
    fy_error error;
    FY_TRY(read_program(game, source, syntax, budget, diagnostics));
    if (fy_statics_derive(&game->statics, &game->program, budget, &error) != FY_OK)
        return fy_report(diagnostics, &error);
    FY_TRY(fy_check_safety(&game->program, &game->statics, budget, diagnostics));
    return find_start(game, budget, &error) == FY_OK ? FY_OK : fy_report(diagnostics, &error);
}

fy_status fy_game_load(fy_source *source, fy_syntax syntax, fy_game **game, fy_diagnostics *diagnostics) {
    return fy_game_load_within(source, syntax, NULL, game, diagnostics);
}

fy_status fy_game_load_within(fy_source *source, fy_syntax syntax, const fy_budget *budget, fy_game **game,
                              fy_diagnostics *diagnostics) {
    *game = FY_ALLOCATE(fy_game, 1);
    if (!*game)
        return fy_report_out_of_memory(diagnostics);
    **game = (fy_game){.source = source, .terms = fy_terms_new()};
    fy_status status =
        (*game)->terms ? load(*game, source, syntax, budget, diagnostics) : fy_report_out_of_memory(diagnostics);
    if (status != FY_OK) {
        fy_game_free(*game);
        *game = NULL;
    }
    return status;
}

void fy_game_free(fy_game *game) {
    if (!game)
        return;
    free((void *)game->roles.items);
    free((void *)game->initial.items);
    fy_statics_free(&game->statics);
    fy_program_free(&game->program);
    fy_terms_free(game->terms);
    free(game);
}

fy_eval *fy_game_evaluator(const fy_game *game) {
    fy_error error;
    fy_eval *eval = fy_eval_new(&game->program, &game->statics);
    if (eval && fy_eval_set_state(eval, game->initial.items, game->initial.count, &error) == FY_OK)
        return eval;
    fy_eval_free(eval);
    return NULL;
}
