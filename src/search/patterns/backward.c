/* Each distance is a sweep over a set of open entries, in order, so that memory is read and written in streams. Threads
 * take parts of the table in turn, and note what they find elsewhere in sets of their own, which are gathered between
 * sweeps. So none writes where another reads. */
#include "search/patterns/backward.h"

#include "search/puzzle/attempt.h"

enum {
    PART_WORDS = 512,
    PARTS_A_THREAD = 8, /* With fewer, a thread costs more than it saves. */
    SEEDS_A_CHECK = 1 << 14,
    FARTHEST = UINT8_MAX - 1,
};
#define STEP_WORK (0.02 * FY_WORK_SECOND)

static unsigned threads_for(size_t size, unsigned threads) {
    size_t worthwhile = FY_MIN(size / ((size_t)64 * PART_WORDS * PARTS_A_THREAD), (size_t)FY_MOST_FILLERS);
    return (unsigned)FY_MAX(FY_MIN(worthwhile, threads), 1);
}

size_t fy_backward_bytes(size_t size, unsigned threads) {
    return (size / 8 + 8) * (2 + 2 * (size_t)threads_for(size, threads));
}

typedef struct {
    fy_backward_pass *pass;
    const fy_operators *operators;
    const fy_pattern *pattern;
    const fy_budget *budget;
    const uint64_t *domain;
    uint32_t values[FY_WIDEST_PATTERN];
    size_t calls;
} seeder;

/* Opens the entries of a domain, but for those with values that exclude each other. */
static fy_status seed(seeder *self, size_t place, size_t entry, size_t stride, fy_error *error) {
    if (place == self->pattern->count) {
        fy_set_bit(self->pass->open, entry);
        return FY_OK;
    }
    if (++self->calls % SEEDS_A_CHECK == 0)
        FY_TRY(fy_budget_check(self->budget, error));
    const fy_state_variables *variables = &self->operators->variables;
    const uint32_t *first = variables->first.items + self->pattern->variables[place];
    uint32_t size = self->operators->traits[self->pattern->variables[place]].size;
    self->pass->work += (double)(first[1] - first[0]) * (double)(2 + place);
    for (uint32_t value = first[0]; value < first[1]; value++) {
        bool possible = fy_bit(self->domain, value);
        for (size_t i = 0; possible && i < place; i++)
            possible = !fy_bit(fy_excluded_by(variables, self->values[i]), value);
        self->values[place] = value;
        if (possible)
            FY_TRY(seed(self, place + 1, entry + self->operators->digits[value] * stride, stride * size, error));
    }
    return FY_OK;
}

fy_status fy_backward_begin(fy_backward_pass *pass, const fy_operators *operators, const fy_pattern *pattern,
                            bool additive, uint8_t *table, unsigned threads, const fy_budget *budget, fy_error *error) {
    *pass = (fy_backward_pass){.size = pattern->size,
                               .words = (pattern->size + 63) / 64,
                               .threads = threads_for(pattern->size, threads),
                               .phase = FY_EXPAND};
    pass->table = table;
    fy_status status = fy_pattern_project(&pass->projection, operators, pattern, additive, error);
    pass->work = pass->projection.work + (double)pass->size / 2;
    FY_TRY(status);
    pass->seen = FY_ALLOCATE(uint64_t, pass->words);
    pass->open = FY_ALLOCATE(uint64_t, pass->words);
    pass->pool = fy_thread_pool_new(pass->threads);
    FY_NEED(pass->seen && pass->open && pass->pool, error);
    for (fy_filler *filler = pass->fillers; filler < pass->fillers + pass->threads; filler++) {
        filler->further = FY_ALLOCATE(uint64_t, pass->words);
        filler->level = FY_ALLOCATE(uint64_t, pass->words);
        FY_NEED(filler->further && filler->level, error);
    }
    seeder wins = {pass, operators, pattern, .budget = budget};
    for (size_t at = 0; at < operators->wins.count; at += operators->variables.words) {
        wins.domain = operators->wins.items + at;
        FY_TRY(seed(&wins, 0, 0, 1, error));
    }
    return FY_OK;
}

static void gather(fy_backward_pass *self, fy_filler *own, size_t first, size_t end) {
    uint64_t news = 0;
    for (const fy_filler *filler = self->fillers; filler < self->fillers + self->threads; filler++) {
        uint64_t *found = self->phase == FY_GATHER_LEVEL ? filler->level : filler->further;
        for (size_t word = first; word < end; word++) {
            self->open[word] |= found[word] & ~self->seen[word];
            news |= self->open[word];
        }
        memset(found + first, 0, (end - first) * sizeof *found);
    }
    own->gathered |= news != 0;
    own->work += (double)((end - first) * self->threads);
}

/* One thread's work on one part of the table. */
typedef struct {
    size_t first, end;
    uint64_t *open, *level, *further;
    size_t entries, steps;
    bool behind, elsewhere; /* Free steps have led to entries of the part that were passed, and out of the part. */
} sweep;

static inline uint32_t source_of(const uint32_t *const *sources, size_t places, size_t step) {
    uint32_t entry = 0;
    for (size_t i = 0; i < places; i++)
        entry += sources[i][step];
    return entry;
}

static inline __attribute__((always_inline)) void expand_entry(const fy_pattern_projection *projection, size_t places,
                                                               sweep *part, uint32_t entry) {
    size_t rows[FY_WIDEST_PATTERN];
    const uint32_t *sources[FY_WIDEST_PATTERN];
    for (uint32_t i = 0, rest = entry; i < places; i++) {
        uint32_t higher = (uint32_t)(__extension__(unsigned __int128) projection->places[i].reciprocal * rest >> 64);
        size_t slot = projection->places[i].first_slot + rest - higher * projection->places[i].size;
        rows[i] = slot * projection->words;
        sources[i] = projection->sources + slot * projection->steps;
        rest = higher;
    }
    for (size_t word = 0; word < projection->words; word++) {
        uint64_t allowed = UINT64_MAX, paid = 0;
        for (size_t i = 0; i < places; i++) {
            allowed &= projection->allowed[rows[i] + word];
            paid |= projection->paid[rows[i] + word];
        }
        for (uint64_t steps = allowed & paid; steps; steps &= steps - 1, part->steps++)
            fy_set_bit(part->further, source_of(sources, places, 64 * word + (size_t)__builtin_ctzll(steps)));
        for (uint64_t steps = allowed & ~paid; steps; steps &= steps - 1, part->steps++) {
            uint32_t source = source_of(sources, places, 64 * word + (size_t)__builtin_ctzll(steps));
            bool inside = source / 64 - part->first < part->end - part->first;
            fy_set_bit(inside ? part->open : part->level, source);
            part->behind |= inside & (source / 64 < entry / 64);
            part->elsewhere |= !inside;
        }
    }
}

static inline __attribute__((always_inline)) void expand_part(const fy_backward_pass *self, size_t places,
                                                              sweep *part) {
    for (size_t word = part->first; word < part->end; word++)
        for (uint64_t bits; (bits = part->open[word] & ~self->seen[word]);)
            for (self->seen[word] |= bits; bits; bits &= bits - 1, part->entries++) {
                uint32_t entry = (uint32_t)(64 * word + (size_t)__builtin_ctzll(bits));
                self->table[entry] = (uint8_t)(self->distance + 1);
                expand_entry(&self->projection, places, part, entry);
            }
}

static void expand(fy_backward_pass *self, fy_filler *own, size_t first, size_t end) {
    size_t places = self->projection.count;
    sweep part = {first, end, self->open, own->level, own->further, .behind = true};
    while (part.behind) {
        part.behind = false;
        if (places == 2) /* The usual counts get code of their own, with the loops unrolled. */
            expand_part(self, 2, &part);
        else if (places == 3)
            expand_part(self, 3, &part);
        else
            expand_part(self, places, &part);
        own->work += (double)(end - first);
    }
    memset(self->open + first, 0, (end - first) * sizeof *self->open);
    own->has_level |= part.elsewhere;
    own->work += (double)(part.entries * (20 + places * (3 + self->projection.words)) + part.steps * (2 + places));
}

static fy_status take_parts(void *context, unsigned worker, fy_error *error) {
    fy_backward_pass *self = context;
    fy_filler *own = &self->fillers[worker];
    (void)error;
    for (size_t first; own->work < STEP_WORK && (first = atomic_fetch_add(&self->next_word, PART_WORDS)) < self->words;)
        (self->phase == FY_EXPAND ? expand : gather)(self, own, first, FY_MIN(first + PART_WORDS, self->words));
    return FY_OK;
}

/* What is still unseen is at least as far as a byte can say. */
static void saturate(fy_backward_pass *self) {
    for (size_t entry = 0; entry < self->size; entry++)
        self->table[entry] = self->table[entry] ? self->table[entry] : FARTHEST + 1;
    self->complete = true;
}

static void next_phase(fy_backward_pass *self) {
    bool level = false, gathered = false;
    for (fy_filler *filler = self->fillers; filler < self->fillers + self->threads; filler++) {
        level |= filler->has_level;
        gathered |= filler->gathered;
        filler->has_level = filler->gathered = false;
    }
    self->next_word = 0;
    if (self->phase == FY_GATHER_FURTHER) {
        self->complete = !gathered;
        if (gathered && ++self->distance == FARTHEST)
            saturate(self);
    }
    self->phase = gathered ? FY_EXPAND : level ? FY_GATHER_LEVEL : FY_GATHER_FURTHER;
}

fy_status fy_backward_step(fy_backward_pass *pass, fy_error *error) {
    for (double until = pass->work + STEP_WORK; !pass->complete && pass->work < until;) {
        FY_TRY(fy_thread_pool_run(pass->pool, pass->threads, take_parts, pass, error));
        for (fy_filler *filler = pass->fillers; filler < pass->fillers + pass->threads; filler++) {
            pass->work += filler->work;
            filler->work = 0;
        }
        if (pass->next_word >= pass->words)
            next_phase(pass);
    }
    return FY_OK;
}

void fy_backward_free(fy_backward_pass *pass) {
    fy_pattern_projection_free(&pass->projection);
    fy_thread_pool_free(pass->pool);
    free(pass->seen);
    free(pass->open);
    for (size_t i = 0; i < FY_MOST_FILLERS; i++) {
        free(pass->fillers[i].further);
        free(pass->fillers[i].level);
    }
    *pass = (fy_backward_pass){0};
}
