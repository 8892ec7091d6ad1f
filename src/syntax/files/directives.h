/* The Prolog directives that read another file: include, ensure_loaded, use_module and consult. */
#ifndef FY_SYNTAX_FILES_DIRECTIVES_H
#define FY_SYNTAX_FILES_DIRECTIVES_H

#include "syntax/parser/reader.h"

/* The argument of a goal that names the files to read, or NULL if it is no such goal. */
fy_node *fy_files_named_by(fy_node *goal);
/* Replaces *path by that of the file that a name in such a goal means in the file `namer`. False if there is no such
 * file, and *path is then empty if the name could be none. */
bool fy_find_named_file(fy_text *path, const char *namer, const fy_node *name);
/* The part that was read for a name in such a goal, or 0 if there is none. */
size_t fy_part_named_by(const fy_source *source, const fy_node *name);

/* If `sentence` is such a directive, adds the sentences of its files to the tree. */
void fy_read_named_files(fy_reader *reader, fy_node *sentence);

#endif
