#include "eval/places.h"

#include <assert.h>

enum { MOST_VALUES = 1 << 13 };

const fy_term *fy_place(fy_terms *terms, const fy_term *parent, uint32_t argument) {
    return fy_compound(terms, fy_atom(terms, "place within"), 2,
                       (const fy_term *[]){parent, fy_variable(terms, argument)});
}

const fy_term *fy_filling_fact(fy_terms *terms, const fy_term *place, const fy_term *symbol) {
    return fy_compound(terms, fy_atom(terms, "place holds"), 3,
                       (const fy_term *[]){fy_variable(terms, 0), place, symbol});
}

const fy_term *fy_first_place(const fy_term *value) {
    while (!value->ground && !fy_is_place(value)) {
        const fy_term *const *arg = value->args;
        while ((*arg)->ground)
            arg++;
        value = *arg;
    }
    return value->ground ? NULL : value;
}

/* Along a list it loops, since one may be far longer than the stack is deep. */
static const fy_term *fill_list(fy_terms *terms, const fy_term *list, fy_contents *contents, const void *context) {
    fy_term_vector heads = {0};
    bool room = true;
    for (; room && !list->ground && fy_term_is(list, FY_CONS_NAME, 2); list = list->args[1])
        room = FY_PUSH(&heads, fy_fill_places(terms, list->args[0], contents, context));
    const fy_term *result = room ? fy_fill_places(terms, list, contents, context) : NULL;
    while (heads.count > 0)
        result = fy_cons(terms, heads.items[--heads.count], result);
    free((void *)heads.items);
    return result;
}

const fy_term *fy_fill_places(fy_terms *terms, const fy_term *value, fy_contents *contents, const void *context) {
    enum { FEW = 4 };
    if (value->ground)
        return value;
    if (fy_is_place(value)) {
        const fy_term *symbol = contents(context, value);
        return symbol ? fy_fill_places(terms, symbol, contents, context) : value;
    }
    if (value->arity == 2 && value->args[1]->arity == 2 && value->args[1]->functor == value->functor &&
        fy_term_is(value, FY_CONS_NAME, 2))
        return fill_list(terms, value, contents, context);
    const fy_term *few[FEW];
    const fy_term **args = value->arity <= FEW ? few : FY_ALLOCATE(const fy_term *, value->arity);
    for (uint32_t i = 0; args && i < value->arity; i++)
        args[i] = fy_fill_places(terms, value->args[i], contents, context);
    const fy_term *result = args ? fy_compound(terms, value->functor, value->arity, args) : NULL;
    if (args != few)
        free((void *)args);
    return result;
}

static const fy_term *one_place(const void *context, const fy_term *place) {
    const fy_term *const *pair = context;
    return place == pair[0] ? pair[1] : NULL;
}

const fy_term *fy_fill_place(fy_terms *terms, const fy_term *value, const fy_term *place, const fy_term *symbol) {
    return fy_fill_places(terms, value, one_place, (const void *)(const fy_term *[]){place, symbol});
}

const fy_filling *fy_fillings_of(const fy_places *places, const fy_term *value) {
    const fy_map_entry *entry = value->ground ? NULL : fy_map_find(&places->first, FY_KEY(value));
    return entry ? entry->pointer : NULL;
}

static const fy_term *only_filling(const void *context, const fy_term *place) {
    const fy_filling *filling = fy_fillings_of(context, place);
    return filling && !filling->next ? filling->symbol : NULL;
}

bool fy_places_index(fy_places *places, const fy_term_vector *rows) {
    places->fillings = FY_ALLOCATE(fy_filling, rows->count);
    if (!places->fillings || !FY_ASSIGN(&places->rows, rows))
        return false;
    for (size_t i = rows->count; i-- > 0;) {
        const fy_term *fact = rows->items[i]->args[0];
        if (!fy_is_filling_fact(fact))
            continue;
        fy_map_entry *first = fy_map_insert(&places->first, FY_KEY(fy_filled_place(fact)));
        if (!first)
            return false;
        places->fillings[i] = (fy_filling){fy_filled_symbol(fact), fy_input(places->formula, i), first->pointer};
        first->pointer = &places->fillings[i];
    }
    for (size_t i = 0; i < rows->count; i++) {
        const fy_term *fact = rows->items[i]->args[0], **value = &places->rows.items[i];
        assert(value); /* The copy is as long as `rows`. */
        if (fy_is_filling_fact(fact)) {
            *value = NULL;
            value = only_filling(places, fy_filled_place(fact)) ? NULL : &places->fillings[i].symbol;
        } else if (!fact->ground && !fy_map_insert(&places->split, FY_KEY(fact->functor))) {
            return false;
        }
        if (value && !(*value = fy_fill_places(places->terms, *value, only_filling, places)))
            return false;
    }
    *places->steps += 4 * rows->count;
    return true;
}

void fy_places_free(fy_places *places) {
    free((void *)places->rows.items);
    free(places->fillings);
    fy_map_free(&places->split);
    fy_map_free(&places->first);
}

static bool same_functor(const fy_term *left, const fy_term *right) {
    return left->arity == right->arity && fy_functor(left) == fy_functor(right);
}

static fy_condition equal_when(const fy_places *places, const fy_term *left, const fy_term *right) {
    fy_formula *formula = places->formula;
    fy_condition when = FY_ALWAYS;
    for (; left != right && when != FY_NEVER;
         left = left->args[left->arity - 1], right = right->args[right->arity - 1]) {
        ++*places->steps;
        if (fy_is_place(left) || fy_is_place(right)) {
            const fy_term *other = fy_is_place(left) ? right : left;
            fy_condition some = FY_NEVER;
            for (const fy_filling *each = fy_fillings_of(places, other == right ? left : right); each;
                 each = each->next)
                some = fy_either(formula, some, fy_both(formula, each->when, equal_when(places, each->symbol, other)));
            return fy_both(formula, when, some);
        }
        if ((left->ground && right->ground) || !same_functor(left, right))
            return FY_NEVER;
        for (uint32_t i = 0; i + 1 < left->arity && when != FY_NEVER; i++)
            when = fy_both(formula, when, equal_when(places, left->args[i], right->args[i]));
    }
    return when;
}

fy_condition fy_match_when(const fy_places *places, const fy_term *pattern, const fy_term *value,
                           const fy_term **bindings) {
    fy_condition when = FY_ALWAYS;
    for (; !pattern->ground && pattern->kind == FY_COMPOUND; pattern = pattern->args[pattern->arity - 1]) {
        if (fy_is_place(value)) {
            const fy_filling *filling = fy_fillings_of(places, value);
            while (filling && !same_functor(pattern, filling->symbol))
                filling = filling->next;
            if (!filling)
                return FY_NEVER;
            when = fy_both(places->formula, when, filling->when);
            value = filling->symbol;
        }
        if (!same_functor(pattern, value))
            return FY_NEVER;
        for (uint32_t i = 0; i + 1 < pattern->arity && when != FY_NEVER; i++)
            when = fy_both(places->formula, when, fy_match_when(places, pattern->args[i], value->args[i], bindings));
        value = value->args[value->arity - 1];
    }
    if (!pattern->ground && !bindings[pattern->variable])
        bindings[pattern->variable] = value;
    const fy_term *wanted = pattern->ground ? pattern : bindings[pattern->variable];
    return when == FY_NEVER ? when : fy_both(places->formula, when, equal_when(places, wanted, value));
}

/* How many ground terms a value stands for, counted no further than is needed to refuse it. */
static double variety_of(const fy_places *places, const fy_term *value) {
    double product = 1, sum = 0;
    for (; !value->ground && !fy_is_place(value) && product <= MOST_VALUES; value = value->args[value->arity - 1])
        for (uint32_t i = 0; i + 1 < value->arity && product <= MOST_VALUES; i++)
            product *= variety_of(places, value->args[i]);
    if (!fy_is_place(value))
        return product;
    for (const fy_filling *each = fy_fillings_of(places, value); each && sum <= MOST_VALUES; each = each->next)
        sum += variety_of(places, each->symbol);
    return product * sum;
}

static fy_status refuse_variety(fy_span blamed, fy_error *error) {
    fy_fail(error, FY_LIMIT, blamed, "this needs a whole list or tuple at once, which may have more than %d values",
            MOST_VALUES);
    fy_suggest(error, "take it apart with patterns, nth1, append or select, and look at a few items at a time");
    return FY_LIMIT;
}

fy_status fy_check_variety(const fy_places *places, const fy_term *value, fy_span blamed, fy_error *error) {
    return variety_of(places, value) > MOST_VALUES ? refuse_variety(blamed, error) : FY_OK;
}

fy_status fy_open_places(const fy_places *places, fy_possibility value, fy_place_picker *pick, const void *context,
                         fy_span blamed, fy_possibility_vector *values, fy_error *error) {
    values->count = 0;
    FY_NEED(FY_PUSH(values, value), error);
    for (size_t i = 0; i < values->count;) {
        value = values->items[i];
        const fy_term *place = pick(context, value.term);
        if (!place) {
            i++;
            continue;
        }
        values->items[i] = values->items[--values->count];
        for (const fy_filling *each = fy_fillings_of(places, place); each; each = each->next) {
            const fy_term *term = fy_fill_place(places->terms, value.term, place, each->symbol);
            FY_NEED(term, error);
            FY_NEED(FY_PUSH(values, (fy_possibility){term, fy_both(places->formula, value.when, each->when)}), error);
            *places->steps += 16;
        }
        if (values->count > MOST_VALUES)
            return refuse_variety(blamed, error);
    }
    return FY_OK;
}
