#include "syntax/term.h"

#include "base/hash.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

/* Readers take no lock: a slot is written once, and a table that was outgrown stays in the arena. */
typedef struct fy_term_table {
    size_t mask;
    const fy_term **by_id; /* Room for half as many terms as there are slots. */
    _Atomic(const fy_term *) slots[];
} table;

struct fy_terms {
    _Atomic(table *) table;
    atomic_size_t bytes, noted_count; /* For readers. */
    const fy_term *nil, *cons;
    fy_quoting quoting;
    pthread_mutex_t lock; /* Guards insertion, and the fields below. */
    fy_arena arena;
    uint32_t count;
};

/* A term that may not exist yet. */
typedef struct {
    fy_term_kind kind;
    uint32_t hash;
    int64_t number;
    const char *name;
    const fy_term *functor;
    const fy_term *const *args;
    size_t length; /* Of the name, or of the arguments. */
} wanted;

static inline bool matches(const fy_term *term, const wanted *key) {
    if (term->hash != key->hash || term->kind != key->kind)
        return false;
    switch (key->kind) {
    case FY_VARIABLE:
        return term->variable == key->number;
    case FY_INTEGER:
        return term->value == key->number;
    case FY_STRING:
    case FY_ATOM:
        return strncmp(term->name, key->name, key->length) == 0 && term->name[key->length] == '\0';
    case FY_COMPOUND:
        break;
    }
    if (term->functor != key->functor || term->arity != key->length)
        return false;
    for (size_t i = 0; i < key->length; i++)
        if (term->args[i] != key->args[i])
            return false;
    return true;
}

static inline const fy_term *find(fy_terms *terms, const wanted *key) {
    table *current = atomic_load_explicit(&terms->table, memory_order_acquire);
    for (size_t slot = key->hash;; slot++) {
        const fy_term *term = atomic_load_explicit(&current->slots[slot & current->mask], memory_order_acquire);
        if (!term || matches(term, key))
            return term;
    }
}

static void publish(table *into, const fy_term *term) {
    size_t slot = term->hash;
    while (atomic_load_explicit(&into->slots[slot & into->mask], memory_order_relaxed))
        slot++;
    into->by_id[term->id] = term;
    atomic_store_explicit(&into->slots[slot & into->mask], term, memory_order_release);
}

static bool replace_table(fy_terms *terms, size_t slots) {
    const table *old = terms->table;
    table *larger = fy_arena_array(&terms->arena, 1, sizeof *larger + slots * sizeof larger->slots[0]);
    if (!larger || slots > UINT32_MAX)
        return false;
    larger->mask = slots - 1;
    larger->by_id = FY_NEW(&terms->arena, const fy_term *, slots / 2);
    if (!larger->by_id)
        return false;
    for (uint32_t id = 0; id < terms->count; id++)
        publish(larger, old->by_id[id]);
    atomic_store_explicit(&terms->table, larger, memory_order_release);
    return true;
}

static void adopt_arguments(const fy_terms *terms, fy_term *term, const wanted *key) {
    term->functor = key->functor;
    term->arity = (uint32_t)key->length;
    for (size_t i = 0; i < key->length; i++) {
        const fy_term *arg = term->args[i] = key->args[i];
        bool is_tail =
            key->functor == terms->cons && key->length == 2 && i == 1 && arg->arity == 2 && arg->functor == terms->cons;
        uint32_t depth = arg->depth + (is_tail ? 0U : 1U);
        term->ground &= arg->ground;
        term->depth = (uint16_t)FY_MAX(term->depth, FY_MIN(depth, UINT16_MAX));
        term->size += FY_MIN(arg->size, UINT32_MAX - term->size);
    }
}

static void note_size(fy_terms *terms) {
    atomic_store_explicit(&terms->bytes, terms->arena.bytes, memory_order_relaxed);
    atomic_store_explicit(&terms->noted_count, terms->count, memory_order_relaxed);
}

static const fy_term *create(fy_terms *terms, const wanted *key) {
    size_t slots = terms->table->mask + 1;
    if (terms->count == slots / 2 && !replace_table(terms, 2 * slots))
        return NULL;
    size_t words = key->kind == FY_COMPOUND ? key->length : key->kind == FY_ATOM; /* An atom's is for its operators. */
    fy_term *term = fy_arena_take(&terms->arena, sizeof *term + words * sizeof(const fy_term *));
    if (!term)
        return NULL;
    *term = (fy_term){.kind = (uint8_t)key->kind, .ground = key->kind != FY_VARIABLE, .size = 1, .hash = key->hash};
    if (key->kind == FY_VARIABLE)
        term->variable = (uint32_t)key->number;
    else if (key->kind == FY_INTEGER)
        term->value = key->number;
    else if (key->kind == FY_COMPOUND)
        adopt_arguments(terms, term, key);
    else if (!(term->name = fy_arena_string(&terms->arena, key->name, key->length)))
        return NULL;
    if (key->kind == FY_ATOM)
        term->args[0] = NULL;
    term->id = terms->count++;
    publish(terms->table, term);
    note_size(terms);
    return term;
}

static const fy_term *insert(fy_terms *terms, wanted key) {
    pthread_mutex_lock(&terms->lock);
    const fy_term *term = find(terms, &key); /* Another thread may have been first. */
    if (!term)
        term = create(terms, &key);
    pthread_mutex_unlock(&terms->lock);
    return term;
}

static inline const fy_term *intern(fy_terms *terms, wanted key) {
    const fy_term *term = find(terms, &key);
    return term ? term : insert(terms, key);
}

fy_terms *fy_terms_new(void) {
    fy_terms *terms = FY_ALLOCATE(fy_terms, 1);
    if (!terms)
        return NULL;
    pthread_mutex_init(&terms->lock, NULL);
    if (replace_table(terms, 1024)) {
        /* It keeps the hash of its name, but for one bit, so that fy_atom never finds it. */
        uint32_t hash = (uint32_t)fy_hash_bytes(FY_NIL_NAME, strlen(FY_NIL_NAME)) ^ 1;
        terms->nil = intern(terms, (wanted){FY_ATOM, hash, .name = FY_NIL_NAME, .length = strlen(FY_NIL_NAME)});
        terms->cons = fy_atom(terms, FY_CONS_NAME);
    }
    if (terms->nil && terms->cons)
        return terms;
    fy_terms_free(terms);
    return NULL;
}

void fy_terms_free(fy_terms *terms) {
    if (!terms)
        return;
    pthread_mutex_destroy(&terms->lock);
    fy_arena_free(&terms->arena);
    free(terms);
}

size_t fy_terms_bytes(const fy_terms *terms) {
    return atomic_load_explicit(&terms->bytes, memory_order_relaxed);
}

size_t fy_terms_forecast(const fy_terms *terms, unsigned percent) {
    size_t slots = atomic_load_explicit(&terms->table, memory_order_acquire)->mask + 1;
    size_t count = atomic_load_explicit(&terms->noted_count, memory_order_relaxed), more = count / 100 * percent;
    size_t next_table = (2 * slots + slots) * sizeof(const fy_term *); /* Twice the slots, and half as many ids. */
    size_t usual_term = sizeof(fy_term) + 2 * sizeof(const fy_term *);
    return fy_terms_bytes(terms) + more * usual_term + (count + more >= slots / 2 ? next_table : 0);
}

fy_terms_mark fy_terms_now(fy_terms *terms) {
    pthread_mutex_lock(&terms->lock);
    fy_terms_mark mark = {terms->count, terms->arena, terms->table};
    pthread_mutex_unlock(&terms->lock);
    return mark;
}

/* Terms enter a table in the order of their ids, so no search for an older one passes through a slot emptied here. */
void fy_terms_rewind(fy_terms *terms, const fy_terms_mark *mark) {
    table *kept = mark->table;
    for (size_t slot = 0; slot <= kept->mask; slot++) {
        const fy_term *term = atomic_load_explicit(&kept->slots[slot], memory_order_relaxed);
        if (term && term->id >= mark->count)
            atomic_store_explicit(&kept->slots[slot], NULL, memory_order_relaxed);
    }
    terms->table = kept;
    terms->count = mark->count;
    fy_arena_rewind(&terms->arena, mark->arena);
    note_size(terms);
}

const fy_term *fy_term_by_id(const fy_terms *terms, uint32_t id) {
    return atomic_load_explicit(&terms->table, memory_order_acquire)->by_id[id];
}

const fy_term *fy_atom_sized(fy_terms *terms, const char *name, size_t length) {
    uint32_t hash = (uint32_t)fy_hash_bytes(name, length);
    return intern(terms, (wanted){.kind = FY_ATOM, .hash = hash, .name = name, .length = length});
}

const fy_term *fy_atom(fy_terms *terms, const char *name) {
    return fy_atom_sized(terms, name, strlen(name));
}

const fy_term *fy_string(fy_terms *terms, const char *text, size_t length) {
    uint32_t hash = (uint32_t)fy_hash_mix(fy_hash_bytes(text, length), FY_STRING);
    return intern(terms, (wanted){.kind = FY_STRING, .hash = hash, .name = text, .length = length});
}

static const fy_term *numbered(fy_terms *terms, fy_term_kind kind, int64_t number) {
    uint32_t hash = (uint32_t)fy_hash_mix(fy_hash_mix(0, (uint64_t)number), kind);
    return intern(terms, (wanted){.kind = kind, .hash = hash, .number = number});
}

const fy_term *fy_integer(fy_terms *terms, int64_t value) {
    return numbered(terms, FY_INTEGER, value);
}

const fy_term *fy_variable(fy_terms *terms, uint32_t number) {
    return numbered(terms, FY_VARIABLE, number);
}

const fy_term *fy_compound(fy_terms *terms, const fy_term *functor, size_t arity, const fy_term *const *args) {
    if (!functor || arity == 0)
        return functor;
    uint64_t hash = (uint64_t)functor->hash << 32;
    for (size_t i = 0; i < arity; i++) {
        if (!args[i])
            return NULL;
        /* With the size, since along a list of equal items the hash alone would fall into a cycle. */
        hash = fy_hash_mix(hash, (uint64_t)args[i]->size << 32 | args[i]->hash);
    }
    wanted key = {.kind = FY_COMPOUND, .hash = (uint32_t)hash, .functor = functor, .args = args, .length = arity};
    return intern(terms, key);
}

const fy_term *fy_nil(const fy_terms *terms) {
    return terms->nil;
}

const fy_term *fy_cons(fy_terms *terms, const fy_term *head, const fy_term *tail) {
    return fy_compound(terms, terms->cons, 2, (const fy_term *[]){head, tail});
}

const fy_term *fy_list(fy_terms *terms, size_t count, const fy_term *const *items) {
    const fy_term *list = terms->nil;
    while (count > 0)
        list = fy_cons(terms, items[--count], list);
    return list;
}

bool fy_term_is(const fy_term *term, const char *name, size_t arity) {
    const fy_term *functor = fy_functor(term);
    return term->arity == arity && functor->kind == FY_ATOM && strcmp(functor->name, name) == 0;
}

static int sign(int64_t left, int64_t right) {
    return (left > right) - (left < right);
}

int fy_term_compare(const fy_term *left, const fy_term *right) {
    while (left != right) {
        if (left->kind != right->kind)
            return sign(left->kind, right->kind);
        if (left->kind == FY_VARIABLE)
            return sign(left->variable, right->variable);
        if (left->kind == FY_INTEGER)
            return sign(left->value, right->value);
        if (left->arity != right->arity)
            return sign(left->arity, right->arity);
        if (fy_is_nil(left) || fy_is_nil(right))
            return fy_is_nil(left) ? -1 : 1;
        if (fy_functor(left) != fy_functor(right))
            return strcmp(fy_functor(left)->name, fy_functor(right)->name);
        uint32_t i = 0;
        while (left->args[i] == right->args[i]) /* Some argument differs, because terms are interned. */
            i++;
        left = left->args[i];
        right = right->args[i];
    }
    return 0;
}

static int compare_items(const void *left, const void *right) {
    return fy_term_compare(*(const fy_term *const *)left, *(const fy_term *const *)right);
}

void fy_terms_sort(const fy_term **items, size_t count) {
    fy_sort((void *)items, count, sizeof(const fy_term *), compare_items);
}

fy_quoting fy_terms_quoting(const fy_terms *terms) {
    return terms->quoting;
}

void fy_terms_set_quoting(fy_terms *terms, fy_quoting quoting) {
    terms->quoting = quoting;
}

const fy_operator_set *fy_atom_operators(const fy_term *atom) {
    return (const void *)atom->args[0];
}

bool fy_atom_set_operators(fy_terms *terms, const fy_term *atom, const fy_operator_set *operators, size_t size) {
    ((fy_term *)atom)->args[0] = fy_arena_copy(&terms->arena, operators, 1, size);
    return atom->args[0] != NULL;
}
