/* Numberings and batches in their public form. */
#include "batch/batch.h"
#include "api/objects.h"
#include "base/host.h"

#include <ferry/batch.h>

_Static_assert(FERRY_NO_MOVE == FY_NO_MOVE, "moves are handed over as they are");

struct ferry_numbering {
    const ferry_game *game;
    const fy_term *origin; /* As in a state. */
    size_t memory;         /* For each batch. Found once, since the host is slow to tell. */
    fy_numbering numbers;
};

struct ferry_batch {
    const ferry_numbering *numbering;
    fy_batch games;
};

static fy_status number(ferry_numbering *numbering, ferry_machine *machine, const ferry_state *start, fy_error *error) {
    FY_TRY(fy_api_begin(machine, start, 0, error));
    *numbering = (ferry_numbering){.game = machine->game, .origin = start->origin, .memory = fy_default_memory()};
    fy_engine_options options = {machine->session.settings.engine, .start = &start->facts,
                                 .budget = &machine->session.budget};
    return fy_numbering_build(&numbering->numbers, machine->game->rules, &options,
                              fy_api_depth(machine, FY_DEFAULT_NUMBERED_DEPTH), error);
}

ferry_status ferry_numbering_new(ferry_machine *machine, const ferry_state *start, ferry_numbering **numbering,
                                 ferry_error *error) {
    fy_error cause;
    *numbering = FY_ALLOCATE(ferry_numbering, 1);
    fy_status status = *numbering ? number(*numbering, machine, start, &cause) : fy_out_of_memory(&cause);
    if (status != FY_OK) {
        ferry_numbering_free(*numbering);
        *numbering = NULL;
    }
    return fy_api_result(machine->game->rules->source, status, &cause, error);
}

void ferry_numbering_free(ferry_numbering *numbering) {
    if (numbering)
        fy_numbering_free(&numbering->numbers);
    free(numbering);
}

ferry_engine ferry_numbering_engine(const ferry_numbering *numbering) {
    return numbering->numbers.engine ? FERRY_ENGINE_CIRCUIT : FERRY_ENGINE_RULES;
}

ferry_terms ferry_numbered_facts(const ferry_numbering *numbering) {
    return (ferry_terms){numbering->numbers.facts.items, numbering->numbers.facts.count};
}

static ferry_terms terms_of(const fy_role_terms *lists, size_t role) {
    if (role >= lists->firsts.count - 1 || fy_role_count(lists, role) == 0)
        return (ferry_terms){NULL, 0};
    return (ferry_terms){lists->terms.items + lists->firsts.items[role], fy_role_count(lists, role)};
}

ferry_terms ferry_numbered_moves(const ferry_numbering *numbering, size_t role) {
    return terms_of(&numbering->numbers.moves, role);
}

ferry_terms ferry_numbered_observations(const ferry_numbering *numbering, size_t role) {
    bool hidden = numbering->numbers.game->has_percepts;
    return hidden ? terms_of(&numbering->numbers.percepts, role) : ferry_numbered_facts(numbering);
}

static ferry_status result(const ferry_numbering *numbering, fy_status status, const fy_error *cause,
                           ferry_error *error) {
    return fy_api_result(numbering->game->rules->source, status, cause, error);
}

ferry_status ferry_batch_new(const ferry_numbering *numbering, size_t games, uint64_t seed, ferry_batch **batch,
                             ferry_error *error) {
    fy_error cause;
    *batch = FY_ALLOCATE(ferry_batch, 1);
    fy_status status = *batch ? fy_batch_open(&(*batch)->games, &numbering->numbers, games, numbering->memory, &cause)
                              : fy_out_of_memory(&cause);
    if (status == FY_OK) {
        (*batch)->numbering = numbering;
        ferry_batch_set_seed(*batch, seed);
    } else {
        ferry_batch_free(*batch);
        *batch = NULL;
    }
    return result(numbering, status, &cause, error);
}

void ferry_batch_free(ferry_batch *batch) {
    if (batch)
        fy_batch_close(&batch->games);
    free(batch);
}

void ferry_batch_set_cancel(ferry_batch *batch, bool (*cancelled)(void *context), void *context) {
    batch->games.budget = (fy_budget){.cancelled = cancelled, .context = context};
}

void ferry_batch_set_seed(ferry_batch *batch, uint64_t seed) {
    fy_batch_seed(&batch->games, seed);
}

void ferry_batch_reset(ferry_batch *batch, const bool *which) {
    fy_batch_reset(&batch->games, which);
}

ferry_status ferry_batch_step(ferry_batch *batch, const int32_t *moves, const bool *which, ferry_error *error) {
    fy_error cause;
    return result(batch->numbering, fy_batch_step(&batch->games, moves, which, &cause), &cause, error);
}

size_t ferry_batch_failed_game(const ferry_batch *batch) {
    return batch->games.failed_game;
}

static fy_status check_index(const char *kind, size_t index, size_t count, fy_error *error) {
    if (index < count)
        return FY_OK;
    return fy_fail(error, FY_INVALID, FY_NOWHERE, "there is no %s %zu: they go from 0 to %zu", kind, index, count - 1);
}

ferry_status ferry_batch_legal(const ferry_batch *batch, size_t role, bool *legal, ferry_error *error) {
    fy_error cause;
    fy_status status = check_index("role", role, batch->games.roles, &cause);
    if (status == FY_OK)
        fy_batch_legal(&batch->games, role, legal);
    return result(batch->numbering, status, &cause, error);
}

ferry_status ferry_batch_observe(const ferry_batch *batch, size_t role, bool *seen, ferry_error *error) {
    fy_error cause;
    fy_status status = check_index("role", role, batch->games.roles, &cause);
    if (status == FY_OK)
        fy_batch_observe(&batch->games, role, seen);
    return result(batch->numbering, status, &cause, error);
}

void ferry_batch_terminal(const ferry_batch *batch, bool *over) {
    fy_batch_terminal(&batch->games, over);
}

void ferry_batch_stuck(const ferry_batch *batch, bool *stuck) {
    fy_batch_stuck(&batch->games, stuck);
}

void ferry_batch_goals(const ferry_batch *batch, int32_t *goals) {
    fy_batch_goals(&batch->games, goals);
}

void ferry_batch_random_moves(ferry_batch *batch, int32_t *moves) {
    fy_batch_random_moves(&batch->games, moves);
}

static fy_status play_out(fy_batch *batch, size_t most_steps, bool *facts, int32_t *moves, size_t *steps,
                          fy_error *error) {
    for (*steps = 0; *steps < most_steps && !fy_batch_is_over(batch); ++*steps) {
        if (facts)
            fy_batch_facts(batch, facts + *steps * batch->games * batch->numbering->facts.count);
        FY_TRY(fy_batch_step(batch, NULL, NULL, error));
        if (moves)
            fy_batch_last_moves(batch, moves + *steps * batch->games * batch->roles);
    }
    return FY_OK;
}

ferry_status ferry_batch_play_out(ferry_batch *batch, size_t most_steps, bool *facts, int32_t *moves, size_t *steps,
                                  ferry_error *error) {
    fy_error cause;
    return result(batch->numbering, play_out(&batch->games, most_steps, facts, moves, steps, &cause), &cause, error);
}

void ferry_batch_facts(const ferry_batch *batch, bool *facts) {
    fy_batch_facts(&batch->games, facts);
}

void ferry_batch_last_moves(const ferry_batch *batch, int32_t *moves) {
    fy_batch_last_moves(&batch->games, moves);
}

ferry_status ferry_batch_state(const ferry_batch *batch, size_t game, ferry_state **state, ferry_error *error) {
    fy_error cause;
    fy_term_vector facts = {0};
    *state = NULL;
    fy_status status = check_index("game", game, batch->games.games, &cause);
    if (status == FY_OK)
        status = fy_batch_state(&batch->games, game, &facts, &cause);
    if (status == FY_OK)
        status = fy_api_state(batch->numbering->game, batch->numbering->origin, &facts, state, &cause);
    free((void *)facts.items);
    return result(batch->numbering, status, &cause, error);
}
