/* Built-ins that reorder lists, or treat them as sets. */
#include "builtin/solve.h"

#include "base/map.h"

typedef struct {
    const fy_term *key, *element;
    size_t position;
} keyed;

static int ascending(const void *left_item, const void *right_item) {
    const keyed *left = left_item, *right = right_item;
    int order = fy_term_compare(left->key, right->key);
    return order ? order : (left->position > right->position) - (left->position < right->position);
}

static int descending(const void *left_item, const void *right_item) {
    const keyed *left = left_item, *right = right_item;
    return left->key == right->key ? ascending(left, right) : fy_term_compare(right->key, left->key);
}

/* A stable sort on argument `key` of each element, or on the whole of it if `key` is 0. */
static fy_status sort_by(fy_builtin_call *call, fy_term_vector *elements, uint64_t key, bool upwards, bool unique) {
    size_t count = elements->count;
    for (size_t i = 0; i < count; i++)
        if (elements->items[i]->arity < key)
            return fy_wrong_type(call, "a term that has the key to sort on", elements->items[i]);
    keyed *rows = FY_ALLOCATE(keyed, count);
    FY_NEED(rows, call->error);
    for (size_t i = 0; i < count; i++)
        rows[i] = (keyed){key ? elements->items[i]->args[key - 1] : elements->items[i], elements->items[i], i};
    fy_sort(rows, count, sizeof *rows, upwards ? ascending : descending);
    elements->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!unique || i == 0 || rows[i].key != rows[i - 1].key)
            elements->items[elements->count++] = rows[i].element;
    free(rows);
    return FY_OK;
}

static fy_status order_all(fy_builtin_call *call, fy_term_vector *elements) {
    return sort_by(call, elements, 0, true, false);
}

static fy_status order_unique(fy_builtin_call *call, fy_term_vector *elements) {
    return sort_by(call, elements, 0, true, true);
}

static fy_status order_pairs(fy_builtin_call *call, fy_term_vector *elements) {
    for (size_t i = 0; i < elements->count; i++)
        if (!fy_term_is(elements->items[i], "-", 2))
            return fy_wrong_type(call, "a pair Key-Value", elements->items[i]);
    return sort_by(call, elements, 1, true, false);
}

static fy_status order_as_asked(fy_builtin_call *call, fy_term_vector *elements) {
    static const char *const orders[] = {"@<", "@=<", "@>", "@>=", "<", "=<", ">", ">="};
    FY_TRY(fy_require_natural(call, 0));
    for (size_t i = 0; i < FY_COUNT(orders); i++)
        if (fy_term_is(call->args[1], orders[i], 0))
            return sort_by(call, elements, (uint64_t)call->args[0]->value, i % 4 < 2, i % 2 == 0);
    return fy_wrong_type(call, "one of @<, @=<, @> and @>=", call->args[1]);
}

static fy_status msort(fy_builtin_call *call) {
    return fy_answer_edited(call, 0, 1, order_all);
}

static fy_status sort(fy_builtin_call *call) {
    return fy_answer_edited(call, 0, 1, order_unique);
}

static fy_status keysort(fy_builtin_call *call) {
    return fy_answer_edited(call, 0, 1, order_pairs);
}

static fy_status sort_as_asked(fy_builtin_call *call) {
    return fy_answer_edited(call, 2, 3, order_as_asked);
}

static fy_status extreme_member(fy_builtin_call *call, bool largest) {
    FY_TRY(fy_require_list(call, call->args[1]));
    const fy_term *best = NULL;
    for (const fy_term *cell = call->args[1]; fy_is_cons(cell); cell = cell->args[1])
        if (!best || (fy_term_compare(cell->args[0], best) > 0) == largest)
            best = cell->args[0];
    return best ? fy_answer_at(call, 0, best) : FY_OK;
}

static fy_status max_member(fy_builtin_call *call) {
    return extreme_member(call, true);
}

static fy_status min_member(fy_builtin_call *call) {
    return extreme_member(call, false);
}

static fy_status drop_repeats(fy_builtin_call *call, fy_term_vector *elements) {
    fy_map seen = {0};
    bool complete = true;
    for (size_t i = 0; complete && i < elements->count; i++) {
        size_t kept = seen.count;
        complete = fy_map_insert(&seen, FY_KEY(elements->items[i])) != NULL;
        elements->items[kept] = elements->items[i];
    }
    elements->count = seen.count;
    fy_map_free(&seen);
    return complete ? FY_OK : fy_out_of_memory(call->error);
}

static fy_status list_to_set(fy_builtin_call *call) {
    return fy_answer_edited(call, 0, 1, drop_repeats);
}

static fy_status is_set(fy_builtin_call *call) {
    const fy_term *cell = call->args[0];
    while (fy_is_cons(cell) && !fy_list_has(cell->args[1], cell->args[0]))
        cell = cell->args[1];
    return fy_answer_if(call, cell == fy_nil(call->terms));
}

static fy_status subset(fy_builtin_call *call) {
    const fy_term *cell = call->args[0];
    while (fy_is_cons(cell) && fy_list_has(call->args[1], cell->args[0]))
        cell = cell->args[1];
    return fy_answer_if(call, cell == fy_nil(call->terms));
}

static fy_status filter(fy_builtin_call *call, fy_term_vector *elements, const fy_term *set, bool keep_members) {
    FY_NEED(set, call->error);
    size_t kept = 0;
    for (size_t i = 0; i < elements->count; i++)
        if (fy_list_has(set, elements->items[i]) == keep_members)
            elements->items[kept++] = elements->items[i];
    elements->count = kept;
    return FY_OK;
}

static fy_status drop_members(fy_builtin_call *call, fy_term_vector *elements) {
    return filter(call, elements, call->args[1], false);
}

static fy_status keep_members(fy_builtin_call *call, fy_term_vector *elements) {
    return filter(call, elements, call->args[1], true);
}

static fy_status drop_element(fy_builtin_call *call, fy_term_vector *elements) {
    return filter(call, elements, fy_list(call->terms, 1, &call->args[1]), false);
}

static fy_status add_members(fy_builtin_call *call, fy_term_vector *elements) {
    FY_TRY(fy_require_list(call, call->args[1]));
    FY_TRY(drop_members(call, elements));
    return fy_list_elements(call, call->args[1], elements);
}

static fy_status subtract(fy_builtin_call *call) {
    return fy_answer_edited(call, 0, 2, drop_members);
}

static fy_status intersection(fy_builtin_call *call) {
    return fy_answer_edited(call, 0, 2, keep_members);
}

static fy_status delete_all(fy_builtin_call *call) {
    return fy_is_list(call->args[0]) ? fy_answer_edited(call, 0, 2, drop_element) : FY_OK;
}

static fy_status set_union(fy_builtin_call *call) {
    return fy_answer_edited(call, 0, 2, add_members);
}

static void swap(size_t *left, size_t *right) {
    size_t kept = *left;
    *left = *right;
    *right = kept;
}

/* Steps to the next arrangement in dictionary order. False after the last. */
static bool next_arrangement(size_t *places, size_t count) {
    size_t run = count > 0 ? count - 1 : 0; /* Where the descending tail starts. */
    while (run > 0 && places[run - 1] > places[run])
        run--;
    if (run == 0)
        return false;
    for (size_t low = run, high = count - 1; low < high; low++, high--)
        swap(&places[low], &places[high]);
    size_t larger = run;
    while (places[larger] < places[run - 1])
        larger++;
    swap(&places[run - 1], &places[larger]);
    return true;
}

static fy_status too_many_permutations(const fy_builtin_call *call) {
    return fy_fail(call->error, FY_LIMIT, call->span, "this goes through more than %d permutations",
                   FY_MAX_LIST_LENGTH);
}

/* Prolog's order is that of the arrangements which take the first list to the second, whichever is known. */
static fy_status yield_arrangements(fy_builtin_call *call, const fy_term_vector *known, size_t *places,
                                    const fy_term **arranged) {
    bool forwards = call->args[0] != NULL;
    for (size_t i = 0; i < known->count; i++)
        places[i] = i;
    for (int64_t ordinal = 0; ordinal < FY_MAX_LIST_LENGTH; ordinal++) {
        for (size_t i = 0; i < known->count; i++)
            arranged[forwards ? i : places[i]] = known->items[forwards ? places[i] : i];
        const fy_term *list = fy_list(call->terms, known->count, arranged);
        if (!call->yield(call, FY_SOLUTION(list, list)) || !next_arrangement(places, known->count))
            return FY_OK;
    }
    return too_many_permutations(call);
}

static fy_status arrange(fy_builtin_call *call, const fy_term *list) {
    fy_term_vector known = {0};
    fy_status status = fy_list_elements(call, list, &known);
    size_t *places = FY_ALLOCATE(size_t, known.count);
    const fy_term **arranged = FY_ALLOCATE(const fy_term *, known.count);
    if (status == FY_OK)
        status =
            places && arranged ? yield_arrangements(call, &known, places, arranged) : fy_out_of_memory(call->error);
    free((void *)arranged);
    free(places);
    free((void *)known.items);
    return status;
}

/* Prolog finds one proof for each way to rearrange equal elements among themselves. */
static fy_status yield_rearrangements(fy_builtin_call *call, const fy_term *sorted) {
    int64_t proofs = 1, equal = 1;
    for (const fy_term *cell = sorted; call->counted && fy_is_cons(cell) && fy_is_cons(cell->args[1]);
         cell = cell->args[1]) {
        equal = cell->args[0] == cell->args[1]->args[0] ? equal + 1 : 1;
        proofs *= equal;
        if (proofs > FY_MAX_LIST_LENGTH)
            return too_many_permutations(call);
    }
    while (proofs > 0 && call->yield(call, call->args))
        proofs--;
    return FY_OK;
}

static fy_status same_elements(fy_builtin_call *call) {
    const fy_term *sorted[2] = {0};
    fy_term_vector elements = {0};
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < 2; i++) {
        elements.count = 0;
        status = fy_list_elements(call, call->args[i], &elements);
        fy_terms_sort(elements.items, elements.count);
        sorted[i] = fy_list(call->terms, elements.count, elements.items);
    }
    free((void *)elements.items);
    FY_TRY(status);
    FY_NEED(sorted[0] && sorted[1], call->error);
    return sorted[0] == sorted[1] ? yield_rearrangements(call, sorted[0]) : FY_OK;
}

static fy_status permutation(fy_builtin_call *call) {
    for (size_t i = 0; i < 2; i++)
        if (call->args[i])
            FY_TRY(fy_require_list(call, call->args[i]));
    return call->args[0] && call->args[1] ? same_elements(call) : arrange(call, call->args[call->args[0] ? 0 : 1]);
}

const fy_builtin fy_set_builtins[] = {
    {"msort", 2, {ARG1}, 0, msort},
    {"sort", 2, {ARG1}, 0, sort},
    {"sort", 4, {ARG1 | ARG2 | ARG3}, 0, sort_as_asked},
    {"keysort", 2, {ARG1}, 0, keysort},
    {"max_member", 2, {ARG2}, 0, max_member},
    {"min_member", 2, {ARG2}, 0, min_member},
    {"list_to_set", 2, {ARG1}, 0, list_to_set},
    {"is_set", 1, {ARG1}, 0, is_set},
    {"subset", 2, {ARG1 | ARG2}, 0, subset},
    {"subtract", 3, {ARG1 | ARG2}, 0, subtract},
    {"intersection", 3, {ARG1 | ARG2}, 0, intersection},
    {"union", 3, {ARG1 | ARG2}, 0, set_union},
    {"delete", 3, {ARG1 | ARG2}, 0, delete_all},
    {"permutation", 2, {ARG1, ARG2}, 0, permutation},
    {0},
};
