#include "net/match_state.h"

#include "syntax/parse.h"
#include "syntax/print.h"

#define REFUSE(error, ...) fy_fail(error, FY_INVALID, FY_NOWHERE, __VA_ARGS__)

static fy_status load(fy_bout *bout, fy_slice rules, const fy_budget *budget, fy_error *error) {
    fy_diagnostics diagnostics = {0};
    fy_status status = fy_source_decode(&bout->source, "rules", rules.bytes, rules.length, &diagnostics);
    if (status == FY_OK)
        status = fy_game_load_within(&bout->source, FY_SYNTAX_KIF, budget, &bout->game, &diagnostics);
    if (status != FY_OK)
        fy_out_of_memory(error); /* Unless there was room to record another reason. */
    for (size_t i = diagnostics.list.count; status != FY_OK && i-- > 0;)
        if (diagnostics.list.items[i].severity == FY_ERROR)
            *error = diagnostics.list.items[i].detail;
    fy_diagnostics_free(&diagnostics);
    return status;
}

static fy_status read_term(const fy_bout *bout, fy_slice item, const fy_term **term, fy_error *error) {
    fy_status status = fy_parse_prefix(item.bytes, item.length, FY_SYNTAX_KIF, bout->game->terms, term, error);
    error->span = FY_NOWHERE;
    return status;
}

static size_t find_role(const fy_game *game, const fy_term *name) {
    size_t role = 0;
    while (role < game->roles.count && game->roles.items[role] != name)
        role++;
    return role;
}

fy_status fy_bout_start(fy_bout *bout, const fy_message *start, const fy_player_options *options,
                        const fy_budget *lifetime, fy_error *error) {
    *bout = (fy_bout){0};
    FY_TRY(load(bout, start->rules, lifetime, error));
    const fy_term *name;
    FY_TRY(read_term(bout, start->role, &name, error));
    bout->role = find_role(bout->game, name);
    if (bout->role == bout->game->roles.count)
        return REFUSE(error, "%s is not a role in this game", fy_brief(name, FY_SYNTAX_KIF).text);
    bout->player = fy_player_new(bout->game, options);
    if (!bout->player || !fy_respeller_open(&bout->respeller, bout->game) ||
        !fy_position_start(&bout->position, bout->game))
        return fy_out_of_memory(error);
    fy_eval_set_budget(bout->position.eval, lifetime);
    return fy_position_set(&bout->position, &bout->game->initial, error);
}

void fy_bout_free(fy_bout *bout) {
    fy_player_free(bout->player);
    fy_position_free(&bout->position);
    fy_respeller_free(&bout->respeller);
    free(bout->joint_move.items);
    if (bout->game)
        fy_game_free(bout->game);
    fy_source_free(&bout->source);
}

static bool has_percepts(const fy_game *game) {
    const fy_term *name = fy_atom(game->terms, "sees");
    return name && fy_program_relation(&game->program, name, 2);
}

/* A manager of GDL-II matches reveals a plain game's moves as percepts, (did role move), in no particular order. */
static void read_percepts(fy_bout *bout) {
    const fy_term **terms = bout->joint_move.items;
    size_t count = bout->joint_move.count;
    for (size_t role = 0; role < count; role++) {
        size_t found = role;
        while (found < count &&
               !(fy_term_is(terms[found], "did", 2) && find_role(bout->game, terms[found]->args[0]) == role))
            found++;
        if (found == count)
            return;
        const fy_term *move = terms[found]->args[1];
        terms[found] = terms[role];
        terms[role] = move;
    }
}

static fy_status read_joint_move(fy_bout *bout, fy_slice moves, fy_error *error) {
    const fy_term_vector *roles = &bout->game->roles;
    bout->joint_move.count = 0;
    for (fy_slice rest = fy_item_contents(moves), item; fy_next_item(&rest, &item);) {
        const fy_term *move;
        FY_TRY(read_term(bout, item, &move, error));
        if (!FY_PUSH(&bout->joint_move, move))
            return fy_out_of_memory(error);
    }
    bool percepts = has_percepts(bout->game);
    const char *hint = percepts ? "; percepts are understood only when they reveal every move" : "";
    if (bout->joint_move.count != roles->count)
        return REFUSE(error, "expected one move for each of %zu roles, not %zu%s", roles->count, bout->joint_move.count,
                      hint);
    if (percepts)
        read_percepts(bout);
    for (size_t role = 0; role < roles->count; role++)
        if (!fy_position_allows(&bout->position, role, bout->joint_move.items[role]))
            return REFUSE(error, "%s is not legal for %s at ply %zu%s",
                          fy_brief(bout->joint_move.items[role], FY_SYNTAX_KIF).text,
                          fy_brief(roles->items[role], FY_SYNTAX_KIF).text, bout->ply, hint);
    return FY_OK;
}

fy_status fy_bout_advance(fy_bout *bout, fy_slice moves, fy_error *error) {
    if (bout->broken.status == FY_OK && !fy_item_is_list(moves))
        return bout->ply == 0 ? FY_OK : REFUSE(error, "expected the last joint move, since the match has begun");
    if (bout->broken.status == FY_OK) {
        FY_TRY(read_joint_move(bout, moves, error));
        bout->ply++;
        fy_status status = fy_position_play(&bout->position, bout->joint_move.items, error);
        if (status == FY_OK)
            return FY_OK;
        bout->broken = *error;
        bout->broken.status = status;
    }
    *error = bout->broken;
    return error->status;
}

void fy_bout_write_move(const fy_bout *bout, const fy_term *move, fy_text *out) {
    fy_respell_move(&bout->respeller, bout->game->roles.items[bout->role], move, out);
}
