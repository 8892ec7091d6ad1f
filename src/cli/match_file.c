#include "cli/match_file.h"

#include "json/match.h"

#include <errno.h>

fy_status fy_match_file_open(fy_match_file *file, const char *path, const fy_game *game, fy_error *error) {
    *file = (fy_match_file){.stream = path ? fopen(path, "r") : stdin, .name = path ? path : "<stdin>", .game = game};
    return file->stream ? FY_OK
                        : fy_fail(error, FY_INVALID, FY_NOWHERE, "cannot read %s: %s", file->name, strerror(errno));
}

void fy_match_file_close(fy_match_file *file) {
    if (file->stream != stdin)
        fclose(file->stream);
    free(file->line.state.items);
    free(file->line.does.items);
    free(file->bytes);
}

fy_status fy_match_file_read(fy_match_file *file, fy_error *error) {
    for (;;) {
        ssize_t length = getline(&file->bytes, &file->capacity, file->stream);
        file->line_number++;
        file->ended = length < 0;
        if (file->ended)
            return feof(file->stream) ? FY_OK
                                      : fy_fail(error, FY_INVALID, FY_NOWHERE, "cannot read: %s", strerror(errno));
        const char *text = file->bytes + (strncmp(file->bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
        length -= text - file->bytes;
        if (strspn(text, " \t\r\n") != (size_t)length)
            return fy_record_parse(&file->line, file->game, text, (size_t)length, error);
    }
}

fy_exit fy_match_file_complain(const fy_match_file *file, const fy_error *error) {
    char place[4200];
    snprintf(place, sizeof place, "%s:%zu:1", file->name, file->line_number);
    return fy_complain_about(place, error);
}
