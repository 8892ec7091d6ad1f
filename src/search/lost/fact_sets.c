/* A node is the place of its first child, and then the facts that lead to a child, packed as a state is. Children lie
 * together, in the order of their facts. At the last level there are none, and any of the facts completes a set. */
#include "search/lost/fact_sets.h"

#include "search/core/states.h"

static int compare_sets(const void *left, const void *right) {
    const fy_fact_set *a = left, *b = right;
    for (size_t i = 0; i < FY_MOST_MEMBERS; i++)
        if (a->members[i] != b->members[i])
            return fy_member_fact(a->members[i]) < fy_member_fact(b->members[i]) ? -1 : 1;
    return 0;
}

static bool add_nodes(fy_fact_sets *self, size_t count) {
    size_t first = self->nodes.count;
    if (!FY_RESIZE(&self->nodes, first + count * (1 + self->words)))
        return false;
    memset(self->nodes.items + first, 0, (self->nodes.count - first) * sizeof(uint64_t));
    return true;
}

/* The sets agree in the members before `level`. */
static bool fill_node(fy_fact_sets *self, size_t node, const fy_fact_set *sets, size_t count, size_t level,
                      size_t size) {
    size_t children = 0, child = self->nodes.count;
    for (size_t i = 0; i < count; i++) {
        children += i == 0 || sets[i].members[level] != sets[i - 1].members[level];
        fy_set_bit(self->nodes.items + node + 1, fy_member_fact(sets[i].members[level]));
    }
    if (level + 1 == size)
        return true;
    self->nodes.items[node] = child;
    bool room = add_nodes(self, children);
    for (size_t first = 0, end = 0; room && first < count; first = end, child += 1 + self->words) {
        while (end < count && sets[end].members[level] == sets[first].members[level])
            end++;
        room = fill_node(self, child, sets + first, end - first, level + 1, size);
    }
    return room;
}

bool fy_fact_sets_add(fy_fact_sets *sets, fy_fact_set *added, size_t count, size_t size) {
    size_t root = sets->nodes.count;
    if (count == 0)
        return true;
    fy_sort(added, count, sizeof *added, compare_sets);
    if (!add_nodes(sets, 1) || !fill_node(sets, root, added, count, 0, size))
        return false;
    sets->roots[size - 1].node = root;
    sets->roots[size - 1].used = true;
    sets->count += count;
    return true;
}

/* Without an instruction for it, the compiler's own is a call. */
static size_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56;
}

static bool meet(const uint64_t *facts, const uint64_t *state, size_t words) {
    uint64_t common = 0;
    for (size_t word = 0; word < words; word++)
        common |= facts[word] & state[word];
    return common != 0;
}

/* There is at least one more level below the node. */
static bool completes(const fy_fact_sets *self, const uint64_t *node, size_t levels, const uint64_t *state) {
    const uint64_t *children = self->nodes.items + node[0], *facts = node + 1;
    size_t words = self->words;
    for (size_t word = 0; word < words; word++) {
        for (uint64_t bits = facts[word] & state[word]; bits; bits &= bits - 1) {
            const uint64_t *child = children + count_bits(facts[word] & ~bits & (bits - 1)) * (1 + words);
            if (meet(child + 1, state, words) && (levels == 1 || completes(self, child, levels - 1, state)))
                return true;
        }
        children += count_bits(facts[word]) * (1 + words);
    }
    return false;
}

bool fy_fact_sets_any_within(const fy_fact_sets *sets, const uint64_t *state) {
    for (size_t levels = 0; levels < FY_MOST_MEMBERS; levels++) {
        if (!sets->roots[levels].used)
            continue;
        const uint64_t *root = sets->nodes.items + sets->roots[levels].node;
        if (levels == 0 ? meet(root + 1, state, sets->words) : completes(sets, root, levels, state))
            return true;
    }
    return false;
}
