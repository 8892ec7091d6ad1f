/* The limits of the control groups that this process is in, as in a container. */
#ifndef FY_BASE_CGROUP_H
#define FY_BASE_CGROUP_H

#include <stdint.h>

/* UINT64_MAX where there is none. */
typedef struct {
    uint64_t memory; /* Bytes. */
    uint64_t cores;  /* The quota of processor time, rounded up. */
} fy_cgroup_limits;

/* The least of the groups' and their ancestors', in either version. `root` goes before every path: "" for the host. */
fy_cgroup_limits fy_read_cgroup_limits(const char *root);

#endif
