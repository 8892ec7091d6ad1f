#include "design/compare/names.h"

#include "syntax/names.h"
#include "syntax/print.h"

static const fy_term *copy_constant(fy_terms *store, const fy_term *term, fy_copy_style style) {
    if (term->kind == FY_STRING && !style.quotes_strings)
        return fy_string(store, term->name, strlen(term->name));
    fy_text quoted = {0}, folded = {0};
    if (term->kind == FY_STRING)
        fy_print_term(&quoted, term, FY_SYNTAX_PROLOG, NULL);
    const char *name = term->kind == FY_STRING ? fy_text_string(&quoted) : term->name;
    if (style.folds_case)
        fy_add_lower_case(&folded, name, strlen(name));
    const fy_term *atom =
        quoted.failed || folded.failed ? NULL : fy_atom(store, style.folds_case ? fy_text_string(&folded) : name);
    fy_text_free(&quoted);
    fy_text_free(&folded);
    return atom;
}

static const fy_term *copy_compound(fy_terms *store, const fy_term *term, fy_copy_style style) {
    fy_term_vector parts = {0};
    bool is_list = fy_term_is(term, FY_CONS_NAME, 2), room = true;
    for (; room && fy_term_is(term, FY_CONS_NAME, 2); term = term->args[1])
        room = FY_PUSH(&parts, fy_copy_term(store, term->args[0], style));
    for (uint32_t i = 0; room && !is_list && i < term->arity; i++)
        room = FY_PUSH(&parts, fy_copy_term(store, term->args[i], style));
    const fy_term *copy = room ? fy_copy_term(store, is_list ? term : term->functor, style) : NULL;
    if (!is_list && copy)
        copy = fy_compound(store, copy, parts.count, parts.items);
    while (is_list && parts.count > 0)
        copy = fy_cons(store, parts.items[--parts.count], copy);
    free((void *)parts.items);
    return copy;
}

const fy_term *fy_copy_term(fy_terms *store, const fy_term *term, fy_copy_style style) {
    if (!term)
        return NULL;
    switch (term->kind) {
    case FY_VARIABLE:
        return fy_variable(store, term->variable);
    case FY_INTEGER:
        return fy_integer(store, term->value);
    case FY_COMPOUND:
        return copy_compound(store, term, style);
    default:
        return fy_is_nil(term) ? fy_nil(store) : copy_constant(store, term, style);
    }
}

bool fy_common_names_start(fy_common_names *names, const fy_game *const *games) {
    fy_syntax older = games[FY_OLD_SIDE]->program.syntax, newer = games[FY_NEW_SIDE]->program.syntax;
    *names = (fy_common_names){games, fy_terms_new(),
                               .style = {older == FY_SYNTAX_KIF || newer == FY_SYNTAX_KIF, older != newer}};
    return names->store != NULL;
}

void fy_common_names_free(fy_common_names *names) {
    fy_terms_free(names->store);
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_map_free(&names->known[side]);
        free(names->sorted[side].items);
    }
}

const fy_term *fy_common_name(fy_common_names *names, size_t side, const fy_term *term) {
    fy_map_entry *entry = fy_map_insert(&names->known[side], FY_KEY(term));
    if (entry && !entry->pointer)
        entry->pointer = (void *)fy_copy_term(names->store, term, names->style);
    return entry ? entry->pointer : NULL;
}

static int compare_names(const void *left, const void *right) {
    const fy_named_term *one = left, *other = right;
    int order = fy_term_compare(one->name, other->name);
    return order ? order : (one->index > other->index) - (one->index < other->index);
}

static fy_status name_set(fy_common_names *names, size_t side, const fy_term_vector *set, fy_error *error) {
    FY_NEED(FY_RESIZE(&names->sorted[side], set->count), error);
    for (uint32_t i = 0; i < set->count; i++) {
        names->sorted[side].items[i] = (fy_named_term){fy_common_name(names, side, set->items[i]), i};
        FY_NEED(names->sorted[side].items[i].name, error);
    }
    return FY_OK;
}

static bool in_same_order(const fy_common_names *names) {
    bool same = names->sorted[FY_OLD_SIDE].count == names->sorted[FY_NEW_SIDE].count;
    for (size_t i = 0; same && i < names->sorted[FY_OLD_SIDE].count; i++)
        same = names->sorted[FY_OLD_SIDE].items[i].name == names->sorted[FY_NEW_SIDE].items[i].name;
    return same;
}

/* Two terms of one set share a name if they differ only in case. They need a partner each. */
fy_status fy_pair_terms(fy_common_names *names, const fy_term_vector *sets, size_t preferred, uint32_t *partners,
                        fy_unpaired *unpaired, fy_error *error) {
    *unpaired = (fy_unpaired){0};
    for (size_t side = 0; side < FY_SIDES; side++)
        FY_TRY(name_set(names, side, &sets[side], error));
    bool ordered = in_same_order(names);
    for (size_t side = 0; !ordered && side < FY_SIDES; side++)
        FY_SORT(&names->sorted[side], compare_names);

    size_t at[FY_SIDES] = {0};
    for (;;) {
        const fy_named_term *next[FY_SIDES];
        for (size_t side = 0; side < FY_SIDES; side++)
            next[side] = at[side] < sets[side].count ? &names->sorted[side].items[at[side]] : NULL;
        const fy_named_term *older = next[FY_OLD_SIDE], *newer = next[FY_NEW_SIDE];
        if (!older && !newer)
            return FY_OK;
        if (older && newer && older->name == newer->name) {
            if (partners)
                partners[older->index] = newer->index;
            at[FY_OLD_SIDE]++, at[FY_NEW_SIDE]++;
            continue;
        }
        size_t side = !older || (newer && fy_term_compare(newer->name, older->name) < 0) ? FY_NEW_SIDE : FY_OLD_SIDE;
        if (!unpaired->term || (side == preferred && unpaired->side != preferred))
            *unpaired = (fy_unpaired){side, sets[side].items[names->sorted[side].items[at[side]].index]};
        at[side]++;
    }
}
