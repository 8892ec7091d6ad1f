#include "search/core/valuation.h"

fy_valuation fy_valuation_of(const fy_endings *endings, size_t role, const int *utilities, fy_outcome outcome,
                             uint32_t distance) {
    fy_goal_range range = endings->ranges[role];
    fy_valuation value = {utilities[role], range.least, range.most, 0, distance, (uint8_t)outcome, .haste = 1};
    for (size_t other = 0; other < endings->roles; other++) {
        value.others += other == role ? 0 : utilities[other];
        if (utilities[other] > utilities[role])
            value.haste = -1;
    }
    if (outcome == FY_ENDS && (utilities[role] >= FY_WIN || fy_endings_unbeatable(endings, role, utilities)))
        value.decided = 1;
    return value;
}

fy_valuation fy_rival_valuation(size_t role, const int *utilities, fy_outcome outcome, uint32_t distance) {
    double lead = (double)utilities[role] - utilities[1 - role];
    int8_t side = (int8_t)((lead > 0) - (lead < 0));
    bool won = outcome == FY_ENDS && FY_MAX(utilities[0], utilities[1]) >= FY_WIN;
    return (fy_valuation){lead, .distance = distance, (uint8_t)outcome, (int8_t)(won ? side : 0), side};
}

fy_valuation fy_valuation_claim(fy_valuation value, bool proven, bool exact) {
    value.proven = proven;
    value.exact = exact;
    if (proven)
        value.least = value.most = value.utility;
    return value;
}

bool fy_valuations_tie(const fy_valuation *left, const fy_valuation *right) {
    return left->decided == right->decided && left->utility == right->utility && left->others == right->others;
}

/* Less is sooner: an ending comes before an estimate, and that before endless play. */
static int64_t delay_of(const fy_valuation *value) {
    return ((int64_t)value->outcome - FY_ENDLESS) * ((int64_t)1 << 32) + value->distance;
}

int fy_valuation_compare(const fy_valuation *left, const fy_valuation *right) {
    if (left->decided != right->decided)
        return left->decided - right->decided;
    if (left->utility != right->utility)
        return left->utility > right->utility ? 1 : -1;
    if (left->others != right->others)
        return left->others < right->others ? 1 : -1;
    int64_t lead = right->haste * delay_of(right) - left->haste * delay_of(left);
    return (lead > 0) - (lead < 0);
}

uint64_t fy_valuation_key(const fy_valuation *value) {
    enum { SPAN = 1 << 20 };
    uint64_t key = value->decided <= 0;
    key = key << 21 | (uint64_t)(SPAN - FY_MAX(FY_MIN(value->utility, SPAN), 1 - SPAN));
    key = key << 8 | (uint64_t)FY_MAX(FY_MIN(value->others, UINT8_MAX), 0);
    return (key << 2 | value->outcome) << 32 | value->distance;
}
