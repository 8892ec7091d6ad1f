/* From text to trees, in any of the three syntaxes. */
#ifndef FY_SYNTAX_PARSE_H
#define FY_SYNTAX_PARSE_H

#include "syntax/source.h"
#include "syntax/tree.h"

/* Parses rules, recovering from errors so as to report several, and adds the files that they name to the source. Only
 * a part that is itself a file may name one. Free *tree whatever the result. */
fy_status fy_parse_files(fy_source *source, fy_syntax syntax, fy_terms *terms, fy_tree *tree,
                         fy_diagnostics *diagnostics);
/* The same, but it reads no file: it follows a directive only to a part that the source has already. */
fy_status fy_parse_rules(const fy_source *source, fy_syntax syntax, fy_terms *terms, fy_tree *tree,
                         fy_diagnostics *diagnostics);

/* Makes the operators and the double quotes that a file has declared those of later phrases, and of printing. False
 * when memory runs out. */
bool fy_adopt_notation(fy_terms *terms, const fy_tree *tree);

/* Parses what someone types at a prompt: any number of terms or goals one after another, with no full stop needed.
 * Each becomes a sentence of *tree. `syntax` is a game's, so not FY_SYNTAX_DETECT. */
fy_status fy_parse_phrases(const fy_source *source, fy_syntax syntax, fy_terms *terms, fy_tree *tree,
                           fy_diagnostics *diagnostics);

/* Reads one ground term in the prefix form that fy_print_prefix writes for a game in `syntax`. */
fy_status fy_parse_prefix(const char *text, size_t length, fy_syntax syntax, fy_terms *terms, const fy_term **term,
                          fy_error *error);

/* The term that a tree without variables stands for. FY_INVALID if it has one. */
fy_status fy_node_ground_term(const fy_node *node, fy_terms *terms, const fy_term **term, fy_error *error);

const char *fy_syntax_name(fy_syntax syntax);

#endif
