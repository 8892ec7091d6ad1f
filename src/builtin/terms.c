/* Built-ins that compare, classify and take apart any term. */
#include "builtin/solve.h"

static int order(const fy_builtin_call *call) {
    return fy_term_compare(call->args[0], call->args[1]);
}

static fy_status before(fy_builtin_call *call) {
    return fy_answer_if(call, order(call) < 0);
}

static fy_status not_after(fy_builtin_call *call) {
    return fy_answer_if(call, order(call) <= 0);
}

static fy_status after(fy_builtin_call *call) {
    return fy_answer_if(call, order(call) > 0);
}

static fy_status not_before(fy_builtin_call *call) {
    return fy_answer_if(call, order(call) >= 0);
}

static fy_status compare(fy_builtin_call *call) {
    int sign = fy_term_compare(call->args[1], call->args[2]);
    const char *unequal = sign < 0 ? "<" : ">";
    return fy_answer_at(call, 0, fy_atom(call->terms, sign == 0 ? "=" : unequal));
}

/* SWI-Prolog sets [] apart from the atoms. */
static bool is_plain_atom(const fy_builtin_call *call) {
    return call->args[0]->kind == FY_ATOM && call->args[0] != fy_nil(call->terms);
}

static fy_status atom(fy_builtin_call *call) {
    return fy_answer_if(call, is_plain_atom(call));
}

static fy_status integer(fy_builtin_call *call) {
    return fy_answer_if(call, call->args[0]->kind == FY_INTEGER);
}

static fy_status string(fy_builtin_call *call) {
    return fy_answer_if(call, call->args[0]->kind == FY_STRING);
}

static fy_status always(fy_builtin_call *call) {
    return fy_answer_if(call, true);
}

static fy_status never(fy_builtin_call *call) {
    return fy_answer_if(call, false);
}

static fy_status atomic(fy_builtin_call *call) {
    return fy_answer_if(call, call->args[0]->kind != FY_COMPOUND);
}

static fy_status compound(fy_builtin_call *call) {
    return fy_answer_if(call, call->args[0]->kind == FY_COMPOUND);
}

static fy_status callable(fy_builtin_call *call) {
    return fy_answer_if(call, call->args[0]->kind == FY_COMPOUND || is_plain_atom(call));
}

static fy_status is_list(fy_builtin_call *call) {
    return fy_answer_if(call, fy_is_list(call->args[0]));
}

static fy_status functor(fy_builtin_call *call) {
    const fy_term *term = call->args[0];
    return fy_answer(call, FY_SOLUTION(term, fy_functor(term), fy_integer(call->terms, term->arity)));
}

static fy_status arg(fy_builtin_call *call) {
    const fy_term *term = call->args[1];
    FY_TRY(fy_require_integers(call, ARG1));
    if (term->kind != FY_COMPOUND)
        return fy_wrong_type(call, "a compound term", term);
    fy_status status = FY_OK;
    for (uint32_t i = 0; i < term->arity; i++)
        if (!fy_offer(call, FY_SOLUTION(fy_integer(call->terms, i + 1), term, term->args[i]), &status))
            break;
    return status;
}

/* Term =.. [Functor|Arguments] */
static fy_status univ(fy_builtin_call *call) {
    const fy_term *term = call->args[0], *list = call->args[1];
    if (term)
        return fy_answer_at(call, 1,
                            fy_cons(call->terms, fy_functor(term), fy_list(call->terms, term->arity, term->args)));
    FY_TRY(fy_require_list(call, list));
    if (!fy_is_cons(list))
        return fy_wrong_type(call, "a list that is not empty", list);
    const fy_term *name = list->args[0];
    if (name->kind == FY_COMPOUND || ((name->kind != FY_ATOM || fy_is_nil(name)) && fy_is_cons(list->args[1])))
        return fy_wrong_type(call, "an atom", name);
    fy_term_vector args = {0};
    fy_status status = fy_list_elements(call, list->args[1], &args);
    if (status == FY_OK)
        status = fy_answer_at(call, 0, fy_compound(call->terms, name, args.count, args.items));
    free((void *)args.items);
    return status;
}

const fy_builtin fy_term_builtins[] = {
    {"@<", 2, {ARG1 | ARG2}, 0, before},
    {"@=<", 2, {ARG1 | ARG2}, 0, not_after},
    {"@>", 2, {ARG1 | ARG2}, 0, after},
    {"@>=", 2, {ARG1 | ARG2}, 0, not_before},
    {"compare", 3, {ARG2 | ARG3}, 0, compare},
    {"atom", 1, {ARG1}, 0, atom},
    {"integer", 1, {ARG1}, 0, integer},
    {"number", 1, {ARG1}, 0, integer},
    {"float", 1, {ARG1}, 0, never},
    {"string", 1, {ARG1}, 0, string},
    {"$known", 1, {ARG1}, 0, always}, /* It only waits until its argument has a value. */
    {"atomic", 1, {ARG1}, 0, atomic},
    {"compound", 1, {ARG1}, 0, compound},
    {"callable", 1, {ARG1}, 0, callable},
    {"is_list", 1, {ARG1}, 0, is_list},
    {"functor", 3, {ARG1}, 0, functor},
    {"arg", 3, {ARG2}, 0, arg},
    {"=..", 2, {ARG1, ARG2}, 0, univ},
    {0},
};
