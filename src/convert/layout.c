/* A short rule goes on one line, and any other has a line for each goal. */
#include "convert/converter.h"

#include "syntax/print.h"

#include <string.h>

enum { LINE_WIDTH = 100, MOST_GOALS_ON_A_LINE = 2 };

typedef struct {
    const char *open, *neck, *between, *close; /* Of a rule. */
    const char *open_or, *between_or, *close_or;
} punctuation;

static const punctuation on_one_line[] = {
    [FY_SYNTAX_PROLOG] = {"", " :- ", ", ", ".", "(", " ; ", ")"},
    [FY_SYNTAX_KIF] = {"(<= ", " ", " ", ")", "(or ", " ", ")"},
    [FY_SYNTAX_INFIX] = {"", " :- ", " & ", "", "(", " | ", ")"},
};

static const punctuation on_many_lines[] = {
    [FY_SYNTAX_PROLOG] = {"", " :-\n    ", ",\n    ", ".", "(   ", "\n    ;   ", "\n    )"},
    [FY_SYNTAX_KIF] = {"(<= ", "\n    ", "\n    ", ")", "(or ", "\n        ", ")"},
    [FY_SYNTAX_INFIX] = {"", " :-\n    ", " &\n    ", "", "(", " |\n     ", ")"},
};

/* Steps through the operands of a connective: KIF has them side by side, and the others nest to the right. */
typedef struct {
    const fy_term *rest;
    const char *connective;
    bool nested;
    uint32_t position;
} operands;

static operands operands_of(const fy_converter *converter, const fy_term *goal, const char *connective) {
    return (operands){goal, connective, converter->target != FY_SYNTAX_KIF, 0};
}

static bool is_joined(const fy_term *goal, const char *connective) {
    return goal->arity >= 2 && fy_term_is(goal, connective, goal->arity);
}

static const fy_term *next_operand(operands *from) {
    const fy_term *whole = from->rest;
    if (!whole || !is_joined(whole, from->connective)) {
        from->rest = NULL;
        return whole;
    }
    if (!from->nested)
        return from->position < whole->arity ? whole->args[from->position++] : NULL;
    from->rest = whole->args[1];
    return whole->args[0];
}

static void write_term(const fy_converter *converter, const fy_term *term, fy_text *out) {
    fy_print_term(out, term, converter->target, converter->variable_names);
}

static void write_disjunction(const fy_converter *converter, const fy_term *goal, const punctuation *marks,
                              fy_text *out) {
    operands branches = operands_of(converter, goal, converter->dialect->disjunction);
    const char *lead = marks->open_or;
    for (const fy_term *branch; (branch = next_operand(&branches)); lead = marks->between_or) {
        fy_text_add(out, lead);
        write_term(converter, branch, out);
    }
    fy_text_add(out, marks->close_or);
}

static void write_goal(const fy_converter *converter, const fy_term *goal, fy_text *out) {
    if (!is_joined(goal, converter->dialect->disjunction)) {
        write_term(converter, goal, out);
        return;
    }
    size_t start = out->length;
    write_disjunction(converter, goal, &on_one_line[converter->target], out);
    if (out->length - start <= LINE_WIDTH - strlen("    ,"))
        return;
    fy_text_truncate(out, start);
    write_disjunction(converter, goal, &on_many_lines[converter->target], out);
}

/* Returns the number of goals. */
static size_t write_rule(const fy_converter *converter, fy_clause clause, const punctuation *marks, fy_text *out) {
    fy_text_add(out, marks->open);
    write_term(converter, clause.head, out);
    operands goals = operands_of(converter, clause.body, converter->dialect->conjunction);
    size_t count = 0;
    for (const fy_term *goal; (goal = next_operand(&goals)); count++) {
        fy_text_add(out, count == 0 ? marks->neck : marks->between);
        write_goal(converter, goal, out);
    }
    return count;
}

void fy_write_clause(const fy_converter *converter, fy_clause clause, fy_text *out) {
    const punctuation *marks = &on_one_line[converter->target];
    size_t start = out->length;
    if (!clause.body) {
        write_term(converter, clause.head, out);
    } else if (write_rule(converter, clause, marks, out) > MOST_GOALS_ON_A_LINE || out->length - start >= LINE_WIDTH) {
        fy_text_truncate(out, start);
        write_rule(converter, clause, &on_many_lines[converter->target], out);
    }
    if (clause.body || converter->target == FY_SYNTAX_PROLOG)
        fy_text_add(out, marks->close);
}
