/* Says who pays for each operator, so that databases can be added. It is charged to values that exclude each other,
 * such as "this tile is on the square that slides" for every tile. A state has at most one of them, and a variable pays
 * in one pattern only, so no move is counted twice. Which values they are matters only to the strength of the bound. */
#include "search/patterns/operators.h"

typedef struct {
    fy_operators *operators;
    double *rates;          /* By variable: how many operators change it, each weighted by how surely. */
    uint32_t *changers;     /* By value: how many operators may change it. */
    uint64_t *changed;      /* The values that the operator in hand may change. */
    fy_u32_vector *holders; /* By value: the groups of exclusive facts that have it. */
} ledger;

static void list_changed(ledger *self, const fy_state_operator *operation) {
    memset(self->changed, 0, self->operators->variables.words * sizeof *self->changed);
    for (size_t i = 0; i < operation->change_count; i++)
        fy_set_bit(self->changed, operation->changes[i].from);
}

static void count_changes(ledger *self, const fy_state_operator *operation) {
    const fy_state_variables *variables = &self->operators->variables;
    list_changed(self, operation);
    for (uint32_t value = 0; value < variables->values.count; value++)
        self->changers[value] += fy_bit(self->changed, value);
    for (uint32_t variable = 0; variable < variables->count; variable++)
        self->rates[variable] += (double)fy_values_in(variables, variable, self->changed) /
                                 fy_values_in(variables, variable, operation->domain);
}

/* What changes with every move, as a gap or a counter does, says least about the distance. */
static bool pays_sooner(const ledger *self, uint32_t value, uint32_t other) {
    const fy_state_variables *variables = &self->operators->variables;
    uint32_t own = fy_variable_of(variables, value), rival = fy_variable_of(variables, other);
    if (self->operators->traits[own].in_goal != self->operators->traits[rival].in_goal)
        return self->operators->traits[own].in_goal;
    return own == rival ? self->changers[value] < self->changers[other] : self->rates[own] < self->rates[rival];
}

/* How many variables the operator may change from a value in the group. */
static size_t count_payers(const ledger *self, const fy_fact_group *group) {
    const fy_state_variables *variables = &self->operators->variables;
    bool pays[FY_MOST_STATE_VARIABLES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < group->facts.count; i++) {
        uint32_t value = variables->value_of[group->facts.items[i]], variable = fy_variable_of(variables, value);
        count += fy_bit(self->changed, value) && !pays[variable];
        pays[variable] |= fy_bit(self->changed, value);
    }
    return count;
}

static void charge_value(ledger *self, fy_state_operator *operation, uint32_t value) {
    if (fy_bit(self->changed, value)) {
        fy_set_bit(operation->charged, value);
        self->operators->traits[fy_variable_of(&self->operators->variables, value)].pays = true;
    }
}

static void charge(ledger *self, fy_state_operator *operation) {
    const fy_state_variables *variables = &self->operators->variables;
    list_changed(self, operation);
    uint32_t first = operation->changes[0].from;
    for (size_t i = 1; i < operation->change_count; i++)
        if (pays_sooner(self, operation->changes[i].from, first))
            first = operation->changes[i].from;
    const fy_fact_group *widest = NULL;
    for (size_t i = 0, most = 1; i < self->holders[first].count; i++) {
        const fy_fact_group *group = &variables->invariants->groups.items[self->holders[first].items[i]];
        size_t payers = count_payers(self, group);
        widest = payers > most ? group : widest;
        most = FY_MAX(most, payers);
    }
    for (size_t i = 0; widest && i < widest->facts.count; i++)
        charge_value(self, operation, variables->value_of[widest->facts.items[i]]);
    const uint32_t *values = variables->first.items + fy_variable_of(variables, first);
    for (uint32_t value = values[0]; !widest && value < values[1]; value++)
        charge_value(self, operation, value);
}

static bool list_holders(ledger *self) {
    const fy_state_variables *variables = &self->operators->variables;
    for (uint32_t i = 0; i < variables->invariants->groups.count; i++) {
        const fy_fact_group *group = &variables->invariants->groups.items[i];
        for (size_t at = 0; group->most == 1 && at < group->facts.count; at++)
            if (!FY_PUSH(&self->holders[variables->value_of[group->facts.items[at]]], i))
                return false;
    }
    return true;
}

bool fy_charge_operators(fy_operators *operators) {
    const fy_state_variables *variables = &operators->variables;
    ledger self = {operators, FY_ALLOCATE(double, variables->count), FY_ALLOCATE(uint32_t, variables->values.count),
                   FY_ALLOCATE(uint64_t, variables->words), FY_ALLOCATE(fy_u32_vector, variables->values.count)};
    bool room = self.rates && self.changers && self.changed && self.holders && list_holders(&self);
    for (size_t i = 0; room && i < operators->all.count; i++)
        count_changes(&self, &operators->all.items[i]);
    for (size_t i = 0; room && i < operators->all.count; i++)
        charge(&self, &operators->all.items[i]);
    for (size_t value = 0; self.holders && value < variables->values.count; value++)
        free(self.holders[value].items);
    free(self.rates);
    free(self.changers);
    free(self.changed);
    free(self.holders);
    return room;
}
