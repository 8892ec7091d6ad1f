#include "search/breadth/visited.h"

#include "search/core/states.h"

enum { LINE_WORDS = 8 }; /* Spare words keep two threads from writing to one cache line. */

/* How far a worker has got with what it sends to one set, or gets back. */
typedef struct {
    size_t words;
    uint64_t *key;
    const uint8_t *answer;
} cursor;

typedef struct fy_visited_part {
    fy_states set;
    fy_u32_vector numbers;
    size_t layer_start;
    struct {
        uint32_t first, count;
    } last_layers[FY_SIDES]; /* As numbers in the set. */

    const uint64_t *offered;
    fy_u32_vector homes;         /* By key offered: its set, among those of all the processes. */
    FY_VECTOR(cursor) cursors;   /* By set. */
    FY_VECTOR(uint8_t) verdicts; /* By key offered. */
    uint64_t apart[LINE_WORDS];
} part;

static size_t set_count(const fy_visited *self) {
    return (size_t)fy_cluster_size(self->cluster) * self->threads;
}

/* The place in an exchange of what passes between a worker and a set, one of which is in that process. */
static size_t route(const fy_visited *self, size_t process, size_t worker, size_t set) {
    return (process * self->threads + worker) * self->threads + set;
}

static size_t route_to(const fy_visited *self, size_t worker, size_t home) {
    return route(self, home / self->threads, worker, home % self->threads);
}

bool fy_visited_start(fy_visited *visited, size_t words, unsigned threads, const fy_cluster *cluster) {
    *visited = (fy_visited){cluster, threads, words, .parts = FY_ALLOCATE(part, threads)};
    for (unsigned i = 0; visited->parts && i < threads; i++)
        visited->parts[i].set.words = words;
    return visited->parts && fy_exchange_start(&visited->keys, cluster, (size_t)threads * threads) &&
           fy_exchange_start(&visited->answers, cluster, (size_t)threads * threads);
}

void fy_visited_free(fy_visited *visited) {
    for (unsigned i = 0; visited->parts && i < visited->threads; i++) {
        part *own = &visited->parts[i];
        fy_states_free(&own->set);
        free(own->numbers.items);
        free(own->homes.items);
        free(own->cursors.items);
        free(own->verdicts.items);
    }
    free(visited->parts);
    fy_exchange_free(&visited->keys);
    fy_exchange_free(&visited->answers);
}

static size_t bytes_with(const fy_visited *self, size_t keys_each) {
    size_t bytes = 0;
    for (const part *own = self->parts; own && own < self->parts + self->threads; own++)
        bytes += fy_states_bytes(&own->set, keys_each - FY_MIN(keys_each, own->set.count));
    return bytes;
}

size_t fy_visited_bytes(const fy_visited *visited) {
    return bytes_with(visited, 0);
}

/* This is not the hash that a set goes by, or its keys would crowd into a few of its slots. */
static inline uint32_t home_of(const uint64_t *key, size_t words, size_t sets) {
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++)
        hash = (hash + (key[i] ^ key[i] >> 32)) * 0xD6E8FEB86659FD93U;
    return (uint32_t)((hash >> 32) * sets >> 32);
}

/* Sends each key that a worker has offered to its set. */
static inline __attribute__((always_inline)) bool deal_keys(fy_visited *self, unsigned worker, size_t words) {
    part *own = &self->parts[worker];
    const uint64_t *keys = own->offered;
    size_t count = own->homes.count, sets = set_count(self);
    cursor *cursors = own->cursors.items;
    uint32_t *homes = own->homes.items;
    memset(cursors, 0, sets * sizeof *cursors);
    for (size_t i = 0; i < count; i++)
        cursors[homes[i] = home_of(keys + i * words, words, sets)].words += words;
    for (size_t home = 0; home < sets; home++) {
        fy_u64_vector *out = &self->keys.out[route_to(self, worker, home)];
        if (!FY_RESIZE(out, cursors[home].words))
            return false;
        cursors[home].key = out->items;
        /* Another core has read these lines. One sweep wins them back far sooner than the scattered writes would. */
        if (out->count > 0)
            memset(out->items, 0, out->count * sizeof *out->items);
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t *copy = cursors[homes[i]].key;
        cursors[homes[i]].key += words;
        for (size_t word = 0; word < words; word++)
            copy[word] = keys[i * words + word];
    }
    return true;
}

bool fy_visited_offer(fy_visited *visited, unsigned worker, const uint64_t *keys, size_t count) {
    part *own = &visited->parts[worker];
    size_t words = visited->words, sets = set_count(visited);
    own->offered = keys;
    if (!FY_RESIZE(&own->verdicts, count))
        return false;
    if (sets == 1)
        return true;
    if (!FY_RESIZE(&own->homes, count) || !FY_RESIZE(&own->cursors, sets + LINE_WORDS))
        return false;
    if (words == 1) /* The usual sizes get code of their own, with the loops unrolled. */
        return deal_keys(visited, worker, 1);
    return words == 2 ? deal_keys(visited, worker, 2) : deal_keys(visited, worker, words);
}

static bool add_keys(part *own, fy_side side, const uint64_t *keys, size_t count, uint8_t *verdicts) {
    size_t next = own->set.count;
    if (!FY_RESIZE(&own->numbers, count) || !fy_states_add(&own->set, keys, count, own->numbers.items))
        return false;
    const uint32_t *numbers = own->numbers.items;
    for (size_t i = 0; i < count; i++)
        next += verdicts[i] = numbers[i] == next;
    uint32_t first = own->last_layers[fy_other_side(side)].first, others = own->last_layers[fy_other_side(side)].count;
    for (size_t i = 0; others > 0 && i < count; i++)
        if (numbers[i] - first < others)
            verdicts[i] = FY_KEY_MET;
    return true;
}

static bool fill_set(fy_visited *self, unsigned set) {
    part *own = &self->parts[set];
    if (!fy_states_expect(&own->set, self->expected, self->budget))
        return false;
    if (set_count(self) == 1)
        return add_keys(own, self->side, own->offered, own->verdicts.count, own->verdicts.items);
    for (unsigned process = 0; process < fy_cluster_size(self->cluster); process++)
        for (unsigned worker = 0; worker < self->workers; worker++) {
            const fy_u64_vector *keys = &self->keys.in[route(self, process, worker, set)];
            fy_u64_vector *answers = &self->answers.out[route(self, process, worker, set)];
            size_t count = keys->count / self->words;
            if (!FY_RESIZE(answers, (count + 7) / 8) ||
                !add_keys(own, self->side, keys->items, count, (uint8_t *)answers->items))
                return false;
        }
    return true;
}

static fy_status fill_sets(void *context, unsigned worker, fy_error *error) {
    fy_visited *self = context;
    for (unsigned set = worker; set < self->threads; set += self->workers)
        if (!fill_set(self, set))
            return fy_budget_spent(self->budget) ? fy_budget_check(self->budget, error) : fy_out_of_memory(error);
    return FY_OK;
}

/* The most keys that any of this process's sets may have after the round. */
static size_t most_keys(const fy_visited *self) {
    if (set_count(self) == 1)
        return self->parts->set.count + self->parts->verdicts.count;
    size_t most = 0;
    for (unsigned set = 0; set < self->threads; set++) {
        size_t words = 0;
        for (unsigned process = 0; process < fy_cluster_size(self->cluster); process++)
            for (unsigned worker = 0; worker < self->workers; worker++)
                words += self->keys.in[route(self, process, worker, set)].count;
        most = FY_MAX(most, self->parts[set].set.count + words / self->words);
    }
    return most;
}

fy_status fy_visited_admit(fy_visited *visited, fy_status status, unsigned workers, fy_thread_pool *pool,
                           const fy_budget *budget, fy_error *error) {
    FY_TRY(fy_exchange_deliver(&visited->keys, status, error));
    visited->workers = workers;
    visited->budget = budget;
    /* The sets all grow in the same round, or each in turn would keep the other threads waiting. */
    visited->expected = fy_cluster_most(visited->cluster, most_keys(visited));
    size_t bytes = visited->expected > FY_MAX_STATES ? SIZE_MAX : bytes_with(visited, visited->expected);
    status = fy_budget_check_memory(budget, bytes, error);
    if (status == FY_OK)
        status = fy_thread_pool_run(pool, workers, fill_sets, visited, error);
    return fy_exchange_deliver(&visited->answers, status, error);
}

const uint8_t *fy_visited_verdicts(fy_visited *visited, unsigned worker) {
    part *own = &visited->parts[worker];
    size_t sets = set_count(visited), count = own->verdicts.count;
    cursor *cursors = own->cursors.items;
    uint8_t *verdicts = own->verdicts.items;
    if (sets == 1)
        return verdicts;
    for (size_t home = 0; home < sets; home++)
        cursors[home].answer = (const uint8_t *)visited->answers.in[route_to(visited, worker, home)].items;
    for (size_t i = 0; i < count; i++)
        verdicts[i] = *cursors[own->homes.items[i]].answer++;
    return verdicts;
}

void fy_visited_turn_to(fy_visited *visited, fy_side side) {
    for (part *own = visited->parts; own < visited->parts + visited->threads; own++) {
        own->last_layers[visited->side].first = (uint32_t)own->layer_start;
        own->last_layers[visited->side].count = (uint32_t)(own->set.count - own->layer_start);
        own->layer_start = own->set.count;
    }
    visited->side = side;
}
