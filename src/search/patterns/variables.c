#include "search/patterns/variables.h"

#include "circuit/ternary.h"

#define UNTAKEN UINT32_MAX

static bool add_value(fy_state_variables *self, const uint32_t *facts, size_t count, bool empty) {
    return FY_PUSH(&self->values, (fy_state_value){facts, (uint32_t)count, self->count, empty});
}

static bool end_variable(fy_state_variables *self) {
    self->count++;
    return FY_PUSH(&self->first, (uint32_t)self->values.count);
}

static size_t count_untaken(const fy_state_variables *self, const fy_fact_group *group) {
    size_t count = 0;
    for (size_t i = 0; i < group->facts.count; i++)
        count += self->value_of[group->facts.items[i]] == UNTAKEN;
    return count;
}

/* Makes a variable of those facts of a group that no other has. */
static bool take(fy_state_variables *self, const fy_fact_group *group) {
    uint32_t *facts = FY_NEW(&self->arena, uint32_t, group->facts.count);
    size_t count = 0;
    for (size_t i = 0; facts && i < group->facts.count; i++) {
        if (self->value_of[group->facts.items[i]] != UNTAKEN)
            continue;
        facts[count] = group->facts.items[i];
        self->value_of[facts[count]] = (uint32_t)self->values.count;
        if (!add_value(self, facts + count++, 1, false))
            return false;
    }
    bool always = group->least == 1 && count == group->facts.count;
    return facts && (always || add_value(self, facts, count, true)) && end_variable(self);
}

static bool take_whole_groups(fy_state_variables *self, bool *used, bool again, uint32_t least) {
    for (size_t i = 0; i < self->invariants->groups.count; i++) {
        const fy_fact_group *group = &self->invariants->groups.items[i];
        if (group->most != 1 || group->least != least || used[i] != again ||
            count_untaken(self, group) < group->facts.count)
            continue;
        used[i] = true;
        if (!take(self, group))
            return false;
    }
    return true;
}

static bool take_the_rest(fy_state_variables *self, size_t facts) {
    for (size_t i = 0; i < self->invariants->groups.count; i++) {
        const fy_fact_group *group = &self->invariants->groups.items[i];
        if (group->most == 1 && count_untaken(self, group) > 1 && !take(self, group))
            return false;
    }
    for (uint32_t fact = 0; fact < facts; fact++)
        if (self->value_of[fact] == UNTAKEN && !take(self, &(fy_fact_group){.facts = {&fact, 1, 1}, .most = 1}))
            return false;
    return true;
}

/* At most one square of a board is empty. Just one is, if its squares share no fact and outnumber the variables that
 * could fill them. */
static bool has_one_gap(const fy_state_variables *self, uint32_t board) {
    bool fills[FY_MOST_STATE_VARIABLES] = {0}, seen[FY_MOST_VALUES] = {0};
    size_t squares = 0, fillers = 0;
    for (size_t i = 0; i < self->invariants->groups.count; i++) {
        const fy_fact_group *group = &self->invariants->groups.items[i];
        squares += group->board == board;
        for (size_t at = 0; group->board == board && at < group->facts.count; at++) {
            uint32_t value = self->value_of[group->facts.items[at]];
            if (seen[value])
                return false;
            fillers += !fills[fy_variable_of(self, value)];
            fills[fy_variable_of(self, value)] = seen[value] = true;
        }
    }
    return fillers < squares;
}

/* A gap that has no facts of its own gets a variable all the same, since moves depend on it alone. */
static bool add_gaps(fy_state_variables *self) {
    const fy_fact_group *groups = self->invariants->groups.items, *end = FY_END(&self->invariants->groups);
    for (const fy_fact_group *group = groups; group < end; group++) {
        const fy_fact_group *first = groups;
        while (first->board != group->board)
            first++;
        if (!group->board || first != group || !has_one_gap(self, group->board))
            continue;
        for (const fy_fact_group *square = group; square < end; square++)
            if (square->board == group->board && !add_value(self, square->facts.items, square->facts.count, true))
                return false;
        if (!end_variable(self))
            return false;
    }
    return true;
}

static void exclude(fy_state_variables *self, uint32_t one, uint32_t other) {
    fy_set_bit(self->exclusions + one * self->words, other);
    fy_set_bit(self->exclusions + other * self->words, one);
}

static bool list_exclusions(fy_state_variables *self) {
    self->words = (self->values.count + FY_TERNARY_LANES - 1) / FY_TERNARY_LANES * FY_TERNARY_WORDS;
    self->exclusions = FY_NEW(&self->arena, uint64_t, self->values.count * self->words);
    if (!self->exclusions)
        return false;
    for (uint32_t value = 0; value < self->values.count; value++) {
        const fy_state_value *own = &self->values.items[value];
        for (uint32_t other = self->first.items[own->variable]; other < value; other++)
            exclude(self, value, other);
        for (size_t i = 0; own->empty && i < own->count; i++)
            exclude(self, value, self->value_of[own->facts[i]]);
    }
    for (size_t i = 0; i < self->invariants->groups.count; i++) {
        const fy_fact_group *group = &self->invariants->groups.items[i];
        for (size_t one = 0; group->most == 1 && one < group->facts.count; one++)
            for (size_t other = 0; other < one; other++)
                exclude(self, self->value_of[group->facts.items[one]], self->value_of[group->facts.items[other]]);
    }
    return true;
}

static bool fits(const fy_state_variables *self) {
    return self->count > 0 && self->count <= FY_MOST_STATE_VARIABLES && self->values.count <= FY_MOST_VALUES;
}

bool fy_variables_choose(fy_state_variables *variables, const fy_circuit *circuit, const fy_invariants *invariants,
                         bool first_view, bool *used) {
    *variables = (fy_state_variables){.invariants = invariants};
    variables->value_of = FY_NEW(&variables->arena, uint32_t, circuit->facts.count + 1);
    if (!variables->value_of || !FY_PUSH(&variables->first, 0))
        return false;
    memset(variables->value_of, UINT8_MAX, circuit->facts.count * sizeof *variables->value_of);
    if (!take_whole_groups(variables, used, false, 1) || !take_whole_groups(variables, used, false, 0))
        return false;
    if (!first_view && variables->count == 0)
        return true;
    if (!take_whole_groups(variables, used, true, 1) || !take_whole_groups(variables, used, true, 0) ||
        !take_the_rest(variables, circuit->facts.count))
        return false;
    variables->first_gap = (uint32_t)variables->values.count;
    if (fits(variables) && !add_gaps(variables))
        return false;
    if (!fits(variables))
        variables->count = 0;
    return variables->count == 0 || list_exclusions(variables);
}

void fy_variables_free(fy_state_variables *variables) {
    free(variables->first.items);
    free(variables->values.items);
    fy_arena_free(&variables->arena);
}

bool fy_state_has_value(const fy_state_variables *variables, const uint64_t *state, uint32_t value) {
    const fy_state_value *own = &variables->values.items[value];
    bool some = false;
    for (size_t i = 0; i < own->count; i++)
        some |= fy_bit(state, own->facts[i]);
    return some != own->empty;
}

uint32_t fy_values_in(const fy_state_variables *variables, uint32_t variable, const uint64_t *set) {
    uint32_t count = 0;
    for (uint32_t value = variables->first.items[variable]; value < variables->first.items[variable + 1]; value++)
        count += fy_bit(set, value);
    return count;
}
