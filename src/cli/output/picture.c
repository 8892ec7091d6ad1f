/* The programs run in a folder of our own, and are given only relative names of our own: apngasm takes a path for a
 * printf format, and copies it into a short buffer. */
#include "cli/output/picture.h"

#include "cli/limits/interrupt.h"
#include "cli/output/console.h"
#include "cli/output/files.h"
#include "cli/output/tool.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <strings.h>
#include <unistd.h>

static const char *const formats[] = {"dot", "svg", "png", "pdf"};

/* In inches. A larger picture is scaled down, since a bitmap of it could take gigabytes. */
static const char largest_bitmap[] = "-Gsize=150,80";

static const char source_name[] = "graph.dot", picture_name[] = "picture";

typedef struct {
    char text[PATH_MAX];
} path;

typedef struct {
    fy_chart *chart;
    char folder[PATH_MAX - 32];
} picture_job;

const char *fy_picture_format(const char *name) {
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < FY_COUNT(formats); i++)
        if (strcasecmp(extension + 1, formats[i]) == 0)
            return formats[i];
    return extension && strcasecmp(extension, ".gv") == 0 ? formats[0] : NULL;
}

static path file_in(const picture_job *self, const char *name) {
    path file;
    snprintf(file.text, sizeof file.text, "%s/%s", self->folder, name);
    return file;
}

static fy_status run(const picture_job *self, const char *package, const char *const *arguments, fy_error *error) {
    path log = file_in(self, "log");
    return fy_run_tool(&(fy_tool){arguments, package, self->folder, log.text}, self->chart->options.budget, error);
}

static fy_status draw(const picture_job *self, size_t round, const char *format, const char *picture, fy_error *error) {
    path source = file_in(self, source_name);
    fy_text text = {0};
    fy_status status = fy_chart_dot(self->chart, round, &text, error);
    if (status == FY_OK)
        status = fy_write_file(source.text, text.bytes, text.length, error);
    fy_text_free(&text);
    FY_TRY(status);
    const char *size = strcmp(format, "png") == 0 ? largest_bitmap : NULL;
    return run(self, "graphviz", (const char *[]){"dot", "-T", format, "-o", picture, source_name, size, NULL}, error);
}

/* Given the first frame, apngasm finds the others by their numbers. Each is shown for 1/1 seconds. */
static fy_status animate(const picture_job *self, fy_error *error) {
    for (size_t round = 0; round < self->chart->rounds.count; round++) {
        char frame[24];
        snprintf(frame, sizeof frame, "frame%03u.png", (unsigned)round);
        fy_progress("drawing frame %zu of %zu", round + 1, self->chart->rounds.count);
        FY_TRY(draw(self, round, "png", frame, error));
    }
    return run(self, "apngasm", (const char *[]){"apngasm", picture_name, "frame000.png", "1", "1", "-z0", NULL},
               error);
}

static fy_status copy(const path *picture, FILE *stream, fy_error *error) {
    FILE *source = fopen(picture->text, "rb");
    char bytes[BUFSIZ];
    size_t total = 0;
    for (size_t count = 0; source && (count = fread(bytes, 1, sizeof bytes, source)) > 0; total += count)
        fwrite(bytes, 1, count, stream);
    bool whole = source && !ferror(source) && total > 0;
    if (source)
        fclose(source);
    return whole ? FY_OK : fy_fail(error, FY_INVALID, FY_NOWHERE, "the drawing program made no picture");
}

static void clear_away(const picture_job *self) {
    DIR *folder = opendir(self->folder);
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    if (folder)
        closedir(folder);
    rmdir(self->folder);
}

static fy_status write_dot(fy_chart *chart, FILE *stream, fy_error *error) {
    fy_text text = {0};
    fy_status status = fy_chart_dot(chart, chart->rounds.count - 1, &text, error);
    if (status == FY_OK)
        fy_write(stream, text.bytes, text.length);
    fy_text_free(&text);
    return status;
}

static fy_status write_through_programs(fy_chart *chart, const char *format, FILE *stream, fy_error *error) {
    picture_job self = {.chart = chart};
    const char *temporary = getenv("TMPDIR");
    if (!temporary || *temporary != '/')
        temporary = "/tmp";
    snprintf(self.folder, sizeof self.folder, "%s/ferry-XXXXXX", temporary);
    if (!mkdtemp(self.folder))
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "cannot make a folder in %s: %s", temporary, strerror(errno));
    path picture = file_in(&self, picture_name);
    fy_progress("laying out %s nodes", fy_grouped(chart->graph.nodes.count).text);
    fy_status status = chart->options.every_round ? animate(&self, error)
                                                  : draw(&self, chart->rounds.count - 1, format, picture_name, error);
    fy_progress_clear();
    if (status == FY_OK)
        status = copy(&picture, stream, error);
    clear_away(&self);
    return status;
}

fy_status fy_write_picture(fy_chart *chart, const char *format, FILE *stream, fy_error *error) {
    if (strcmp(format, "dot") == 0)
        return write_dot(chart, stream, error);
    fy_hold_signals();
    fy_status status = write_through_programs(chart, format, stream, error);
    fy_release_signals();
    return status;
}
