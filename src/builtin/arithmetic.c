/* Integer expressions, with SWI-Prolog's rounding. */
#include "builtin/solve.h"

#include "syntax/print.h"

typedef enum { EXACT, OVERFLOWED, ZERO_DIVISOR, FRACTION } outcome;

static outcome exact(int64_t value, int64_t *result) {
    *result = value;
    return EXACT;
}

static outcome add(int64_t left, int64_t right, int64_t *result) {
    return __builtin_add_overflow(left, right, result) ? OVERFLOWED : EXACT;
}

static outcome subtract(int64_t left, int64_t right, int64_t *result) {
    return __builtin_sub_overflow(left, right, result) ? OVERFLOWED : EXACT;
}

static outcome multiply(int64_t left, int64_t right, int64_t *result) {
    return __builtin_mul_overflow(left, right, result) ? OVERFLOWED : EXACT;
}

static outcome quotient(int64_t left, int64_t right, int64_t *result) {
    if (right == 0)
        return ZERO_DIVISOR;
    return right == -1 ? subtract(0, left, result) : exact(left / right, result);
}

static outcome remainder_of(int64_t left, int64_t right, int64_t *result) {
    if (right == 0)
        return ZERO_DIVISOR;
    return exact(right == -1 ? 0 : left % right, result);
}

static outcome modulo(int64_t left, int64_t right, int64_t *result) {
    outcome how = remainder_of(left, right, result);
    if (how == EXACT && *result != 0 && (*result < 0) != (right < 0))
        *result += right;
    return how;
}

static outcome floored_quotient(int64_t left, int64_t right, int64_t *result) {
    outcome how = quotient(left, right, result);
    if (how == EXACT && *result * right != left && (left < 0) != (right < 0))
        --*result;
    return how;
}

static outcome minimum(int64_t left, int64_t right, int64_t *result) {
    return exact(FY_MIN(left, right), result);
}

static outcome maximum(int64_t left, int64_t right, int64_t *result) {
    return exact(FY_MAX(left, right), result);
}

static outcome power(int64_t base, int64_t exponent, int64_t *result) {
    if (base == 1 || base == -1)
        return exact(exponent % 2 ? base : 1, result);
    if (exponent < 0)
        return base == 0 ? ZERO_DIVISOR : FRACTION;
    for (*result = 1; exponent > 0 && *result != 0; exponent--)
        if (multiply(*result, base, result) != EXACT)
            return OVERFLOWED;
    return EXACT;
}

/* Leftwards for a positive distance. */
static outcome shift(int64_t value, int64_t distance, int64_t *result) {
    if (distance < 0)
        return exact(value >> (distance < -63 ? 63 : -distance), result);
    if (distance > 63)
        return value == 0 ? exact(0, result) : OVERFLOWED;
    *result = (int64_t)((uint64_t)value << distance);
    return *result >> distance == value ? EXACT : OVERFLOWED;
}

static outcome shift_right(int64_t value, int64_t distance, int64_t *result) {
    return shift(value, -FY_MAX(distance, -INT64_MAX), result);
}

static outcome bit_and(int64_t left, int64_t right, int64_t *result) {
    return exact(left & right, result);
}

static outcome bit_or(int64_t left, int64_t right, int64_t *result) {
    return exact(left | right, result);
}

static outcome bit_xor(int64_t left, int64_t right, int64_t *result) {
    return exact(left ^ right, result);
}

static outcome absolute(int64_t value, int64_t *result) {
    return value < 0 ? subtract(0, value, result) : exact(value, result);
}

static outcome common_divisor(int64_t left, int64_t right, int64_t *result) {
    for (int64_t rest; remainder_of(left, right, &rest) == EXACT; right = rest)
        left = right;
    return absolute(left, result);
}

static outcome negate(int64_t value, int64_t *result) {
    return subtract(0, value, result);
}

static outcome sign(int64_t value, int64_t *result) {
    return exact((value > 0) - (value < 0), result);
}

static outcome complement(int64_t value, int64_t *result) {
    return exact(~value, result);
}

typedef struct {
    const char *name;
    outcome (*binary)(int64_t left, int64_t right, int64_t *result);
    outcome (*unary)(int64_t value, int64_t *result);
} function;

/* The commonest come first. */
static const function functions[] = {
    {"+", add, exact},           {"-", subtract, negate},
    {"*", multiply, NULL},       {"//", quotient, NULL},
    {"mod", modulo, NULL},       {"abs", NULL, absolute},
    {"min", minimum, NULL},      {"max", maximum, NULL},
    {"sign", NULL, sign},        {"div", floored_quotient, NULL},
    {"rem", remainder_of, NULL}, {"/\\", bit_and, NULL},
    {"\\/", bit_or, NULL},       {"xor", bit_xor, NULL},
    {"<<", shift, NULL},         {">>", shift_right, NULL},
    {"\\", NULL, complement},    {"**", power, NULL},
    {"^", power, NULL},          {"gcd", common_divisor, NULL},
    {"truncate", NULL, exact},   {"integer", NULL, exact},
    {"round", NULL, exact},      {"floor", NULL, exact},
    {"ceiling", NULL, exact},
};

static const function *find_function(const fy_term *term) {
    const char *name = fy_functor(term)->name;
    for (const function *row = functions; row < functions + FY_COUNT(functions); row++)
        if (row->name[0] == name[0] && (row->name[1] ? strcmp(row->name, name) == 0 : !name[1]))
            return (term->arity == 2 && row->binary) || (term->arity == 1 && row->unary) ? row : NULL;
    return NULL;
}

bool fy_arithmetic_lacks(const fy_term *term) {
    static const struct {
        const char *name;
        size_t arity;
    } lacking[] = {
        {"/", 2},       {"rdiv", 2},     {"sqrt", 1}, {"sin", 1},     {"cos", 1},      {"tan", 1},
        {"asin", 1},    {"acos", 1},     {"atan", 1}, {"atan", 2},    {"atan2", 2},    {"exp", 1},
        {"log", 1},     {"log", 2},      {"log2", 1}, {"float", 1},   {"pi", 0},       {"e", 0},
        {"inf", 0},     {"infinite", 0}, {"nan", 0},  {"epsilon", 0}, {"random", 1},   {"random_float", 0},
        {"cputime", 0}, {"realtime", 0}, {"msb", 1},  {"lsb", 1},     {"popcount", 1}, {"lcm", 2},
    };
    for (size_t i = 0; i < FY_COUNT(lacking); i++)
        if (fy_term_is(term, lacking[i].name, lacking[i].arity))
            return true;
    return false;
}

static fy_status report(const fy_builtin_call *call, outcome how) {
    if (how == OVERFLOWED)
        return fy_overflow(call);
    return fy_fail(call->error, FY_INVALID, call->span, "%s",
                   how == ZERO_DIVISOR ? "division by zero" : "a negative power is not an integer");
}

fy_status fy_arithmetic(const fy_builtin_call *call, const fy_term *expression, int64_t *value) {
    if (expression->kind == FY_VARIABLE)
        expression = call->bindings[expression->variable];
    if (expression->kind == FY_INTEGER) {
        *value = expression->value;
        return FY_OK;
    }
    const function *row = find_function(expression);
    if (!row && expression->kind == FY_ATOM)
        return fy_wrong_type(call, "a number", expression);
    if (!row)
        return fy_fail(call->error, FY_INVALID, call->span, "`%s/%u` is not a function on integers",
                       fy_brief(expression->functor, call->syntax).text, expression->arity);
    int64_t operands[2] = {0};
    for (uint32_t i = 0; i < expression->arity; i++)
        FY_TRY(fy_arithmetic(call, expression->args[i], &operands[i]));
    outcome how =
        expression->arity == 2 ? row->binary(operands[0], operands[1], value) : row->unary(operands[0], value);
    return how == EXACT ? FY_OK : report(call, how);
}
