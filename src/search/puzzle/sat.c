/* The textbook design: two watched literals, first-UIP learning, activity-based decisions with saved phases, Luby
 * restarts, and the periodic removal of learnt clauses that span many decision levels. */
#include "search/puzzle/sat.h"

#include "search/heap.h"

/* A clause is its size, its glue (0 unless it was learnt) and its literals, of which the first two are watched. */
enum { SIZE, GLUE, HEADER };
#define NO_CLAUSE UINT32_MAX

enum { RESTART_UNIT = 64, LEARNT_A_SWEEP = 4000, PRECIOUS_GLUE = 3 };
#define ACTIVITY_GROWTH 1.05
#define ACTIVITY_LIMIT 1e100

typedef struct {
    uint32_t clause;
    fy_wire blocker; /* Another of its literals. While that is true, the clause need not be read. */
} watch;

typedef struct {
    FY_VECTOR(watch) watches; /* Visited when this literal becomes false. */
} literal_watches;

typedef struct {
    double activity;
    uint32_t level, reason;
    bool phase;
    bool seen;   /* During conflict analysis. */
    bool queued; /* `candidates` has an entry with its present activity. */
} variable;

struct fy_sat {
    FY_VECTOR(variable) variables;
    FY_VECTOR(int8_t) values; /* By literal: 1, -1, or 0 if unassigned. */
    FY_VECTOR(literal_watches) literals;
    fy_u32_vector clauses;
    fy_u32_vector trail, level_starts;
    size_t propagated;
    fy_heap candidates; /* Variables to decide on. An entry whose activity is out of date is skipped. */
    fy_u32_vector clause, marked;
    double increment;
    uint64_t steps, restarts;
    size_t learnt; /* Since the last sweep. */
    bool contradictory, failed;
};

static variable *variable_of(const fy_sat *sat, fy_wire literal) {
    return &sat->variables.items[fy_wire_node(literal)];
}

/* The bits of a positive double are in the same order as its value. */
static uint64_t key_of(const variable *candidate) {
    uint64_t bits;
    memcpy(&bits, &candidate->activity, sizeof bits);
    return ~bits;
}

static void enqueue(fy_sat *sat, uint32_t number) {
    variable *candidate = &sat->variables.items[number];
    if (!candidate->queued)
        sat->failed |= !fy_heap_push(&sat->candidates, key_of(candidate), number);
    candidate->queued = true;
}

static void assign(fy_sat *sat, fy_wire literal, uint32_t reason) {
    variable *assigned = variable_of(sat, literal);
    assigned->level = (uint32_t)sat->level_starts.count;
    assigned->reason = reason;
    assigned->phase = !fy_wire_negated(literal);
    sat->values.items[literal] = 1;
    sat->values.items[fy_not(literal)] = -1;
    sat->trail.items[sat->trail.count++] = literal;
}

static void backtrack(fy_sat *sat, size_t level) {
    if (sat->level_starts.count <= level)
        return;
    sat->propagated = sat->level_starts.items[level];
    sat->level_starts.count = level;
    while (sat->trail.count > sat->propagated) {
        fy_wire literal = sat->trail.items[--sat->trail.count];
        sat->values.items[literal] = sat->values.items[fy_not(literal)] = 0;
        enqueue(sat, fy_wire_node(literal));
    }
}

static void add_watch(fy_sat *sat, fy_wire literal, uint32_t clause, fy_wire blocker) {
    sat->failed |= !FY_PUSH(&sat->literals.items[literal].watches, (watch){clause, blocker});
}

static void watch_clause(fy_sat *sat, uint32_t clause) {
    const fy_wire *literals = &sat->clauses.items[clause + HEADER];
    add_watch(sat, literals[0], clause, literals[1]);
    add_watch(sat, literals[1], clause, literals[0]);
}

/* Stores `sat->clause`, unless it is a single literal. */
static uint32_t store_clause(fy_sat *sat, uint32_t glue) {
    size_t start = sat->clauses.count, size = sat->clause.count;
    if (size == 1)
        return NO_CLAUSE;
    sat->failed |= start + HEADER + size >= NO_CLAUSE || !FY_PUSH(&sat->clauses, (uint32_t)size) ||
                   !FY_PUSH(&sat->clauses, glue) || !FY_APPEND(&sat->clauses, sat->clause.items, size);
    if (!sat->failed)
        watch_clause(sat, (uint32_t)start);
    return (uint32_t)start;
}

/* Finds a clause a new watch in place of `falsified`, which is left second. False if it has no other that may be true.
 */
static bool move_watch(fy_sat *sat, uint32_t clause, fy_wire falsified) {
    fy_wire *literals = &sat->clauses.items[clause + HEADER];
    literals[0] ^= literals[1] ^ falsified;
    literals[1] = falsified;
    for (uint32_t i = 2; sat->values.items[literals[0]] <= 0 && i < sat->clauses.items[clause + SIZE]; i++) {
        if (sat->values.items[literals[i]] >= 0) {
            literals[1] = literals[i];
            literals[i] = falsified;
            add_watch(sat, literals[1], clause, literals[0]);
            return true;
        }
    }
    return false;
}

/* Returns a clause that has become false, if any has. */
static uint32_t propagate(fy_sat *sat) {
    uint32_t conflict = NO_CLAUSE;
    while (conflict == NO_CLAUSE && sat->propagated < sat->trail.count) {
        fy_wire falsified = fy_not(sat->trail.items[sat->propagated++]);
        literal_watches *list = &sat->literals.items[falsified];
        size_t kept = 0;
        sat->steps += list->watches.count + 1;
        for (size_t i = 0; i < list->watches.count; i++) {
            watch entry = list->watches.items[i];
            if (conflict == NO_CLAUSE && sat->values.items[entry.blocker] <= 0) {
                if (move_watch(sat, entry.clause, falsified))
                    continue;
                entry.blocker = sat->clauses.items[entry.clause + HEADER];
                if (sat->values.items[entry.blocker] == 0)
                    assign(sat, entry.blocker, entry.clause);
                else if (sat->values.items[entry.blocker] < 0)
                    conflict = entry.clause;
            }
            list->watches.items[kept++] = entry;
        }
        list->watches.count = kept;
    }
    return conflict;
}

/* Marks a clause's literals, adds those of earlier levels to the learnt clause, and counts the rest. */
static size_t resolve(fy_sat *sat, uint32_t clause) {
    const uint32_t *header = &sat->clauses.items[clause];
    size_t current = 0;
    for (const fy_wire *literal = header + HEADER; literal < header + HEADER + header[SIZE]; literal++) {
        variable *involved = variable_of(sat, *literal);
        if (involved->seen || involved->level == 0)
            continue;
        involved->seen = true;
        involved->activity += sat->increment;
        involved->queued = false;
        sat->marked.items[sat->marked.count++] = *literal;
        if (involved->level == sat->level_starts.count)
            current++;
        else
            sat->clause.items[sat->clause.count++] = *literal;
    }
    return current;
}

static bool implied_by_marked(const fy_sat *sat, fy_wire literal) {
    uint32_t reason = variable_of(sat, literal)->reason;
    for (uint32_t i = 0; reason != NO_CLAUSE && i < sat->clauses.items[reason + SIZE]; i++) {
        const variable *cause = variable_of(sat, sat->clauses.items[reason + HEADER + i]);
        if (!cause->seen && cause->level > 0)
            return false;
    }
    return reason != NO_CLAUSE;
}

/* Leaves in `sat->clause` the lesson of a conflict, with its one literal of the current level first. */
static void analyse(fy_sat *sat, uint32_t conflict) {
    sat->clause.count = 1;
    sat->marked.count = 0;
    size_t at = sat->trail.count, open = resolve(sat, conflict), kept = 1;
    for (;;) {
        const variable *latest = variable_of(sat, sat->trail.items[--at]);
        if (latest->seen && --open == 0)
            break;
        if (latest->seen)
            open += resolve(sat, latest->reason);
    }
    sat->clause.items[0] = fy_not(sat->trail.items[at]);
    for (size_t i = 1; i < sat->clause.count; i++)
        if (!implied_by_marked(sat, sat->clause.items[i]))
            sat->clause.items[kept++] = sat->clause.items[i];
    sat->clause.count = kept;
    for (size_t i = 0; i < sat->marked.count; i++)
        variable_of(sat, sat->marked.items[i])->seen = false;
    sat->steps += 8 * sat->marked.count;
}

static void learn(fy_sat *sat, uint32_t conflict) {
    analyse(sat, conflict);
    fy_wire *literals = sat->clause.items;
    uint32_t back = 0;
    uint64_t levels = 0; /* As a set, modulo 64. */
    for (size_t i = 1; i < sat->clause.count; i++) {
        fy_wire literal = literals[i];
        uint32_t level = variable_of(sat, literal)->level;
        levels |= (uint64_t)1 << level % 64;
        if (level > back) {
            back = level;
            literals[i] = literals[1];
            literals[1] = literal;
        }
    }
    backtrack(sat, back);
    assign(sat, literals[0], store_clause(sat, 1 + (uint32_t)__builtin_popcountll(levels)));
    sat->increment *= ACTIVITY_GROWTH;
    sat->learnt++;
}

/* At level 0. Each sweep forgets the learnt clauses that have outlived their glue's worth of sweeps. */
static void sweep_clauses(fy_sat *sat) {
    enum { AGEING = 4, WORTHLESS_GLUE = 14 };
    for (size_t i = 0; i < sat->literals.count; i++)
        sat->literals.items[i].watches.count = 0;
    size_t kept = 0;
    for (size_t at = 0, length; at < sat->clauses.count; at += length) {
        uint32_t *header = &sat->clauses.items[at];
        length = HEADER + header[SIZE];
        header[GLUE] += header[GLUE] > PRECIOUS_GLUE ? AGEING : 0;
        if (header[GLUE] >= WORTHLESS_GLUE)
            continue;
        memmove(&sat->clauses.items[kept], header, length * sizeof *header);
        watch_clause(sat, (uint32_t)kept);
        kept += length;
    }
    sat->clauses.count = kept;
    sat->learnt = 0;
}

/* Scales the activities down before they overflow, and rids the heap of its stale entries. */
static void requeue(fy_sat *sat) {
    sat->candidates.count = 0;
    for (uint32_t number = 0; number < sat->variables.count; number++) {
        sat->variables.items[number].activity /= sat->increment;
        sat->variables.items[number].queued = false;
        enqueue(sat, number);
    }
    sat->increment = 1;
}

/* False if every variable has a value. */
static bool decide(fy_sat *sat) {
    while (sat->candidates.count > 0) {
        fy_heap_entry entry = fy_heap_pop(&sat->candidates);
        variable *candidate = &sat->variables.items[entry.item];
        sat->steps += 8;
        if (entry.key != key_of(candidate))
            continue;
        candidate->queued = false;
        if (sat->values.items[fy_wire_of(entry.item)] == 0) {
            sat->level_starts.items[sat->level_starts.count++] = (uint32_t)sat->trail.count;
            assign(sat, fy_wire_of(entry.item) + !candidate->phase, NO_CLAUSE);
            return true;
        }
    }
    return false;
}

/* 1, 1, 2, 1, 1, 2, 4, ... from an index of 1. */
static uint64_t luby(uint64_t index) {
    for (;;) {
        uint64_t power = (uint64_t)1 << (63 - __builtin_clzll(index));
        if (index == 2 * power - 1)
            return power;
        index -= power - 1;
    }
}

static fy_sat_answer search(fy_sat *sat, uint64_t conflicts, uint64_t max_steps) {
    while (!sat->contradictory && !sat->failed) {
        uint32_t conflict = propagate(sat);
        if (conflict == NO_CLAUSE && (conflicts == 0 || sat->steps >= max_steps))
            break;
        if (conflict == NO_CLAUSE && !decide(sat))
            return FY_SATISFIABLE;
        sat->contradictory = conflict != NO_CLAUSE && sat->level_starts.count == 0;
        if (conflict == NO_CLAUSE || sat->contradictory)
            continue;
        learn(sat, conflict);
        conflicts -= conflicts > 0;
        if (sat->increment > ACTIVITY_LIMIT || sat->candidates.count > 4 * sat->variables.count)
            requeue(sat);
    }
    return sat->contradictory ? FY_UNSATISFIABLE : FY_UNDECIDED;
}

fy_status fy_sat_solve(fy_sat *sat, uint64_t max_steps, const fy_budget *budget, fy_sat_answer *answer,
                       fy_error *error) {
    size_t count = sat->variables.count + 1;
    sat->failed |=
        !FY_RESERVE(&sat->clause, count) || !FY_RESERVE(&sat->marked, count) || !FY_RESERVE(&sat->level_starts, count);
    do {
        FY_TRY(fy_budget_check(budget, error));
        FY_TRY(fy_budget_check_memory(budget, 8 * sat->clauses.count + 128 * sat->variables.count, error));
        backtrack(sat, 0);
        if (!sat->failed && sat->learnt >= LEARNT_A_SWEEP)
            sweep_clauses(sat);
        *answer = search(sat, RESTART_UNIT * luby(++sat->restarts), max_steps);
    } while (*answer == FY_UNDECIDED && !sat->failed && sat->steps < max_steps);
    return sat->failed ? fy_out_of_memory(error) : FY_OK;
}

void fy_sat_require(fy_sat *sat, const fy_wire *literals, size_t count) {
    sat->failed |= !FY_RESERVE(&sat->clause, count);
    if (sat->failed)
        return;
    backtrack(sat, 0);
    sat->steps += 4 * count;
    sat->clause.count = 0;
    /* The literals are taken as false for a moment, which finds repeats, and opposites too. */
    size_t i = 0;
    for (; i < count && sat->values.items[literals[i]] <= 0; i++) {
        if (sat->values.items[literals[i]] == 0) {
            sat->values.items[literals[i]] = -1;
            sat->values.items[fy_not(literals[i])] = 1;
            sat->clause.items[sat->clause.count++] = literals[i];
        }
    }
    for (size_t kept = 0; kept < sat->clause.count; kept++)
        sat->values.items[sat->clause.items[kept]] = sat->values.items[fy_not(sat->clause.items[kept])] = 0;
    if (i < count)
        return;
    if (sat->clause.count == 0)
        sat->contradictory = true;
    else if (store_clause(sat, 0) == NO_CLAUSE)
        assign(sat, sat->clause.items[0], NO_CLAUSE);
}

fy_wire fy_sat_variable(fy_sat *sat) {
    size_t number = sat->variables.count;
    sat->failed |= !FY_RESERVE(&sat->variables, number + 1) || !FY_RESERVE(&sat->trail, number + 1) ||
                   !FY_RESERVE(&sat->values, 2 * number + 2) || !FY_RESERVE(&sat->literals, 2 * number + 2);
    if (sat->failed)
        return FY_LOW;
    sat->variables.items[sat->variables.count++] = (variable){0};
    for (size_t sign = 0; sign < 2; sign++) {
        sat->values.items[sat->values.count++] = 0;
        sat->literals.items[sat->literals.count++] = (literal_watches){0};
    }
    enqueue(sat, (uint32_t)number);
    return fy_wire_of(number);
}

fy_wire fy_sat_and(fy_sat *sat, fy_wire *inputs, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (inputs[i] == FY_LOW)
            return FY_LOW;
        if (inputs[i] != FY_HIGH)
            inputs[kept++] = inputs[i];
    }
    if (kept <= 1)
        return kept == 0 ? FY_HIGH : inputs[0];
    fy_wire output = fy_sat_variable(sat);
    for (size_t i = 0; i < kept; i++) {
        FY_SAT_REQUIRE(sat, fy_not(output), inputs[i]);
        inputs[i] = fy_not(inputs[i]);
    }
    sat->marked.count = 0;
    sat->failed |= !FY_APPEND(&sat->marked, inputs, kept) || !FY_PUSH(&sat->marked, output);
    fy_sat_require(sat, sat->marked.items, sat->marked.count);
    return output;
}

fy_sat *fy_sat_new(void) {
    fy_sat *sat = FY_ALLOCATE(fy_sat, 1);
    if (!sat)
        return NULL;
    sat->increment = 1;
    fy_wire low = fy_sat_variable(sat);
    FY_SAT_REQUIRE(sat, fy_not(low));
    return sat;
}

void fy_sat_free(fy_sat *sat) {
    if (!sat)
        return;
    for (size_t i = 0; i < sat->literals.count; i++)
        free(sat->literals.items[i].watches.items);
    free(sat->variables.items);
    free(sat->values.items);
    free(sat->literals.items);
    free(sat->clauses.items);
    free(sat->trail.items);
    free(sat->level_starts.items);
    free(sat->candidates.items);
    free(sat->clause.items);
    free(sat->marked.items);
    free(sat);
}

bool fy_sat_value(const fy_sat *sat, fy_wire literal) {
    return sat->values.items[literal] > 0;
}

uint64_t fy_sat_steps(const fy_sat *sat) {
    return sat->steps;
}
