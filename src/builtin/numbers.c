/* Built-ins on integers. */
#include "builtin/solve.h"

static fy_status answer_integer(fy_builtin_call *call, size_t position, int64_t value) {
    const fy_term *known = call->args[position];
    if (known)
        return fy_answer_if(call, known->kind == FY_INTEGER && known->value == value);
    return fy_answer_at(call, position, fy_integer(call->terms, value));
}

static fy_status is(fy_builtin_call *call) {
    int64_t value;
    FY_TRY(fy_arithmetic(call, call->args[1], &value));
    return answer_integer(call, 0, value);
}

static fy_status compare(fy_builtin_call *call, bool if_less, bool if_equal, bool if_greater) {
    int order;
    FY_TRY(fy_compare_values(call, call->args[0], call->args[1], &order));
    if (order == 0)
        return fy_answer_if(call, if_equal);
    return fy_answer_if(call, order < 0 ? if_less : if_greater);
}

static fy_status equal(fy_builtin_call *call) {
    return compare(call, false, true, false);
}

static fy_status unequal(fy_builtin_call *call) {
    return compare(call, true, false, true);
}

static fy_status less(fy_builtin_call *call) {
    return compare(call, true, false, false);
}

static fy_status at_most(fy_builtin_call *call) {
    return compare(call, true, true, false);
}

static fy_status greater(fy_builtin_call *call) {
    return compare(call, false, false, true);
}

static fy_status at_least(fy_builtin_call *call) {
    return compare(call, false, true, true);
}

static fy_status succ(fy_builtin_call *call) {
    const fy_term *before = call->args[0], *after = call->args[1];
    FY_TRY(fy_require_natural(call, 0));
    FY_TRY(fy_require_natural(call, 1));
    if (!before)
        return after->value == 0 ? FY_OK : answer_integer(call, 0, after->value - 1);
    return before->value == INT64_MAX ? fy_overflow(call) : answer_integer(call, 1, before->value + 1);
}

/* Solves left + right = sum, where each is the position of an argument. */
static fy_status addition(fy_builtin_call *call, size_t left, size_t right, size_t sum) {
    FY_TRY(fy_require_integers(call, ARG1 | ARG2 | ARG3));
    const fy_term *const *args = call->args;
    int64_t value;
    if (args[left] && args[right])
        return __builtin_add_overflow(args[left]->value, args[right]->value, &value) ? fy_overflow(call)
                                                                                     : answer_integer(call, sum, value);
    if (__builtin_sub_overflow(args[sum]->value, args[args[left] ? left : right]->value, &value))
        return fy_overflow(call);
    return answer_integer(call, args[left] ? right : left, value);
}

static fy_status plus(fy_builtin_call *call) {
    return addition(call, 0, 1, 2);
}

static fy_status minus(fy_builtin_call *call) {
    return addition(call, 2, 1, 0);
}

static fy_status between(fy_builtin_call *call) {
    bool endless = fy_term_is(call->args[1], "inf", 0) || fy_term_is(call->args[1], "infinite", 0);
    FY_TRY(fy_require_integers(call, endless ? ARG1 | ARG3 : ARG1 | ARG2 | ARG3));
    int64_t low = call->args[0]->value, high = endless ? INT64_MAX : call->args[1]->value;
    if (call->args[2])
        return fy_answer_if(call, low <= call->args[2]->value && call->args[2]->value <= high);
    for (int64_t value = low; value <= high; value++) {
        if ((uint64_t)value - (uint64_t)low == FY_MAX_LIST_LENGTH)
            return fy_fail(call->error, FY_LIMIT, call->span, "this counts through more than %d numbers",
                           FY_MAX_LIST_LENGTH);
        if (!call->yield(call, FY_SOLUTION(NULL, NULL, fy_integer(call->terms, value))) || value == high)
            break;
    }
    return FY_OK;
}

static fy_status numlist(fy_builtin_call *call) {
    FY_TRY(fy_require_integers(call, ARG1 | ARG2));
    int64_t low = call->args[0]->value, high = call->args[1]->value;
    if (low > high)
        return FY_OK;
    uint64_t steps = (uint64_t)high - (uint64_t)low;
    if (steps >= FY_MAX_LIST_LENGTH)
        return fy_list_too_long(call);
    const fy_term *list = fy_nil(call->terms);
    for (uint64_t step = 0; step <= steps; step++)
        list = fy_cons(call->terms, fy_integer(call->terms, high - (int64_t)step), list);
    return fy_answer_at(call, 2, list);
}

static fy_status sum_list(fy_builtin_call *call) {
    FY_TRY(fy_require_list(call, call->args[0]));
    int64_t sum = 0;
    for (const fy_term *cell = call->args[0]; fy_is_cons(cell); cell = cell->args[1]) {
        int64_t value;
        FY_TRY(fy_arithmetic(call, cell->args[0], &value));
        if (__builtin_add_overflow(sum, value, &sum))
            return fy_overflow(call);
    }
    return answer_integer(call, 1, sum);
}

static fy_status extreme(fy_builtin_call *call, bool largest) {
    FY_TRY(fy_require_list(call, call->args[0]));
    if (fy_is_cons(call->args[0]) && fy_is_nil(call->args[0]->args[1])) /* Prolog evaluates only to compare. */
        return fy_answer_at(call, 1, call->args[0]->args[0]);
    int64_t best = largest ? INT64_MIN : INT64_MAX;
    for (const fy_term *cell = call->args[0]; fy_is_cons(cell); cell = cell->args[1]) {
        int64_t value;
        FY_TRY(fy_arithmetic(call, cell->args[0], &value));
        best = largest ? FY_MAX(best, value) : FY_MIN(best, value);
    }
    return fy_is_cons(call->args[0]) ? answer_integer(call, 1, best) : FY_OK;
}

static fy_status max_list(fy_builtin_call *call) {
    return extreme(call, true);
}

static fy_status min_list(fy_builtin_call *call) {
    return extreme(call, false);
}

const fy_builtin fy_number_builtins[] = {
    {"is", 2, {ARG2}, ARG2, is},
    {"=:=", 2, {ARG1 | ARG2}, ARG1 | ARG2, equal},
    {"=\\=", 2, {ARG1 | ARG2}, ARG1 | ARG2, unequal},
    {"<", 2, {ARG1 | ARG2}, ARG1 | ARG2, less},
    {"=<", 2, {ARG1 | ARG2}, ARG1 | ARG2, at_most},
    {">", 2, {ARG1 | ARG2}, ARG1 | ARG2, greater},
    {">=", 2, {ARG1 | ARG2}, ARG1 | ARG2, at_least},
    {"succ", 2, {ARG1, ARG2}, 0, succ},
    {"plus", 3, {ARG1 | ARG2, ARG1 | ARG3, ARG2 | ARG3}, 0, plus},
    {"between", 3, {ARG1 | ARG2}, 0, between},
    {"numlist", 3, {ARG1 | ARG2}, 0, numlist},
    {"sum_list", 2, {ARG1}, 0, sum_list},
    {"max_list", 2, {ARG1}, 0, max_list},
    {"min_list", 2, {ARG1}, 0, min_list},
    {0},
};

const fy_builtin fy_infix_builtins[] = {
    {"plus", 3, {ARG1 | ARG2, ARG1 | ARG3, ARG2 | ARG3}, 0, plus},
    {"minus", 3, {ARG1 | ARG2, ARG1 | ARG3, ARG2 | ARG3}, 0, minus},
    {"leq", 2, {ARG1 | ARG2}, ARG1 | ARG2, at_most},
    {0},
};
