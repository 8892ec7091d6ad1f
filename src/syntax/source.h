/* A rule text, decoded from however it was saved into clean UTF-8 with LF line ends. Spans index into it.
 * Further files follow the first in the same text, each after a NUL and a line end, so a span also tells its file. */
#ifndef FY_SYNTAX_SOURCE_H
#define FY_SYNTAX_SOURCE_H

#include "base/diagnostics.h"
#include "base/text.h"

enum { FY_MAX_SOURCE_BYTES = 64 << 20 };

typedef enum {
    FY_PART_GIVEN,    /* The first, or more rules that the user names beside it. */
    FY_PART_INCLUDED, /* As though its text stood in place of the directive. */
    FY_PART_LOADED,   /* By ensure_loaded or use_module: once, and with relations of its own. */
    FY_PART_DATA,     /* Not rules at all. */
} fy_part_kind;

/* Tells one file from another under any name. */
typedef struct {
    bool is_file; /* It was read from a path or standard input, and so may name other files. */
    uint64_t device, inode;
} fy_file_identity;

typedef struct {
    char *name;
    fy_file_identity identity;
    fy_part_kind kind;
    fy_span named_at; /* In the directive, if there is one. */
    fy_span span;
    bool unreadable;
} fy_source_part;

/* What an editor holds in place of the files on the disk. */
typedef struct {
    const fy_text *(*text_of)(const void *context, const char *path); /* It may give NULL, or be NULL. */
    const void *context;
} fy_unsaved_files;

typedef struct {
    char *name; /* For messages. */
    char *text; /* Ends in NUL. */
    size_t size;
    fy_u32_vector line_starts;
    fy_file_identity identity;
    FY_VECTOR(fy_source_part) more; /* The parts after the first. */
    fy_unsaved_files unsaved;
} fy_source;

/* A file, or else `size` bytes in memory. */
typedef struct {
    const char *path; /* "-" is standard input. */
    const char *text;
    size_t size;
} fy_text_input;

typedef struct {
    uint32_t line, column; /* From 1, in characters. Line 0 means no location. */
    const char *file;      /* The name of the part. Borrowed. */
    size_t part;
} fy_location;

/* Both leave *source fit for fy_source_free and for rendering, even when they fail. The path "-" is standard input. */
fy_status fy_source_decode(fy_source *source, const char *name, const char *bytes, size_t size,
                           fy_diagnostics *diagnostics);
fy_status fy_source_read(fy_source *source, const char *path, fy_diagnostics *diagnostics);
/* The same, and leaves the file as it was saved in *bytes, which the caller frees. */
fy_status fy_source_read_bytes(fy_source *source, const char *path, fy_text *bytes, fy_diagnostics *diagnostics);
/* Either of the above. `name` is for bytes in memory. */
fy_status fy_source_open(fy_source *source, const fy_text_input *input, const char *name, fy_unsaved_files unsaved,
                         fy_diagnostics *diagnostics);
void fy_source_free(fy_source *source);

/* Appends a part, which moves `text`. `name` is for bytes in memory. What keeps it from being read is reported at
 * `named_at`, if that is somewhere. */
fy_status fy_source_add(fy_source *source, const fy_text_input *input, const char *name, fy_part_kind kind,
                        fy_span named_at, fy_diagnostics *diagnostics);

/* Parts are numbered from 0, up to and including `more.count`. */
fy_source_part fy_source_get(const fy_source *source, size_t part);
size_t fy_source_part_at(const fy_source *source, uint32_t offset);
/* Whether one offset is read before another, when each file is read where it is named. */
bool fy_source_precedes(const fy_source *source, uint32_t left, uint32_t right);

fy_file_identity fy_identify_file(const char *path); /* Zeroed if there is none. */
/* Whether some part of the rules is that file. */
bool fy_source_has_file(const fy_source *source, fy_file_identity file);

static inline bool fy_same_file(fy_file_identity left, fy_file_identity right) {
    return left.is_file && right.is_file && left.device == right.device && left.inode == right.inode;
}

fy_location fy_source_locate(const fy_source *source, fy_span span);

#endif
