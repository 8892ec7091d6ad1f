/* A move's domain is split in two, by whether some value holds, until the probe is sure of all that the move does or
 * the splits run out. The parts cover the whole either way, so stopping early loses only precision. */
#include "search/patterns/operators.h"

#include "search/patterns/winning_values.h"
#include "search/puzzle/attempt.h"

/* Guesses. */
#define MOST_WORK (2 * FY_WORK_SECOND)
enum {
    MOST_SPLITS = 256,
    FEWEST_SPLITS = 2,
    SPLITS_OF_WINS = 64,
    MOST_OPERATORS = 1 << 15,
    RUNS_A_SPLIT = 6,
    MOST_BYTES = 64 << 20
};

static size_t set_bytes(const fy_operators *self) {
    return self->variables.words * sizeof(uint64_t);
}

static bool is_empty(const fy_operators *self, const uint64_t *set) {
    return fy_values_in(&self->variables, 0, set) == 0; /* The probe leaves every variable a value, or none. */
}

static fy_status unsuitable(fy_error *error) {
    return fy_fail(error, FY_LIMIT, FY_NOWHERE, "the puzzle does not suit pattern databases");
}

static fy_status ask(fy_operators *self, uint32_t question, uint64_t *domain, const uint64_t *range, fy_error *error) {
    FY_TRY(fy_budget_check(self->budget, error));
    FY_NEED(fy_probe_ask(&self->probe, question, domain, range), error);
    self->work = self->probe.work;
    return self->work > 2 * MOST_WORK || self->arena.bytes > MOST_BYTES ? unsuitable(error) : FY_OK;
}

/* Widens the root's values by what any move may bring, a move at a time. */
static fy_status find_reachable(fy_operators *self, const uint64_t *root, fy_error *error) {
    const fy_state_variables *variables = &self->variables;
    uint64_t *domain = FY_NEW(&self->arena, uint64_t, variables->words);
    uint64_t *anything = FY_NEW(&self->arena, uint64_t, variables->words);
    FY_NEED(domain && anything, error);
    memset(anything, UINT8_MAX, set_bytes(self));
    for (uint32_t value = 0; value < variables->values.count; value++)
        if (fy_state_has_value(variables, root, value))
            fy_set_bit(self->reachable, value);
    bool grown = true;
    for (uint32_t moves = 0; grown; moves++) {
        memcpy(domain, self->reachable, set_bytes(self));
        FY_TRY(ask(self, FY_PROBE_ANY_MOVE, domain, anything, error));
        if (self->probe.may_escape && !variables->invariants->closed)
            self->safe_moves = FY_MIN(self->safe_moves, moves);
        grown = false;
        for (size_t i = 0; i < self->probe.transitions.count; i++) {
            grown |= !fy_bit(self->reachable, self->probe.transitions.items[i].to);
            fy_set_bit(self->reachable, self->probe.transitions.items[i].to);
        }
    }
    for (uint32_t value = 0; value < variables->values.count; value++)
        if (fy_bit(self->reachable, value))
            self->digits[value] = (uint16_t)self->traits[fy_variable_of(variables, value)].size++;
    return FY_OK;
}

static bool add_operator(fy_operators *self, const uint64_t *domain) {
    size_t words = self->variables.words, count = 0;
    uint64_t *sets = FY_NEW(&self->arena, uint64_t, 3 * words);
    if (!sets)
        return false;
    memcpy(sets, domain, set_bytes(self));
    fy_transition *transitions = self->probe.transitions.items;
    for (size_t i = 0; i < self->probe.transitions.count; i++)
        if (transitions[i].from == transitions[i].to)
            fy_set_bit(sets + words, transitions[i].from);
        else
            transitions[count++] = transitions[i];
    if (count == 0)
        return true;
    const fy_transition *changes = fy_arena_copy(&self->arena, transitions, count, sizeof *transitions);
    return changes && FY_PUSH(&self->all, (fy_state_operator){sets, sets + words, sets + 2 * words, changes, count});
}

/* Appends the two parts of the domain that begins at `at`. */
static bool split(const fy_operators *self, fy_u64_vector *domains, size_t at, uint32_t value) {
    size_t words = self->variables.words, end = domains->count;
    if (!FY_RESIZE(domains, end + 2 * words))
        return false;
    uint64_t *with = domains->items + end, *without = with + words;
    for (size_t i = 0; i < words; i++) {
        with[i] = domains->items[at + i] & ~fy_excluded_by(&self->variables, value)[i];
        without[i] = domains->items[at + i];
    }
    without[value / 64] &= ~((uint64_t)1 << value % 64);
    return true;
}

static fy_status refine_domains(fy_operators *self, uint32_t question, fy_u64_vector *domains, size_t *splits,
                                fy_error *error) {
    size_t words = self->variables.words;
    FY_NEED(FY_RESIZE(domains, words), error);
    memcpy(domains->items, self->reachable, set_bytes(self));
    for (size_t at = 0; at < domains->count; at += words) {
        uint64_t *domain = domains->items + at;
        FY_TRY(ask(self, question, domain, self->reachable, error));
        if (is_empty(self, domain))
            continue;
        uint32_t value = *splits > 0 ? fy_probe_best_split(&self->probe, domain) : FY_NO_VALUE;
        *splits -= value != FY_NO_VALUE;
        if (value != FY_NO_VALUE)
            FY_NEED(split(self, domains, at, value), error);
        else
            FY_NEED(question == FY_PROBE_WIN ? FY_APPEND(&self->wins, domain, words) : add_operator(self, domain),
                    error);
    }
    return FY_OK;
}

/* Adds the wins, or a move's operators. It takes what it uses from *splits. */
static fy_status cover(fy_operators *self, uint32_t question, size_t *splits, fy_error *error) {
    fy_u64_vector domains = {0};
    fy_status status = refine_domains(self, question, &domains, splits, error);
    free(domains.items);
    return status;
}

/* The splits that each of `questions` can have in `work`. */
static size_t affordable(const fy_operators *self, double work, size_t questions) {
    return (size_t)(FY_MAX(work, 0) / (double)questions / self->probe.run_work / RUNS_A_SPLIT);
}

/* For when the splits have run out, and so left states among the wins that may be none. */
static fy_status narrow_wins(fy_operators *self, const fy_circuit *circuit, fy_error *error) {
    const fy_state_variables *variables = &self->variables;
    uint64_t *winning = fy_arena_copy(&self->arena, self->reachable, variables->words, sizeof *winning);
    FY_NEED(winning, error);
    FY_TRY(
        fy_keep_winning_values(variables, circuit, self->probe.goal, winning, &self->probe.work, self->budget, error));
    size_t kept = 0;
    for (size_t at = 0; at < self->wins.count; at += variables->words) {
        uint64_t *domain = self->wins.items + kept;
        for (size_t i = 0; i < variables->words; i++)
            domain[i] = self->wins.items[at + i] & winning[i];
        uint32_t variable = 0;
        while (variable < variables->count && fy_values_in(variables, variable, domain) > 0)
            variable++;
        kept += variable == variables->count ? variables->words : 0;
    }
    self->wins.count = kept;
    return FY_OK;
}

/* False if no variable is in the goal. */
static bool mark_goals(fy_operators *self) {
    const fy_state_variables *variables = &self->variables;
    bool some = false;
    for (size_t at = 0; at < self->wins.count; at += variables->words)
        for (uint32_t variable = 0; variable < variables->count; variable++)
            if (2 * fy_values_in(variables, variable, self->wins.items + at) <= self->traits[variable].size)
                some = self->traits[variable].in_goal = true;
    return some;
}

fy_status fy_operators_begin(fy_operators *operators, const fy_circuit *circuit, const uint64_t *root, int goal,
                             const fy_budget *budget, fy_error *error) {
    const fy_state_variables *variables = &operators->variables;
    operators->budget = budget;
    operators->safe_moves = FY_NO_ESCAPE;
    operators->allowance = MOST_SPLITS;
    operators->reachable = FY_NEW(&operators->arena, uint64_t, variables->words);
    operators->digits = FY_NEW(&operators->arena, uint16_t, variables->values.count);
    operators->traits = FY_NEW(&operators->arena, fy_variable_traits, variables->count);
    FY_NEED(operators->reachable && operators->digits && operators->traits, error);
    FY_NEED(fy_probe_open(&operators->probe, circuit, variables, goal), error);
    size_t moves = circuit->moves.count;
    if (moves == 0 || moves > MOST_OPERATORS || affordable(operators, MOST_WORK, moves) == 0)
        return unsuitable(error);
    FY_TRY(find_reachable(operators, root, error));
    size_t splits = FY_MIN(affordable(operators, MOST_WORK / 8, 1), (size_t)SPLITS_OF_WINS);
    FY_TRY(cover(operators, FY_PROBE_WIN, &splits, error));
    if (splits == 0)
        FY_TRY(narrow_wins(operators, circuit, error));
    operators->complete = operators->wins.count == 0;
    return operators->complete || mark_goals(operators) ? FY_OK : unsuitable(error);
}

fy_status fy_operators_step(fy_operators *operators, fy_error *error) {
    size_t moves = operators->probe.moves, left = moves - operators->next_move;
    size_t splits = FY_MIN(affordable(operators, MOST_WORK - operators->work, left), MOST_OPERATORS / moves);
    splits = FY_MIN(splits, operators->allowance);
    FY_TRY(cover(operators, operators->next_move++, &splits, error));
    if (splits == 0) /* If one move has too many cases, so have the rest as a rule. */
        operators->allowance = FY_MAX(operators->allowance / 2, (size_t)FEWEST_SPLITS);
    operators->complete = left == 1;
    if (operators->complete) {
        fy_probe_close(&operators->probe);
        FY_NEED(fy_charge_operators(operators), error);
    }
    return FY_OK;
}

void fy_operators_free(fy_operators *operators) {
    fy_probe_close(&operators->probe);
    fy_variables_free(&operators->variables);
    free(operators->all.items);
    free(operators->wins.items);
    fy_arena_free(&operators->arena);
}
