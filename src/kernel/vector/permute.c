/* Moves bits about within each lane. */
#include "kernel/vector/vector.h"

void fy_gather_slots(const fy_lanes *lanes, size_t to, size_t from, const uint32_t *picks, size_t count) {
    fy_vector *slots = fy_slots(lanes);
    for (size_t i = 0; i < count; i++)
        slots[to + i] = slots[from + picks[i]];
}

void fy_order_slots(const fy_lanes *lanes, const uint32_t *greater, const uint32_t *lesser, size_t count) {
    fy_vector *slots = fy_slots(lanes), wrong = {0};
    for (size_t i = count; i-- > 0;)
        wrong = FY_TERNARY(FY_BORROW, wrong, slots[greater[i]], slots[lesser[i]]);
    if (!fy_any(wrong))
        return;
    for (size_t i = 0; i < count; i++) {
        fy_vector first = slots[greater[i]], second = slots[lesser[i]];
        slots[greater[i]] = FY_TERNARY(FY_SELECT, first, second, wrong);
        slots[lesser[i]] = FY_TERNARY(FY_SELECT, second, first, wrong);
    }
}
