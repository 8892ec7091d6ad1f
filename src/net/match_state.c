#include "net/match_state.h"

#include "session/terms.h"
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

static bool is_call(const fy_goal *goal, const fy_relation *relation, const fy_term *const *args) {
    return goal->kind == FY_GOAL_CALL && goal->relation == relation &&
           memcmp((const void *)goal->term->args, (const void *)args, relation->arity * sizeof *args) == 0;
}

/* A manager of GDL-II matches adds one rule to a plain game: (<= (sees ?p (did ?r ?m)) (role ?p) (does ?r ?m)). */
static bool is_plain_with_percepts(const fy_game *game) {
    const fy_relation *const *keywords = game->program.keywords;
    if (game->chance != FY_NO_ROLE || keywords[FY_SEES]->rules.count != 1)
        return false;
    const fy_rule *rule = keywords[FY_SEES]->rules.items[0];
    const fy_term *did = rule->head->args[1];
    return rule->variable_count == 3 && fy_term_is(did, "did", 2) && rule->head->args[0]->kind == FY_VARIABLE &&
           did->args[0]->kind == FY_VARIABLE && did->args[1]->kind == FY_VARIABLE && rule->body &&
           rule->body->kind == FY_GOAL_AND && rule->body->part_count == 2 &&
           is_call(rule->body->parts[0], keywords[FY_ROLE], rule->head->args) &&
           is_call(rule->body->parts[1], keywords[FY_DOES], did->args);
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
    if (match->role == match->game->chance)
        return REFUSE(error, "random stands for chance, and has no player");
    match->blind = match->game->has_percepts && !is_plain_with_percepts(match->game);
    if (match->blind || match->game->chance != FY_NO_ROLE)
        FY_NEED(match->agent = fy_agent_new(match->game, options), error);
    else
        FY_NEED(match->player = fy_player_new(match->game, options), error);
    FY_NEED(fy_respeller_open(&match->respeller, match->game), error);
    FY_NEED(fy_position_start(&match->position, match->game), error);
    fy_eval_set_budget(match->position.eval, lifetime);
    return fy_position_set(&match->position, &match->game->initial, error);
}

void fy_match_state_free(fy_match_state *match) {
    fy_player_free(match->player);
    fy_agent_free(match->agent);
    free(match->knowledge.items);
    fy_position_free(&match->position);
    fy_respeller_free(&match->respeller);
    free(match->joint_move.items);
    if (match->game)
        fy_game_free(match->game);
    fy_source_free(&match->source);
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

static fy_status read_terms(fy_match_state *match, fy_slice moves, fy_error *error) {
    match->joint_move.count = 0;
    for (fy_slice rest = fy_item_contents(moves), item; fy_next_item(&rest, &item);) {
        const fy_term *move;
        FY_TRY(read_term(match, item, &move, error));
        FY_NEED(FY_PUSH(&match->joint_move, move), error);
    }
    return FY_OK;
}

static fy_status read_joint_move(fy_match_state *match, fy_slice moves, fy_error *error) {
    const fy_term_vector *roles = &match->game->roles;
    FY_TRY(read_terms(match, moves, error));
    if (match->joint_move.count != roles->count)
        return REFUSE(error, "expected one move for each of %zu roles, not %zu", roles->count, match->joint_move.count);
    if (match->game->has_percepts)
        read_percepts(match);
    fy_error refusal;
    if (fy_position_check(&match->position, match->joint_move.items, NULL, &refusal) != FY_OK)
        return REFUSE(error, "%s at ply %zu", refusal.message, match->ply);
    return FY_OK;
}

/* Only the long form says which move was made. In the short one it is taken to be the one that was sent. */
static fy_status observe(fy_match_state *match, fy_slice own_move, fy_slice percepts, fy_error *error) {
    fy_observation seen = {match->sent, NULL};
    if (own_move.length > 0)
        FY_TRY(read_term(match, own_move, &seen.move, error));
    FY_TRY(read_terms(match, percepts, error));
    fy_terms_make_set(&match->joint_move);
    if (match->game->has_percepts)
        FY_NEED(seen.percepts = fy_list(match->game->terms, match->joint_move.count, match->joint_move.items), error);
    FY_NEED(FY_PUSH(&match->knowledge, seen), error);
    match->sent = NULL;
    match->ply++;
    return FY_OK;
}

fy_status fy_match_state_advance(fy_match_state *match, fy_slice own_move, fy_slice moves, fy_error *error) {
    /* Dresden's manager takes a game of chance with no `sees` to show nothing at all. */
    if (match->agent && match->ply == 0 && fy_item_is_list(moves)) {
        fy_slice rest = fy_item_contents(moves), item;
        match->blind |= !fy_next_item(&rest, &item);
    }
    if (match->blind && fy_item_is_list(moves))
        return observe(match, own_move, moves, error);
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

fy_status fy_match_state_ponder(fy_match_state *match, const fy_budget *budget, fy_error *error) {
    return match->agent ? fy_agent_prepare(match->agent, budget, error)
                        : fy_player_ponder(match->player, &match->position.facts, match->role, budget, error);
}

fy_status fy_match_state_choose(fy_match_state *match, const fy_budget *budget, fy_decision *choice, fy_error *error) {
    const fy_term_vector *facts = &match->position.facts;
    if (match->blind)
        return fy_agent_choose(match->agent, match->role, &match->knowledge, budget, choice, error);
    return match->agent ? fy_agent_choose_openly(match->agent, match->role, facts, budget, choice, error)
                        : fy_player_choose(match->player, facts, match->role, budget, choice, error);
}

void fy_match_state_write_move(const fy_match_state *match, const fy_term *move, fy_text *out) {
    fy_respell_move(&match->respeller, match->game->roles.items[match->role], move, out);
}
