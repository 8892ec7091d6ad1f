/* All that knows of nauty. */
#include "search/symmetry/graph.h"

#include <nausparse.h>
#include <setjmp.h>

_Static_assert(HAVE_TLS, "threads can share nauty only if it was built with --enable-tls");

enum {
    MOST_WORK = 1 << 25, /* Nodes of nauty's tree, times the size of the graph. */
    BYTES_A_VERTEX = 256,
};

typedef struct {
    uint64_t colour;
    int vertex;
} labelled;

typedef struct {
    const fy_rule_graph *graph;
    const fy_budget *budget;
    fy_arena *arena;
    fy_permutations *generators;
    size_t nodes_left;
    bool failed;
    jmp_buf stop;
} search;

/* nauty's callbacks take no context. */
static _Thread_local search *current;

static void take_generator(int count, int *images, int *orbits, int orbit_count, int fixed, int vertices) {
    (void)count, (void)orbits, (void)orbit_count, (void)fixed, (void)vertices;
    uint32_t *generator = fy_arena_copy(current->arena, images, current->graph->atoms, sizeof *images);
    current->failed |= !generator || !FY_PUSH(current->generators, generator);
}

/* nauty's own way to stop is a flag that all threads share. */
static void count_node(graph *g, int *labels, int *partition, int level, int cells, int target, int code, int m,
                       int n) {
    (void)g, (void)labels, (void)partition, (void)level, (void)cells, (void)target, (void)code, (void)m, (void)n;
    if (current->nodes_left-- == 0 || current->failed || fy_budget_spent(current->budget))
        longjmp(current->stop, 1);
}

static bool list_neighbours(const fy_rule_graph *graph, fy_arena *arena, sparsegraph *sparse) {
    size_t vertices = graph->colours.count, ends = graph->ends.count;
    *sparse = (sparsegraph){ends, FY_NEW(arena, size_t, vertices), (int)vertices, FY_NEW(arena, int, vertices),
                            .e = FY_NEW(arena, int, ends)};
    if (!sparse->v || !sparse->d || !sparse->e)
        return false;
    for (size_t i = 0; i < ends; i++)
        sparse->d[graph->ends.items[i]]++;
    for (size_t vertex = 0, total = 0; vertex < vertices; vertex++)
        sparse->v[vertex] = total += (size_t)sparse->d[vertex];
    for (size_t i = 0; i < ends; i++)
        sparse->e[--sparse->v[graph->ends.items[i]]] = (int)graph->ends.items[i ^ 1];
    return true;
}

static int compare_labelled(const void *left, const void *right) {
    const labelled *a = left, *b = right;
    return a->colour != b->colour ? (a->colour > b->colour) - (a->colour < b->colour) : a->vertex - b->vertex;
}

/* Lists the vertices by colour, with a 0 in `partition` where a colour ends. */
static bool divide(const fy_rule_graph *graph, const uint32_t *ranks, int *labels, int *partition) {
    size_t count = graph->colours.count;
    labelled *sorted = FY_ALLOCATE(labelled, count);
    if (!sorted)
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i] = (labelled){(uint64_t)graph->colours.items[i] << 32 | (i < graph->atoms ? ranks[i] : 0), (int)i};
    fy_sort(sorted, count, sizeof *sorted, compare_labelled);
    for (size_t i = 0; i < count; i++) {
        labels[i] = sorted[i].vertex;
        partition[i] = i + 1 < count && sorted[i + 1].colour == sorted[i].colour;
    }
    free(sorted);
    return true;
}

/* nauty ends the process if an allocation fails, so it is called only where there is more room than it takes: some
 * arrays of the vertices, and a set of them for each level of its tree. */
static bool has_room(const search *self) {
    size_t levels = FY_MIN(self->nodes_left, self->graph->atoms);
    void *volatile room = malloc(self->graph->colours.count * (BYTES_A_VERTEX + levels / 4) + (1 << 20));
    bool found = room != NULL;
    free(room);
    return found;
}

static void run(search *self, sparsegraph *sparse, int *labels, int *partition, int *orbits) {
    DEFAULTOPTIONS_SPARSEGRAPH(options);
    options.defaultptn = FALSE;
    options.tc_level = 0; /* Branching on the first facts makes a generator swap two pieces, and leave the rest. */
    options.userautomproc = take_generator;
    options.usernodeproc = count_node;
    statsblk statistics;
    current = self;
    if (setjmp(self->stop) == 0)
        sparsenauty(sparse, labels, partition, orbits, &options, &statistics, NULL);
    current = NULL;
    nauty_freedyn();
    nausparse_freedyn();
    nautil_freedyn();
}

fy_status fy_find_automorphisms(const fy_rule_graph *graph, const uint32_t *ranks, const fy_budget *budget,
                                fy_arena *arena, fy_permutations *generators, fy_error *error) {
    size_t count = graph->colours.count;
    if (count == 0)
        return FY_OK;
    search self = {graph, budget, arena, generators, .nodes_left = MOST_WORK / (count + graph->ends.count / 4)};
    fy_arena scratch = {0};
    sparsegraph sparse;
    int *lists = FY_NEW(&scratch, int, 3 * count);
    self.failed = !lists || !list_neighbours(graph, &scratch, &sparse) || !divide(graph, ranks, lists, lists + count) ||
                  !has_room(&self);
    if (!self.failed)
        run(&self, &sparse, lists, lists + count, lists + 2 * count);
    fy_arena_free(&scratch);
    FY_NEED(!self.failed, error);
    return fy_budget_check(budget, error);
}
