#include "session/names.h"

#include "base/spelling.h"

static bool collect_term(fy_names *names, const fy_term *term) {
    for (; term->kind == FY_COMPOUND; term = term->args[term->arity - 1]) {
        if (!collect_term(names, term->functor))
            return false;
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            if (!collect_term(names, term->args[i]))
                return false;
    }
    if (term->kind != FY_ATOM || fy_map_find(&names->known, FY_KEY(term)))
        return true;
    return fy_map_insert(&names->known, FY_KEY(term)) && FY_PUSH(&names->atoms, term);
}

static bool collect_goal(fy_names *names, const fy_goal *goal) {
    for (size_t i = 0; i < goal->part_count; i++)
        if (!collect_goal(names, goal->parts[i]))
            return false;
    return !goal->term || collect_term(names, goal->term);
}

bool fy_names_collect(fy_names *names, const fy_program *program) {
    for (size_t i = 0; i < program->rules.count; i++) {
        const fy_rule *rule = program->rules.items[i];
        if (!collect_term(names, rule->head) || (rule->body && !collect_goal(names, rule->body)))
            return false;
    }
    return true;
}

void fy_names_free(fy_names *names) {
    free(names->atoms.items);
    fy_map_free(&names->known);
}

const fy_term *fy_names_stranger(const fy_names *names, const fy_term *term) {
    for (; term->kind == FY_COMPOUND; term = term->args[term->arity - 1]) {
        const fy_term *stranger = fy_term_is(term, FY_CONS_NAME, 2) ? NULL : fy_names_stranger(names, term->functor);
        for (uint32_t i = 0; !stranger && i + 1 < term->arity; i++)
            stranger = fy_names_stranger(names, term->args[i]);
        if (stranger)
            return stranger;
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
