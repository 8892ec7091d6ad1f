#include "check/cycles.h"

static fy_status note_cycle(fy_back_edges *back_edges, const fy_exploration *exploration, uint32_t parent,
                            uint32_t child, const fy_move *joint_move, fy_error *error) {
    uint32_t ancestor = parent;
    while (ancestor > child)
        ancestor = exploration->trail.items[ancestor].parent;
    if (ancestor != child)
        return FY_OK;
    back_edges->earlier = fy_exploration_depth_of(exploration, child);
    FY_TRY(fy_exploration_line(exploration, parent, &back_edges->line, error));
    return fy_line_append(&back_edges->line, exploration->engine, joint_move) ? FY_OK : fy_out_of_memory(error);
}

fy_status fy_note_links(fy_back_edges *back_edges, const fy_exploration *exploration, const fy_links *links,
                        fy_error *error) {
    size_t roles = exploration->engine->roles;
    /* A shorter cycle would lie wholly nearer to the start than these edges. */
    if (back_edges->line.count > 0 && exploration->depth * roles >= back_edges->line.count)
        return FY_OK;
    for (size_t i = 0; i < links->count; i++) {
        uint32_t parent = links->parents[i], child = links->children[i];
        if (child > parent)
            continue;
        while (back_edges->targets.count <= child)
            FY_NEED(FY_PUSH(&back_edges->targets, false), error);
        back_edges->targets.items[child] = true;
        if (back_edges->line.count == 0)
            FY_TRY(note_cycle(back_edges, exploration, parent, child, links->moves + i * roles, error));
    }
    return FY_OK;
}

void fy_back_edges_free(fy_back_edges *back_edges) {
    free(back_edges->targets.items);
    free((void *)back_edges->line.items);
}

typedef struct replayer replayer;

/* `edge` is among the expander's latest, and its parent is `queue.items[parent]`. */
typedef fy_status edge_visitor(replayer *self, size_t parent, uint32_t child, size_t edge, fy_error *error);

struct replayer {
    fy_back_edges *back_edges;
    fy_exploration *exploration;
    const fy_budget *budget;
    fy_expander expander;
    fy_u64_vector batch;
    fy_u32_vector children;
    fy_u32_vector queue; /* States. */
    uint32_t *in_degrees;

    /* A search for the way from a state back to itself. */
    fy_map queued;
    fy_u32_vector sources; /* By place in the queue: the place of the state that led there. */
    fy_u32_vector moves;   /* By place in the queue, then role: the move that did. */
    bool home;             /* The last state in the queue is the first again. */
};

static fy_status replay_batch(replayer *self, size_t first, edge_visitor *visit, fy_error *error) {
    fy_expander *expander = &self->expander;
    size_t count = self->batch.count / expander->engine->state_words;
    FY_TRY(fy_expander_begin(expander, self->batch.items, count, error));
    while (!fy_expander_done(expander)) {
        FY_TRY(fy_budget_check(self->budget, error));
        FY_TRY(fy_expander_next(expander, error));
        FY_NEED(FY_RESERVE(&self->children, expander->count + 1), error);
        fy_merged_states *states = &self->exploration->states;
        if (states->repacks) /* It adds nothing, since every child has been found. */
            FY_TRY(fy_merged_add(states, expander->children.items, expander->count, self->children.items, error));
        else
            fy_merged_find(states, expander->children.items, expander->count, self->children.items);
        for (size_t i = 0; i < expander->count; i++)
            if (self->children.items[i] < self->exploration->expanded)
                FY_TRY(visit(self, first + expander->parents.items[i], self->children.items[i], i, error));
    }
    return FY_OK;
}

/* Visits the edges from part of the queue to states that have been expanded. */
static fy_status replay(replayer *self, size_t first, size_t end, edge_visitor *visit, fy_error *error) {
    const fy_engine *engine = self->expander.engine;
    for (size_t size = fy_batch_size(engine); first < end; first += size) {
        self->batch.count = 0;
        for (size_t i = first; i < FY_MIN(first + size, end); i++)
            FY_NEED(FY_APPEND(&self->batch, fy_exploration_state(self->exploration, self->queue.items[i]),
                              engine->state_words),
                    error);
        FY_TRY(replay_batch(self, first, visit, error));
    }
    return FY_OK;
}

static fy_status count_edge(replayer *self, size_t parent, uint32_t child, size_t edge, fy_error *error) {
    (void)parent, (void)edge, (void)error;
    self->in_degrees[child]++;
    return FY_OK;
}

static fy_status remove_edge(replayer *self, size_t parent, uint32_t child, size_t edge, fy_error *error) {
    (void)parent, (void)edge;
    return --self->in_degrees[child] > 0 || FY_PUSH(&self->queue, child) ? FY_OK : fy_out_of_memory(error);
}

/* Kahn's algorithm: removes states that nothing leads to, until only cycles and what follows them are left. */
static fy_status peel(replayer *self, fy_error *error) {
    size_t count = self->exploration->expanded;
    self->in_degrees = FY_ALLOCATE(uint32_t, count);
    FY_NEED(self->in_degrees && FY_RESIZE(&self->queue, count), error);
    for (size_t i = 0; i < count; i++)
        self->queue.items[i] = (uint32_t)i;
    FY_TRY(replay(self, 0, count, count_edge, error));
    self->queue.count = count > 0 && self->in_degrees[0] == 0;
    for (size_t first = 0, end = self->queue.count; first < end; first = end, end = self->queue.count)
        FY_TRY(replay(self, first, end, remove_edge, error));
    for (size_t i = 0; i < FY_MIN(count, self->back_edges->targets.count); i++)
        self->back_edges->targets.items[i] &= self->in_degrees[i] > 0;
    return FY_OK;
}

/* A cycle is sought from its earliest state, so the search never needs an earlier one. */
static fy_status follow_edge(replayer *self, size_t parent, uint32_t child, size_t edge, fy_error *error) {
    size_t roles = self->expander.engine->roles;
    if (self->home || child < self->queue.items[0])
        return FY_OK;
    fy_map_entry *entry = fy_map_insert(&self->queued, (uint64_t)child + 1);
    if (entry && entry->index++ > 0)
        return FY_OK;
    self->home = child == self->queue.items[0];
    return entry && FY_PUSH(&self->queue, child) && FY_PUSH(&self->sources, (uint32_t)parent) &&
                   FY_APPEND(&self->moves, self->expander.moves.items + edge * roles, roles)
               ? FY_OK
               : fy_out_of_memory(error);
}

static fy_status keep_cycle(replayer *self, size_t depth, size_t length, fy_error *error) {
    const fy_engine *engine = self->expander.engine;
    fy_term_vector *line = &self->back_edges->line;
    self->back_edges->earlier = depth;
    FY_TRY(fy_exploration_line(self->exploration, self->queue.items[0], line, error));
    FY_NEED(FY_RESIZE(line, length * engine->roles), error);
    for (size_t place = self->queue.count - 1; place > 0; place = self->sources.items[place]) {
        length--;
        for (size_t role = 0; role < engine->roles; role++)
            line->items[length * engine->roles + role] =
                fy_engine_move_term(engine, self->moves.items[place * engine->roles + role]);
    }
    return FY_OK;
}

/* Looks for a way round from `target` that makes a shorter line than the best so far. */
static fy_status circle(replayer *self, uint32_t target, fy_error *error) {
    size_t roles = self->expander.engine->roles;
    size_t depth = fy_exploration_depth_of(self->exploration, target);
    size_t best = self->back_edges->line.count > 0 ? self->back_edges->line.count / roles : SIZE_MAX;
    fy_map_clear(&self->queued);
    self->queue.count = 0;
    self->home = false;
    FY_NEED(FY_PUSH(&self->queue, target) && FY_RESIZE(&self->sources, 1) && FY_RESIZE(&self->moves, roles), error);
    for (size_t length = depth + 1, first = 0; length < best && first < self->queue.count; length++) {
        size_t end = self->queue.count;
        FY_TRY(replay(self, first, end, follow_edge, error));
        if (self->home)
            return keep_cycle(self, depth, length, error);
        first = end;
    }
    return FY_OK;
}

static fy_status settle(replayer *self, fy_error *error) {
    const fy_back_edges *back_edges = self->back_edges;
    if (back_edges->targets.count == 0)
        return FY_OK;
    if (back_edges->line.count == 0)
        FY_TRY(peel(self, error));
    for (size_t i = 0; i < FY_MIN(back_edges->targets.count, self->exploration->expanded); i++)
        if (back_edges->targets.items[i])
            FY_TRY(circle(self, (uint32_t)i, error));
    return FY_OK;
}

fy_status fy_settle_cycles(const fy_checker *checker, fy_back_edges *back_edges, fy_exploration *exploration,
                           fy_cycles *verdict, fy_error *error) {
    const fy_engine *engine = exploration->engine;
    bool complete = fy_exploration_complete(exploration);
    fy_budget budget = fy_checker_budget(checker, complete ? 0.7 : 0.1);
    replayer self = {.back_edges = back_edges, .exploration = exploration, .budget = &budget};
    self.expander = (fy_expander){.engine = engine, .machine = fy_machine_new(engine, 0, &budget)};
    fy_status status = self.expander.machine ? settle(&self, error) : fy_out_of_memory(error);
    *verdict = back_edges->line.count > 0 ? FY_CYCLIC : complete && status == FY_OK ? FY_ACYCLIC : FY_CYCLES_UNKNOWN;
    bool shortest = status == FY_OK && (complete || back_edges->line.count <= (exploration->depth + 1) * engine->roles);
    /* With every fact kept, a line may have come round sooner in those that matter. */
    shortest &= exploration->options.filter.ignores || checker->relevance.total;
    if (*verdict == FY_CYCLIC)
        fy_report_repeat(checker->game, &checker->report->findings,
                         (fy_witness){.line = &back_edges->line, .shortest = shortest}, back_edges->earlier);
    fy_machine_free(self.expander.machine);
    fy_expander_free(&self.expander);
    fy_map_free(&self.queued);
    free(self.batch.items);
    free(self.children.items);
    free(self.queue.items);
    free(self.in_degrees);
    free(self.sources.items);
    free(self.moves.items);
    return status == FY_STOPPED ? FY_OK : status;
}

void fy_report_repeat(const fy_game *game, fy_findings *findings, fy_witness witness, size_t earlier) {
    size_t length = witness.line->count / game->roles.count;
    fy_span span = fy_keyword_span(game, FY_TERMINAL, NULL);
    fy_finding *finding =
        earlier == 0
            ? fy_add_finding(findings, FY_MAY_NOT_END, span,
                             "play may never end: move %zu brings back the starting position", length)
            : fy_add_finding(findings, FY_MAY_NOT_END, span,
                             "play may never end: move %zu brings back the position after move %zu", length, earlier);
    fy_suggest(
        &finding->diagnostic.detail,
        "if it must end, count the moves and make the last count terminal; if not, add the fact " FY_CYCLES_INTENDED);
    fy_set_witness(findings, finding, witness);
}
