#include "session/terms.h"

enum { MOST_NEW_TERM_BYTES = 64 << 20 };

bool fy_terms_have(const fy_term_vector *terms, const fy_term *term) {
    for (size_t i = 0; i < terms->count; i++)
        if (terms->items[i] == term)
            return true;
    return false;
}

bool fy_terms_same(const fy_term_vector *left, const fy_term_vector *right) {
    return left->count == right->count &&
           (left->count == 0 || memcmp(left->items, right->items, left->count * sizeof *left->items) == 0);
}

void fy_terms_make_set(fy_term_vector *terms) {
    fy_terms_sort(terms->items, terms->count);
    size_t kept = 0;
    for (size_t i = 0; i < terms->count; i++)
        if (kept == 0 || terms->items[kept - 1] != terms->items[i])
            terms->items[kept++] = terms->items[i];
    terms->count = kept;
}

bool fy_terms_crowded(const fy_terms *terms, const fy_terms_mark *mark, size_t cap) {
    size_t spare = cap - FY_MIN(mark->arena.bytes, cap);
    return fy_terms_bytes(terms) - mark->arena.bytes > FY_MIN(spare / 4, (size_t)MOST_NEW_TERM_BYTES);
}
