#include "search/graph/wins.h"

/* Lists each node's parents, one for each edge. Those of node i are from `starts[i]` up to `starts[i + 1]`. */
static void list_parents(const fy_graph *graph, uint32_t *starts, uint32_t *parents) {
    for (size_t i = 0; i < graph->edges.count; i++)
        starts[graph->edges.items[i].child]++;
    for (size_t node = 1; node <= graph->nodes.count; node++)
        starts[node] += starts[node - 1];
    for (size_t i = 0; i < graph->edges.count; i++)
        parents[--starts[graph->edges.items[i].child]] = graph->edges.items[i].parent;
}

/* Breadth first, so a node's count is whole by the time that it is passed on. */
static void search_backward(fy_wins *wins, const fy_graph *graph, const uint32_t *starts, const uint32_t *parents,
                            uint32_t *queue) {
    size_t queued = 0;
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        bool won = graph->nodes.items[node].terminal && graph->goals.items[node] >= FY_WIN;
        wins->distances[node] = won ? 0 : FY_NO_WIN;
        wins->lines[node] = won;
        if (won)
            queue[queued++] = node;
    }
    for (size_t next = 0; next < queued; next++) {
        uint32_t node = queue[next], farther = wins->distances[node] + 1;
        for (const uint32_t *parent = parents + starts[node]; parent < parents + starts[node + 1]; parent++) {
            if (wins->distances[*parent] == FY_NO_WIN) {
                wins->distances[*parent] = farther;
                queue[queued++] = *parent;
            }
            if (wins->distances[*parent] == farther)
                wins->lines[*parent] += wins->lines[node];
        }
    }
}

bool fy_wins_find(fy_wins *wins, const fy_graph *graph) {
    size_t nodes = graph->nodes.count;
    *wins = (fy_wins){FY_ALLOCATE(uint32_t, nodes), FY_ALLOCATE(double, nodes)};
    uint32_t *starts = FY_ALLOCATE(uint32_t, nodes + 1), *queue = FY_ALLOCATE(uint32_t, nodes);
    uint32_t *parents = FY_ALLOCATE(uint32_t, graph->edges.count);
    bool room = wins->distances && wins->lines && starts && queue && parents;
    if (room) {
        list_parents(graph, starts, parents);
        search_backward(wins, graph, starts, parents, queue);
    }
    free(starts);
    free(queue);
    free(parents);
    return room;
}

void fy_wins_free(fy_wins *wins) {
    free(wins->distances);
    free(wins->lines);
    *wins = (fy_wins){0};
}
