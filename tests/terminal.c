#define _XOPEN_SOURCE 700 /* NOLINT: for posix_openpt. */

#include "terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { RETRY_MILLISECONDS = 300 };

struct terminal {
    int device;
    pid_t child; /* 0 once it has been waited for. */
    bool ended;
    fy_text printed;
    size_t seen;
};

static void release(void *object) {
    terminal *self = object;
    if (self->child > 0) {
        kill(self->child, SIGKILL);
        waitpid(self->child, NULL, 0);
    }
    close(self->device);
    fy_text_free(&self->printed);
    free(self);
}

static void become_program(const char *device, const char *command, const char *kind) {
    char folder[4096];
    setsid();
    signal(SIGINT, SIG_DFL); /* A suite that runs in the background ignores it. */
    int descriptor = open(device, O_RDWR);
    ioctl(descriptor, TIOCSWINSZ, &(struct winsize){.ws_row = 50, .ws_col = 200});
    for (int stream = 0; stream < 3; stream++)
        dup2(descriptor, stream);
    setenv("PATH", test_format("%s:%s", build_path("."), getenv("PATH")), true);
    setenv("HOME", getcwd(folder, sizeof folder) ? folder : ".", true);
    setenv("TERM", kind, true);
    unsetenv("XDG_STATE_HOME");
    unsetenv("EDITRC");
    unsetenv("NO_COLOR");
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

terminal *terminal_start(const char *command, const char *kind) {
    terminal *self = calloc(1, sizeof *self);
    ck_assert(self);
    self->device = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert_msg(self->device >= 0 && grantpt(self->device) == 0 && unlockpt(self->device) == 0, "no pseudo-terminal");
    fcntl(self->device, F_SETFD, FD_CLOEXEC);
    self->child = fork();
    if (self->child == 0)
        become_program(ptsname(self->device), command, kind);
    test_defer(release, self);
    ck_assert(self->child > 0);
    return self;
}

/* False if nothing came in time. */
static bool read_more(terminal *self, int milliseconds) {
    if (poll(&(struct pollfd){.fd = self->device, .events = POLLIN}, 1, milliseconds) == 0)
        return false;
    char block[4096];
    ssize_t length = read(self->device, block, sizeof block);
    self->ended = length <= 0;
    for (ssize_t i = 0; i < length; i++)
        if (block[i] != '\r')
            fy_text_add_char(&self->printed, block[i]);
    return true;
}

/* The prompt appears a moment before the line editor takes over from the terminal's own echo. */
static void await_editor(terminal *self) {
    struct termios modes;
    while (!self->ended && tcgetattr(self->device, &modes) == 0 && (modes.c_lflag & ICANON))
        read_more(self, 1);
}

void terminal_type(terminal *self, const char *keys) {
    await_editor(self);
    ck_assert_msg(write(self->device, keys, strlen(keys)) == (ssize_t)strlen(keys), "cannot type \"%s\"", keys);
}

static const char *unseen(const terminal *self) {
    return fy_text_string(&self->printed) + self->seen;
}

const char *terminal_await(terminal *self, const char *text) {
    while (!self->ended && !strstr(unseen(self), text))
        read_more(self, -1);
    const char *start = unseen(self);
    const char *found = strstr(start, text);
    size_t length = found ? (size_t)(found - start) : strlen(start);
    self->seen += length + (found ? strlen(text) : 0);
    return test_format("%.*s", (int)length, start);
}

const char *terminal_enter(terminal *self, const char *line) {
    terminal_type(self, test_format("%s\n", line));
    terminal_await(self, "\n");
    return terminal_await(self, PROMPT);
}

const char *terminal_interrupt(terminal *self, const char *text) {
    while (!self->ended && !strstr(unseen(self), text))
        if (!read_more(self, RETRY_MILLISECONDS))
            ck_assert(write(self->device, "\003", 1) == 1);
    return terminal_await(self, text);
}

bool terminal_ended(const terminal *self) {
    return self->ended;
}

int terminal_finish(terminal *self) {
    await_editor(self);
    if (!self->ended)
        terminal_type(self, "\004");
    while (!self->ended)
        read_more(self, -1);
    int status = 0;
    ck_assert(waitpid(self->child, &status, 0) == self->child);
    self->child = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
