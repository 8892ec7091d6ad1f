#define _GNU_SOURCE /* NOLINT: the C library's switch for sched_getaffinity. */
#include "base/host.h"

#include "base/cgroup.h"
#include "base/parallel.h"
#include "base/vector.h"

#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* The addresses that glibc's malloc reserves for each thread that calls it. */
enum { MALLOC_ARENA_BYTES = 64 << 20 };

/* Below this, a huge page that is hardly used would be much of the block. */
enum { LEAST_HUGE_BYTES = 16 << 20 };

/* Columns of /proc/self/statm. */
enum { ALL_PAGES = 0, DATA_PAGES = 5 };

static uint64_t mapped_bytes(int column) {
    char line[256] = "";
    FILE *stream = fopen("/proc/self/statm", "re");
    if (!stream)
        return 0;
    char *next = fgets(line, sizeof line, stream);
    fclose(stream);
    uint64_t pages = 0;
    for (int i = 0; next && i <= column; i++)
        pages = strtoull(next, &next, 10);
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

/* What a resource limit leaves, or UINT64_MAX. */
static uint64_t room_under(int resource, int column) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    uint64_t used = mapped_bytes(column);
    return limit.rlim_cur > used ? limit.rlim_cur - used : 0;
}

/* Resource limits count addresses, touched or not. An array that has just doubled takes twice what it holds, so a third
 * for the budget leaves a quarter for threads and a little over. */
size_t fy_default_memory(void) {
    uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t contained = fy_read_cgroup_limits("").memory;
    uint64_t addresses = room_under(RLIMIT_AS, ALL_PAGES), data = room_under(RLIMIT_DATA, DATA_PAGES);
    uint64_t bytes = FY_MIN(FY_MIN(installed, contained) / 2, FY_MIN(addresses, data) / 3);
    return (size_t)FY_MAX(FY_MIN(bytes, (uint64_t)SIZE_MAX / 3), (uint64_t)1);
}

unsigned fy_most_threads(void) {
    uint64_t by_addresses = room_under(RLIMIT_AS, ALL_PAGES) / 4 / (FY_THREAD_STACK_BYTES + MALLOC_ARENA_BYTES);
    uint64_t by_data = room_under(RLIMIT_DATA, DATA_PAGES) / 4 / FY_THREAD_STACK_BYTES;
    return (unsigned)FY_MIN(1 + FY_MIN(by_addresses, by_data), (uint64_t)UINT_MAX);
}

unsigned fy_usable_cores(void) {
    cpu_set_t allowed;
    unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
    uint64_t quota = fy_read_cgroup_limits("").cores;
    return quota < cores ? (unsigned)quota : cores;
}

/* The advice covers all of the block's pages, since a mapping that has been split in two cannot be moved as it grows.
 */
void fy_prefer_huge_pages(void *block) {
    size_t bytes = malloc_usable_size(block), before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    if (bytes >= LEAST_HUGE_BYTES)
        madvise((char *)block - before, before + bytes, MADV_HUGEPAGE);
}
