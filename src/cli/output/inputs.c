/* Inputs are kept by name and compared by identity, since an editor may put a new file in the place of one. */
#include "cli/output/inputs.h"

#include "base/vector.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static FY_VECTOR(char *) inputs;

static bool is_standard(const char *input) {
    return strcmp(input, "-") == 0;
}

static const char *name_of(const char *input) {
    return is_standard(input) ? "standard input" : input;
}

/* A terminal or a device may well be both read and written. */
static bool would_overwrite(const struct stat *output, const char *input) {
    struct stat status;
    return S_ISREG(output->st_mode) &&
           (is_standard(input) ? fstat(STDIN_FILENO, &status) : stat(input, &status)) == 0 &&
           status.st_dev == output->st_dev && status.st_ino == output->st_ino;
}

static fy_status refuse(const char *output, const char *input, fy_error *error) {
    fy_fail(error, FY_INVALID, FY_NOWHERE, "cannot write %s: that would overwrite an input, %s", output,
            name_of(input));
    fy_suggest(error, "write to another file");
    return FY_INVALID;
}

fy_status fy_check_not_output(const char *path, fy_error *error) {
    struct stat output;
    if (fstat(STDOUT_FILENO, &output) == 0 && would_overwrite(&output, path))
        return refuse("to standard output", path, error);
    return FY_OK;
}

fy_status fy_protect_input(const char *path, fy_error *error) {
    FY_TRY(fy_check_not_output(path, error));
    for (size_t i = 0; i < inputs.count; i++)
        if (strcmp(inputs.items[i], path) == 0)
            return FY_OK;
    char *copy = strdup(path);
    if (copy && FY_PUSH(&inputs, copy))
        return FY_OK;
    free(copy);
    return fy_out_of_memory(error);
}

fy_status fy_check_not_input(const char *path, fy_error *error) {
    struct stat output;
    if (stat(path, &output) != 0)
        return FY_OK;
    for (size_t i = 0; i < inputs.count; i++)
        if (would_overwrite(&output, inputs.items[i]))
            return refuse(path, inputs.items[i], error);
    return FY_OK;
}
