#include "eval/adder.h"

enum { MOST_BITS = 16 };

bool fy_can_add_up(const fy_amounts *amounts) {
    int64_t range = 0;
    for (size_t i = 0; i < amounts->count; i++) {
        fy_amount amount = amounts->items[i];
        if (amount.value < INT32_MIN || amount.value > INT32_MAX)
            return false;
        range += amount.when == FY_ALWAYS ? 0 : llabs(amount.value);
    }
    return range < 1 << MOST_BITS;
}

/* Returns the low bit of the sum of two, and sets *carry to the high one. */
static fy_condition half_add(fy_formula *formula, fy_condition left, fy_condition right, fy_condition *carry) {
    *carry = fy_both(formula, left, right);
    return fy_both(formula, fy_either(formula, left, right), fy_unless(*carry));
}

/* Reduces the bits of one weight to a single one, and appends the carries. */
static bool add_column(fy_formula *formula, fy_u32_vector *column, fy_u32_vector *carries, fy_condition *bit) {
    size_t next = 0;
    while (column->count - next > 1) {
        fy_condition carry, second_carry = FY_NEVER;
        fy_condition sum = half_add(formula, column->items[next], column->items[next + 1], &carry);
        next += 2;
        if (next < column->count)
            sum = half_add(formula, sum, column->items[next++], &second_carry);
        if (!FY_PUSH(column, sum) || !FY_PUSH(carries, fy_either(formula, carry, second_carry)))
            return false;
    }
    *bit = next < column->count ? column->items[next] : FY_NEVER;
    return true;
}

static bool add_columns(fy_formula *formula, const fy_amounts *amounts, unsigned width, fy_condition *bits) {
    fy_u32_vector columns[2] = {0};
    bool room = true;
    for (unsigned bit = 0; room && bit < width; bit++) {
        fy_u32_vector *column = &columns[bit % 2];
        for (size_t i = 0; room && i < amounts->count; i++)
            room = !(amounts->items[i].value >> bit & 1) || FY_PUSH(column, amounts->items[i].when);
        room = room && add_column(formula, column, &columns[1 - bit % 2], &bits[bit]);
        column->count = 0;
    }
    free(columns[0].items);
    free(columns[1].items);
    return room;
}

/* Leaves only positive amounts that are uncertain, and returns what the others come to. */
static int64_t take_out_least(fy_amounts *amounts) {
    int64_t least = 0;
    size_t kept = 0;
    for (size_t i = 0; i < amounts->count; i++) {
        fy_amount amount = amounts->items[i];
        least += amount.when == FY_ALWAYS || amount.value < 0 ? amount.value : 0;
        if (amount.when != FY_ALWAYS && amount.value != 0)
            amounts->items[kept++] = (fy_amount){llabs(amount.value), amount.when ^ (amount.value < 0)};
    }
    amounts->count = kept;
    return least;
}

bool fy_add_up(fy_formula *formula, fy_amounts *amounts, fy_amounts *totals, uint64_t *steps) {
    int64_t least = take_out_least(amounts);
    size_t most = 0;
    for (size_t i = 0; i < amounts->count; i++)
        most += (size_t)amounts->items[i].value;
    unsigned width = most ? 64 - (unsigned)__builtin_clzll(most) : 0;
    fy_condition bits[MOST_BITS], high_bits[MOST_BITS + 1];
    bool *reachable = FY_ALLOCATE(bool, most + 1);
    bool room = reachable && add_columns(formula, amounts, width, bits);
    for (size_t i = 0, reach = 0; room && i < amounts->count; reach += (size_t)amounts->items[i++].value) {
        for (size_t total = reach + 1; total-- > 0;)
            reachable[total + (size_t)amounts->items[i].value] |= total == 0 || reachable[total];
        *steps += 8 + reach / 8;
    }

    /* Neighbouring totals share the test of their high bits. */
    high_bits[width] = FY_ALWAYS;
    for (size_t total = 0, previous = most; room && total <= most; total++) {
        if (total > 0 && !reachable[total])
            continue;
        for (unsigned bit = width; bit-- > 0;)
            if (total == 0 || (total ^ previous) >> bit)
                high_bits[bit] = fy_both(formula, high_bits[bit + 1], bits[bit] ^ !(total >> bit & 1));
        previous = total;
        room = FY_PUSH(totals, (fy_amount){least + (int64_t)total, high_bits[0]});
    }
    free(reachable);
    return room;
}
