/* Replays the line to a difference on the evaluator, which defines the rules, and says what differs at its end. */
#include "design/compare/cause.h"

typedef struct {
    fy_comparer *comparer;
    fy_course courses[FY_SIDES];
    fy_term_vector sets[FY_SIDES];
    fy_u32_vector partners;
} referee;

static fy_status reject(size_t ply, fy_error *error) {
    fy_fail(error, FY_INVALID, FY_NOWHERE, "after %zu moves, the comparison and the evaluator disagree", ply);
    fy_suggest(error, "this is a fault in ferry; --engine rules may avoid it");
    return FY_INVALID;
}

static fy_status keep_state(fy_course *course, fy_error *error) {
    FY_NEED(FY_PUSH(&course->states, (fy_term_vector){0}), error);
    FY_NEED(FY_ASSIGN(&course->states.items[course->states.count - 1], &course->position.facts), error);
    return FY_OK;
}

/* `role` is the old game's number, and `subject` is NULL for `terminal`. */
static fy_status declare(referee *self, fy_keyword keyword, size_t side, size_t role, const fy_term *subject,
                         fy_error *error) {
    fy_comparison *result = self->comparer->result;
    const fy_game *game = self->comparer->options->games[side];
    const fy_term *args[] = {game->roles.items[fy_role_on(self->comparer, side, role)], subject};
    const fy_relation *relation = game->program.keywords[keyword];
    result->difference = keyword;
    result->symptom = (fy_divergence){side, fy_compound(game->terms, relation->name, relation->arity, args),
                                      result->length - (keyword == FY_SEES), keyword == FY_SEES};
    FY_NEED(result->symptom.literal, error);
    return FY_OK;
}

static fy_status pair_moves(referee *self, size_t role, fy_unpaired *unpaired, fy_error *error) {
    fy_term_vector legal[FY_SIDES];
    for (size_t side = 0; side < FY_SIDES; side++)
        legal[side] = self->courses[side].position.legal[fy_role_on(self->comparer, side, role)];
    FY_NEED(FY_RESIZE(&self->partners, legal[FY_OLD_SIDE].count), error);
    return fy_pair_terms(&self->comparer->names, legal, FY_OLD_SIDE, self->partners.items, unpaired, error);
}

/* Adds the joint move of a ply to both courses. */
static fy_status choose_moves(referee *self, size_t ply, fy_error *error) {
    size_t roles = self->comparer->roles;
    fy_course *older = &self->courses[FY_OLD_SIDE], *newer = &self->courses[FY_NEW_SIDE];
    FY_NEED(FY_APPEND(&older->moves, self->comparer->result->line.items + ply * roles, roles), error);
    FY_NEED(FY_RESIZE(&newer->moves, older->moves.count), error);
    for (size_t role = 0; role < roles; role++) {
        const fy_term_vector *legal = &older->position.legal[role];
        size_t place = 0, own = self->comparer->new_roles[role];
        while (place < legal->count && legal->items[place] != older->moves.items[ply * roles + role])
            place++;
        fy_unpaired unpaired;
        FY_TRY(pair_moves(self, role, &unpaired, error));
        if (unpaired.term || place == legal->count)
            return reject(ply, error);
        newer->moves.items[ply * roles + own] = newer->position.legal[own].items[self->partners.items[place]];
    }
    return FY_OK;
}

static fy_status compare_percepts(referee *self, size_t ply, fy_error *error) {
    fy_comparer *comparer = self->comparer;
    const fy_game *older = comparer->options->games[FY_OLD_SIDE], *newer = comparer->options->games[FY_NEW_SIDE];
    for (size_t role = 0; (older->has_percepts || newer->has_percepts) && role < comparer->roles; role++) {
        if (role == older->chance)
            continue;
        for (size_t side = 0; side < FY_SIDES; side++) {
            const fy_course *course = &self->courses[side];
            FY_TRY(fy_on_side(comparer, side,
                              fy_position_percepts(&course->position, course->moves.items + ply * comparer->roles,
                                                   fy_role_on(comparer, side, role), &self->sets[side], error)));
        }
        fy_unpaired unpaired;
        FY_TRY(fy_pair_terms(&comparer->names, self->sets, older->has_percepts ? FY_OLD_SIDE : FY_NEW_SIDE, NULL,
                             &unpaired, error));
        if (unpaired.term)
            return declare(self, FY_SEES, unpaired.side, role, unpaired.term, error);
    }
    return FY_OK;
}

/* Names the highest goal that only one game gives, since a low one is often just the default. */
static fy_status compare_goals(referee *self, size_t role, fy_error *error) {
    const fy_game *const *games = self->comparer->options->games;
    fy_int_vector goals[FY_SIDES];
    for (size_t side = 0; side < FY_SIDES; side++)
        goals[side] = self->courses[side].position.goals[fy_role_on(self->comparer, side, role)];
    fy_int_vector *older = &goals[FY_OLD_SIDE], *newer = &goals[FY_NEW_SIDE];
    bool one_each = older->count == 1 && newer->count == 1;
    for (; older->count + newer->count > 0; older->count--, newer->count--) {
        int64_t old_goal = older->count ? older->items[older->count - 1] : INT64_MIN;
        int64_t new_goal = newer->count ? newer->items[newer->count - 1] : INT64_MIN;
        if (old_goal == new_goal)
            continue;
        size_t side = old_goal > new_goal ? FY_OLD_SIDE : FY_NEW_SIDE;
        if (one_each)
            FY_NEED(self->comparer->result->other_goal = fy_integer(games[!side]->terms, goals[!side].items[0]), error);
        return declare(self, FY_GOAL, side, role, fy_integer(games[side]->terms, FY_MAX(old_goal, new_goal)), error);
    }
    return FY_OK;
}

static fy_status compare_positions(referee *self, fy_error *error) {
    bool terminal = self->courses[FY_OLD_SIDE].position.terminal;
    if (terminal != self->courses[FY_NEW_SIDE].position.terminal)
        return declare(self, FY_TERMINAL, terminal ? FY_OLD_SIDE : FY_NEW_SIDE, 0, NULL, error);
    for (size_t role = 0; role < self->comparer->roles && !self->comparer->result->symptom.literal; role++) {
        fy_unpaired unpaired = {0};
        FY_TRY(terminal ? compare_goals(self, role, error) : pair_moves(self, role, &unpaired, error));
        if (unpaired.term)
            FY_TRY(declare(self, FY_LEGAL, unpaired.side, role, unpaired.term, error));
    }
    return FY_OK;
}

static fy_status replay(referee *self, fy_error *error) {
    fy_comparer *comparer = self->comparer;
    const fy_comparison *result = comparer->result;
    for (size_t ply = 0; ply < result->length; ply++) {
        FY_TRY(choose_moves(self, ply, error));
        if (ply + 1 == result->length)
            FY_TRY(compare_percepts(self, ply, error));
        for (size_t side = 0; side < FY_SIDES && !result->symptom.literal; side++) {
            fy_course *course = &self->courses[side];
            FY_TRY(fy_on_side(comparer, side,
                              fy_position_play(&course->position, course->moves.items + ply * comparer->roles, error)));
            FY_TRY(keep_state(course, error));
        }
    }
    if (!result->symptom.literal)
        FY_TRY(compare_positions(self, error));
    return result->symptom.literal ? FY_OK : reject(result->length, error);
}

static fy_status describe(referee *self, fy_error *error) {
    fy_comparer *comparer = self->comparer;
    bool of_roles = comparer->result->symptom.literal != NULL;
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_course *course = &self->courses[side];
        const fy_game *game = comparer->options->games[side];
        const fy_term_vector *start = comparer->options->engines[side].start;
        FY_NEED(fy_position_start(&course->position, game), error);
        if (!of_roles)
            FY_TRY(
                fy_on_side(comparer, side, fy_position_set(&course->position, start ? start : &game->initial, error)));
        FY_TRY(keep_state(course, error));
    }
    if (!of_roles)
        FY_TRY(replay(self, error));
    return fy_trace_cause(comparer, self->courses, error);
}

fy_status fy_describe_difference(fy_comparer *comparer, fy_error *error) {
    referee self = {.comparer = comparer};
    fy_status status = describe(&self, error);
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_course *course = &self.courses[side];
        for (size_t ply = 0; ply < course->states.count; ply++)
            free((void *)course->states.items[ply].items);
        free(course->states.items);
        free((void *)course->moves.items);
        fy_position_free(&course->position);
        free((void *)self.sets[side].items);
    }
    free(self.partners.items);
    return status;
}
