#include "base/spelling.h"

#include "base/vector.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

static bool same_letter(char left, char right) {
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

/* Insertions, deletions, changes and swaps of neighbours, whatever the case. */
static size_t edit_distance(const char *left, size_t left_length, const char *right, size_t right_length) {
    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= left_length; i++) {
        for (size_t j = 0; j <= right_length; j++) {
            int best = (int)(i + j);
            if (i > 0 && j > 0)
                best = FY_MIN(FY_MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                              cost[i - 1][j - 1] + !same_letter(left[i - 1], right[j - 1]));
            if (i > 1 && j > 1 && same_letter(left[i - 1], right[j - 2]) && same_letter(left[i - 2], right[j - 1]))
                best = FY_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[left_length][right_length];
}

bool fy_spelling_consider(fy_spelling *spelling, const char *candidate) {
    size_t typed_length = strlen(spelling->typed), length = strlen(candidate);
    size_t longer = FY_MAX(typed_length, length), allowed = longer / 3;
    if (longer > LONGEST_NAME || longer - FY_MIN(typed_length, length) > allowed)
        return false;
    size_t distance = edit_distance(spelling->typed, typed_length, candidate, length);
    if (distance > allowed || (spelling->nearest && distance >= spelling->distance))
        return false;
    spelling->nearest = candidate;
    spelling->distance = distance;
    return true;
}
