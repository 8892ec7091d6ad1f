#include "cli/limits/memory.h"

#include "base/vector.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    LEAST_LIMIT = 8 << 20,  /* Running at all touches a good part of this, in code and stacks. */
    SMALL_BLOCK = 16 << 10, /* These are refused last, so that there is room to say what happened. */
    MOST_MMAP_THRESHOLD = 32 << 20,
};

static const double POLL_SECONDS = 0.0005;

static int statistics = -1;
static size_t bare_bytes;
static atomic_size_t limit;
static atomic_llong credit; /* What may be allocated before measuring again. */
static _Atomic double next_poll;

static size_t resident_bytes(void) {
    char text[128] = "", *rest;
    if (statistics < 0 || pread(statistics, text, sizeof text - 1, 0) <= 0)
        return 0;
    (void)strtoull(text, &rest, 10); /* The first figure counts pages that were never touched. */
    return (size_t)strtoull(rest, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static size_t room_below(size_t line) {
    size_t held = resident_bytes();
    return bare_bytes + line - FY_MIN(held, bare_bytes + line);
}

/* If there is no more room than `wanted`, free memory is first returned to the system. */
static size_t make_room_below(size_t line, size_t wanted) {
    size_t room = room_below(line);
#ifdef __GLIBC__
    if (room <= wanted && malloc_trim(0))
        room = room_below(line);
#else
    (void)wanted;
#endif
    return room;
}

static bool exceeded(void) {
    double now = fy_wall_seconds();
    if (now < next_poll)
        return false;
    if (make_room_below(limit, 0) == 0)
        return true;
    next_poll = now + POLL_SECONDS;
    return false;
}

bool fy_memory_admits(size_t bytes) {
    size_t most = limit;
    if (most == 0 || (bytes < most && atomic_fetch_sub(&credit, (long long)bytes) >= (long long)bytes))
        return true;
    size_t room = make_room_below(most + most / (bytes <= SMALL_BLOCK ? 15 : 25), bytes);
    credit = room > bytes ? (long long)FY_MIN(room - bytes, most / 128) : 0;
    return room > bytes;
}

void fy_memory_start(void) {
    statistics = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    bare_bytes = resident_bytes();
}

fy_memory_cap fy_memory_limit(uint64_t bytes) {
    size_t most = (size_t)FY_MIN(FY_MAX(bytes, (uint64_t)LEAST_LIMIT), (uint64_t)SIZE_MAX / 4);
    bool moved = atomic_exchange(&limit, most) != most;
    if (moved)
        credit = 0;
#ifdef __GLIBC__
    /* A block on the heap is held twice while realloc copies it, and a mapped one is not. */
    if (moved && most / 64 < MOST_MMAP_THRESHOLD) {
        mallopt(M_MMAP_THRESHOLD, (int)(most / 64));
        mallopt(M_TRIM_THRESHOLD, (int)(most / 32));
    }
#endif
    return (fy_memory_cap){most, exceeded};
}
