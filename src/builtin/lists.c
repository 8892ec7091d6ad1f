/* Built-ins on lists as sequences. */
#include "builtin/solve.h"

/* Enumerates solutions, given the elements of one of the arguments. */
typedef fy_status list_search(fy_builtin_call *call, const fy_term *list, fy_term_vector *elements);

static fy_status search(fy_builtin_call *call, const fy_term *list, list_search *enumerate) {
    fy_term_vector elements = {0};
    fy_status status = fy_list_elements(call, list, &elements);
    if (status == FY_OK)
        status = enumerate(call, list, &elements);
    free((void *)elements.items);
    return status;
}

static fy_status member(fy_builtin_call *call) {
    const fy_term *wanted = call->args[0];
    if (wanted && !call->counted)
        return fy_answer_if(call, fy_list_has(call->args[1], wanted));
    for (const fy_term *cell = call->args[1]; fy_is_cons(cell); cell = cell->args[1])
        if ((!wanted || wanted == cell->args[0]) && !call->yield(call, FY_SOLUTION(cell->args[0])))
            break;
    return FY_OK;
}

static fy_status length(fy_builtin_call *call) {
    FY_TRY(fy_require_integers(call, ARG2));
    size_t count;
    if (fy_list_end(call->args[0], &count) != fy_nil(call->terms))
        return fy_wrong_type(call, "a list", call->args[0]);
    return fy_answer_at(call, 1, fy_integer(call->terms, (int64_t)count));
}

static fy_status last(fy_builtin_call *call) {
    const fy_term *cell = call->args[0];
    while (fy_is_cons(cell) && fy_is_cons(cell->args[1]))
        cell = cell->args[1];
    return fy_is_cons(cell) && cell->args[1] == fy_nil(call->terms) ? fy_answer_at(call, 1, cell->args[0]) : FY_OK;
}

static fy_status nextto(fy_builtin_call *call) {
    fy_status status = FY_OK;
    for (const fy_term *cell = call->args[2]; fy_is_cons(cell) && fy_is_cons(cell->args[1]); cell = cell->args[1])
        if (!fy_offer(call, FY_SOLUTION(cell->args[0], cell->args[1]->args[0], call->args[2]), &status))
            break;
    return status;
}

static fy_status join(fy_builtin_call *call, const fy_term *front, fy_term_vector *elements) {
    size_t count, more;
    if (fy_list_end(front, &count) != fy_nil(call->terms))
        return FY_OK;
    fy_list_end(call->args[1], &more);
    if (count + more > FY_MAX_LIST_LENGTH)
        return fy_list_too_long(call);
    return fy_answer_at(call, 2, fy_list_onto(call->terms, elements, count, call->args[1]));
}

static fy_status split(fy_builtin_call *call, const fy_term *whole, fy_term_vector *elements) {
    fy_status status = FY_OK;
    const fy_term *back = whole;
    for (size_t count = 0;; count++, back = back->args[1]) {
        bool fits = !call->args[1] || call->args[1] == back;
        if (fits && !fy_offer(call, FY_SOLUTION(fy_list(call->terms, count, elements->items), back, whole), &status))
            return status;
        if (count == elements->count)
            return FY_OK;
    }
}

static fy_status append(fy_builtin_call *call) {
    const fy_term *front = call->args[0], *whole = call->args[2];
    if (!whole)
        return search(call, front, join);
    if (!front)
        return search(call, whole, split);
    for (; fy_is_cons(front) && fy_is_cons(whole) && front->args[0] == whole->args[0]; front = front->args[1])
        whole = whole->args[1];
    return front == fy_nil(call->terms) ? fy_answer_at(call, 1, whole) : FY_OK;
}

static fy_status concatenate(fy_builtin_call *call, fy_term_vector *elements) {
    elements->count = 0;
    for (const fy_term *cell = call->args[0]; fy_is_cons(cell); cell = cell->args[1])
        FY_TRY(fy_list_elements(call, cell->args[0], elements));
    return FY_OK;
}

static fy_status append_all(fy_builtin_call *call) {
    for (const fy_term *cell = call->args[0]; fy_is_cons(cell); cell = cell->args[1])
        if (!fy_is_list(cell->args[0]))
            return FY_OK;
    return fy_answer_edited(call, 0, 1, concatenate);
}

static fy_status add_leaves(fy_builtin_call *call, const fy_term *term, fy_term_vector *leaves) {
    for (; fy_is_cons(term); term = term->args[1])
        FY_TRY(add_leaves(call, term->args[0], leaves));
    if (term == fy_nil(call->terms))
        return FY_OK;
    if (leaves->count == FY_MAX_LIST_LENGTH)
        return fy_list_too_long(call);
    return FY_PUSH(leaves, term) ? FY_OK : fy_out_of_memory(call->error);
}

static fy_status flatten(fy_builtin_call *call) {
    fy_term_vector leaves = {0};
    fy_status status = add_leaves(call, call->args[0], &leaves);
    if (status == FY_OK)
        status = fy_answer_at(call, 1, fy_list(call->terms, leaves.count, leaves.items));
    free((void *)leaves.items);
    return status;
}

static fy_status reverse(fy_builtin_call *call) {
    size_t from = call->args[0] ? 0 : 1;
    const fy_term *cell = call->args[from], *reversed = fy_nil(call->terms);
    for (; fy_is_cons(cell); cell = cell->args[1])
        reversed = fy_cons(call->terms, cell->args[0], reversed);
    return cell == fy_nil(call->terms) ? fy_answer_at(call, 1 - from, reversed) : FY_OK;
}

static fy_status nth(fy_builtin_call *call, int64_t index) {
    FY_TRY(fy_require_integers(call, ARG1));
    const fy_term *wanted = call->args[0], *element = call->args[2];
    for (const fy_term *cell = call->args[1]; fy_is_cons(cell); cell = cell->args[1], index++) {
        if (wanted && wanted->value == index)
            return fy_answer_at(call, 2, cell->args[0]);
        if (!wanted && (!element || element == cell->args[0]) &&
            !call->yield(call, FY_SOLUTION(fy_integer(call->terms, index), NULL, cell->args[0])))
            break;
    }
    return FY_OK;
}

static fy_status nth0(fy_builtin_call *call) {
    return nth(call, 0);
}

static fy_status nth1(fy_builtin_call *call) {
    return nth(call, 1);
}

/* Where a built-in that takes an element out of a list, or puts one in, has its arguments. */
enum { ABSENT = FY_MAX_BUILTIN_ARITY };
typedef struct {
    size_t list, element, rest;
    size_t substitute; /* What stands in the element's place in `rest`, or ABSENT. */
    size_t index;      /* Or ABSENT. */
    int64_t first_index;
} selection;

/* Makes `rest` from `list` at each place in turn. Without an `element`, the substitute is inserted there. */
static fy_status exchange(fy_builtin_call *call, selection at, fy_term_vector *elements) {
    const fy_term *solution[ABSENT + 1] = {0};
    memcpy((void *)solution, (const void *)call->args, sizeof call->args);
    const fy_term *in = solution[at.substitute], *out = solution[at.element], *wanted = solution[at.index];
    const fy_term *cell = solution[at.list];
    fy_status status = FY_OK;
    for (size_t i = 0; i < elements->count + (at.element == ABSENT); i++) {
        cell = i > 0 ? cell->args[1] : cell;
        int64_t index = at.first_index + (int64_t)i;
        if ((wanted && wanted->value != index) || (out && out != cell->args[0]))
            continue;
        const fy_term *tail = at.element == ABSENT ? cell : cell->args[1];
        solution[at.element] = at.element == ABSENT ? NULL : cell->args[0];
        solution[at.index] = at.index == ABSENT ? NULL : fy_integer(call->terms, index);
        solution[at.rest] = fy_list_onto(call->terms, elements, i, in ? fy_cons(call->terms, in, tail) : tail);
        if (!fy_offer(call, solution, &status))
            break;
    }
    return status;
}

static fy_status select_by(fy_builtin_call *call, selection at) {
    bool forwards = call->args[at.list] && (at.substitute == ABSENT || call->args[at.substitute]);
    if (!forwards)
        at = (selection){at.rest, at.substitute, at.list, at.element, at.index, at.first_index};
    fy_term_vector elements = {0};
    fy_status status = fy_list_elements(call, call->args[at.list], &elements);
    if (status == FY_OK)
        status = exchange(call, at, &elements);
    free((void *)elements.items);
    return status;
}

static fy_status select_element(fy_builtin_call *call) {
    return select_by(call, (selection){.element = 0, .list = 1, .rest = 2, .substitute = ABSENT, .index = ABSENT});
}

static fy_status replace_element(fy_builtin_call *call) {
    return select_by(call, (selection){.element = 0, .list = 1, .substitute = 2, .rest = 3, .index = ABSENT});
}

static fy_status select_nth(fy_builtin_call *call, int64_t first) {
    FY_TRY(fy_require_natural(call, 0));
    return select_by(
        call, (selection){.index = 0, .list = 1, .element = 2, .rest = 3, .substitute = ABSENT, .first_index = first});
}

static fy_status select_nth0(fy_builtin_call *call) {
    return select_nth(call, 0);
}

static fy_status select_nth1(fy_builtin_call *call) {
    return select_nth(call, 1);
}

static bool is_list_of_pairs(const fy_term *list) {
    while (fy_is_cons(list) && fy_term_is(list->args[0], "-", 2))
        list = list->args[1];
    return fy_is_nil(list);
}

static fy_status keep_side(fy_builtin_call *call, fy_term_vector *pairs, size_t side) {
    (void)call;
    for (size_t i = 0; i < pairs->count; i++)
        pairs->items[i] = pairs->items[i]->args[side];
    return FY_OK;
}

static fy_status keep_keys(fy_builtin_call *call, fy_term_vector *pairs) {
    return keep_side(call, pairs, 0);
}

static fy_status keep_values(fy_builtin_call *call, fy_term_vector *pairs) {
    return keep_side(call, pairs, 1);
}

static fy_status pairs_keys(fy_builtin_call *call) {
    return is_list_of_pairs(call->args[0]) ? fy_answer_edited(call, 0, 1, keep_keys) : FY_OK;
}

static fy_status pairs_values(fy_builtin_call *call) {
    return is_list_of_pairs(call->args[0]) ? fy_answer_edited(call, 0, 1, keep_values) : FY_OK;
}

static fy_status zip(fy_builtin_call *call, const fy_term *keys, fy_term_vector *pairs) {
    const fy_term *dash = fy_atom(call->terms, "-"), *values = call->args[2];
    for (size_t i = 0; fy_is_cons(keys) && fy_is_cons(values); keys = keys->args[1], values = values->args[1])
        pairs->items[i++] = fy_compound(call->terms, dash, 2, FY_SOLUTION(keys->args[0], values->args[0]));
    bool same_length = keys == values && keys == fy_nil(call->terms);
    return same_length ? fy_answer_at(call, 0, fy_list(call->terms, pairs->count, pairs->items)) : FY_OK;
}

static fy_status unzip(fy_builtin_call *call, const fy_term *list, fy_term_vector *pairs) {
    if (!is_list_of_pairs(list))
        return FY_OK;
    const fy_term *sides[2];
    for (size_t side = 0; side < 2; side++) {
        pairs->count = 0;
        FY_TRY(fy_list_elements(call, list, pairs));
        FY_TRY(keep_side(call, pairs, side));
        sides[side] = fy_list(call->terms, pairs->count, pairs->items);
    }
    return fy_answer(call, FY_SOLUTION(list, sides[0], sides[1]));
}

static fy_status pairs_keys_values(fy_builtin_call *call) {
    return call->args[0] ? search(call, call->args[0], unzip) : search(call, call->args[1], zip);
}

const fy_builtin fy_list_builtins[] = {
    {"member", 2, {ARG2}, 0, member},
    {"length", 2, {ARG1}, 0, length},
    {"last", 2, {ARG1}, 0, last},
    {"nextto", 3, {ARG3}, 0, nextto},
    {"append", 3, {ARG1 | ARG2, ARG3}, 0, append},
    {"append", 2, {ARG1}, 0, append_all},
    {"flatten", 2, {ARG1}, 0, flatten},
    {"reverse", 2, {ARG1, ARG2}, 0, reverse},
    {"nth0", 3, {ARG2}, 0, nth0},
    {"nth1", 3, {ARG2}, 0, nth1},
    {"nth0", 4, {ARG2, ARG3 | ARG4}, 0, select_nth0},
    {"nth1", 4, {ARG2, ARG3 | ARG4}, 0, select_nth1},
    {"select", 3, {ARG2, ARG1 | ARG3}, 0, select_element},
    {"select", 4, {ARG2 | ARG3, ARG1 | ARG4}, 0, replace_element},
    {"pairs_keys", 2, {ARG1}, 0, pairs_keys},
    {"pairs_values", 2, {ARG1}, 0, pairs_values},
    {"pairs_keys_values", 3, {ARG1, ARG2 | ARG3}, 0, pairs_keys_values},
    {0},
};
