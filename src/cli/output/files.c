#define _XOPEN_SOURCE 700 /* NOLINT: the C library's switch for realpath. */
#include "cli/output/files.h"

#include "base/text.h"
#include "cli/limits/interrupt.h"
#include "cli/output/inputs.h"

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

/* Beside the target, since a rename cannot cross file systems. Hold signals for as long as it has its name. */
static FILE *open_temporary(const char *target, fy_text *name) {
    const char *slash = strrchr(target, '/');
    fy_text_format(name, "%.*s.ferry-XXXXXX", slash ? (int)(slash + 1 - target) : 0, target);
    int descriptor = name->failed ? -1 : mkstemp(name->bytes);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (descriptor >= 0 && !stream) {
        close(descriptor);
        unlink(name->bytes);
    }
    return stream;
}

static FILE *open_nameless(const char *target) {
    fy_text name = {0};
    fy_hold_signals();
    FILE *stream = open_temporary(target, &name);
    int failure = errno;
    if (stream)
        unlink(name.bytes);
    fy_release_signals();
    fy_text_free(&name);
    errno = failure;
    return stream;
}

fy_status fy_new_file_open(fy_new_file *draft, const char *path, fy_error *error) {
    *draft = (fy_new_file){.path = path};
    FY_TRY(fy_check_not_input(path, error));
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) {
        draft->stream = fopen(path, "w");
    } else if (exists ? access(path, W_OK) == 0 : errno == ENOENT) {
        draft->mode = exists ? earlier.st_mode & 0777 : mode_for_new_files();
        draft->target = exists ? realpath(path, NULL) : strdup(path);
        if (draft->target)
            draft->stream = open_nameless(draft->target);
    }
    return draft->stream ? FY_OK : give_up(draft, error);
}

static bool copy_whole(FILE *from, FILE *to) {
    char block[BUFSIZ];
    if (fseek(from, 0, SEEK_SET) != 0)
        return false;
    for (size_t count; (count = fread(block, 1, sizeof block, from)) > 0;)
        if (fwrite(block, 1, count, to) != count)
            return false;
    return !ferror(from) && fflush(to) == 0 && fsync(fileno(to)) == 0;
}

/* Only a privileged process may give a file away, and only a member may give it to a group. */
static void keep_owner(int descriptor, const char *target) {
    struct stat earlier;
    if (stat(target, &earlier) == 0 && fchown(descriptor, earlier.st_uid, earlier.st_gid) != 0)
        (void)!fchown(descriptor, (uid_t)-1, earlier.st_gid);
}

/* By a copy, since not every file system can give a name to a file that has none. */
static bool replace_target(const fy_new_file *draft) {
    fy_text name = {0};
    fy_hold_signals();
    FILE *copy = open_temporary(draft->target, &name);
    if (copy) {
        keep_owner(fileno(copy), draft->target);
        fchmod(fileno(copy), draft->mode);
    }
    bool replaced = copy && copy_whole(draft->stream, copy) && rename(name.bytes, draft->target) == 0;
    int failure = errno;
    if (copy && !replaced)
        unlink(name.bytes);
    if (copy)
        fclose(copy);
    fy_release_signals();
    fy_text_free(&name);
    errno = failure;
    return replaced;
}

fy_status fy_new_file_commit(fy_new_file *draft, fy_error *error) {
    if (fflush(draft->stream) != 0 || ferror(draft->stream) || (draft->target && !replace_target(draft)))
        return give_up(draft, error);
    fy_new_file_discard(draft);
    return FY_OK;
}

void fy_new_file_discard(fy_new_file *draft) {
    if (draft->stream)
        fclose(draft->stream);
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
