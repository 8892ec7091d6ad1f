#include "search/core/wins.h"

#include "game/results.h"

enum { STATES_A_POLL = 1 << 14 };

bool fy_wins_add_states(fy_wins *wins, const fy_discovery *discovery) {
    const fy_survey *survey = discovery->survey;
    for (size_t i = 0; i < discovery->count; i++)
        if (!FY_PUSH(&wins->distances, survey->terminal.items[i] && survey->goals.items[i] >= FY_WIN ? 0 : FY_NO_WIN))
            return false;
    return FY_APPEND(&wins->terminal, survey->terminal.items, discovery->count);
}

/* The children of this state, and of any before it that have none, begin here. */
static bool begin_children(fy_wins *wins, size_t state) {
    while (wins->first_child.count <= state)
        if (!FY_PUSH(&wins->first_child, (uint32_t)wins->children.count))
            return false;
    return true;
}

bool fy_wins_add_links(fy_wins *wins, const fy_links *links) {
    if (wins->children.count + links->count > UINT32_MAX)
        return false;
    for (size_t i = 0; i < links->count; i++)
        if (!begin_children(wins, links->parents[i]) || !FY_PUSH(&wins->children, links->children[i]))
            return false;
    return true;
}

size_t fy_wins_bytes(const fy_wins *wins) {
    return (4 * wins->distances.count + 2 * wins->children.count) * sizeof(uint32_t) + wins->terminal.count;
}

/* The edges turned round, and the queue of a search along them. */
typedef struct {
    uint32_t *first_parent, *parents, *queue;
    const fy_budget *budget;
} reversal;

static fy_status poll(const reversal *self, size_t turn, fy_error *error) {
    return turn % STATES_A_POLL == 0 ? fy_budget_check(self->budget, error) : FY_OK;
}

static fy_status list_parents(const reversal *self, const fy_wins *wins, fy_error *error) {
    size_t states = wins->distances.count;
    for (size_t edge = 0; edge < wins->children.count; edge++)
        self->first_parent[wins->children.items[edge]]++;
    for (size_t state = 1; state <= states; state++)
        self->first_parent[state] += self->first_parent[state - 1];
    for (uint32_t state = 0; state < states; state++) {
        FY_TRY(poll(self, state, error));
        for (uint32_t edge = wins->first_child.items[state]; edge < wins->first_child.items[state + 1]; edge++)
            self->parents[--self->first_parent[wins->children.items[edge]]] = state;
    }
    return FY_OK;
}

/* Breadth first, so a state's count of lines is whole by the time that it is passed on. */
static fy_status search_backward(const reversal *self, fy_wins *wins, double *lines, fy_error *error) {
    uint32_t *distances = wins->distances.items;
    size_t queued = 0;
    for (uint32_t state = 0; state < wins->distances.count; state++)
        if (distances[state] == 0)
            self->queue[queued++] = state;
    for (size_t i = 0; lines && i < queued; i++)
        lines[self->queue[i]] = 1;
    for (size_t next = 0; next < queued; next++) {
        FY_TRY(poll(self, next, error));
        uint32_t state = self->queue[next], farther = distances[state] + 1;
        for (uint32_t edge = self->first_parent[state]; edge < self->first_parent[state + 1]; edge++) {
            uint32_t parent = self->parents[edge];
            if (distances[parent] == FY_NO_WIN) {
                distances[parent] = farther;
                self->queue[queued++] = parent;
            }
            if (lines && distances[parent] == farther)
                lines[parent] += lines[state];
        }
    }
    return FY_OK;
}

fy_status fy_wins_measure(fy_wins *wins, double *lines, const fy_budget *budget, fy_error *error) {
    size_t states = wins->distances.count;
    FY_NEED(begin_children(wins, states), error);
    reversal self = {FY_ALLOCATE(uint32_t, states + 1), FY_ALLOCATE(uint32_t, wins->children.count),
                     FY_ALLOCATE(uint32_t, states), budget};
    fy_status status =
        self.first_parent && self.parents && self.queue ? list_parents(&self, wins, error) : fy_out_of_memory(error);
    if (status == FY_OK)
        status = search_backward(&self, wins, lines, error);
    free(self.first_parent);
    free(self.parents);
    free(self.queue);
    return status;
}

void fy_wins_free(fy_wins *wins) {
    free(wins->distances.items);
    free(wins->terminal.items);
    free(wins->first_child.items);
    free(wins->children.items);
    *wins = (fy_wins){0};
}
