#include "search/breadth/encoding.h"

#include "kernel/kernel.h"
#include "search/core/states.h"

typedef struct {
    fy_encoding *encoding;
    bool *taken;   /* By fact: it has a field, or needs none. */
    size_t enough; /* Once the state is down to this many words, a field could only turn out to be a wrong guess. */
} choice;

static uint32_t free_facts(const choice *self, const fy_fact_group *group) {
    uint32_t count = 0;
    for (size_t i = 0; i < group->facts.count; i++)
        count += !self->taken[group->facts.items[i]];
    return count;
}

/* Gives a field to those of the group's facts that have none, if that saves a bit. */
static bool add_field(choice *self, const fy_fact_group *group) {
    fy_encoding *encoding = self->encoding;
    uint32_t count = free_facts(self, group);
    bool never_empty = group->least == 1 && count == group->facts.count && (count & (count - 1)) == 0;
    uint32_t highest = count - never_empty;
    if (fy_bits_for(highest) >= count)
        return true;
    encoding->bits -= count - fy_bits_for(highest);
    bool room = FY_PUSH(&encoding->fields, highest) && (never_empty || FY_PUSH(&encoding->fields, FY_NO_FACT));
    for (const uint32_t *fact = group->facts.items; room && fact < FY_END(&group->facts); fact++) {
        room = self->taken[*fact] || FY_PUSH(&encoding->fields, *fact);
        self->taken[*fact] = true;
    }
    return room;
}

/* Groups that always have a fact go first, and whole: they are the likeliest to hold, and to fit together. */
static bool add_fields(choice *self, size_t facts, const uint64_t *mask, const fy_invariants *groups) {
    fy_encoding *encoding = self->encoding;
    encoding->fields.count = encoding->bits = 0;
    for (size_t fact = 0; fact < facts; fact++) {
        self->taken[fact] = mask && !fy_bit(mask, fact);
        encoding->bits += !self->taken[fact];
    }
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < groups->groups.count && fy_words_for(encoding->bits) > self->enough; i++) {
            const fy_fact_group *group = &groups->groups.items[i];
            bool whole = group->least == 1 && free_facts(self, group) == group->facts.count;
            if (group->most == 1 && (whole || pass == 1) && !add_field(self, group))
                return false;
        }
    return true;
}

bool fy_encoding_choose(fy_encoding *encoding, size_t facts, const uint64_t *mask, const fy_invariants *groups) {
    choice self = {encoding, FY_ALLOCATE(bool, facts), .enough = 1};
    bool room = self.taken && FY_RESERVE(&encoding->fields, 1) && add_fields(&self, facts, mask, groups);
    self.enough = fy_words_for(encoding->bits);
    room = room && add_fields(&self, facts, mask, groups);
    for (uint32_t fact = 0; room && fact < facts; fact++) {
        const uint32_t single[] = {1, FY_NO_FACT, fact};
        room = self.taken[fact] || FY_APPEND(&encoding->fields, single, FY_COUNT(single));
    }
    free(self.taken);
    return room;
}

bool fy_keeps_group(const fy_fact_group *group, const uint64_t *state) {
    uint32_t count = 0;
    for (size_t i = 0; i < group->facts.count; i++)
        count += fy_bit(state, group->facts.items[i]);
    return count >= group->least && count <= group->most;
}

void fy_drop_broken_groups(fy_invariants *groups, const uint64_t *state) {
    size_t kept = 0;
    for (size_t i = 0; i < groups->groups.count; i++) {
        fy_fact_group group = groups->groups.items[i];
        if (fy_keeps_group(&group, state))
            groups->groups.items[kept++] = group;
        else
            free(group.facts.items);
    }
    groups->groups.count = kept;
}
