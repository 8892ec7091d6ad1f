#define _XOPEN_SOURCE 700 /* NOLINT: the C library's switch for realpath. */
#include "cli/files.h"

#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static fy_status give_up(fy_draft *draft, fy_error *error) {
    fy_fail(error, FY_INVALID, FY_NOWHERE, "cannot write %s: %s", draft->path, strerror(errno ? errno : EIO));
    fy_draft_discard(draft);
    return FY_INVALID;
}

static mode_t mode_for_new_files(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Beside the target, since a rename cannot cross file systems. */
static FILE *open_temporary(fy_draft *draft, mode_t mode) {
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

fy_status fy_draft_open(fy_draft *draft, const char *path, fy_error *error) {
    *draft = (fy_draft){.path = path};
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

fy_status fy_draft_commit(fy_draft *draft, fy_error *error) {
    if (fflush(draft->stream) != 0 || ferror(draft->stream))
        return give_up(draft, error);
    if (draft->temporary && (fsync(fileno(draft->stream)) != 0 || rename(draft->temporary, draft->target) != 0))
        return give_up(draft, error);
    free(draft->temporary);
    draft->temporary = NULL;
    fy_draft_discard(draft);
    return FY_OK;
}

void fy_draft_discard(fy_draft *draft) {
    if (draft->stream)
        fclose(draft->stream);
    if (draft->temporary)
        unlink(draft->temporary);
    free(draft->temporary);
    free(draft->target);
    *draft = (fy_draft){0};
}

fy_status fy_write_file(const char *path, const void *bytes, size_t size, fy_error *error) {
    fy_draft draft;
    FY_TRY(fy_draft_open(&draft, path, error));
    if (size > 0)
        fwrite(bytes, 1, size, draft.stream);
    return fy_draft_commit(&draft, error);
}
