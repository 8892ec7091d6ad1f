#include "syntax/files/directives.h"

#include "syntax/parser/faults.h"

#include <sys/stat.h>

enum { MOST_FILES = 1000, DEEPEST = 64 };

fy_node *fy_files_named_by(fy_node *goal) {
    if (goal->kind == FY_NODE_LIST)
        return goal;
    bool names = fy_node_has_form(goal, "include", 1) || fy_node_has_form(goal, "ensure_loaded", 1) ||
                 fy_node_has_form(goal, "consult", 1) || fy_node_has_form(goal, "use_module", 1) ||
                 fy_node_has_form(goal, "use_module", 2);
    return names ? goal->children[0] : NULL;
}

size_t fy_part_named_by(const fy_source *source, const fy_node *name) {
    for (size_t i = 0; i < source->more.count; i++)
        if (source->more.items[i].named_at.end > 0 && source->more.items[i].named_at.start == name->span.start)
            return i + 1;
    return 0;
}

/* An atom, a string, or a path of them such as levels/easy. */
static bool spell_path(fy_text *path, const fy_node *name) {
    if (fy_node_has_form(name, "/", 2)) {
        bool spelt = spell_path(path, name->children[0]);
        fy_text_add_char(path, '/');
        return spelt && spell_path(path, name->children[1]);
    }
    if (name->kind != FY_NODE_CONSTANT || name->symbol->kind == FY_INTEGER || fy_is_nil(name->symbol))
        return false;
    fy_text_add(path, name->symbol->name);
    return true;
}

/* Only a regular file will do, since a pipe or a device could keep loading waiting for ever. */
static bool complete_path(fy_text *path) {
    static const char *const extensions[] = {".pl", "", ".gdl", ".prolog"};
    size_t length = path->length;
    for (size_t i = 0; i < FY_COUNT(extensions); i++) {
        struct stat status;
        fy_text_add(path, extensions[i]);
        if (stat(fy_text_string(path), &status) == 0 && S_ISREG(status.st_mode))
            return true;
        fy_text_truncate(path, length);
    }
    return false;
}

bool fy_find_named_file(fy_text *path, const char *namer, const fy_node *name) {
    const char *slash = strrchr(namer, '/');
    fy_text_truncate(path, 0);
    if (!spell_path(path, name) || path->length == 0) {
        fy_text_truncate(path, 0);
        return false;
    }
    if (path->bytes[0] != '/') {
        fy_text_truncate(path, 0);
        fy_text_add_bytes(path, namer, slash ? (size_t)(slash - namer) + 1 : 0);
        spell_path(path, name);
    }
    return strcmp(fy_text_string(path), "-") != 0 && complete_path(path);
}

/* Leaves the path in the reader's `spelling`, or reports why there is none. */
static bool find_file(fy_reader *reader, const fy_node *name) {
    fy_text *path = &reader->spelling;
    if (fy_find_named_file(path, fy_source_get(reader->source, reader->part).name, name))
        return true;
    if (!path->failed && path->length == 0)
        fy_fault(reader, name->span, "write it in single quotes, as in 'levels/easy.pl'",
                 "this is not the name of a file");
    else if (!path->failed)
        fy_fault(reader, name->span, "a path starts from the folder of the file that names it", "there is no file %s",
                 path->bytes);
    return false;
}

/* Whether one more file may be read at this point. */
static bool admits(fy_reader *reader, const fy_node *name, fy_file_identity file) {
    const fy_source *source = reader->source;
    size_t depth = 0;
    for (size_t number = reader->part;; depth++) {
        fy_source_part part = fy_source_get(source, number);
        if (fy_same_file(part.identity, file)) {
            fy_fault(reader, name->span, "remove one of the directives in the cycle",
                     "this is a cycle: %s is already being read", part.name);
            return false;
        }
        if (part.named_at.end == 0)
            break;
        number = fy_source_part_at(source, part.named_at.start);
    }
    if (depth < DEEPEST && source->more.count < MOST_FILES)
        return true;
    fy_error error;
    fy_fail(&error, FY_LIMIT, name->span, "a game may read %d files, nested %d deep, and this passes the limit",
            MOST_FILES, DEEPEST);
    fy_report(reader->diagnostics, &error);
    reader->failed = true;
    return false;
}

static void add_file(fy_reader *reader, fy_node *name, fy_part_kind kind) {
    bool found = find_file(reader, name);
    if (reader->spelling.failed)
        fy_reader_out_of_memory(reader);
    if (!found)
        return;
    fy_text_input input = {.path = reader->spelling.bytes};
    fy_file_identity file = fy_identify_file(input.path);
    name->loaded = true;
    if ((kind == FY_PART_LOADED && fy_source_has_file(reader->source, file)) || !admits(reader, name, file))
        return;
    reader->failed |= fy_source_add(reader->growing, &input, NULL, kind, name->span, reader->diagnostics) != FY_OK;
}

static void read_files(fy_reader *reader, fy_node *name, fy_part_kind kind) {
    for (uint32_t i = 0; name->kind == FY_NODE_LIST && i + 1 < name->count; i++)
        read_files(reader, name->children[i], kind);
    /* After a limit or a failed allocation, no more is read. */
    fy_status status = reader->diagnostics->status;
    if (name->kind == FY_NODE_LIST || fy_node_has_form(name, "library", 1) ||
        (status != FY_OK && status != FY_INVALID) || reader->diagnostics->omitted > 0)
        return;
    if (reader->growing && fy_source_get(reader->source, reader->part).identity.is_file)
        add_file(reader, name, kind);
    size_t part = fy_part_named_by(reader->source, name);
    if (part == 0)
        return;
    fy_quoting quoting = reader->tree->quoting;
    reader->failed |= fy_parse_part(reader, part) != FY_OK;
    if (kind == FY_PART_LOADED)
        reader->tree->quoting = quoting;
}

static void read_directive(fy_reader *reader, fy_node *goal) {
    fy_node *names = fy_files_named_by(goal);
    if (names)
        read_files(reader, names, fy_node_named(goal, "include") ? FY_PART_INCLUDED : FY_PART_LOADED);
    else if (fy_node_has_form(goal, "module", 2) && fy_source_get(reader->source, reader->part).kind == FY_PART_LOADED)
        reader->tree->quoting = FY_AS_STRING; /* A module does not inherit the flag. */
    for (uint32_t i = 0; fy_node_named(goal, ",") && i < goal->count; i++)
        read_directive(reader, goal->children[i]);
}

void fy_read_named_files(fy_reader *reader, fy_node *sentence) {
    if (fy_node_has_form(sentence, ":-", 1) || fy_node_has_form(sentence, "?-", 1))
        read_directive(reader, sentence->children[0]);
}
