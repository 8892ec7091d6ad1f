/* Diagnostics as people read them: `FILE:LINE:COLUMN: error: message`, the source line, a caret and the fix. */
#ifndef FY_SYNTAX_RENDER_H
#define FY_SYNTAX_RENDER_H

#include "syntax/source.h"

void fy_render_diagnostic(fy_text *out, const fy_source *source, const fy_diagnostic *diagnostic, bool colour);
void fy_render_diagnostics(fy_text *out, const fy_source *source, const fy_diagnostics *diagnostics, bool colour);

/* Appends text from a rule file with its control characters spelled out, so that it cannot drive a terminal. */
void fy_render_harmless(fy_text *out, const char *bytes, size_t length);

#endif
