/* What the keywords may depend on, and the mistakes in them that prevent play. */
#include "rules/chain.h"

#include "base/spelling.h"

static bool check_dependence(const fy_analysis *analysis) {
    static const char *const history = "record what the move did with `next`, and test that fact with `true`";
    static const struct {
        fy_keyword keyword;
        fy_scope forbidden;
        const char *problem, *help;
    } limits[] = {
        {FY_ROLE, FY_PER_STATE, "the roles cannot depend on the state or the moves", "list each role as a fact"},
        {FY_INIT, FY_PER_STATE, "the initial state cannot depend on the state or the moves",
         "derive it from facts that never change"},
        {FY_LEGAL, FY_PER_MOVE, "legal moves cannot depend on the moves being made", NULL},
        {FY_GOAL, FY_PER_MOVE, "goals cannot depend on the moves being made", NULL},
        {FY_TERMINAL, FY_PER_MOVE, "the end of the game cannot depend on the moves being made", NULL},
        {FY_VIEW_COLOUR, FY_PER_STATE, "the colour of a text cannot depend on the state or the moves",
         "let `view` show another text where the colour is to differ"},
    };
    fy_chain chain = {0};
    bool complete = true;
    for (size_t i = 0; complete && i < FY_COUNT(limits); i++) {
        const fy_relation *relation = analysis->program->keywords[limits[i].keyword];
        complete = fy_find_dependence(analysis, relation, limits[i].forbidden, &chain);
        if (complete && chain.count > 0)
            fy_report_chain(analysis, &chain, limits[i].problem, limits[i].help ? limits[i].help : history);
    }
    free((void *)chain.items);
    return complete;
}

/* A relation that play never calls, and that has the keyword's name with another arity. */
static const fy_relation *misshapen(const fy_program *program, const fy_relation *keyword) {
    for (size_t i = 0; i < program->relations.count; i++) {
        const fy_relation *relation = program->relations.items[i];
        if (relation->name == keyword->name && relation->rules.count > 0 && !relation->in_play)
            return relation;
    }
    return NULL;
}

static void report_no_role(const fy_analysis *analysis) {
    const fy_program *program = analysis->program;
    fy_spelling spelling = {.typed = "role"};
    const fy_rule *nearest = program->rules.count > 0 ? program->rules.items[0] : NULL;
    for (size_t i = 0; i < program->rules.count; i++)
        if (fy_spelling_consider(&spelling, program->rules.items[i]->relation->name->name))
            nearest = program->rules.items[i];
    static const char *const examples[] = {
        [FY_SYNTAX_PROLOG] = "role(player).", [FY_SYNTAX_KIF] = "(role player)", [FY_SYNTAX_INFIX] = "role(player)"};
    fy_suggest(
        fy_report_error(analysis->diagnostics, nearest ? nearest->head_span : FY_NOWHERE, "the game has no role"),
        "name each player with a fact such as `%s`", examples[program->syntax]);
}

static bool starts_with_control(const fy_program *program) {
    const fy_rule_vector *rules = &program->keywords[FY_INIT]->rules;
    for (size_t i = 0; i < rules->count; i++)
        if (fy_term_is(rules->items[i]->head->args[0], "control", 1))
            return true;
    return false;
}

static void report_arity(const fy_analysis *analysis, const fy_relation *wrong, const char *arguments) {
    const fy_program *program = analysis->program;
    fy_error *error = fy_report_error(analysis->diagnostics, wrong->rules.items[0]->head_span,
                                      "`%s` takes %s, but has %u here", wrong->name->name, arguments, wrong->arity);
    if (wrong->name == program->keywords[FY_LEGAL]->name && wrong->arity == 1 && starts_with_control(program))
        fy_suggest(error, "control/1 takes turns by itself only in a game with `::` rules: name the role, test that "
                          "it is in control, and give the others noop");
}

static void check_arities(const fy_analysis *analysis) {
    static const struct {
        fy_keyword keyword;
        const char *arguments;
    } shapes[] = {
        {FY_ROLE, "one argument, a player"},
        {FY_INIT, "one argument, a fact"},
        {FY_LEGAL, "two arguments, a role and a move"},
        {FY_NEXT, "one argument, a fact"},
        {FY_GOAL, "two arguments, a role and a score"},
        {FY_TERMINAL, "no arguments"},
    };
    const fy_program *program = analysis->program;
    for (size_t i = 0; i < FY_COUNT(shapes); i++) {
        const fy_relation *keyword = program->keywords[shapes[i].keyword];
        const fy_relation *wrong = keyword->rules.count == 0 ? misshapen(program, keyword) : NULL;
        if (wrong)
            report_arity(analysis, wrong, shapes[i].arguments);
        else if (keyword->rules.count == 0 && shapes[i].keyword == FY_ROLE)
            report_no_role(analysis);
    }
}

bool fy_check_keywords(const fy_analysis *analysis) {
    check_arities(analysis);
    return check_dependence(analysis);
}
