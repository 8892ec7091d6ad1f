#include "builtin/solve.h"

#include "syntax/print.h"

static const fy_builtin *find_in(const fy_builtin *family, const char *name, size_t arity) {
    for (const fy_builtin *row = family; row->name; row++)
        if (row->arity == arity && row->name[0] == name[0] && strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

static const fy_builtin *const prolog[] = {fy_number_builtins,    fy_term_builtins,  fy_list_builtins,
                                           fy_set_builtins,       fy_text_builtins,  fy_substring_builtins,
                                           fy_character_builtins, fy_format_builtins};

/* A syntax's families in turn, and then NULL. */
static const fy_builtin *family_at(fy_syntax syntax, size_t index) {
    if (syntax == FY_SYNTAX_INFIX)
        return index == 0 ? fy_infix_builtins : NULL;
    return syntax == FY_SYNTAX_PROLOG && index < FY_COUNT(prolog) ? prolog[index] : NULL;
}

const fy_builtin *fy_builtin_find(fy_syntax syntax, const char *name, size_t arity) {
    const fy_builtin *found = NULL;
    for (size_t i = 0; !found && family_at(syntax, i); i++)
        found = find_in(family_at(syntax, i), name, arity);
    return found;
}

const fy_builtin *fy_builtin_at(fy_syntax syntax, size_t index) {
    for (size_t i = 0; family_at(syntax, i); i++)
        for (const fy_builtin *row = family_at(syntax, i); row->name; row++)
            if (index-- == 0)
                return row;
    return NULL;
}

bool fy_offer(fy_builtin_call *call, const fy_term *const *solution, fy_status *status) {
    for (size_t i = 0; i < FY_MAX_BUILTIN_ARITY; i++) {
        if (!call->args[i] || call->args[i] == solution[i])
            continue;
        if (!solution[i])
            *status = fy_out_of_memory(call->error);
        return solution[i] != NULL;
    }
    return call->yield(call, solution);
}

fy_status fy_answer(fy_builtin_call *call, const fy_term *const *solution) {
    fy_status status = FY_OK;
    fy_offer(call, solution, &status);
    return status;
}

fy_status fy_answer_at(fy_builtin_call *call, size_t position, const fy_term *value) {
    const fy_term *solution[FY_MAX_BUILTIN_ARITY];
    memcpy((void *)solution, (const void *)call->args, sizeof solution);
    solution[position] = value;
    return fy_answer(call, solution);
}

fy_status fy_answer_if(fy_builtin_call *call, bool holds) {
    if (holds)
        call->yield(call, call->args);
    return FY_OK;
}

fy_status fy_wrong_type(const fy_builtin_call *call, const char *kind, const fy_term *found) {
    return fy_fail(call->error, FY_INVALID, call->span, "expected %s, but found `%s`", kind,
                   fy_brief(found, call->syntax).text);
}

fy_status fy_overflow(const fy_builtin_call *call) {
    return fy_fail(call->error, FY_INVALID, call->span, "integer overflow: the result does not fit in 64 bits");
}

fy_status fy_list_too_long(const fy_builtin_call *call) {
    return fy_fail(call->error, FY_LIMIT, call->span, "this makes a list of more than %d elements", FY_MAX_LIST_LENGTH);
}

fy_status fy_require_integers(const fy_builtin_call *call, unsigned arguments) {
    for (size_t i = 0; i < FY_MAX_BUILTIN_ARITY; i++)
        if ((arguments >> i & 1) && call->args[i] && call->args[i]->kind != FY_INTEGER)
            return fy_wrong_type(call, "an integer", call->args[i]);
    return FY_OK;
}

fy_status fy_require_natural(const fy_builtin_call *call, size_t position) {
    const fy_term *term = call->args[position];
    if (term && (term->kind != FY_INTEGER || term->value < 0))
        return fy_wrong_type(call, "an integer that is not negative", term);
    return FY_OK;
}

const fy_term *fy_list_end(const fy_term *list, size_t *length) {
    for (*length = 0; fy_is_cons(list); list = list->args[1])
        ++*length;
    return list;
}

bool fy_is_list(const fy_term *term) {
    size_t length;
    return fy_is_nil(fy_list_end(term, &length));
}

bool fy_list_has(const fy_term *list, const fy_term *element) {
    for (; fy_is_cons(list); list = list->args[1])
        if (list->args[0] == element)
            return true;
    return false;
}

fy_status fy_list_elements(const fy_builtin_call *call, const fy_term *list, fy_term_vector *elements) {
    for (; fy_is_cons(list); list = list->args[1]) {
        if (elements->count == FY_MAX_LIST_LENGTH)
            return fy_list_too_long(call);
        FY_NEED(FY_PUSH(elements, list->args[0]), call->error);
    }
    return FY_OK;
}

fy_status fy_require_list(const fy_builtin_call *call, const fy_term *list) {
    return fy_is_list(list) ? FY_OK : fy_wrong_type(call, "a list", list);
}

const fy_term *fy_list_onto(fy_terms *terms, const fy_term_vector *elements, size_t count, const fy_term *tail) {
    while (count > 0)
        tail = fy_cons(terms, elements->items[--count], tail);
    return tail;
}

fy_status fy_answer_edited(fy_builtin_call *call, size_t from, size_t to, fy_list_edit *edit) {
    FY_TRY(fy_require_list(call, call->args[from]));
    fy_term_vector elements = {0};
    fy_status status = fy_list_elements(call, call->args[from], &elements);
    if (status == FY_OK)
        status = edit(call, &elements);
    const fy_term *result = status == FY_OK ? fy_list(call->terms, elements.count, elements.items) : NULL;
    free((void *)elements.items);
    return status == FY_OK ? fy_answer_at(call, to, result) : status;
}
