#include "circuit/ground/split.h"
#include "design/compare/cause.h"

enum { MOST_PLIES = 32, MOST_FACTS = 1000 }; /* The work grows with the square of the facts. */

/* How often a fact of one kind in the old game has had the same arguments as one of another kind in the new. */
typedef struct {
    const fy_term *facts[FY_SIDES];
    size_t count;
} tally;

typedef FY_VECTOR(tally) tally_vector;

const fy_term *fy_carry_term(const fy_renaming *renaming, size_t side, const fy_term *term) {
    const fy_game *other = renaming->names->games[!side];
    fy_syntax syntax = other->program.syntax;
    return fy_copy_term(other->terms, term, (fy_copy_style){syntax == FY_SYNTAX_KIF, syntax != FY_SYNTAX_PROLOG});
}

const fy_term *fy_carry_fact(const fy_renaming *renaming, size_t side, const fy_term *fact) {
    const fy_map_entry *kind = fy_map_find(&renaming->kinds[side], fy_kind_of(fact));
    const fy_term *copy = fy_carry_term(renaming, side, fact);
    if (!copy || !kind || !kind->pointer)
        return copy;
    return fy_compound(renaming->names->games[!side]->terms, fy_functor(kind->pointer), copy->arity, copy->args);
}

bool fy_has_counterpart(const fy_renaming *renaming, size_t side, const fy_term *fact) {
    return fy_map_find(&renaming->kinds[side], fy_kind_of(fact)) != NULL;
}

/* Notes in `sides` that a game has this kind of fact, and in the renaming if both do. */
static fy_status note_kind(fy_renaming *self, size_t side, const fy_term *fact, fy_map *sides, fy_error *error) {
    const fy_term *name = fy_common_name(self->names, side, fact);
    fy_map_entry *entry = name ? fy_map_insert(sides, fy_kind_of(name)) : NULL;
    FY_NEED(entry, error);
    entry->index |= (size_t)1 << side;
    if (entry->index == (1 << FY_SIDES) - 1)
        FY_NEED(fy_map_insert(&self->kinds[side], fy_kind_of(fact)), error);
    return FY_OK;
}

/* A game that still looks for a kind of fact has not renamed it, even if a slip keeps it from ever being true. */
static fy_status note_kinds_read(fy_renaming *self, size_t side, const fy_goal *goal, fy_map *sides, fy_error *error) {
    const fy_relation *truth = self->names->games[side]->program.keywords[FY_TRUE];
    if (goal && goal->kind == FY_GOAL_CALL && goal->relation == truth && goal->term->args[0]->kind != FY_VARIABLE)
        return note_kind(self, side, goal->term->args[0], sides, error);
    for (size_t i = 0; goal && i < goal->part_count; i++)
        FY_TRY(note_kinds_read(self, side, goal->parts[i], sides, error));
    return FY_OK;
}

static fy_status note_kinds(fy_renaming *self, size_t side, const fy_course *course, fy_map *sides, fy_error *error) {
    const fy_program *program = &self->names->games[side]->program;
    for (size_t i = 0; i < program->relations.count; i++)
        for (size_t rule = 0; rule < program->relations.items[i]->rules.count; rule++)
            FY_TRY(note_kinds_read(self, side, program->relations.items[i]->rules.items[rule]->body, sides, error));
    for (size_t ply = 0; ply < course->states.count; ply++)
        for (size_t i = 0; i < course->states.items[ply].count; i++)
            FY_TRY(note_kind(self, side, course->states.items[ply].items[i], sides, error));
    return FY_OK;
}

static bool has_kind_of_its_own(const fy_renaming *self, size_t side, const fy_course *course) {
    for (size_t ply = 0; ply < course->states.count; ply++)
        for (size_t i = 0; i < course->states.items[ply].count; i++)
            if (!fy_has_counterpart(self, side, course->states.items[ply].items[i]))
                return true;
    return false;
}

/* Both have been named. */
static bool same_arguments(fy_renaming *self, const fy_term *older, const fy_term *newer) {
    const fy_term *one = fy_common_name(self->names, FY_OLD_SIDE, older);
    const fy_term *other = fy_common_name(self->names, FY_NEW_SIDE, newer);
    return one && other && one->arity == other->arity &&
           memcmp((const void *)one->args, (const void *)other->args, one->arity * sizeof *one->args) == 0;
}

static bool vote(tally_vector *tallies, const fy_term *older, const fy_term *newer) {
    for (size_t i = 0; i < tallies->count; i++) {
        tally *known = &tallies->items[i];
        if (fy_kind_of(known->facts[FY_OLD_SIDE]) == fy_kind_of(older) &&
            fy_kind_of(known->facts[FY_NEW_SIDE]) == fy_kind_of(newer))
            return ++known->count;
    }
    return FY_PUSH(tallies, (tally){{older, newer}, 1});
}

static fy_status count_votes(fy_renaming *self, const fy_course *courses, tally_vector *tallies, fy_error *error) {
    for (size_t ply = 0; ply < courses->states.count && ply < MOST_PLIES; ply++) {
        const fy_term_vector *older = &courses[FY_OLD_SIDE].states.items[ply];
        const fy_term_vector *newer = &courses[FY_NEW_SIDE].states.items[ply];
        for (size_t i = 0; i < older->count && i < MOST_FACTS; i++) {
            bool open = !fy_has_counterpart(self, FY_OLD_SIDE, older->items[i]);
            for (size_t j = 0; open && j < newer->count && j < MOST_FACTS; j++)
                if (!fy_has_counterpart(self, FY_NEW_SIDE, newer->items[j]) &&
                    same_arguments(self, older->items[i], newer->items[j]))
                    FY_NEED(vote(tallies, older->items[i], newer->items[j]), error);
        }
    }
    return FY_OK;
}

static fy_status pair_kinds(fy_renaming *self, const tally_vector *tallies, fy_error *error) {
    for (;;) {
        const tally *best = NULL;
        for (size_t i = 0; i < tallies->count; i++) {
            const tally *each = &tallies->items[i];
            if ((!best || each->count > best->count) &&
                !fy_has_counterpart(self, FY_OLD_SIDE, each->facts[FY_OLD_SIDE]) &&
                !fy_has_counterpart(self, FY_NEW_SIDE, each->facts[FY_NEW_SIDE]))
                best = each;
        }
        if (!best)
            return FY_OK;
        for (size_t side = 0; side < FY_SIDES; side++) {
            fy_map_entry *entry = fy_map_insert(&self->kinds[side], fy_kind_of(best->facts[side]));
            FY_NEED(entry, error);
            entry->pointer = (void *)best->facts[!side];
        }
    }
}

fy_status fy_guess_renaming(fy_renaming *renaming, fy_common_names *names, const fy_course *courses, fy_error *error) {
    *renaming = (fy_renaming){.names = names};
    fy_map sides = {0};
    tally_vector tallies = {0};
    fy_status status = FY_OK;
    /* The old game has a second turn, since in its first it does not know the new one. */
    for (size_t turn = 0; status == FY_OK && turn <= FY_SIDES; turn++)
        status = note_kinds(renaming, turn % FY_SIDES, &courses[turn % FY_SIDES], &sides, error);
    if (status == FY_OK)
        status = count_votes(renaming, courses, &tallies, error);
    if (status == FY_OK)
        status = pair_kinds(renaming, &tallies, error);
    renaming->unlike = has_kind_of_its_own(renaming, FY_OLD_SIDE, &courses[FY_OLD_SIDE]) &&
                       has_kind_of_its_own(renaming, FY_NEW_SIDE, &courses[FY_NEW_SIDE]);
    fy_map_free(&sides);
    free(tallies.items);
    return status;
}

void fy_renaming_free(fy_renaming *renaming) {
    for (size_t side = 0; side < FY_SIDES; side++)
        fy_map_free(&renaming->kinds[side]);
}
