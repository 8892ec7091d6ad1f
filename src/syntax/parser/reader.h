/* What the three scanners and parsers in grammar/ share: the tokens just read, the open brackets, and node building.
 *
 * Whatever a reader allocates is in an arena or in the reader itself. So when memory runs out or nesting passes its
 * limit, these functions leave by longjmp, as flex must anyway, and no grammar action has anything to check. */
#ifndef FY_SYNTAX_PARSER_READER_H
#define FY_SYNTAX_PARSER_READER_H

#include "syntax/operators.h"
#include "syntax/source.h"

#include <setjmp.h>

/* What a token does, in any syntax: enough to explain an error and to find the next sentence. */
typedef enum {
    FY_TOKEN_STOP, /* A full stop, or the start of the text. */
    FY_TOKEN_OPERAND,
    FY_TOKEN_OPEN, /* With its functor, if that is part of the token. */
    FY_TOKEN_CLOSE,
    FY_TOKEN_STRAY_CLOSE, /* It matches no open bracket. */
    FY_TOKEN_PREFIX,
    FY_TOKEN_BINARY, /* An operator or a separator. */
    FY_TOKEN_FAULT,  /* Already reported. */
    FY_TOKEN_END,
} fy_token_role;

typedef struct {
    fy_token_role role;
    fy_span span;
    fy_node *node; /* Of a name, a number, a variable or an operator. */
} fy_token;

typedef struct {
    fy_node *node;
    const fy_operator *operation;
} fy_operator_use;

typedef struct {
    fy_operator_use use; /* Empty at the start of a term. */
    size_t mark;         /* Of its operands so far. */
    uint32_t start;      /* Of their text. */
} fy_waiting_operator;

typedef union {
    fy_node *node;
    fy_operator_use use;
    size_t mark; /* Where a sequence of nodes starts in `pending`. */
} fy_token_value;

typedef struct fy_reader fy_reader;
typedef FY_VECTOR(fy_token) fy_token_vector;

/* As fy_parse_rules, and appends each token to *tokens unless that is NULL. */
fy_status fy_parse_tokens(const fy_source *source, fy_syntax syntax, fy_terms *terms, fy_tree *tree,
                          fy_token_vector *tokens, fy_diagnostics *diagnostics);

typedef struct {
    int (*start_scanner)(fy_reader *reader, void **scanner);
    int (*scan)(void *scanner);
    int (*parse)(fy_reader *reader);
} fy_grammar;

extern const fy_grammar fy_prolog_grammar, fy_kif_grammar, fy_infix_grammar;

struct fy_reader {
    const fy_source *source;
    const fy_grammar *grammar;
    fy_terms *terms;
    fy_tree *tree;
    fy_diagnostics *diagnostics;
    bool phrases;            /* Typed at a prompt, rather than a file of rules. */
    fy_token_vector *tokens; /* Where to list them, or NULL. */
    fy_source *growing;      /* `source`, if the files that it names are yet to be read; otherwise NULL. */
    size_t part;             /* Of the source: the one that is being read. */

    void *scanner;
    uint32_t fed;  /* How much of the text the scanner has been given. */
    fy_span match; /* What it matched last. */
    fy_token token, previous;
    FY_VECTOR(fy_span) brackets; /* The opening tokens that are not yet closed, outermost first. */
    uint32_t margin;             /* The indentation of the first sentence. */
    bool started;                /* A token has been read. */
    bool uses_stops;             /* A sentence has ended in a full stop. */
    bool in_rule;                /* A Prolog clause has had its :- and not yet its full stop. */
    bool skipping;               /* To the next sentence, in silence, after an error. */
    bool failed;
    uint32_t resume; /* Where the next sentence starts, if the error made that plain; otherwise 0. */

    FY_VECTOR(fy_node *) pending; /* The members of sequences that are not yet complete. */

    /* For Prolog's operators. */
    const fy_operator *operation; /* What the latest token is, if it is one. */
    FY_VECTOR(fy_waiting_operator) waiting;
    fy_node *operand; /* The latest, which no operator has taken yet. */
    fy_span operand_span;

    fy_text spelling;
    fy_arena scratch; /* For flex and bison. */
    jmp_buf abandon;
};

/* Reads another part into the same tree, with a reader of its own. */
fy_status fy_parse_part(const fy_reader *outer, size_t part);

static inline const char *fy_reader_text(const fy_reader *reader, fy_span span) {
    return reader->source->text + span.start;
}

static inline size_t fy_span_length(fy_span span) {
    return span.end - span.start;
}

_Noreturn void fy_reader_out_of_memory(fy_reader *reader);
_Noreturn void fy_reader_too_deep(fy_reader *reader, fy_span span);

/* For flex and bison. `old` is NULL, or an earlier result whose contents are kept. */
void *fy_reader_allocate(fy_reader *reader, void *old, size_t size);
size_t fy_reader_feed(fy_reader *reader, char *buffer, size_t room);
int fy_reader_next(fy_reader *reader, fy_token_value *value, fy_span *span);

/* For scanners: each records the latest match as a token or a comment, and returns `kind`. */
int fy_reader_token(fy_reader *reader, fy_token_role role, fy_node *node, int kind);
void fy_reader_comment(fy_reader *reader);
/* Whether the latest token can end a term, so that a binary operator may follow it. */
bool fy_reader_after_operand(const fy_reader *reader);

/* Leaves, at the latest match. */
fy_node *fy_reader_leaf(fy_reader *reader, fy_node_kind kind, const fy_term *symbol);
fy_node *fy_reader_name(fy_reader *reader, fy_node_kind kind, const char *name, size_t length);
/* A name of KIF or infix: an integer if it is spelt as one. */
fy_node *fy_reader_constant(fy_reader *reader, const char *name, size_t length);

/* For parsers. A sequence starts at a mark, grows by fy_reader_push, and is consumed by the node that it goes into. */
size_t fy_reader_push(fy_reader *reader, fy_node *node); /* Returns the node's mark. */
fy_node *fy_reader_compound(fy_reader *reader, fy_node *functor, size_t mark, fy_span span);
fy_node *fy_reader_chain(fy_reader *reader, const char *connective, size_t mark, fy_span span);
fy_node *fy_reader_list(fy_reader *reader, size_t mark, fy_node *tail, fy_span span); /* `tail` may be NULL. */
fy_node *fy_reader_operation(fy_reader *reader, fy_node *functor, fy_node *left, fy_node *right, fy_span span);
void fy_reader_sentence(fy_reader *reader, fy_node *sentence);

#endif
