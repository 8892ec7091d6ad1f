/* The harness's helpers for files and programs. */
#include "harness.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Closes the stream. */
static char *read_whole(FILE *stream) {
    ck_assert(fseek(stream, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(stream);
    rewind(stream);
    char *text = test_keep(calloc(size + 1, 1));
    ck_assert(fread(text, 1, size, stream) == size);
    fclose(stream);
    return text;
}

char *read_text(const char *path) {
    FILE *stream = fopen(path, "r");
    ck_assert_msg(stream, "cannot read %s", path);
    return read_whole(stream);
}

void write_text(const char *path, const char *text) {
    FILE *stream = fopen(path, "w");
    ck_assert_msg(stream && fputs(text, stream) >= 0 && fclose(stream) == 0, "cannot write %s", path);
}

run_result run_program(const char *input, const char *const *arguments) {
    FILE *streams[] = {tmpfile(), tmpfile(), tmpfile()};
    ck_assert(streams[0] && streams[1] && streams[2]);
    fputs(input ? input : "", streams[0]);
    rewind(streams[0]);

    pid_t child = fork();
    if (child == 0) {
        for (int descriptor = 0; descriptor < 3; descriptor++)
            dup2(fileno(streams[descriptor]), descriptor);
        execvp(arguments[0], (char *const *)arguments);
        perror(arguments[0]);
        _exit(127);
    }
    int status = 0;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child);
    fclose(streams[0]);
    return (run_result){.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                        .out = read_whole(streams[1]),
                        .err = read_whole(streams[2])};
}

run_result run_ferry(const char *input, const char *arguments) {
    char *line = test_format("%s", arguments);
    const char **words = test_keep(calloc(strlen(line) + 2, sizeof *words));
    size_t count = 0;
    words[count++] = build_path("ferry");
    for (char *rest, *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    return run_program(input, words);
}
