/* A built-in that only moves elements about can take a hole for one more constant, provided that it is given nothing to
 * compare it with: the caller unifies instead. What is left is to make the lists whose length is not known yet. */
#include "builtin/partial.h"

#include "builtin/solve.h"

enum { LONGEST_GUESS = 1000 }; /* Where Prolog would try ever longer lists. */

static bool is_open_ended(const fy_term *list, size_t *length) {
    return fy_list_end(list, length)->kind == FY_VARIABLE;
}

static fy_status solve_with(fy_partial_call *partial, unsigned known) {
    for (size_t i = 0; i < partial->builtin->arity; i++)
        partial->call->args[i] = known >> i & 1 ? partial->args[i] : NULL;
    return partial->builtin->solve(partial->call);
}

static const fy_term *new_hole(fy_partial_call *partial) {
    return fy_variable(partial->call->terms, partial->holes++);
}

static fy_status too_many_holes(const fy_builtin_call *call) {
    return fy_fail(call->error, FY_LIMIT, call->span, "this makes a term with more than %d unknown parts",
                   FY_MOST_HOLES);
}

/* Fills an open-ended list up to `length` with holes, and ends it there or leaves it open. */
static fy_status extend(fy_partial_call *partial, const fy_term **list, uint64_t length, bool ends) {
    fy_builtin_call *call = partial->call;
    size_t count;
    fy_list_end(*list, &count);
    if (length > count + FY_MOST_HOLES)
        return too_many_holes(call);
    const fy_term *tail = ends ? fy_nil(call->terms) : new_hole(partial);
    for (size_t i = count; i < length; i++)
        tail = fy_cons(call->terms, new_hole(partial), tail);
    fy_term_vector elements = {0};
    fy_status status = fy_list_elements(call, *list, &elements);
    *list = status == FY_OK ? fy_list_onto(call->terms, &elements, count, tail) : NULL;
    free((void *)elements.items);
    return status == FY_OK && !*list ? fy_out_of_memory(call->error) : status;
}

static fy_status endless(const fy_builtin_call *call) {
    fy_fail(call->error, FY_LIMIT, call->span, "this goal tries ever longer lists, since their length is not known");
    fy_suggest(call->error, "give the list a length first, as in `between(0, 9, N), length(List, N)`");
    return FY_LIMIT;
}

static fy_status try_every_length(fy_partial_call *partial, unsigned known) {
    size_t count;
    fy_list_end(partial->args[0], &count);
    for (size_t length = count; length <= count + LONGEST_GUESS; length++) {
        fy_partial_call guess = *partial;
        FY_TRY(extend(&guess, &guess.args[0], length, true));
        FY_TRY(solve_with(&guess, known));
        if (*partial->satisfied)
            return FY_OK;
    }
    return endless(partial->call);
}

static fy_status make_length(fy_partial_call *partial) {
    const fy_term *length = partial->args[1];
    if (length->kind == FY_VARIABLE)
        return try_every_length(partial, ARG1);
    if (length->kind != FY_INTEGER)
        return fy_wrong_type(partial->call, "an integer", length);
    FY_TRY(extend(partial, &partial->args[0], (uint64_t)FY_MAX(length->value, 0), true));
    return solve_with(partial, ARG1);
}

static fy_status make_front(fy_partial_call *partial) {
    return try_every_length(partial, ARG1 | ARG2);
}

static fy_status make_place(fy_partial_call *partial) {
    const fy_term *index = partial->args[0];
    if (!index->ground) {
        partial->lacking = ARG1;
        return FY_OK;
    }
    bool from_zero = strcmp(partial->builtin->name, "nth0") == 0;
    uint64_t length = index->kind == FY_INTEGER && index->value >= 0 ? (uint64_t)index->value + from_zero : 0;
    size_t count;
    fy_list_end(partial->args[1], &count);
    if (length > count)
        FY_TRY(extend(partial, &partial->args[1], length, false));
    return solve_with(partial, ARG1 | ARG2);
}

/* The elements that are there, and then each place beyond them. */
static fy_status make_member(fy_partial_call *partial) {
    fy_builtin_call *call = partial->call;
    size_t count;
    fy_list_end(partial->args[1], &count);
    FY_TRY(solve_with(partial, ARG2));
    for (size_t length = count + 1; !*partial->satisfied; length++) {
        if (length > count + LONGEST_GUESS)
            return endless(call);
        fy_partial_call guess = *partial;
        FY_TRY(extend(&guess, &guess.args[1], length, false));
        const fy_term *last = call->args[1] = guess.args[1];
        while (fy_is_cons(last->args[1]))
            last = last->args[1];
        call->yield(call, FY_SOLUTION(last->args[0]));
    }
    return FY_OK;
}

/* Shares `spare` elements out among the open-ended lists from `first` on. */
static fy_status share_out(fy_partial_call *partial, fy_term_vector *lists, size_t first, size_t spare) {
    size_t count, ignored;
    while (first < lists->count && !is_open_ended(lists->items[first], &count))
        first++;
    if (first == lists->count) {
        partial->args[0] = fy_list(partial->call->terms, lists->count, lists->items);
        return partial->args[0] ? solve_with(partial, ARG1) : fy_out_of_memory(partial->call->error);
    }
    bool is_last = true;
    for (size_t i = first + 1; i < lists->count; i++)
        is_last &= !is_open_ended(lists->items[i], &ignored);
    const fy_term *list = lists->items[first];
    for (size_t more = is_last ? spare : 0; more <= spare && !*partial->satisfied; more++) {
        fy_partial_call guess = *partial;
        FY_TRY(extend(&guess, &lists->items[first], count + more, true));
        FY_TRY(share_out(&guess, lists, first + 1, spare - more));
        lists->items[first] = list;
    }
    return FY_OK;
}

static fy_status make_parts(fy_partial_call *partial) {
    enum { MOST_PARTS = 100 }; /* Of unknown length. Each is a level of recursion. */
    size_t parts, length, taken = 0, open_ended = 0;
    fy_term_vector lists = {0};
    fy_status status = fy_list_elements(partial->call, partial->args[0], &lists);
    for (size_t i = 0; i < lists.count; i++, taken += length)
        open_ended += is_open_ended(lists.items[i], &length);
    bool unbounded = is_open_ended(partial->args[1], &length) && open_ended > 0;
    if (is_open_ended(partial->args[0], &parts) || unbounded || open_ended > MOST_PARTS)
        partial->lacking = ARG1;
    else if (status == FY_OK && (open_ended == 0 || taken <= length))
        status = share_out(partial, &lists, 0, open_ended ? length - taken : 0);
    free((void *)lists.items);
    return status;
}

static fy_status make_compound(fy_partial_call *partial) {
    fy_builtin_call *call = partial->call;
    const fy_term *name = partial->args[1], *arity = partial->args[2];
    partial->lacking = (name->ground ? 0 : ARG2) | (arity->ground ? 0 : ARG3);
    if (partial->lacking)
        return FY_OK;
    if (arity->kind != FY_INTEGER || arity->value < 0)
        return fy_wrong_type(call, "an integer that is not negative", arity);
    if (name->kind == FY_COMPOUND || (arity->value > 0 && name->kind != FY_ATOM))
        return fy_wrong_type(call, "an atom", name);
    if (arity->value > FY_MOST_HOLES)
        return too_many_holes(call);
    const fy_term **args = FY_ALLOCATE(const fy_term *, arity->value);
    for (int64_t i = 0; args && i < arity->value; i++)
        args[i] = new_hole(partial);
    partial->args[0] = args ? fy_compound(call->terms, name, (size_t)arity->value, args) : NULL;
    free((void *)args);
    return partial->args[0] ? solve_with(partial, ARG1) : fy_out_of_memory(call->error);
}

/* A type test on a hole. */
static fy_status never(fy_partial_call *partial) {
    (void)partial;
    return FY_OK;
}

static const fy_partial_form forms[] = {
    {"length", 2, .lists = ARG1, .sizes = ARG2, .makes = ARG1, .make = make_length},
    {"member", 2, .lists = ARG2, .make = make_member},
    {"append", 3, .lists = ARG1 | ARG3, .makes = ARG3, .make = make_front},
    {"append", 2, .lists = ARG1, .makes = ARG2, .make = make_parts},
    {"nth0", 3, .lists = ARG2, .sizes = ARG1, .makes = ARG2, .make = make_place},
    {"nth1", 3, .lists = ARG2, .sizes = ARG1, .makes = ARG2, .make = make_place},
    {"nth0", 4, .lists = ARG2 | ARG4, .sizes = ARG1, .makes = ARG2, .make = make_place},
    {"nth1", 4, .lists = ARG2 | ARG4, .sizes = ARG1, .makes = ARG2, .make = make_place},
    {"select", 3, .lists = ARG2 | ARG3, .makes = ARG2 | ARG3},
    {"select", 4, .lists = ARG2 | ARG4, .makes = ARG2 | ARG4},
    {"last", 2, .lists = ARG1},
    {"nextto", 3, .lists = ARG3},
    {"reverse", 2, .lists = ARG1 | ARG2, .makes = ARG1 | ARG2},
    {"permutation", 2, .lists = ARG1 | ARG2, .makes = ARG1 | ARG2},
    {"flatten", 2, .makes = ARG2},
    {"pairs_keys", 2, .lists = ARG1, .makes = ARG2},
    {"pairs_values", 2, .lists = ARG1, .makes = ARG2},
    {"pairs_keys_values", 3, .lists = ARG1 | ARG2 | ARG3, .makes = ARG1},
    {"functor", 3, .subjects = ARG1, .sizes = ARG2 | ARG3, .makes = ARG1, .make = make_compound},
    {"arg", 3, .subjects = ARG2},
    {"=..", 2, .lists = ARG2, .subjects = ARG1, .makes = ARG1 | ARG2},
    {"atom", 1, .subjects = ARG1, .make = never},
    {"integer", 1, .subjects = ARG1, .make = never},
    {"number", 1, .subjects = ARG1, .make = never},
    {"float", 1, .subjects = ARG1, .make = never},
    {"string", 1, .subjects = ARG1, .make = never},
    {"atomic", 1, .subjects = ARG1, .make = never},
    {"compound", 1, .subjects = ARG1, .make = never},
    {"callable", 1, .subjects = ARG1, .make = never},
    {"is_list", 1, .subjects = ARG1, .make = never},
};

const fy_partial_form *fy_partial_form_of(const fy_builtin *builtin) {
    for (const fy_partial_form *form = forms; form < forms + FY_COUNT(forms); form++)
        if (form->arity == builtin->arity && strcmp(form->name, builtin->name) == 0)
            return form;
    return NULL;
}

/* The arguments that a mode of the form can work on. */
static unsigned shaped_arguments(const fy_partial_call *partial) {
    const fy_partial_form *form = partial->form;
    unsigned shaped = 0;
    for (size_t i = 0; i < form->arity; i++) {
        size_t length;
        bool shapeless = form->lists >> i & 1 ? is_open_ended(partial->args[i], &length)
                                              : (form->subjects >> i & 1) && partial->args[i]->kind == FY_VARIABLE;
        shaped |= (unsigned)!shapeless << i;
    }
    return form->make == make_parts ? 0 : shaped; /* It needs the length of each part too. */
}

static unsigned mode_within(const fy_builtin *builtin, unsigned arguments) {
    for (size_t i = 0; i < FY_COUNT(builtin->modes); i++)
        if (builtin->modes[i] && (builtin->modes[i] & ~arguments) == 0)
            return builtin->modes[i];
    return 0;
}

fy_status fy_solve_partial(fy_partial_call *partial) {
    unsigned ground = 0;
    for (size_t i = 0; i < partial->builtin->arity; i++)
        ground |= (unsigned)partial->args[i]->ground << i;
    if (mode_within(partial->builtin, ground))
        return solve_with(partial, ground);
    unsigned usable = partial->form ? shaped_arguments(partial) : ground, mode = mode_within(partial->builtin, usable);
    if (partial->form && mode)
        return solve_with(partial, mode | (partial->form->sizes & ground));
    if (partial->form && partial->form->make)
        return partial->form->make(partial);
    partial->lacking = partial->builtin->modes[0] & ~usable;
    return FY_OK;
}
