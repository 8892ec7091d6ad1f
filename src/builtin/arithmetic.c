/* Expressions, with SWI-Prolog's rounding. Their results are integers, but a part that is rounded or compared may be a
 * fraction. */
#include "builtin/text.h"

#include "syntax/print.h"

#include <math.h>

typedef enum { EXACT, OVERFLOWED, ZERO_DIVISOR, FRACTION, UNDEFINED } outcome;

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

static outcome whole_quotient(int64_t left, int64_t right, int64_t *result) {
    outcome how = quotient(left, right, result);
    return how == EXACT && *result * right != left ? FRACTION : how;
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

static outcome common_multiple(int64_t left, int64_t right, int64_t *result) {
    if (left == 0 || right == 0)
        return exact(0, result);
    if (common_divisor(left, right, result) != EXACT || multiply(left / *result, right, result) != EXACT)
        return OVERFLOWED;
    return absolute(*result, result);
}

static outcome highest_bit(int64_t value, int64_t *result) {
    return value > 0 ? exact(63 - __builtin_clzll((uint64_t)value), result) : UNDEFINED;
}

static outcome lowest_bit(int64_t value, int64_t *result) {
    return value > 0 ? exact(__builtin_ctzll((uint64_t)value), result) : UNDEFINED;
}

static outcome count_bits(int64_t value, int64_t *result) {
    return value >= 0 ? exact(__builtin_popcountll((uint64_t)value), result) : UNDEFINED;
}

/* Prolog's root is a float, even of a square. */
static outcome root(int64_t value, int64_t *result) {
    *result = 0;
    return value >= 0 ? FRACTION : UNDEFINED;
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

static double add_floats(double left, double right) {
    return left + right;
}

static double subtract_floats(double left, double right) {
    return left - right;
}

static double multiply_floats(double left, double right) {
    return left * right;
}

static double divide_floats(double left, double right) {
    return left / right;
}

static double negate_float(double value) {
    return -value;
}

typedef struct {
    const char *name;
    outcome (*binary)(int64_t left, int64_t right, int64_t *result);
    outcome (*unary)(int64_t value, int64_t *result);
    /* The same on floats, where it is defined on them. */
    double (*binary_float)(double left, double right);
    double (*unary_float)(double value);
    double (*rounding)(double value);
} function;

/* The commonest come first. */
static const function functions[] = {
    {"+", add, exact, .binary_float = add_floats},
    {"-", subtract, negate, subtract_floats, .unary_float = negate_float},
    {"*", multiply, .binary_float = multiply_floats},
    {"//", .binary = quotient},
    {"mod", .binary = modulo},
    {"abs", .unary = absolute, .unary_float = fabs},
    {"min", minimum, .binary_float = fmin},
    {"max", maximum, .binary_float = fmax},
    {"sign", .unary = sign},
    {"div", .binary = floored_quotient},
    {"rem", .binary = remainder_of},
    {"/\\", .binary = bit_and},
    {"\\/", .binary = bit_or},
    {"xor", .binary = bit_xor},
    {"<<", .binary = shift},
    {">>", .binary = shift_right},
    {"\\", .unary = complement},
    {"**", power, .binary_float = pow},
    {"^", power, .binary_float = pow},
    {"/", whole_quotient, .binary_float = divide_floats},
    {"gcd", .binary = common_divisor},
    {"lcm", .binary = common_multiple},
    {"truncate", .unary = exact, .rounding = trunc},
    {"integer", .unary = exact, .rounding = round},
    {"round", .unary = exact, .rounding = round},
    {"floor", .unary = exact, .rounding = floor},
    {"ceiling", .unary = exact, .rounding = ceil},
    {"sqrt", .unary = root, .unary_float = sqrt},
    {"msb", .unary = highest_bit},
    {"lsb", .unary = lowest_bit},
    {"popcount", .unary = count_bits},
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
        {"rdiv", 2},   {"sin", 1},          {"cos", 1},      {"tan", 1},      {"asin", 1},
        {"acos", 1},   {"atan", 1},         {"atan", 2},     {"atan2", 2},    {"exp", 1},
        {"log", 1},    {"log", 2},          {"log2", 1},     {"float", 1},    {"pi", 0},
        {"e", 0},      {"inf", 0},          {"infinite", 0}, {"nan", 0},      {"epsilon", 0},
        {"random", 1}, {"random_float", 0}, {"cputime", 0},  {"realtime", 0},
    };
    for (size_t i = 0; i < FY_COUNT(lacking); i++)
        if (fy_term_is(term, lacking[i].name, lacking[i].arity))
            return true;
    return false;
}

static fy_status report(const fy_builtin_call *call, const function *row, outcome how) {
    if (how == OVERFLOWED)
        return fy_overflow(call);
    if (how == ZERO_DIVISOR)
        return fy_fail(call->error, FY_INVALID, call->span, "division by zero");
    if (how == UNDEFINED)
        return fy_fail(call->error, FY_INVALID, call->span, "`%s` is not defined on this number", row->name);
    fy_fail(call->error, FY_INVALID, call->span, "%s is not an integer",
            row->binary == power ? "a negative power"
            : row->unary == root ? "a root"
                                 : "this quotient");
    fy_suggest(call->error, "round it with `round`, `floor`, `ceiling` or `truncate`, or divide with `//`");
    return FY_INVALID;
}

/* Prolog takes "a" and [a] for the character's code. */
static fy_status evaluate_other(const fy_builtin_call *call, const fy_term *expression, int64_t *value) {
    bool is_single = fy_is_cons(expression) && fy_is_nil(expression->args[1]);
    const fy_term *element = is_single ? expression->args[0] : expression;
    if (element->kind == FY_VARIABLE)
        element = call->bindings[element->variable];
    if (element->kind == FY_INTEGER) {
        *value = element->value;
        return FY_OK;
    }
    if (is_single || element->kind == FY_STRING) {
        uint32_t code;
        fy_status status = fy_character_code(call, element, &code);
        *value = code;
        return status;
    }
    if (expression->kind == FY_ATOM)
        return fy_wrong_type(call, "a number", expression);
    return fy_fail(call->error, FY_INVALID, call->span, "`%s/%u` is not a function on integers",
                   fy_brief(expression->functor, call->syntax).text, expression->arity);
}

static const fy_term *resolved(const fy_builtin_call *call, const fy_term *expression) {
    return expression->kind == FY_VARIABLE ? call->bindings[expression->variable] : expression;
}

/* An integer, or the float that SWI-Prolog would have in its place. */
typedef struct {
    bool is_float;
    int64_t integer;
    double real;
} number;

static double as_float(number value) {
    return value.is_float ? value.real : (double)value.integer;
}

static fy_status evaluate(const fy_builtin_call *call, const fy_term *expression, number *value);

static fy_status evaluate_operands(const fy_builtin_call *call, const fy_term *expression, number *operands) {
    operands[0] = operands[1] = (number){0};
    for (uint32_t i = 0; i < expression->arity; i++)
        FY_TRY(evaluate(call, expression->args[i], &operands[i]));
    return FY_OK;
}

static fy_status apply(const fy_builtin_call *call, const function *row, bool is_binary, const number *operands,
                       number *value) {
    *value = (number){0};
    if (!operands[0].is_float && !operands[1].is_float) {
        outcome how = is_binary ? row->binary(operands[0].integer, operands[1].integer, &value->integer)
                                : row->unary(operands[0].integer, &value->integer);
        if (how != FRACTION)
            return how == EXACT ? FY_OK : report(call, row, how);
    }
    if (is_binary ? !row->binary_float : !row->unary_float)
        return fy_fail(call->error, FY_INVALID, call->span, "`%s` takes only integers", row->name);
    double left = as_float(operands[0]), right = as_float(operands[1]);
    *value = (number){true, .real = is_binary ? row->binary_float(left, right) : row->unary_float(left)};
    if (isfinite(value->real))
        return FY_OK;
    return report(call, row, is_binary && right == 0 ? ZERO_DIVISOR : isnan(value->real) ? UNDEFINED : OVERFLOWED);
}

/* Rounds a quotient of integers that is not whole. Only its sign and whether it is under a half matter, so
 * a small fraction that agrees in those stands in for it, and the result is exact however large they are. */
static int64_t round_quotient(const function *rounding, int64_t left, int64_t right) {
    uint64_t divisor = right < 0 ? -(uint64_t)right : (uint64_t)right, rest = (uint64_t)llabs(left % right);
    double fraction = rest < divisor - rest ? 0.25 : 0.5;
    return left / right + (int64_t)rounding->rounding((left < 0) != (right < 0) ? -fraction : fraction);
}

static fy_status evaluate_rounded(const fy_builtin_call *call, const function *rounding, const fy_term *expression,
                                  int64_t *result) {
    number value, operands[2];
    expression = resolved(call, expression);
    if (fy_term_is(expression, "/", 2)) {
        FY_TRY(evaluate_operands(call, expression, operands));
        FY_TRY(apply(call, find_function(expression), true, operands, &value));
        if (value.is_float && !operands[0].is_float && !operands[1].is_float)
            value = (number){.integer = round_quotient(rounding, operands[0].integer, operands[1].integer)};
    } else {
        FY_TRY(evaluate(call, expression, &value));
    }
    if (value.is_float && !(value.real >= -0x1p63 && value.real < 0x1p63))
        return fy_overflow(call);
    *result = value.is_float ? (int64_t)rounding->rounding(value.real) : value.integer;
    return FY_OK;
}

static fy_status evaluate(const fy_builtin_call *call, const fy_term *expression, number *value) {
    expression = resolved(call, expression);
    const function *row = expression->kind == FY_COMPOUND ? find_function(expression) : NULL;
    *value = (number){0};
    if (!row || row->rounding)
        return fy_arithmetic(call, expression, &value->integer);
    number operands[2];
    FY_TRY(evaluate_operands(call, expression, operands));
    return apply(call, row, expression->arity == 2, operands, value);
}

fy_status fy_arithmetic(const fy_builtin_call *call, const fy_term *expression, int64_t *value) {
    expression = resolved(call, expression);
    if (expression->kind == FY_INTEGER) {
        *value = expression->value;
        return FY_OK;
    }
    const function *row = find_function(expression);
    if (!row)
        return evaluate_other(call, expression, value);
    if (row->rounding)
        return evaluate_rounded(call, row, expression->args[0], value);
    int64_t operands[2] = {0};
    for (uint32_t i = 0; i < expression->arity; i++)
        FY_TRY(fy_arithmetic(call, expression->args[i], &operands[i]));
    outcome how =
        expression->arity == 2 ? row->binary(operands[0], operands[1], value) : row->unary(operands[0], value);
    return how == EXACT ? FY_OK : report(call, row, how);
}

fy_status fy_compare_values(const fy_builtin_call *call, const fy_term *left, const fy_term *right, int *order) {
    int64_t first = 0, second = 0;
    if (fy_arithmetic(call, left, &first) == FY_OK && fy_arithmetic(call, right, &second) == FY_OK) {
        *order = (first > second) - (first < second);
        return FY_OK;
    }
    number sides[2];
    FY_TRY(evaluate(call, left, &sides[0]));
    FY_TRY(evaluate(call, right, &sides[1]));
    *order = (as_float(sides[0]) > as_float(sides[1])) - (as_float(sides[0]) < as_float(sides[1]));
    return FY_OK;
}
