/* Tells the syntaxes apart by content. */
#ifndef FY_SYNTAX_PARSER_DETECT_H
#define FY_SYNTAX_PARSER_DETECT_H

#include "syntax/source.h"
#include "syntax/tree.h"

fy_syntax fy_detect_syntax(const char *text);

/* Reports a text that is a web page, or the like, rather than rules. */
fy_status fy_refuse_markup(const fy_source *source, uint32_t start, fy_diagnostics *diagnostics);

#endif
