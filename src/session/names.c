#include "session/names.h"

#include "base/spelling.h"
#include "syntax/print.h"

#include <strings.h>

static fy_status collect_term(fy_names *names, const fy_term *term, fy_error *error) {
    for (; term->kind == FY_COMPOUND; term = term->args[term->arity - 1]) {
        FY_TRY(collect_term(names, term->functor, error));
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            FY_TRY(collect_term(names, term->args[i], error));
    }
    if (term->kind == FY_ATOM && !fy_map_find(&names->known, FY_KEY(term)))
        FY_NEED(fy_map_insert(&names->known, FY_KEY(term)) && FY_PUSH(&names->atoms, term), error);
    return FY_OK;
}

static fy_status collect_goal(fy_names *names, const fy_goal *goal, fy_error *error) {
    for (size_t i = 0; goal && i < goal->part_count; i++)
        FY_TRY(collect_goal(names, goal->parts[i], error));
    return goal && goal->term ? collect_term(names, goal->term, error) : FY_OK;
}

fy_status fy_names_collect(fy_names *names, const fy_program *program, fy_error *error) {
    for (size_t i = 0; i < program->rules.count; i++) {
        FY_TRY(collect_term(names, program->rules.items[i]->head, error));
        FY_TRY(collect_goal(names, program->rules.items[i]->body, error));
    }
    return FY_OK;
}

void fy_names_free(fy_names *names) {
    free(names->atoms.items);
    fy_map_free(&names->known);
}

const fy_term *fy_names_unknown(const fy_names *names, const fy_term *term) {
    for (; term->kind == FY_COMPOUND; term = term->args[term->arity - 1]) {
        const fy_term *unknown = fy_term_is(term, FY_CONS_NAME, 2) ? NULL : fy_names_unknown(names, term->functor);
        for (uint32_t i = 0; !unknown && i + 1 < term->arity; i++)
            unknown = fy_names_unknown(names, term->args[i]);
        if (unknown)
            return unknown;
    }
    bool is_name = term->kind == FY_ATOM && !fy_is_nil(term);
    return is_name && !fy_map_find(&names->known, FY_KEY(term)) ? term : NULL;
}

const fy_term *fy_names_nearest(const fy_names *names, const fy_term *atom) {
    fy_spelling spelling = {.typed = atom->name};
    const fy_term *nearest = NULL;
    for (size_t i = 0; i < names->atoms.count; i++)
        if (fy_spelling_consider(&spelling, names->atoms.items[i]->name))
            nearest = names->atoms.items[i];
    return nearest;
}

fy_status fy_find_role(const fy_game *game, const char *name, size_t *role, fy_error *error) {
    const fy_term_vector *roles = &game->roles;
    fy_syntax syntax = game->program.syntax;
    for (*role = 0; *role < roles->count; ++*role) {
        const fy_term *candidate = roles->items[*role];
        if ((syntax == FY_SYNTAX_KIF ? strcasecmp : strcmp)(name, fy_brief(candidate, syntax).text) == 0 ||
            (candidate->kind == FY_ATOM && strcmp(name, candidate->name) == 0))
            return FY_OK;
    }
    fy_fail(error, FY_INVALID, FY_NOWHERE, "%s is not a role", name);
    fy_text list = {0};
    for (size_t i = 0; i < roles->count; i++)
        fy_text_format(&list, "%s%s", i > 0 ? ", " : "", fy_brief(roles->items[i], syntax).text);
    fy_suggest(error, "the game has %s", fy_text_string(&list));
    fy_text_free(&list);
    return FY_INVALID;
}
