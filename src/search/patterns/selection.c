#include "search/patterns/selection.h"

/* Guesses. A variable that an operator allows most values of, such as a counter, is not needed by it. */
#define LEAST_DEMAND 0.25F
#define WORTH_AGAIN 0.25F /* Of a variable that another pattern already brings home. */
#define TIE 1e-3F
enum { MOST_MAXIMISED = 4, MOST_SWAP_ROUNDS = 8 };

/* All of a variable is demanded if it cannot be at home both before and after. */
static void measure_demands(const fy_operators *operators, const fy_state_operator *operation, float *demands) {
    const fy_state_variables *variables = &operators->variables;
    const uint64_t *home = operators->wins.items;
    bool rests[FY_MOST_STATE_VARIABLES] = {0};
    for (uint32_t value = 0; value < variables->values.count; value++)
        rests[fy_variable_of(variables, value)] |= fy_bit(home, value) && fy_bit(operation->stays, value);
    for (const fy_transition *change = operation->changes; change < operation->changes + operation->change_count;
         change++)
        rests[fy_variable_of(variables, change->from)] |= fy_bit(home, change->from) && fy_bit(home, change->to);
    for (uint32_t variable = 0; variable < variables->count; variable++) {
        const fy_variable_traits *traits = &operators->traits[variable];
        float barred = 1 - (float)fy_values_in(variables, variable, operation->domain) / (float)traits->size;
        demands[variable] = traits->in_goal && !rests[variable] ? 1 : barred >= LEAST_DEMAND ? barred : 0;
    }
}

float *fy_measure_needs(const fy_operators *operators) {
    size_t count = operators->variables.count;
    const uint64_t *home = operators->wins.items;
    float *needs = FY_ALLOCATE(float, count *count);
    float demands[FY_MOST_STATE_VARIABLES], bringers[FY_MOST_STATE_VARIABLES] = {0};
    for (size_t i = 0; needs && operators->wins.count > 0 && i < operators->all.count; i++) {
        const fy_state_operator *operation = &operators->all.items[i];
        measure_demands(operators, operation, demands);
        for (size_t at = 0, last = count; at < operation->change_count; at++) {
            fy_transition change = operation->changes[at];
            uint32_t variable = fy_variable_of(&operators->variables, change.from);
            bool brings =
                !operators->traits[variable].in_goal || (fy_bit(home, change.to) && !fy_bit(home, change.from));
            if (variable == last || !brings)
                continue;
            last = variable;
            bringers[variable]++;
            for (size_t other = 0; other < count; other++)
                needs[variable * count + other] += other == variable ? 0 : demands[other];
        }
    }
    for (size_t i = 0; needs && i < count * count; i++)
        needs[i] /= FY_MAX(bringers[i / count], 1);
    return needs;
}

typedef struct {
    const fy_operators *operators;
    const float *needs;
    fy_selection_policy policy;
    size_t limit;
    bool placed[FY_MOST_STATE_VARIABLES];
    float neediness[FY_MOST_STATE_VARIABLES];
} selector;

static float need(const selector *self, size_t variable, size_t other) {
    return self->needs[variable * self->operators->variables.count + other];
}

/* Such a variable is why there is a pattern. The others are only there for its sake. */
static bool is_principal(const selector *self, size_t variable) {
    const fy_variable_traits *traits = &self->operators->traits[variable];
    return traits->in_goal && (traits->pays || !self->policy.additive);
}

static bool has_variable(const fy_pattern *pattern, size_t variable) {
    for (size_t i = 0; i < pattern->count; i++)
        if (pattern->variables[i] == variable)
            return true;
    return false;
}

/* Databases may be added only because no variable pays in two of them. */
static bool may_join(const selector *self, const fy_pattern *pattern, size_t variable) {
    const fy_variable_traits *traits = &self->operators->traits[variable];
    if (traits->size < 2 || pattern->size * traits->size > self->limit || has_variable(pattern, variable))
        return false;
    if (pattern->count == 0 || (traits->pays && self->policy.additive))
        return !self->placed[variable];
    return self->policy.with_helpers;
}

/* Of equals the neediest goes first, since the rest lose least by being without it. */
static float attraction(const selector *self, const fy_pattern *pattern, size_t variable) {
    bool principal = is_principal(self, variable);
    float sum = pattern->count == 0 && principal ? 1 : 0;
    for (size_t i = 0; i < pattern->count; i++)
        sum += need(self, pattern->variables[i], variable) +
               (principal ? need(self, variable, pattern->variables[i]) / 2 : 0);
    sum *= principal && self->placed[variable] ? WORTH_AGAIN : 1;
    return sum > 0 ? sum + TIE * self->neediness[variable] : 0;
}

static bool grow(selector *self, fy_pattern *pattern) {
    size_t best = 0;
    float most = 0;
    for (size_t variable = 0; variable < self->operators->variables.count; variable++) {
        float pull = may_join(self, pattern, variable) ? attraction(self, pattern, variable) : 0;
        best = pull > most ? variable : best;
        most = FY_MAX(most, pull);
    }
    if (most <= 0)
        return false;
    /* Helpers move for nothing, and the backward pass is quickest if such moves stay near. */
    size_t place = self->operators->traits[best].pays ? pattern->count : 0;
    memmove(pattern->variables + place + 1, pattern->variables + place, (pattern->count++ - place) * sizeof(uint16_t));
    pattern->variables[place] = (uint16_t)best;
    pattern->size *= self->operators->traits[best].size;
    self->placed[best] = true;
    return true;
}

/* Between a variable and those of a pattern, but for the one in `place`. */
static float affinity(const selector *self, const fy_pattern *pattern, size_t place, size_t variable) {
    float sum = 0;
    for (size_t i = 0; i < pattern->count; i++)
        if (i != place && is_principal(self, pattern->variables[i]))
            sum += need(self, variable, pattern->variables[i]) + need(self, pattern->variables[i], variable);
    return sum;
}

static bool swap_for_better(const selector *self, fy_pattern *left, fy_pattern *right) {
    const fy_variable_traits *traits = self->operators->traits;
    bool swapped = false;
    for (size_t i = 0; i < left->count; i++)
        for (size_t j = 0; j < right->count; j++) {
            uint16_t one = left->variables[i], other = right->variables[j];
            if (!is_principal(self, one) || !is_principal(self, other) || traits[one].size != traits[other].size ||
                has_variable(left, other) || has_variable(right, one) ||
                affinity(self, left, i, other) + affinity(self, right, j, one) <
                    affinity(self, left, i, one) + affinity(self, right, j, other) + TIE)
                continue;
            left->variables[i] = other;
            right->variables[j] = one;
            swapped = true;
        }
    return swapped;
}

void fy_select_patterns(const fy_operators *operators, const float *needs, fy_selection_policy policy, size_t limit,
                        fy_selection *selection) {
    selector self = {operators, needs, policy, .limit = limit};
    for (size_t variable = 0; variable < operators->variables.count; variable++)
        for (size_t other = 0; other < operators->variables.count; other++)
            self.neediness[variable] += need(&self, variable, other);
    *selection = (fy_selection){.additive = policy.additive};
    while (selection->count < (policy.additive ? FY_MOST_PATTERNS : MOST_MAXIMISED)) {
        fy_pattern pattern = {.size = 1};
        while (grow(&self, &pattern))
            continue;
        if (pattern.count == 0)
            break;
        selection->patterns[selection->count++] = pattern;
        selection->size += pattern.size;
    }
    bool swapped = true;
    for (size_t round = 0; swapped && round < MOST_SWAP_ROUNDS; round++) {
        swapped = false;
        for (size_t i = 0; i < selection->count; i++)
            for (size_t j = 0; j < i; j++)
                swapped |= swap_for_better(&self, &selection->patterns[j], &selection->patterns[i]);
    }
}

bool fy_same_selection(const fy_selection *left, const fy_selection *right) {
    bool same = left->additive == right->additive && left->count == right->count;
    for (size_t i = 0; same && i < left->count; i++) {
        const fy_pattern *one = &left->patterns[i], *other = &right->patterns[i];
        same =
            one->count == other->count && memcmp(one->variables, other->variables, one->count * sizeof(uint16_t)) == 0;
    }
    return same;
}
