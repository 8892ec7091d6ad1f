#include "base/cgroup.h"

#include "base/vector.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* A column of the first line that begins with `key`. UINT64_MAX for "max", -1, or a file that is not there. */
static uint64_t read_number(const char *folder, const char *name, const char *key, int column) {
    FILE *stream = open_in(folder, name);
    if (!stream)
        return UINT64_MAX;
    char line[128];
    bool found = false;
    while (!found && fgets(line, sizeof line, stream))
        found = strncmp(line, key, strlen(key)) == 0;
    fclose(stream);
    const char *word = found ? line : "";
    for (int i = 0; i < column; i++) {
        word += strcspn(word, " ");
        word += strspn(word, " ");
    }
    return *word >= '0' && *word <= '9' ? strtoull(word, NULL, 10) : UINT64_MAX;
}

static void lower(uint64_t *limit, uint64_t value) {
    *limit = FY_MIN(*limit, value);
}

static uint64_t cores_for(uint64_t quota, uint64_t period) {
    if (quota == UINT64_MAX || period == UINT64_MAX || quota == 0 || period == 0)
        return UINT64_MAX;
    return (quota - 1) / period + 1;
}

/* Version 2's files, and then version 1's, whose statistics tell even of ancestors that a container cannot see. */
static void read_group(const char *folder, fy_cgroup_limits *limits) {
    lower(&limits->memory, read_number(folder, "memory.max", "", 0));
    lower(&limits->memory, read_number(folder, "memory.high", "", 0));
    lower(&limits->cores, cores_for(read_number(folder, "cpu.max", "", 0), read_number(folder, "cpu.max", "", 1)));

    uint64_t own = read_number(folder, "memory.limit_in_bytes", "", 0);
    if (own != UINT64_MAX)
        lower(&own, read_number(folder, "memory.stat", "hierarchical_memory_limit ", 1));
    lower(&limits->memory, own);
    lower(&limits->cores,
          cores_for(read_number(folder, "cpu.cfs_quota_us", "", 0), read_number(folder, "cpu.cfs_period_us", "", 0)));
}

/* Whether a list such as "cpu,cpuacct" has the name. */
static bool lists(const char *list, const char *name) {
    for (;;) {
        size_t length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return true;
        if (!list[length])
            return false;
        list += length + 1;
    }
}

/* From lines of the form ID:CONTROLLERS:GROUP. Version 2's names no controller. */
static bool find_group(const char *root, const char *controller, char group[PATH_MAX]) {
    FILE *stream = open_in(root, "proc/self/cgroup");
    if (!stream)
        return false;
    char line[PATH_MAX];
    bool found = false;
    while (!found && fgets(line, sizeof line, stream)) {
        char *controllers = strchr(line, ':'), *path = controllers ? strchr(controllers + 1, ':') : NULL;
        if (!path)
            continue;
        *path++ = '\0';
        found = lists(controllers + 1, controller);
        snprintf(group, PATH_MAX, "%.*s", (int)strcspn(path, "\n"), path);
    }
    fclose(stream);
    return found;
}

/* A mount shows the groups from `top` down, in `folder`. */
typedef struct {
    char *top, *folder, *type, *options;
} mount;

/* The kernel writes a blank or a backslash in a path as a backslash and three octal digits. */
static char *unescape(char *path) {
    char *end = path;
    for (const char *next = path; *next; next++) {
        if (*next == '\\' && strspn(next + 1, "01234567") >= 3) {
            *end++ = (char)((next[1] - '0') * 64 + (next[2] - '0') * 8 + (next[3] - '0'));
            next += 3;
        } else {
            *end++ = *next;
        }
    }
    *end = '\0';
    return path;
}

/* ID PARENT DEVICE TOP FOLDER FLAGS... - TYPE SOURCE OPTIONS */
static bool parse_mount(char *line, mount *entry) {
    char *words[32], *rest = NULL;
    size_t count = 0;
    for (char *word = strtok_r(line, " \n", &rest); word && count < FY_COUNT(words);
         word = strtok_r(NULL, " \n", &rest))
        words[count++] = word;
    if (count < 10 || strcmp(words[count - 4], "-") != 0)
        return false;
    *entry = (mount){unescape(words[3]), unescape(words[4]), words[count - 3], words[count - 1]};
    return true;
}

static void read_hierarchy(const char *root, const mount *entry, const char *controller, fy_cgroup_limits *limits) {
    char group[PATH_MAX], folder[PATH_MAX];
    size_t hidden = strcmp(entry->top, "/") == 0 ? 0 : strlen(entry->top);
    if (!find_group(root, controller, group) || strncmp(group, entry->top, hidden) != 0 ||
        (group[hidden] && group[hidden] != '/'))
        return;
    char *shown = group + hidden;
    for (char *end = shown + (strcmp(shown, "/") == 0 ? 0 : strlen(shown)); end; end = strrchr(shown, '/')) {
        *end = '\0';
        if (snprintf(folder, sizeof folder, "%s%s%s", root, entry->folder, shown) < (int)sizeof folder)
            read_group(folder, limits);
    }
}

fy_cgroup_limits fy_read_cgroup_limits(const char *root) {
    fy_cgroup_limits limits = {UINT64_MAX, UINT64_MAX};
    FILE *stream = open_in(root, "proc/self/mountinfo");
    if (!stream)
        return limits;
    char line[2 * PATH_MAX];
    for (mount entry; fgets(line, sizeof line, stream);) {
        if (!parse_mount(line, &entry))
            continue;
        if (strcmp(entry.type, "cgroup2") == 0)
            read_hierarchy(root, &entry, "", &limits);
        else if (strcmp(entry.type, "cgroup") == 0 && lists(entry.options, "memory"))
            read_hierarchy(root, &entry, "memory", &limits);
        else if (strcmp(entry.type, "cgroup") == 0 && lists(entry.options, "cpu"))
            read_hierarchy(root, &entry, "cpu", &limits);
    }
    fclose(stream);
    return limits;
}
