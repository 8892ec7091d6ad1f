#define _XOPEN_SOURCE 700 /* NOLINT: the C library's switch for realpath. */
#include "cli/files.h"

#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static fy_status give_up(fy_new_file *draft, fy_error *error) {
    fy_fail(error, FY_INVALID, FY_NOWHERE, "cannot write %s: %s", draft->path, strerror(errno ? errno : EIO));
    fy_new_file_discard(draft);
    return FY_INVALID;
}

static mode_t mode_for_new_files(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Beside the target, since a rename cannot cross file systems. */
static FILE *open_temporary(fy_new_file *draft, mode_t mode) {
    fy_text name = {0};
    fy_text_format(&name, "%s.XXXXXX", draft->target);
    int descriptor = name.failed ? -1 : mkstemp(name.bytes);
    if (descriptor < 0) {
        fy_text_free(&name);
        return NULL;
    }
    draft->temporary = name.bytes;
    fchmod(descriptor, mode);
    FILE *stream = fdopen(descriptor, "w");
    if (!stream)
        close(descriptor);
    return stream;
}

fy_status fy_new_file_open(fy_new_file *draft, const char *path, fy_error *error) {
    *draft = (fy_new_file){.path = path};
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) {
        draft->stream = fopen(path, "w");
    } else if (!exists || access(path, W_OK) == 0) {
        draft->target = exists ? realpath(path, NULL) : strdup(path);
        if (draft->target)
            draft->stream = open_temporary(draft, exists ? earlier.st_mode & 0777 : mode_for_new_files());
    }
    return draft->stream ? FY_OK : give_up(draft, error);
}

fy_status fy_new_file_commit(fy_new_file *draft, fy_error *error) {
    if (fflush(draft->stream) != 0 || ferror(draft->stream))
        return give_up(draft, error);
    if (draft->temporary && (fsync(fileno(draft->stream)) != 0 || rename(draft->temporary, draft->target) != 0))
        return give_up(draft, error);
    free(draft->temporary);
    draft->temporary = NULL;
    fy_new_file_discard(draft);
    return FY_OK;
}

void fy_new_file_discard(fy_new_file *draft) {
    if (draft->stream)
        fclose(draft->stream);
    if (draft->temporary)
        unlink(draft->temporary);
    free(draft->temporary);
    free(draft->target);
    *draft = (fy_new_file){0};
}

fy_status fy_write_file(const char *path, const void *bytes, size_t size, fy_error *error) {
    fy_new_file draft;
    FY_TRY(fy_new_file_open(&draft, path, error));
    if (size > 0)
        fwrite(bytes, 1, size, draft.stream);
    return fy_new_file_commit(&draft, error);
}
