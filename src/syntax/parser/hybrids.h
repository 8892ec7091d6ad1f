/* Text that parses, but probably not as its author meant, because it has the habits of another syntax. */
#ifndef FY_SYNTAX_PARSER_HYBRIDS_H
#define FY_SYNTAX_PARSER_HYBRIDS_H

#include "syntax/source.h"
#include "syntax/tree.h"

void fy_warn_of_hybrids(const fy_source *source, const fy_tree *tree, fy_diagnostics *diagnostics);

#endif
