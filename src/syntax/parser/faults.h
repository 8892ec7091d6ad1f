/* Says what is wrong with a text that does not parse, in terms of what its author probably did. */
#ifndef FY_SYNTAX_PARSER_FAULTS_H
#define FY_SYNTAX_PARSER_FAULTS_H

#include "syntax/parser/reader.h"

/* Reports an error, unless the reader is skipping. `help` may be NULL. */
void fy_fault(fy_reader *reader, fy_span span, const char *help, const char *format, ...) FY_PRINTF(4);

/* The parser cannot take the latest token. */
void fy_fault_unexpected(fy_reader *reader);
/* The latest match starts with a character that has no place in the syntax. */
void fy_fault_character(fy_reader *reader);
/* Reports the first control character or curly quote in the latest match, if there is one. */
void fy_fault_odd_characters(fy_reader *reader);
/* The sentence is over, but a bracket is still open. */
void fy_fault_unclosed(fy_reader *reader, size_t open_count);

/* Whether the latest token, read while skipping, starts a sentence. */
bool fy_starts_sentence(const fy_reader *reader);

/* Whether `span` is first on its line, and no further in than the first sentence. */
bool fy_at_margin(const fy_reader *reader, fy_span span);

/* The number of blanks before `offset` on its line, or FY_MID_LINE if something else is there. */
#define FY_MID_LINE UINT32_MAX
uint32_t fy_indentation(const fy_source *source, uint32_t offset);

static inline char fy_closer_of(const fy_reader *reader, fy_span opener) {
    char bracket = reader->source->text[opener.end - 1];
    return (char)(bracket == '[' ? ']' : bracket == '{' ? '}' : ')');
}

#endif
