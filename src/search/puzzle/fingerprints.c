#include "search/puzzle/fingerprints.h"

#include "base/hash.h"

/* Measured on crates and on frogs. */
static const double work_a_word = 2, work_a_word_reduced = 10, work_a_word_of_an_image = 2;

bool fy_fingerprints_open(fy_fingerprints *prints, const fy_engine *engine, const fy_symmetry *symmetry,
                          const uint64_t *ignored) {
    double words = (double)engine->state_words;
    *prints = (fy_fingerprints){.words = engine->state_words, .ignored = ignored, .work = work_a_word * words};
    if (!symmetry || symmetry->order <= 1)
        return true;
    prints->work += (work_a_word_reduced + work_a_word_of_an_image * (double)symmetry->images.count) * words;
    return (prints->reducer = fy_reducer_new(symmetry)) != NULL;
}

bool fy_fingerprints_take(fy_fingerprints *prints, const uint64_t *states, size_t count) {
    size_t words = prints->words;
    if (!FY_RESIZE(&prints->of, count) || !FY_RESIZE(&prints->representatives, prints->reducer ? count * words : 0))
        return false;
    if (prints->reducer) {
        fy_reduce(prints->reducer, states, count, prints->representatives.items);
        states = prints->representatives.items;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = 0;
        for (size_t word = 0; word < words;
             word++) /* Mixed only once, a word's top bit could cancel two in the next. */
            hash = fy_hash_mix(fy_hash_mix(hash, states[i * words + word] & ~prints->ignored[word]), 0);
        prints->of.items[i] = hash;
    }
    return true;
}

void fy_fingerprints_free(fy_fingerprints *prints) {
    fy_reducer_free(prints->reducer);
    free(prints->representatives.items);
    free(prints->of.items);
}
