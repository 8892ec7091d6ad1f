/* MPI's own waiting keeps a core busy, and the other processes may wait for long while the first does something else.
 * So every call here is one that does not block, and is then awaited more politely. */
#include "cli/mpi/transport.h"

#include <mpi.h>
#include <sched.h>
#include <time.h>

enum {
    POLLS = 4000, /* Before it begins to sleep between them. A guess. */
    NAP_NANOSECONDS = 100000,
    MOST_BYTES = 1 << 30, /* In one message, since MPI counts in an int. */
};

static fy_cluster world;
static int processes_on_host;
static bool traded;

/* Returns once MPI_Wait has nothing to wait for. */
static void idle_until(MPI_Request request) {
    int done = 0;
    for (unsigned long polls = 0; MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE), !done; polls++) {
        if (polls < POLLS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}

/* Some versions of Open MPI compare unsigned numbers as if they had a sign. */
static uint64_t least(uint64_t value) {
    const uint64_t sign = (uint64_t)1 << 63;
    int64_t own = (int64_t)(value ^ sign), result;
    MPI_Request request;
    MPI_Iallreduce(&own, &result, 1, MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD, &request);
    idle_until(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return (uint64_t)result ^ sign;
}

static int next_part(size_t bytes, size_t done) {
    return (int)FY_MIN(bytes - FY_MIN(done, bytes), (size_t)MOST_BYTES);
}

static void broadcast(void *bytes, size_t count, unsigned from) {
    for (size_t done = 0; done < count; done += MOST_BYTES) {
        MPI_Request request;
        MPI_Ibcast((char *)bytes + done, next_part(count, done), MPI_BYTE, (int)from, MPI_COMM_WORLD, &request);
        idle_until(request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void transpose(const uint64_t *out, uint64_t *in, size_t each) {
    MPI_Request request;
    MPI_Ialltoall(out, (int)each, MPI_UINT64_T, in, (int)each, MPI_UINT64_T, MPI_COMM_WORLD, &request);
    idle_until(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void trade(const fy_u64_vector *out, unsigned to, fy_u64_vector *in, unsigned from) {
    size_t out_bytes = out->count * sizeof *out->items, in_bytes = in->count * sizeof *in->items;
    traded = true;
    for (size_t done = 0; done < FY_MAX(out_bytes, in_bytes); done += MOST_BYTES) {
        MPI_Request sending, receiving;
        bool sends = done < out_bytes, receives = done < in_bytes;
        MPI_Irecv(receives ? (char *)in->items + done : NULL, next_part(in_bytes, done), MPI_BYTE,
                  receives ? (int)from : MPI_PROC_NULL, 0, MPI_COMM_WORLD, &receiving);
        MPI_Isend(sends ? (const char *)out->items + done : NULL, next_part(out_bytes, done), MPI_BYTE,
                  sends ? (int)to : MPI_PROC_NULL, 0, MPI_COMM_WORLD, &sending);
        idle_until(receiving);
        MPI_Wait(&receiving, MPI_STATUS_IGNORE);
        idle_until(sending);
        MPI_Wait(&sending, MPI_STATUS_IGNORE);
    }
}

const fy_cluster *fy_mpi_start(void) {
    int provided, rank, size;
    MPI_Comm host;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &processes_on_host);
    MPI_Comm_free(&host);
    world = (fy_cluster){(unsigned)rank, (unsigned)size, least, broadcast, transpose, trade};
    return &world;
}

void fy_mpi_finish(void) {
    MPI_Finalize();
}

unsigned fy_mpi_processes_on_host(void) {
    return (unsigned)processes_on_host;
}

bool fy_mpi_has_traded(void) {
    return traded;
}
