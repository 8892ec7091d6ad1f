#include "net/match_state.h"

#include "syntax/parse.h"
#include "syntax/print.h"

#define REFUSE(error, ...) fy_fail(error, FY_INVALID, FY_NOWHERE, __VA_ARGS__)

static fy_status load(fy_match_state *match, fy_slice rules, const fy_budget *budget, fy_error *error) {
    fy_diagnostics diagnostics = {0};
    fy_status status = fy_source_decode(&match->source, "rules", rules.bytes, rules.length, &diagnostics);
    if (status == FY_OK)
        status = fy_game_load_within(&match->source, FY_SYNTAX_KIF, budget, &match->game, &diagnostics);
    if (status != FY_OK)
        fy_out_of_memory(error); /* Unless there was room to record another reason. */
    for (size_t i = diagnostics.list.count; status != FY_OK && i-- > 0;)
        if (diagnostics.list.items[i].severity == FY_ERROR)
            *error = diagnostics.list.items[i].detail;
    fy_diagnostics_free(&diagnostics);
    return status;
}

static fy_status read_term(const fy_match_state *match, fy_slice item, const fy_term **term, fy_error *error) {
    fy_status status = fy_parse_prefix(item.bytes, item.length, FY_SYNTAX_KIF, match->game->terms, term, error);
    error->span = FY_NOWHERE;
    return status;
}

static size_t find_role(const fy_game *game, const fy_term *name) {
    size_t role = 0;
    while (role < game->roles.count && game->roles.items[role] != name)
        role++;
    return role;
}

fy_status fy_match_state_start(fy_match_state *match, const fy_message *start, const fy_player_options *options,
                               const fy_budget *lifetime, fy_error *error) {
    *match = (fy_match_state){0};
    FY_TRY(load(match, start->rules, lifetime, error));
    const fy_term *name;
    FY_TRY(read_term(match, start->role, &name, error));
    match->role = find_role(match->game, name);
    if (match->role == match->game->roles.count)
        return REFUSE(error, "%s is not a role in this game", fy_brief(name, FY_SYNTAX_KIF).text);
    match->player = fy_player_new(match->game, options);
    FY_NEED(match->player, error);
    FY_NEED(fy_respeller_open(&match->respeller, match->game), error);
    FY_NEED(fy_position_start(&match->position, match->game), error);
    fy_eval_set_budget(match->position.eval, lifetime);
    return fy_position_set(&match->position, &match->game->initial, error);
}

void fy_match_state_free(fy_match_state *match) {
    fy_player_free(match->player);
    fy_position_free(&match->position);
    fy_respeller_free(&match->respeller);
    free(match->joint_move.items);
    if (match->game)
        fy_game_free(match->game);
    fy_source_free(&match->source);
}

static bool has_percepts(const fy_game *game) {
    const fy_term *name = fy_atom(game->terms, "sees");
    return name && fy_program_relation(&game->program, name, 2);
}

/* A manager of GDL-II matches reveals a plain game's moves as percepts, (did role move), in no particular order. */
static void read_percepts(fy_match_state *match) {
    const fy_term **terms = match->joint_move.items;
    size_t count = match->joint_move.count;
    for (size_t role = 0; role < count; role++) {
        size_t found = role;
        while (found < count &&
               !(fy_term_is(terms[found], "did", 2) && find_role(match->game, terms[found]->args[0]) == role))
            found++;
        if (found == count)
            return;
        const fy_term *move = terms[found]->args[1];
        terms[found] = terms[role];
        terms[role] = move;
    }
}

static fy_status read_joint_move(fy_match_state *match, fy_slice moves, fy_error *error) {
    const fy_term_vector *roles = &match->game->roles;
    match->joint_move.count = 0;
    for (fy_slice rest = fy_item_contents(moves), item; fy_next_item(&rest, &item);) {
        const fy_term *move;
        FY_TRY(read_term(match, item, &move, error));
        FY_NEED(FY_PUSH(&match->joint_move, move), error);
    }
    bool percepts = has_percepts(match->game);
    const char *hint = percepts ? "; percepts are understood only when they reveal every move" : "";
    if (match->joint_move.count != roles->count)
        return REFUSE(error, "expected one move for each of %zu roles, not %zu%s", roles->count,
                      match->joint_move.count, hint);
    if (percepts)
        read_percepts(match);
    fy_error refusal;
    if (fy_position_check(&match->position, match->joint_move.items, NULL, &refusal) != FY_OK)
        return REFUSE(error, "%s at ply %zu%s", refusal.message, match->ply, hint);
    return FY_OK;
}

fy_status fy_match_state_advance(fy_match_state *match, fy_slice moves, fy_error *error) {
    if (match->broken.status == FY_OK && !fy_item_is_list(moves))
        return match->ply == 0 ? FY_OK : REFUSE(error, "expected the last joint move, since the match has begun");
    if (match->broken.status == FY_OK) {
        FY_TRY(read_joint_move(match, moves, error));
        match->ply++;
        fy_status status = fy_position_play(&match->position, match->joint_move.items, error);
        if (status == FY_OK)
            return FY_OK;
        match->broken = *error;
        match->broken.status = status;
    }
    *error = match->broken;
    return error->status;
}

void fy_match_state_write_move(const fy_match_state *match, const fy_term *move, fy_text *out) {
    fy_respell_move(&match->respeller, match->game->roles.items[match->role], move, out);
}
