#include "search/bounds/pigeonholes.h"

#define NO_GROUP UINT32_MAX

/* A mark counts only while it equals `stamp`, so that none need be cleared. */
typedef struct {
    const fy_fact_group *groups;
    size_t group_count;
    fy_claims_proven *held;
    const fy_u32_vector *holders;
    bool *forced;
    uint32_t stamp;
    uint32_t *facts, *meeting, *covering; /* Marks: by fact, and two by group. */
} counter;

static void mark_facts(counter *self, const fy_fact_group *group, uint32_t mark) {
    for (size_t i = 0; i < group->facts.count; i++)
        self->facts[group->facts.items[i]] = mark;
}

static bool all_marked(const counter *self, const fy_fact_group *group) {
    size_t i = 0;
    while (i < group->facts.count && self->facts[group->facts.items[i]] == self->stamp)
        i++;
    return i == group->facts.count;
}

/* At most one square is empty if there are pieces for all the others, each is somewhere, and no two are together. */
static void count_board(counter *self, uint32_t board) {
    size_t squares = 0, pieces = 0;
    bool exclusive = true;
    self->stamp++;
    for (size_t i = 0; i < self->group_count; i++)
        if (self->groups[i].board == board) {
            exclusive &= self->held[i].at_most_one;
            mark_facts(self, &self->groups[i], self->stamp);
            squares++;
        }
    for (size_t i = 0; i < self->group_count; i++)
        if (self->held[i].at_least_one && all_marked(self, &self->groups[i])) {
            mark_facts(self, &self->groups[i], 0);
            pieces++;
        }
    for (size_t i = 0; i < self->group_count; i++)
        if (self->groups[i].board == board)
            self->held[i].one_gap = exclusive && pieces + 1 >= squares;
}

/* The largest exclusive group that has the fact, and does not meet the one in question. */
static uint32_t hole_for(const counter *self, uint32_t fact) {
    for (size_t i = 0; i < self->holders[fact].count; i++) {
        uint32_t group = self->holders[fact].items[i];
        if (self->held[group].at_most_one && self->meeting[group] != self->stamp)
            return group;
    }
    return NO_GROUP;
}

/* A group is a pigeon if its facts, but for those of `absent`, all have holes and are no earlier pigeon's. */
static bool add_pigeon(counter *self, const fy_fact_group *group, uint32_t absent, size_t *holes) {
    const uint32_t *first = group->facts.items, *end = FY_END(&group->facts);
    for (const uint32_t *fact = first; fact < end; fact++)
        if (self->facts[*fact] != absent && (self->facts[*fact] == self->stamp || hole_for(self, *fact) == NO_GROUP))
            return false;
    for (const uint32_t *fact = first; fact < end; fact++) {
        if (self->facts[*fact] == absent)
            continue;
        self->facts[*fact] = self->stamp;
        *holes += self->covering[hole_for(self, *fact)] != self->stamp;
        self->covering[hole_for(self, *fact)] = self->stamp;
    }
    return true;
}

/* If none of a group's facts were true, those that meet it might need more true facts than there is room for. So a
 * stack ends within ten places, if it is made of ten discs that are each in one place. */
static bool is_forced(counter *self, const fy_fact_group *group) {
    uint32_t absent = ++self->stamp;
    mark_facts(self, group, absent);
    self->stamp++;
    for (size_t i = 0; i < group->facts.count; i++) {
        const fy_u32_vector *holders = &self->holders[group->facts.items[i]];
        for (size_t at = 0; at < holders->count; at++)
            self->meeting[holders->items[at]] = self->stamp;
    }
    size_t pigeons = 0, holes = 0;
    for (size_t i = 0; i < self->group_count; i++)
        if (self->meeting[i] == self->stamp && self->held[i].at_least_one && !self->forced[i] &&
            !fy_group_includes(group, &self->groups[i]))
            pigeons += add_pigeon(self, &self->groups[i], absent, &holes);
    return pigeons > holes;
}

bool fy_count_pigeonholes(const fy_group_proof *proof, const fy_u32_vector *holders, bool *forced) {
    size_t groups = proof->guessed->groups.count, facts = proof->circuit->facts.count;
    uint32_t *marks = FY_ALLOCATE(uint32_t, facts + 2 * groups);
    if (!marks)
        return false;
    counter self = {proof->guessed->groups.items,
                    groups,
                    proof->proven,
                    holders,
                    forced,
                    .facts = marks,
                    .meeting = marks + facts,
                    .covering = marks + facts + groups};
    memset(forced, 0, groups * sizeof *forced);
    for (size_t i = 0; i < groups; i++) {
        if (self.groups[i].board && fy_first_of_board(proof->guessed, i) == i)
            count_board(&self, self.groups[i].board);
        forced[i] = self.held[i].at_least_one && is_forced(&self, &self.groups[i]);
    }
    free(marks);
    return true;
}
