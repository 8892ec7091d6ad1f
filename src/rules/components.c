#include "rules/components.h"

/* Tarjan's algorithm, with both of its stacks threaded through the nodes. */
typedef struct {
    uint32_t order; /* Of discovery, from 1. */
    uint32_t low;
    uint32_t edge;   /* The next to follow. */
    uint32_t parent; /* In the search. */
    uint32_t below;  /* Among the nodes that await a component. */
    bool placed;
} visit;

typedef struct {
    const fy_digraph *graph;
    visit *visits;
    uint32_t *components;
    uint32_t discovered, waiting, component_count;
} search;

static const uint32_t NONE = UINT32_MAX;

static uint32_t enter(search *state, uint32_t node, uint32_t parent) {
    uint32_t order = ++state->discovered;
    state->visits[node] = (visit){order, order, state->graph->starts.items[node], parent, state->waiting, false};
    state->waiting = node;
    return node;
}

static uint32_t leave(search *state, uint32_t node) {
    visit *visits = state->visits;
    uint32_t parent = visits[node].parent;
    if (visits[node].low < visits[node].order) {
        visits[parent].low = FY_MIN(visits[parent].low, visits[node].low);
        return parent;
    }
    for (; !visits[node].placed; state->waiting = visits[state->waiting].below) {
        visits[state->waiting].placed = true;
        state->components[state->waiting] = state->component_count;
    }
    state->component_count++;
    return parent;
}

static uint32_t step(search *state, uint32_t node) {
    visit *here = &state->visits[node];
    if (here->edge == state->graph->starts.items[node + 1])
        return leave(state, node);
    uint32_t target = state->graph->targets.items[here->edge++];
    if (state->visits[target].order == 0)
        return enter(state, target, node);
    if (!state->visits[target].placed)
        here->low = FY_MIN(here->low, state->visits[target].order);
    return node;
}

uint32_t *fy_digraph_components(const fy_digraph *graph) {
    size_t count = graph->starts.count - 1;
    search state = {graph, FY_ALLOCATE(visit, count), NULL, .waiting = NONE};
    state.components = state.visits ? FY_ALLOCATE(uint32_t, count) : NULL;
    for (uint32_t root = 0; state.components && root < count; root++)
        if (state.visits[root].order == 0)
            for (uint32_t node = enter(&state, root, NONE); node != NONE;)
                node = step(&state, node);
    free(state.visits);
    return state.components;
}

void fy_digraph_free(fy_digraph *graph) {
    free(graph->starts.items);
    free(graph->targets.items);
    *graph = (fy_digraph){0};
}
