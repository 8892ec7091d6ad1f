#include "circuit/ground/split.h"

static const fy_split *split_of(const fy_splits *splits, const fy_term *fact) {
    for (size_t i = 0; splits && i < splits->kinds.count; i++)
        if (splits->kinds.items[i].kind == fy_kind_of(fact))
            return &splits->kinds.items[i];
    return NULL;
}

/* `term` with each argument from `first` on replaced: by its place within `parent` or, without one, by []. */
static const fy_term *with_places(fy_terms *terms, const fy_term *term, uint32_t first, const fy_term *parent) {
    if (term->arity == 0)
        return term;
    const fy_term **args = FY_ALLOCATE(const fy_term *, term->arity);
    for (uint32_t i = 0; args && i < term->arity; i++)
        args[i] = i < first ? term->args[i] : parent ? fy_place(terms, parent, i) : fy_nil(terms);
    const fy_term *result = args ? fy_compound(terms, term->functor, term->arity, args) : NULL;
    free((void *)args);
    return result;
}

/* The piece that says that there is a fact with this key. */
static const fy_term *root_of(fy_terms *terms, const fy_split *split, const fy_term *fact) {
    const fy_term *key = with_places(terms, fact, split->key_length, NULL);
    return key ? with_places(terms, fact, split->key_length, key) : NULL;
}

/* A place too deep for any domain is left empty, since the piece above it is beyond the domain already. */
static bool fill(fy_terms *terms, const fy_term *place, const fy_term *value, uint32_t depth, fy_term_vector *pieces) {
    const fy_term *symbol = with_places(terms, value, 0, place), *piece = fy_filling_fact(terms, place, symbol);
    bool room = piece && FY_PUSH(pieces, piece);
    for (uint32_t i = 0; room && depth <= 2 * FY_DEEPEST_PLACE && i < value->arity; i++)
        room = fill(terms, symbol->args[i], value->args[i], depth + 1, pieces);
    return room;
}

bool fy_split_fact(const fy_splits *splits, const fy_term *fact, fy_term_vector *pieces) {
    const fy_split *split = split_of(splits, fact);
    if (!split)
        return FY_PUSH(pieces, fact);
    const fy_term *root = root_of(splits->terms, split, fact);
    bool room = root && FY_PUSH(pieces, root);
    for (uint32_t i = split->key_length; room && i < fact->arity; i++)
        room = fill(splits->terms, root->args[i], fact->args[i], 1, pieces);
    return room;
}

static const fy_term *contents(const void *context, const fy_term *place) {
    const fy_map_entry *entry = fy_map_find(context, FY_KEY(place));
    return entry ? entry->pointer : NULL;
}

bool fy_join_facts(const fy_splits *splits, fy_term_vector *pieces) {
    fy_map symbols = {0};
    size_t kept = 0;
    bool room = true;
    for (size_t i = 0; room && i < pieces->count; i++) {
        const fy_term *piece = pieces->items[i];
        if (!fy_is_filling_fact(piece)) {
            pieces->items[kept++] = piece;
            continue;
        }
        fy_map_entry *entry = fy_map_insert(&symbols, FY_KEY(fy_filled_place(piece)));
        room = entry != NULL;
        if (room)
            entry->pointer = (void *)fy_filled_symbol(piece);
    }
    for (size_t i = 0; room && i < kept; i++) {
        pieces->items[i] = fy_fill_places(splits->terms, pieces->items[i], contents, &symbols);
        room = pieces->items[i] != NULL;
    }
    pieces->count = room ? kept : 0;
    fy_terms_sort(pieces->items, pieces->count);
    fy_map_free(&symbols);
    return room;
}

const fy_term *fy_whole_fact_of(const fy_term *piece) {
    if (!fy_is_filling_fact(piece))
        return piece;
    for (piece = fy_filled_place(piece); fy_is_place(piece);)
        piece = fy_place_parent(piece);
    return piece;
}

uint32_t fy_depth_of(const fy_term *piece) {
    return fy_is_filling_fact(piece) ? (uint32_t)(fy_filled_place(piece)->depth - fy_whole_fact_of(piece)->depth) : 0;
}

bool fy_splits_admit(const fy_splits *splits, const fy_term *piece) {
    return !fy_is_filling_fact(piece) || fy_depth_of(piece) <= split_of(splits, fy_whole_fact_of(piece))->deepest;
}

/* That `value`, which may refer to places of this state, goes in `place` in the next. */
typedef struct {
    const fy_term *place, *value;
    fy_condition when;
} transfer;

typedef struct {
    fy_places *places;
    fy_possibility_vector answers, values;
    FY_VECTOR(transfer) transfers; /* Shallow places first, so all ways to one are known before it is carried out. */
    fy_map numbers;                /* Of the answers and the transfers, from 1. */
    fy_map filled;                 /* By place: when it has been given some symbol. */
    bool failed;
} splitter;

static size_t *number_of(splitter *self, const fy_term *first, const fy_term *second) {
    fy_map_entry *entry =
        fy_map_insert(&self->numbers, ((uint64_t)first->id + 1) << 32 | (second ? second->id + 1 : 0));
    self->failed |= !entry;
    return entry ? &entry->index : NULL;
}

static void add_answer(splitter *self, const fy_term *term, fy_condition when) {
    self->failed |= !term;
    size_t *number = self->failed ? NULL : number_of(self, term, NULL);
    if (number && *number == 0 && FY_PUSH(&self->answers, (fy_possibility){term, FY_NEVER}))
        *number = self->answers.count;
    self->failed |= !number || *number == 0;
    if (!self->failed)
        self->answers.items[*number - 1].when =
            fy_either(self->places->formula, self->answers.items[*number - 1].when, when);
}

static void add_transfers(splitter *self, const fy_term *to, const fy_term *from, uint32_t first, fy_condition when) {
    for (uint32_t i = first; !self->failed && i < from->arity; i++) {
        size_t *number = number_of(self, to->args[i], from->args[i]);
        if (number && *number == 0 && FY_PUSH(&self->transfers, (transfer){to->args[i], from->args[i], FY_NEVER}))
            *number = self->transfers.count;
        self->failed |= !number || *number == 0;
        if (!self->failed)
            self->transfers.items[*number - 1].when =
                fy_either(self->places->formula, self->transfers.items[*number - 1].when, when);
    }
}

static void put(splitter *self, const fy_term *place, const fy_term *value, fy_condition when) {
    fy_terms *terms = self->places->terms;
    const fy_term *symbol = with_places(terms, value, 0, place);
    add_answer(self, fy_filling_fact(terms, place, symbol), when);
    add_transfers(self, symbol, value, 0, when);
    *self->places->steps += 16;
}

/* False if a list has outgrown what any circuit may hold. */
static bool carry_out_transfers(splitter *self) {
    for (size_t i = 0; !self->failed && i < self->transfers.count; i++) {
        transfer next = self->transfers.items[i];
        if (next.place->depth > 2 * FY_DEEPEST_PLACE)
            return false;
        if (!fy_is_place(next.value))
            put(self, next.place, next.value, next.when);
        for (const fy_filling *filling = fy_fillings_of(self->places, next.value); filling; filling = filling->next)
            put(self, next.place, filling->symbol, fy_both(self->places->formula, next.when, filling->when));
    }
    return true;
}

/* Two facts with one key differ somewhere, and so put two symbols in one place. */
static fy_condition find_clashes(splitter *self) {
    fy_formula *formula = self->places->formula;
    fy_condition clash = FY_NEVER;
    for (size_t i = 0; !self->failed && i < self->answers.count; i++) {
        fy_possibility answer = self->answers.items[i];
        if (!fy_is_filling_fact(answer.term))
            continue;
        fy_map_entry *entry = fy_map_insert(&self->filled, FY_KEY(fy_filled_place(answer.term)));
        self->failed = !entry;
        if (entry) {
            clash = fy_either(formula, clash, fy_both(formula, (fy_condition)entry->index, answer.when));
            entry->index = fy_either(formula, (fy_condition)entry->index, answer.when);
        }
    }
    return clash;
}

/* The place to open next: in the key of a fact that is split, and anywhere in another. */
static const fy_term *place_in_key(const void *context, const fy_term *answer) {
    const fy_split *split = fy_is_place(answer) ? NULL : split_of(context, answer);
    if (!split)
        return fy_first_place(answer);
    for (uint32_t i = 0; i < split->key_length; i++)
        if (!answer->args[i]->ground)
            return fy_first_place(answer->args[i]);
    return NULL;
}

static fy_status split_answers(splitter *self, const fy_splits *splits, fy_span blamed, fy_possibilities *possible,
                               fy_error *error) {
    for (size_t i = 0; i < possible->answers.count; i++) {
        FY_TRY(fy_open_places(self->places, possible->answers.items[i], place_in_key, splits, blamed, &self->values,
                              error));
        for (const fy_possibility *value = self->values.items; value < FY_END(&self->values); value++) {
            const fy_split *split = split_of(splits, value->term);
            const fy_term *root = split ? root_of(splits->terms, split, value->term) : value->term;
            add_answer(self, root, value->when);
            if (split)
                add_transfers(self, root, value->term, split->key_length, value->when);
        }
    }
    if (!carry_out_transfers(self))
        return fy_fail(error, FY_LIMIT, blamed, "this rule may build a list that is too long for a circuit");
    possible->fault = fy_either(self->places->formula, possible->fault, find_clashes(self));
    return !self->failed && FY_ASSIGN(&possible->answers, &self->answers) ? FY_OK : fy_out_of_memory(error);
}

fy_status fy_split_answers(const fy_splits *splits, fy_places *places, fy_span blamed, fy_possibilities *possible,
                           fy_error *error) {
    splitter self = {.places = places};
    fy_status status = split_answers(&self, splits, blamed, possible, error);
    free(self.answers.items);
    free(self.values.items);
    free(self.transfers.items);
    fy_map_free(&self.numbers);
    fy_map_free(&self.filled);
    return status;
}
