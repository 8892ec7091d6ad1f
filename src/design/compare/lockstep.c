#include "design/compare/lockstep.h"

fy_status fy_lockstep_start(fy_lockstep *lockstep, fy_comparer *comparer, fy_error *error) {
    *lockstep = (fy_lockstep){.comparer = comparer};
    for (size_t side = 0; side < FY_SIDES; side++) {
        lockstep->sides[side].words = comparer->engines[side]->state_words;
        lockstep->sides[side].machine = fy_machine_new(comparer->engines[side], 0, &comparer->budget);
        FY_NEED(lockstep->sides[side].machine, error);
    }
    return FY_OK;
}

void fy_lockstep_free(fy_lockstep *lockstep) {
    for (fy_lockstep_side *own = lockstep->sides; own < lockstep->sides + FY_SIDES; own++) {
        fy_machine_free(own->machine);
        fy_survey_free(&own->survey);
        free(own->states.items);
        free(own->sources.items);
        free(own->children.items);
        free(own->moves.items);
        free((void *)own->percepts.items);
        free((void *)own->terms.items);
        free(own->goals.items);
    }
    free(lockstep->partners.items);
}

bool fy_lockstep_resize(fy_lockstep *lockstep, size_t count) {
    lockstep->count = count;
    for (fy_lockstep_side *own = lockstep->sides; own < lockstep->sides + FY_SIDES; own++)
        if (!FY_RESIZE(&own->states, count * own->words))
            return false;
    return true;
}

void fy_lockstep_set(fy_lockstep *lockstep, size_t side, size_t pair, const uint64_t *state) {
    fy_lockstep_side *own = &lockstep->sides[side];
    memcpy(own->states.items + pair * own->words, state, own->words * sizeof *state);
}

typedef fy_status batch_call(fy_lockstep *self, size_t side, size_t first, size_t count, fy_error *error);

/* A machine does not say where in a batch a rule raised its error, so the batch is then tried one by one. */
static fy_status call_on_both(fy_lockstep *self, batch_call *call, size_t count, fy_error *error) {
    self->culprit = FY_ALL_AGREE;
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_status status = call(self, side, 0, count, error);
        for (size_t i = 0; status == FY_INVALID && i < count && self->culprit == FY_ALL_AGREE; i++) {
            fy_error cause;
            if (call(self, side, i, 1, &cause) == FY_INVALID) {
                self->culprit = i;
                *error = cause;
            }
        }
        FY_TRY(fy_on_side(self->comparer, side, status));
    }
    return FY_OK;
}

/* Pairs the two sides' `terms`. */
static fy_status pair_terms(fy_lockstep *self, uint32_t *partners, bool *agree, fy_error *error) {
    fy_term_vector sets[] = {self->sides[FY_OLD_SIDE].terms, self->sides[FY_NEW_SIDE].terms};
    fy_unpaired unpaired;
    FY_TRY(fy_pair_terms(&self->comparer->names, sets, FY_OLD_SIDE, partners, &unpaired, error));
    *agree = !unpaired.term;
    return FY_OK;
}

static size_t place_of(const fy_lockstep *self, size_t side, size_t index, size_t role) {
    return index * self->comparer->roles + fy_role_on(self->comparer, side, role);
}

static fy_status compare_moves(fy_lockstep *self, size_t pair, size_t role, bool *agree, fy_error *error) {
    uint32_t first[FY_SIDES];
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_lockstep_side *own = &self->sides[side];
        const uint32_t *bounds = own->survey.first_move.items + place_of(self, side, pair, role);
        first[side] = bounds[0];
        FY_NEED(FY_RESIZE(&own->terms, (size_t)(bounds[1] - bounds[0])), error);
        for (size_t i = 0; i < own->terms.count; i++)
            own->terms.items[i] =
                fy_engine_move_term(self->comparer->engines[side], own->survey.moves.items[bounds[0] + i]);
    }
    uint32_t *partners = self->partners.items + first[FY_OLD_SIDE];
    FY_TRY(pair_terms(self, partners, agree, error));
    for (size_t i = 0; *agree && i < self->sides[FY_OLD_SIDE].terms.count; i++)
        partners[i] = self->sides[FY_NEW_SIDE].survey.moves.items[first[FY_NEW_SIDE] + partners[i]];
    return FY_OK;
}

static fy_status compare_goals(fy_lockstep *self, size_t pair, size_t role, bool *agree, fy_error *error) {
    const fy_lockstep_side *older = &self->sides[FY_OLD_SIDE], *newer = &self->sides[FY_NEW_SIDE];
    size_t old_place = place_of(self, FY_OLD_SIDE, pair, role), new_place = place_of(self, FY_NEW_SIDE, pair, role);
    uint32_t count = older->survey.goal_counts.items[old_place];
    *agree = count == newer->survey.goal_counts.items[new_place] &&
             older->survey.goals.items[old_place] == newer->survey.goals.items[new_place];
    if (!*agree || count <= 1)
        return FY_OK;
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_lockstep_side *own = &self->sides[side];
        FY_TRY(fy_on_side(self->comparer, side,
                          fy_machine_goals(own->machine, own->states.items + pair * own->words,
                                           fy_role_on(self->comparer, side, role), &own->goals, error)));
    }
    *agree = memcmp(older->goals.items, newer->goals.items, count * sizeof(int)) == 0;
    return FY_OK;
}

static fy_status survey(fy_lockstep *self, size_t side, size_t first, size_t count, fy_error *error) {
    fy_lockstep_side *own = &self->sides[side];
    return fy_machine_survey(own->machine, own->states.items + first * own->words, count, &own->survey, error);
}

fy_status fy_lockstep_survey(fy_lockstep *lockstep, fy_error *error) {
    FY_TRY(call_on_both(lockstep, survey, lockstep->count, error));
    const fy_survey *older = &lockstep->sides[FY_OLD_SIDE].survey, *newer = &lockstep->sides[FY_NEW_SIDE].survey;
    FY_NEED(FY_RESIZE(&lockstep->partners, older->moves.count), error);
    for (size_t pair = 0; pair < lockstep->count; pair++) {
        bool terminal = older->terminal.items[pair], agree = terminal == newer->terminal.items[pair];
        for (size_t role = 0; agree && role < lockstep->comparer->roles; role++)
            FY_TRY((terminal ? compare_goals : compare_moves)(lockstep, pair, role, &agree, error));
        if (!agree) {
            lockstep->culprit = pair;
            break;
        }
    }
    return FY_OK;
}

bool fy_lockstep_queue(fy_lockstep *lockstep, size_t pair, const uint32_t *picks) {
    size_t move = lockstep->queued++, roles = lockstep->comparer->roles;
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_lockstep_side *own = &lockstep->sides[side];
        own->sources.count = move * own->words;
        if (!FY_APPEND(&own->sources, own->states.items + pair * own->words, own->words) ||
            !FY_RESIZE(&own->moves, (move + 1) * roles))
            return false;
        const fy_move *moves = side == FY_OLD_SIDE ? own->survey.moves.items : lockstep->partners.items;
        for (size_t role = 0; role < roles; role++)
            own->moves.items[place_of(lockstep, side, move, role)] = moves[picks[role]];
    }
    return true;
}

static bool has_percepts(const fy_lockstep *self) {
    const fy_game *const *games = self->comparer->options->games;
    return games[FY_OLD_SIDE]->has_percepts || games[FY_NEW_SIDE]->has_percepts;
}

static fy_status advance(fy_lockstep *self, size_t side, size_t first, size_t count, fy_error *error) {
    fy_lockstep_side *own = &self->sides[side];
    size_t roles = self->comparer->roles;
    const uint64_t *sources = own->sources.items + first * own->words;
    const fy_move *moves = own->moves.items + first * roles;
    FY_NEED(FY_RESIZE(&own->children, count * own->words) && FY_RESIZE(&own->percepts, count * roles), error);
    FY_TRY(fy_machine_advance(own->machine, sources, moves, count, own->children.items, error));
    return has_percepts(self) ? fy_machine_percepts(own->machine, sources, moves, count, own->percepts.items, error)
                              : FY_OK;
}

static fy_status compare_percepts(fy_lockstep *self, size_t move, size_t role, bool *agree, fy_error *error) {
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_lockstep_side *own = &self->sides[side];
        own->terms.count = 0;
        for (const fy_term *list = own->percepts.items[place_of(self, side, move, role)]; !fy_is_nil(list);
             list = list->args[1])
            FY_NEED(FY_PUSH(&own->terms, list->args[0]), error);
    }
    return pair_terms(self, NULL, agree, error);
}

fy_status fy_lockstep_advance(fy_lockstep *lockstep, fy_error *error) {
    FY_TRY(call_on_both(lockstep, advance, lockstep->queued, error));
    for (size_t move = 0; has_percepts(lockstep) && move < lockstep->queued; move++) {
        bool agree = true;
        for (size_t role = 0; agree && role < lockstep->comparer->roles; role++)
            FY_TRY(compare_percepts(lockstep, move, role, &agree, error));
        if (!agree) {
            lockstep->culprit = move;
            break;
        }
    }
    return FY_OK;
}
