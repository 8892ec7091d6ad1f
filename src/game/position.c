#include "game/position.h"

#include "syntax/print.h"

bool fy_position_start(fy_position *position, const fy_game *game) {
    *position = (fy_position){.game = game, .eval = fy_game_evaluator(game)};
    position->legal = FY_ALLOCATE(fy_term_vector, game->roles.count);
    position->goals = FY_ALLOCATE(fy_int_vector, game->roles.count);
    return position->eval && position->legal && position->goals;
}

void fy_position_free(fy_position *position) {
    for (size_t role = 0; position->legal && role < position->game->roles.count; role++)
        free(position->legal[role].items);
    for (size_t role = 0; position->goals && role < position->game->roles.count; role++)
        free(position->goals[role].items);
    free(position->legal);
    free(position->goals);
    free(position->facts.items);
    free(position->answers.items);
    free(position->scores.items);
    if (position->eval)
        fy_eval_free(position->eval);
    *position = (fy_position){0};
}

static fy_status examine(fy_position *position, fy_error *error) {
    FY_TRY(fy_eval_set_state(position->eval, position->facts.items, position->facts.count, error));
    FY_TRY(fy_eval_ask(position->eval, FY_TERMINAL, NULL, &position->answers, error));
    position->terminal = position->answers.count > 0;
    for (size_t role = 0; role < position->game->roles.count; role++) {
        fy_term_vector *moves = &position->legal[role];
        const fy_term *name = position->game->roles.items[role];
        moves->count = position->goals[role].count = 0;
        FY_TRY(position->terminal ? fy_eval_scores(position->eval, FY_GOAL, name, &position->goals[role], error)
                                  : fy_eval_ask(position->eval, FY_LEGAL, name, moves, error));
        fy_terms_sort(moves->items, moves->count);
    }
    return FY_OK;
}

fy_status fy_position_set(fy_position *position, const fy_term_vector *facts, fy_error *error) {
    FY_NEED(facts == &position->facts || FY_ASSIGN(&position->facts, facts), error);
    fy_terms_sort(position->facts.items, position->facts.count);
    return examine(position, error);
}

fy_status fy_position_check(const fy_position *position, const fy_term *const *joint_move, size_t *culprit,
                            fy_error *error) {
    const fy_game *game = position->game;
    size_t role = 0;
    while (role < game->roles.count && fy_position_allows(position, role, joint_move[role]))
        role++;
    if (culprit)
        *culprit = role == game->roles.count || position->terminal ? SIZE_MAX : role;
    if (role == game->roles.count)
        return FY_OK;
    FY_TRY(fy_position_require_move(position, role, error));
    return fy_fail(error, FY_INVALID, FY_NOWHERE, "%s is not legal for %s",
                   fy_brief(joint_move[role], game->program.syntax).text,
                   fy_brief(game->roles.items[role], game->program.syntax).text);
}

fy_status fy_position_next(const fy_position *position, const fy_term *const *joint_move, fy_term_vector *facts,
                           fy_error *error) {
    const fy_term_vector *roles = &position->game->roles;
    FY_TRY(fy_position_check(position, joint_move, NULL, error));
    FY_TRY(fy_eval_set_moves(position->eval, roles->items, joint_move, roles->count, error));
    FY_TRY(fy_eval_ask(position->eval, FY_NEXT, NULL, facts, error));
    fy_terms_sort(facts->items, facts->count);
    return FY_OK;
}

fy_status fy_position_play(fy_position *position, const fy_term *const *joint_move, fy_error *error) {
    FY_TRY(fy_position_next(position, joint_move, &position->facts, error));
    return examine(position, error);
}

bool fy_position_allows(const fy_position *position, size_t role, const fy_term *move) {
    for (size_t i = 0; i < position->legal[role].count; i++)
        if (position->legal[role].items[i] == move)
            return true;
    return false;
}

fy_status fy_position_require_move(const fy_position *position, size_t role, fy_error *error) {
    const fy_game *game = position->game;
    if (position->terminal)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "the game is over");
    if (position->legal[role].count > 0)
        return FY_OK;
    fy_fail(error, FY_INVALID, FY_NOWHERE, "%s has no legal move, though the game is not over",
            fy_brief(game->roles.items[role], game->program.syntax).text);
    fy_suggest_waiting(game, &position->facts, role, error);
    return FY_INVALID;
}

void fy_suggest_waiting(const fy_game *game, const fy_term_vector *facts, size_t role, fy_error *error) {
    static const char *const rules[] = {
        [FY_SYNTAX_PROLOG] = "legal(R, noop) :- role(R), \\+ true(control(R)).",
        [FY_SYNTAX_KIF] = "(<= (legal ?r noop) (role ?r) (not (true (control ?r))))",
        [FY_SYNTAX_INFIX] = "legal(R, noop) :- role(R) & ~true(control(R))",
    };
    bool waits = false;
    for (size_t i = 0; game->roles.count > 1 && i < facts->count; i++) {
        if (!fy_term_is(facts->items[i], "control", 1))
            continue;
        if (facts->items[i]->args[0] == game->roles.items[role])
            return;
        waits = true;
    }
    if (waits)
        fy_suggest(error, "control/1 does not take turns by itself: every role moves at every step, so add `%s`",
                   rules[game->program.syntax]);
}

fy_status fy_position_goal(fy_position *position, size_t role, int *goal, fy_error *error) {
    fy_int_vector *scores = &position->scores;
    FY_TRY(fy_eval_scores(position->eval, FY_GOAL, position->game->roles.items[role], scores, error));
    *goal = scores->count ? scores->items[scores->count - 1] : 0;
    return FY_OK;
}
