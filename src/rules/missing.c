#include "rules/missing.h"

#include "base/spelling.h"
#include "rules/analysis.h"
#include "syntax/print.h"

#include <stdio.h>
#include <string.h>

enum { MOST_SUGGESTIONS = 50 }; /* Each looks at every relation. */

/* Prolog's built-ins that ferry lacks. The digits after each name are its arities. */
static const struct {
    const char *names, *help;
} lacking[] = {
    {" assert/12 asserta/12 assertz/12 retract/1 retractall/1 abolish/12 clause/23 recorda/23 recordz/23 recorded/23"
     " erase/1 flag/3 nb_setval/2 nb_getval/2 b_setval/2 b_getval/2 setarg/3 nb_setarg/3 dynamic/1 consult/1"
     " current_predicate/12 predicate_property/2 abolish_all_tables/0 ",
     "rules cannot change the database: keep what changes in the state, with `init` and `next`"},
    {" write/12 writeln/12 writeq/12 print/12 write_canonical/12 write_term/23 format/123 nl/01 tab/12 put_char/12"
     " read/12 read_term/23 get_char/12 peek_char/12 open/34 close/12 flush_output/01 print_message/2 listing/01"
     " portray_clause/12 with_output_to/2 debug/03 trace/0 halt/01 shell/12 sleep/1 get_time/1 statistics/2 time/1 ",
     "rules have no input or output: draw the state with `view/3`, and try goals with `query` in `ferry play`"},
    {" call/1 ", "pass a goal by its name or as a lambda, or take it from facts that list the goals"},
    {" \\/2345 apply/2 foreach/2 maplist/67 foldl/7 scanl/567 ",
     "use `call`, `forall`, a lambda such as [X]>>(X > 0), or a recursive rule"},
    {" aggregate/34 findnsols/45 limit/2 offset/2 order_by/2 call_nth/2 distinct/1 ",
     "use `findall`, `setof`, or an aggregate of count, sum(X), max(X), min(X), bag(X) or set(X)"},
    {" random/13 random_between/3 random_member/2 random_permutation/2 random_select/3 maybe/012 ",
     "rules give the same answers every time: let a role named `random` make the choice as a move"},
    {" catch/3 throw/1 setup_call_cleanup/3 call_cleanup/2 assertion/1 must_be/2 is_of_type/2 repeat/0 freeze/2 when/2"
     " tnot/1 numbervars/13 =@=/2 \\=@=/2 ?=/2 subsumes_term/2 unify_with_occurs_check/2"
     " term_hash/2 variant_sha1/2 rational/1 sub_term/2 occurrences_of_term/3 mapargs/3 abs/2 truncate/2"
     " succ_or_zero/2 nth_integer_root_and_remainder/4 atom_to_term/3 normalize_space/2 text_concat/3 sformat/3"
     " sub_atom_icasechk/3 read_term_from_atom/3 string_lines/2 is_digit/1 is_alpha/1 is_upper/1 is_lower/1 gensym/2"
     " empty_assoc/1 get_assoc/3 put_assoc/4 del_assoc/4 gen_assoc/3 list_to_assoc/2 assoc_to_list/2 assoc_to_keys/2"
     " assoc_to_values/2 rb_new/1 rb_empty/1 list_to_rbtree/2 empty_heap/1 list_to_heap/2 empty_nb_set/1"
     " vertices_edges_to_ugraph/3 all_different/1 all_distinct/1 label/1 labeling/2 ",
     "the language reference lists the built-ins; a game may define any other relation for itself"},
};

/* Advice for a call of one of them, or NULL if `literal` is not one. */
static const char *lack_of(const fy_program *program, const fy_term *literal) {
    const char *name = fy_functor(literal)->name;
    char entry[40];
    int length = snprintf(entry, sizeof entry, " %s/", name);
    if (program->syntax != FY_SYNTAX_PROLOG || length >= (int)sizeof entry || literal->arity > 9)
        return NULL;
    for (size_t i = 0; i < FY_COUNT(lacking); i++) {
        const char *found = strstr(lacking[i].names, entry);
        if (found && memchr(found + length, '0' + (int)literal->arity, strcspn(found + length, " ")))
            return lacking[i].help;
    }
    return NULL;
}

static bool is_state_fact(const fy_program *program, const fy_term *literal) {
    static const fy_keyword sources[] = {FY_INIT, FY_NEXT};
    for (size_t source = 0; source < FY_COUNT(sources); source++) {
        const fy_rule_vector *rules = &program->keywords[sources[source]]->rules;
        for (size_t i = 0; i < rules->count; i++) {
            const fy_term *fact = rules->items[i]->head->args[0];
            if (fy_functor(fact) == fy_functor(literal) && fact->arity == literal->arity)
                return true;
        }
    }
    return false;
}

static void suggest(const fy_program *program, const fy_term *literal, fy_error *error) {
    const fy_term *name = fy_functor(literal);
    if (is_state_fact(program, literal)) {
        fy_suggest(error, "`%s` is a fact of the state: ask for it with `true`", fy_brief(name, program->syntax).text);
        return;
    }
    fy_spelling spelling = {.typed = name->name};
    const fy_relation *nearest = NULL;
    for (int same_arity = 1; same_arity >= 0; same_arity--) {
        for (size_t i = 0; i < program->relations.count; i++) {
            const fy_relation *relation = program->relations.items[i];
            if (relation->defined && (relation->arity == literal->arity) == same_arity &&
                fy_spelling_consider(&spelling, relation->name->name))
                nearest = relation;
        }
    }
    if (nearest)
        fy_suggest(error, "did you mean `%s/%u`?", fy_brief(nearest->name, program->syntax).text, nearest->arity);
}

/* An error where play, a drawing or a query needs it. */
static void report_lack(fy_diagnostics *diagnostics, fy_span span, bool needed, const char *subject, const char *help) {
    fy_suggest(needed ? fy_report_error(diagnostics, span, "ferry does not have %s", subject)
                      : fy_report_warning(diagnostics, "unsupported-built-in", span,
                                          "ferry does not have %s, but play never calls this rule", subject),
               "%s", help);
}

static void report_built_in(fy_diagnostics *diagnostics, fy_span span, bool needed, const fy_term *literal,
                            const char *help) {
    if (fy_term_is(literal, "call", 1)) {
        fy_suggest(needed ? fy_report_error(diagnostics, span, "this goal is known only in play")
                          : fy_report_warning(diagnostics, "unsupported-built-in", span,
                                              "this goal is known only in play, but play never calls this rule"),
                   "%s", help);
        return;
    }
    char subject[96];
    snprintf(subject, sizeof subject, "Prolog's `%s/%u`", fy_functor(literal)->name, literal->arity);
    report_lack(diagnostics, span, needed, subject, help);
}

void fy_report_unknown(const fy_program *program, const fy_term *literal, fy_span span, fy_diagnostics *diagnostics) {
    const char *help = lack_of(program, literal);
    if (help)
        report_built_in(diagnostics, span, true, literal, help);
    else
        suggest(program, literal,
                fy_report_error(diagnostics, span, "the game has no relation `%s/%u`",
                                fy_brief(fy_functor(literal), program->syntax).text, literal->arity));
}

static void check_call(const fy_analysis *analysis, const fy_use *use, bool needed, bool *mentioned) {
    const fy_goal *goal = use->goal;
    const char *help = lack_of(analysis->program, goal->term);
    if (*mentioned && !(help && needed))
        return;
    *mentioned = true;
    if (help) {
        report_built_in(analysis->diagnostics, goal->span, needed, goal->term, help);
        return;
    }
    fy_error *warning = fy_report_warning(
        analysis->diagnostics, "undefined-relation", goal->span, "`%s/%u` is not defined, so it is always false",
        fy_brief(goal->relation->name, analysis->program->syntax).text, goal->relation->arity);
    if (analysis->diagnostics->warnings <= MOST_SUGGESTIONS)
        suggest(analysis->program, goal->term, warning);
}

static const fy_term *lacking_function(const fy_term *expression) {
    if (expression->kind < FY_ATOM || fy_term_is(expression, FY_CONS_NAME, 2))
        return NULL;
    const fy_term *found = fy_arithmetic_lacks(expression) ? expression : NULL;
    for (uint32_t i = 0; !found && i < expression->arity; i++)
        found = lacking_function(expression->args[i]);
    return found;
}

static void check_expression(const fy_analysis *analysis, const fy_use *use, bool needed, const fy_term *expression) {
    const fy_term *function = lacking_function(expression);
    if (!function)
        return;
    char subject[64];
    snprintf(subject, sizeof subject, "Prolog's arithmetic function `%s` with %u argument%s",
             fy_functor(function)->name, function->arity, function->arity == 1 ? "" : "s");
    report_lack(analysis->diagnostics, use->goal->span, needed, subject,
                "arithmetic here is on integers, and the same every time");
}

bool fy_check_missing(const fy_analysis *analysis) {
    bool *mentioned = FY_ALLOCATE(bool, analysis->program->relations.count);
    bool *drawn = fy_reachable_from(analysis, (const fy_keyword[]){FY_VIEW, FY_MOVE_LABEL, FY_VIEW_COLOUR}, 3);
    bool complete = mentioned && drawn;
    for (size_t i = 0; complete && i < analysis->uses.count; i++) {
        const fy_use *use = &analysis->uses.items[i];
        bool needed = use->rule->relation->in_play || drawn[use->rule->relation->index];
        const fy_goal *goal = use->goal;
        if (goal->kind == FY_GOAL_CALL && !goal->relation->defined)
            check_call(analysis, use, needed, &mentioned[goal->relation->index]);
        if (goal->kind == FY_GOAL_AGGREGATE && goal->aggregate != FY_BAG_OF && goal->aggregate != FY_SET_OF)
            check_expression(analysis, use, needed, goal->term->args[0]);
        for (uint32_t arg = 0; goal->kind == FY_GOAL_BUILTIN && arg < goal->term->arity; arg++)
            if (goal->builtin->expressions >> arg & 1)
                check_expression(analysis, use, needed, goal->term->args[arg]);
    }
    free(mentioned);
    free(drawn);
    return complete;
}
