/* What an author asks of rules: their faults, the reasons for an answer, the worth of each move, and how a state looks.
 * The conventions are those of <ferry/ferry.h>. Each result is lent until the same function is next called on the
 * machine, whose options, budget and cancel function apply. */
#ifndef FERRY_WORKBENCH_H
#define FERRY_WORKBENCH_H

#include <ferry/ferry.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ferry_finding ferry_finding;
struct ferry_finding {
    const ferry_finding *next;
    const ferry_report *report;    /* Its first entry is the finding, and any others are notes on it. */
    bool played;                   /* It was met in play, at the end of `line`. */
    size_t length;                 /* In joint moves. */
    const ferry_term *const *line; /* By ply, then role. */
};

typedef struct {
    const ferry_finding *first; /* In the order of the file. NULL if nothing was found. */
    bool exhaustive;            /* Every state that play can reach was seen. */
    uint64_t states;            /* Seen. */
    const char *json;           /* All that `ferry check --json` prints. */
} ferry_findings;

/* Reads the rules, and plays them from a state, for 10 seconds unless the machine has a time limit. A check that is
 * cancelled or spends its budget gives what it has found so far. */
FERRY_API ferry_status ferry_check(ferry_machine *machine, const ferry_state *start, const ferry_findings **findings,
                                   ferry_error *error);

typedef struct ferry_reason ferry_reason;
struct ferry_reason {
    const ferry_reason *next, *first_child;
    const char *text;   /* In the rules' own syntax. */
    const char *remark; /* Or "". */
    uint32_t line;      /* Of the rule that it names, or 0. */
    bool is_goal;       /* Otherwise it is a heading or a note, and neither holds nor fails. */
    bool holds;
    bool unfinished;  /* There is more to say about it: explain its text to go on. */
    const char *file; /* That `line` is in, as in a diagnostic. */
};

typedef struct {
    bool holds;
    const ferry_reason *first;
    const char *text; /* The tree as the ferry program prints it. */
} ferry_explanation;

/* Why a goal, written as for ferry_query, holds or fails: a proof of its first answer, or else each rule that might
 * have applied with the condition that stopped it. */
FERRY_API ferry_status ferry_explain(ferry_machine *machine, const ferry_state *state, const char *goal,
                                     const ferry_explanation **explanation, ferry_error *error);

typedef struct ferry_hint ferry_hint;
struct ferry_hint {
    const ferry_hint *next;
    const ferry_term *move;
    double value;      /* The role's goal after best play or, where the search left off, an estimate. */
    bool proven;       /* No deeper search could change `value`. */
    uint32_t distance; /* The moves that best play takes to end, this one included, if that is proven. Otherwise 0. */
};

/* A role's moves, the best first, after 3 seconds unless the machine has a time limit. If others choose too, a move is
 * worth the least that they can leave it. FERRY_ERR_INVALID if no joint move can be made. */
FERRY_API ferry_status ferry_hints(ferry_machine *machine, const ferry_state *state, size_t role,
                                   const ferry_hint **best, ferry_error *error);

/* The texts come from the rules. Control characters are spelled out, but markup is not escaped. */
typedef struct {
    const char *text;                /* Whole lines, as the ferry program draws them. */
    size_t rows, columns;            /* Both 0 if there is no board. */
    const char *const *cells;        /* By row, then column. An empty cell is NULL. */
    const char *const *row_names;    /* NULL if they would tell the reader nothing. */
    const char *const *column_names; /* Likewise. */
    ferry_terms other_facts;         /* Those that the board does not show, unless view/3 drew it. */
} ferry_drawing;

/* A state as view/3 draws it or, without that, on whatever board its facts suggest. */
FERRY_API ferry_status ferry_draw(ferry_machine *machine, const ferry_state *state, const ferry_drawing **drawing,
                                  ferry_error *error);

/* The rules in FERRY_SYNTAX_PROLOG or FERRY_SYNTAX_KIF. FERRY_ERR_INVALID if play needs what that cannot express. */
FERRY_API ferry_status ferry_convert(ferry_machine *machine, ferry_syntax syntax, const char **text,
                                     ferry_error *error);

#ifdef __cplusplus
}
#endif

#endif
