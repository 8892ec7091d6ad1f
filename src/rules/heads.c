/* Finds the rules that a literal may call, without looking at them all.
 * Each head is filed under what it has at each place near its top: a symbol, or a variable. A literal picks the one of
 * its own symbols that leaves the fewest candidates. Keys are hashes, so a collision only adds a candidate. */
#include "rules/analysis.h"

#include "base/hash.h"
#include "syntax/pattern.h"

enum { FEW_RULES = 8, DEEPEST_PLACE = 4 };
enum { TOP = 1, VARIABLE = 2, NOT_GROUND = 3 };

struct fy_head_key {
    uint32_t key;
    uint32_t rule; /* Among its relation's. */
};

typedef FY_VECTOR(struct fy_head_key) key_vector;

static uint64_t with_symbol(uint64_t place, const fy_term *term) {
    return fy_hash_mix(fy_hash_mix(place, fy_functor(term)->hash), term->arity);
}

static uint64_t whole(const fy_term *head) {
    return fy_hash_mix(0, head->ground ? head->hash : NOT_GROUND);
}

static bool file_arguments(key_vector *keys, uint32_t rule, const fy_term *term, uint64_t parent, unsigned depth) {
    for (uint32_t i = 0; depth < DEEPEST_PLACE && i < term->arity; i++) {
        const fy_term *arg = term->args[i];
        uint64_t place = fy_hash_mix(parent, i);
        uint64_t key = arg->kind == FY_VARIABLE ? fy_hash_mix(place, VARIABLE) : with_symbol(place, arg);
        if (!FY_PUSH(keys, (struct fy_head_key){(uint32_t)key, rule}) ||
            !file_arguments(keys, rule, arg, key, depth + 1))
            return false;
    }
    return true;
}

static int compare_keys(const void *left_item, const void *right_item) {
    const struct fy_head_key *left = left_item, *right = right_item;
    return (left->key > right->key) - (left->key < right->key);
}

bool fy_index_heads(fy_relation *relation, fy_arena *arena) {
    if (relation->rules.count <= FEW_RULES)
        return true;
    key_vector keys = {0};
    bool complete = true;
    for (uint32_t i = 0; complete && i < relation->rules.count; i++) {
        const fy_term *head = relation->rules.items[i]->head;
        complete =
            FY_PUSH(&keys, (struct fy_head_key){(uint32_t)whole(head), i}) && file_arguments(&keys, i, head, TOP, 0);
    }
    FY_SORT(&keys, compare_keys);
    relation->heads.keys = complete ? fy_arena_copy(arena, keys.items, keys.count, sizeof *keys.items) : NULL;
    relation->heads.count = keys.count;
    free(keys.items);
    return relation->heads.keys != NULL;
}

typedef struct {
    struct {
        size_t start, end;
    } runs[DEEPEST_PLACE + 1];
    size_t run_count, total;
} candidates;

static size_t first_at_least(const fy_relation *relation, uint64_t key) {
    size_t low = 0, high = relation->heads.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (relation->heads.keys[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static candidates with_run(const fy_relation *relation, candidates found, uint64_t hash) {
    uint64_t key = (uint32_t)hash;
    size_t start = first_at_least(relation, key), end = first_at_least(relation, key + 1);
    found.runs[found.run_count].start = start;
    found.runs[found.run_count++].end = end;
    found.total += end - start;
    return found;
}

/* `above` holds the heads that have a variable at a place that encloses `term`. */
static void narrow(const fy_relation *relation, const fy_term *term, uint64_t parent, candidates above,
                   candidates *best) {
    for (uint32_t i = 0; above.run_count < DEEPEST_PLACE && i < term->arity && best->total > 1; i++) {
        const fy_term *arg = term->args[i];
        if (arg->kind == FY_VARIABLE)
            continue;
        uint64_t place = fy_hash_mix(parent, i), key = with_symbol(place, arg);
        candidates open = with_run(relation, above, fy_hash_mix(place, VARIABLE));
        candidates here = with_run(relation, open, key);
        if (here.total < best->total)
            *best = here;
        narrow(relation, arg, key, open, best);
    }
}

static int compare_rules(const void *left_item, const void *right_item) {
    const fy_rule *left = *(const fy_rule *const *)left_item, *right = *(const fy_rule *const *)right_item;
    return (left->index > right->index) - (left->index < right->index);
}

static bool add_if_matching(const fy_rule *rule, const fy_term *literal, fy_rule_vector *rules) {
    return !fy_may_unify(rule->head, literal) || FY_PUSH(rules, rule);
}

static bool add_candidates(const fy_relation *relation, const candidates *found, const fy_term *literal,
                           fy_rule_vector *rules) {
    size_t first = rules->count;
    for (size_t run = 0; run < found->run_count; run++)
        for (size_t i = found->runs[run].start; i < found->runs[run].end; i++)
            if (!add_if_matching(relation->rules.items[relation->heads.keys[i].rule], literal, rules))
                return false;
    if (rules->count - first < 2)
        return true;
    fy_sort((void *)(rules->items + first), rules->count - first, sizeof(const fy_rule *), compare_rules);
    size_t kept = first + 1;
    for (size_t i = kept; i < rules->count; i++)
        if (rules->items[i] != rules->items[kept - 1])
            rules->items[kept++] = rules->items[i];
    rules->count = kept;
    return true;
}

bool fy_rules_matching(const fy_relation *relation, const fy_term *literal, fy_rule_vector *rules) {
    candidates best = {.total = relation->rules.count};
    if (relation->heads.keys && literal->ground)
        best = with_run(relation, with_run(relation, (candidates){0}, whole(literal)), fy_hash_mix(0, NOT_GROUND));
    if (relation->heads.keys)
        narrow(relation, literal, TOP, (candidates){0}, &best);
    if (best.total < relation->rules.count)
        return add_candidates(relation, &best, literal, rules);
    for (size_t i = 0; i < relation->rules.count; i++)
        if (!add_if_matching(relation->rules.items[i], literal, rules))
            return false;
    return true;
}
