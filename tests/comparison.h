/* Plays seeded random games on an engine and on the evaluator, and compares them position by position. */
#ifndef FY_TESTS_COMPARISON_H
#define FY_TESTS_COMPARISON_H

#include "base/random.h"
#include "engines.h"
#include "game/position.h"

#include <string.h>

enum { MOST_GAMES = 70 }; /* More than one word of a slot holds. */

typedef struct {
    size_t games, longest;
    uint64_t seed;

    const fy_game *game;
    fy_position positions[MOST_GAMES];
    size_t compared, attempts;
    fy_random random;
} comparison;

static inline void compare_position(const fy_engine *engine, const uint64_t *state, const fy_survey *survey,
                                    size_t index, const fy_position *position) {
    fy_error error;
    fy_term_vector facts = {0};
    ASSERT_OK(fy_engine_unpack(engine, state, &facts, &error), error);
    bool same = facts.count == position->facts.count && survey->terminal.items[index] == position->terminal;
    for (size_t i = 0; same && i < facts.count; i++)
        same = facts.items[i] == position->facts.items[i];
    free((void *)facts.items);
    for (size_t role = 0, place = index * engine->roles; same && role < engine->roles; role++, place++) {
        const uint32_t *first = survey->first_move.items + place;
        const fy_int_vector *goals = &position->goals[role];
        same = first[1] - first[0] == position->legal[role].count && survey->goal_counts.items[place] == goals->count &&
               survey->goals.items[place] == (goals->count ? goals->items[goals->count - 1] : 0);
        for (uint32_t i = first[0]; same && i < first[1]; i++)
            same = fy_engine_move_term(engine, survey->moves.items[i]) == position->legal[role].items[i - first[0]];
    }
    ck_assert_msg(same, "the %s kernel differs on:\n%.3000s", fy_isa_name(engine->isa), engine->game->source->text);
}

/* Picks a joint move and plays it on the evaluator. False if the game is over. */
static inline bool play_on(comparison *self, const fy_survey *survey, size_t index, fy_move *joint_move) {
    fy_position *position = &self->positions[index];
    const fy_term *terms[8];
    fy_error error;
    for (size_t role = 0; role < self->game->roles.count; role++) {
        if (position->legal[role].count == 0)
            return false;
        uint32_t pick = fy_random_below(&self->random, (uint32_t)position->legal[role].count);
        terms[role] = position->legal[role].items[pick];
        joint_move[role] = survey->moves.items[survey->first_move.items[index * self->game->roles.count + role] + pick];
    }
    ASSERT_OK(fy_position_play(position, terms, &error), error);
    return true;
}

static inline fy_status play_games(const fy_engine *engine, void *context, fy_error *error) {
    comparison *self = context;
    size_t words = engine->state_words;
    uint64_t *states = test_keep(calloc(MOST_GAMES * words, 8)), *parents = test_keep(calloc(MOST_GAMES * words, 8));
    fy_move moves[MOST_GAMES * 8];
    for (size_t i = 0; i < self->games; i++) {
        memcpy(states + i * words, engine->start, words * 8);
        ASSERT_OK(fy_position_set(&self->positions[i], &self->game->initial, error), *error);
    }
    self->attempts++;
    self->random = (fy_random){self->seed};
    fy_machine *machine = fy_machine_new(engine, 1, NULL);
    fy_survey survey = {0};
    fy_status status = FY_OK;
    for (size_t ply = 0, playing = self->games; status == FY_OK && playing > 0 && ply < self->longest; ply++) {
        status = fy_machine_survey(machine, states, playing, &survey, error);
        size_t going = 0;
        for (size_t i = 0; status == FY_OK && i < playing; i++, self->compared++) {
            compare_position(engine, states + i * words, &survey, i, &self->positions[i]);
            if (!play_on(self, &survey, i, moves + going * engine->roles))
                continue;
            memcpy(parents + going * words, states + i * words, words * 8);
            fy_position moved = self->positions[i];
            self->positions[i] = self->positions[going];
            self->positions[going++] = moved;
        }
        if (status == FY_OK)
            status = fy_machine_advance(machine, parents, moves, playing = going, states, error);
    }
    fy_survey_free(&survey);
    fy_machine_free(machine);
    return status;
}

/* Returns how often the engine had to be widened. */
static inline size_t compare_with_evaluator(fy_engine **engine, comparison self) {
    fy_error error;
    self.game = (*engine)->game;
    for (size_t i = 0; i < self.games; i++)
        ck_assert(fy_position_start(&self.positions[i], self.game));
    ASSERT_OK(fy_engine_run(engine, play_games, &self, NULL, &error), error);
    ck_assert_uint_ge(self.compared, self.games);
    for (size_t i = 0; i < self.games; i++)
        fy_position_free(&self.positions[i]);
    return self.attempts - 1;
}

#endif
