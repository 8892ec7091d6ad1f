#include "check/audit.h"
#include "check/cycles.h"
#include "check/puzzle.h"
#include "check/state_checks.h"
#include "game/winner.h"

/* Keeps a puzzle's edges fewer than can be numbered. */
static const size_t MOST_EDGE_BYTES = (size_t)1 << 34;

typedef FY_VECTOR(double) count_vector;

typedef struct {
    const fy_checker *checker;
    fy_exploration exploration;
    fy_state_checker checks;
    fy_back_edges back_edges;
    fy_state_figures explored;
    uint32_t batch_first; /* The first state of the batch that is being checked. */
    uint32_t best;        /* The first terminal state with the first role's highest goal. */
    int best_goal;
    bool keeps_edges; /* In `wins`. */
    fy_wins wins;

    /* Shortest lines are counted a layer at a time, until every role has been seen to win. */
    fy_role_figures *roles;
    size_t roles_counted;
    count_vector lines, next_lines; /* To each state of the layer being expanded, and of the next. */
    uint32_t layer_first, next_first;
    fy_u32_vector winners; /* Pairs of a state in the next layer and a role whose shortest win ends there. */
} explorer;

static fy_status line_to(const void *context, size_t index, fy_term_vector *line, fy_error *error) {
    const explorer *self = context;
    return fy_exploration_line(&self->exploration, self->batch_first + (uint32_t)index, line, error);
}

static bool count_ending(explorer *self, const fy_discovery *discovery, size_t index) {
    size_t roles = self->exploration.engine->roles;
    const int *goals = &discovery->survey->goals.items[index * roles];
    uint32_t state = discovery->first + (uint32_t)index;
    bool won = false;
    for (uint32_t role = 0; role < roles; role++) {
        fy_role_figures *figures = &self->roles[role];
        won |= goals[role] >= FY_WIN && role != self->checker->game->chance;
        if (goals[role] < FY_WIN || (figures->wins && figures->shortest_win < discovery->depth))
            continue;
        *figures = (fy_role_figures){.wins = true, .shortest_win = discovery->depth};
        if (!FY_PUSH(&self->winners, state) || !FY_PUSH(&self->winners, role))
            return false;
    }
    self->explored.wins += won;
    self->explored.dead_ends += !won;
    if (self->best == FY_NO_STATE || goals[0] > self->best_goal) {
        self->best = state;
        self->best_goal = goals[0];
    }
    return true;
}

static bool counting_lines(const explorer *self) {
    return self->roles_counted < self->exploration.engine->roles;
}

static fy_status take_states(void *context, const fy_discovery *discovery, fy_error *error) {
    explorer *self = context;
    for (size_t i = 0; i < discovery->count; i++) {
        bool terminal = discovery->survey->terminal.items[i];
        uint64_t choices = terminal ? 0 : fy_choice_count(discovery->survey, self->exploration.engine->roles, i);
        if ((terminal && !count_ending(self, discovery, i)) ||
            (counting_lines(self) && !FY_PUSH(&self->next_lines, discovery->depth == 0)))
            return fy_out_of_memory(error);
        self->explored.dead_ends += !terminal && choices == 0;
        self->explored.branching += choices > 0;
        self->explored.simultaneous |=
            choices > 1 && fy_turn_in(discovery->survey, self->exploration.engine->roles, i).simultaneous;
        self->explored.joint_moves += (double)choices;
        self->explored.most_moves = FY_MAX(self->explored.most_moves, choices);
    }
    FY_NEED(!self->keeps_edges || fy_wins_add_states(&self->wins, discovery), error);
    self->explored.states += discovery->count;
    self->exploration.extra_bytes =
        (self->lines.count + self->next_lines.count) * sizeof(double) + self->back_edges.targets.count;
    self->batch_first = discovery->first;
    fy_reached_states reached = {discovery->states, discovery->count, discovery->depth, true, line_to, self};
    return fy_check_states(&self->checks, &reached, discovery->survey, error);
}

/* Finding faults comes first, so the edges are given up before they leave the table of states no room to double. */
static bool keep_edges(explorer *self, const fy_links *links) {
    size_t bytes = fy_wins_bytes(&self->wins), memory = self->exploration.options.budget->memory;
    if (bytes < MOST_EDGE_BYTES && (memory == 0 || bytes + 2 * fy_exploration_bytes(&self->exploration) < memory))
        return fy_wins_add_links(&self->wins, links);
    self->keeps_edges = false;
    fy_wins_free(&self->wins);
    return true;
}

static fy_status take_links(void *context, const fy_links *links, fy_error *error) {
    explorer *self = context;
    for (size_t i = 0; counting_lines(self) && i < links->count; i++)
        if (links->children[i] >= self->next_first)
            self->next_lines.items[links->children[i] - self->next_first] +=
                self->lines.items[links->parents[i] - self->layer_first];
    FY_NEED(!self->keeps_edges || keep_edges(self, links), error);
    return fy_note_links(&self->back_edges, &self->exploration, links, error);
}

/* Every line into the next layer has been counted, and it is the one to expand now. */
static void finish_layer(explorer *self) {
    for (size_t i = 0; i < self->winners.count; i += 2) {
        fy_role_figures *figures = &self->roles[self->winners.items[i + 1]];
        self->roles_counted += figures->shortest_wins == 0;
        figures->shortest_wins += self->next_lines.items[self->winners.items[i] - self->next_first];
    }
    count_vector spare = self->lines;
    self->lines = self->next_lines;
    self->next_lines = spare;
    self->next_lines.count = self->winners.count = 0;
    self->layer_first = self->next_first;
    self->next_first = (uint32_t)self->exploration.count;
}

static fy_status visit(explorer *self, const fy_engine *engine, const fy_exhaustive_check *plan, fy_error *error) {
    const fy_check_options *options = self->checker->options;
    fy_exploration *exploration = &self->exploration;
    fy_exploration_options exploring = {options->threads, &plan->budget, {0}, take_states, take_links, .context = self};
    if (plan->core)
        exploring.filter = fy_relevance_filter(&self->checker->relevance);
    FY_TRY(fy_exploration_start(exploration, engine, &exploring, error));
    finish_layer(self);
    while (!fy_exploration_complete(exploration) && (plan->max_depth == 0 || exploration->depth < plan->max_depth)) {
        uint32_t depth = exploration->depth;
        FY_TRY(fy_exploration_step(exploration, error));
        if (exploration->depth > depth)
            finish_layer(self);
        if (options->progress)
            options->progress(options->context, exploration->count);
    }
    return FY_OK;
}

static fy_explored_end end_of(const explorer *self, fy_status status, const fy_error *error) {
    if (status == FY_OK)
        return fy_exploration_complete(&self->exploration) ? FY_EXPLORED_COMPLETE : FY_EXPLORED_TOO_DEEP;
    if (fy_is_rule_error(status, error))
        return FY_EXPLORED_BROKEN;
    if (status == FY_HORIZON)
        return FY_EXPLORED_TOO_DEEP;
    if (status == FY_LIMIT)
        return FY_EXPLORED_TOO_WIDE;
    return self->exploration.full ? FY_EXPLORED_OUT_OF_MEMORY : FY_EXPLORED_OUT_OF_TIME;
}

static fy_status report_failure(explorer *self, fy_error *error) {
    const fy_exploration *exploration = &self->exploration;
    fy_error failure = *error;
    self->batch_first = (uint32_t)exploration->expanded;
    fy_reached_states reached = {fy_exploration_state(exploration, self->batch_first),
                                 exploration->count - exploration->expanded,
                                 exploration->depth,
                                 true,
                                 line_to,
                                 self};
    return fy_report_rule_error(&self->checks, &reached, &failure, error);
}

/* Only running out of memory in one part keeps the others from their turn. */
static fy_status audit_states(explorer *self, fy_audit *audit, bool core) {
    const fy_checker *checker = self->checker;
    bool complete = self->explored.end == FY_EXPLORED_COMPLETE;
    audit->best = self->best;
    bool unwinnable = complete && checker->game->roles.count == 1 && self->explored.wins == 0 &&
                      (!core || checker->relevance.decides_winning) && !fy_checker_found(checker, FY_UNWINNABLE);
    if (unwinnable && fy_audit_unwinnable(audit, self->best_goal, &self->checks.legal) == FY_MEMORY)
        return FY_MEMORY;
    if (!core && fy_audit_views(audit) == FY_MEMORY)
        return FY_MEMORY;
    if (checker->options->screening)
        return FY_OK;
    if (!core && fy_audit_cuts(audit) == FY_MEMORY)
        return FY_MEMORY;
    /* With facts set aside, it is worth doing only where an exploration of them all may never finish. And from a later
     * position, the rules for what came before it are bound to be idle. */
    bool covers = complete && (!core || self->explored.cycles == FY_CYCLIC) && !checker->options->engine.start;
    if (covers && fy_audit_coverage(audit) == FY_MEMORY)
        return FY_MEMORY;
    return FY_OK;
}

static fy_status weigh_puzzle(explorer *self, fy_error *error) {
    fy_budget budget = fy_checker_budget(self->checker, 0.9);
    fy_status status =
        fy_measure_puzzle(&self->exploration, &self->wins, &budget, &self->checker->report->puzzle, error);
    fy_wins_free(&self->wins);
    return fy_budget_explain(&budget, status, error) == FY_STOPPED ? FY_OK : status;
}

static fy_status conclude(explorer *self, fy_exhaustive_check *plan, fy_error *error) {
    const fy_checker *checker = self->checker;
    if (self->explored.end == FY_EXPLORED_BROKEN)
        FY_TRY(report_failure(self, error));
    self->explored.depth = self->exploration.depth;
    if (self->explored.end == FY_EXPLORED_COMPLETE && self->keeps_edges)
        FY_TRY(weigh_puzzle(self, error));
    FY_TRY(fy_settle_cycles(checker, &self->back_edges, &self->exploration, &self->explored.cycles, error));
    if (self->explored.states >= plan->explored.states) {
        plan->explored = self->explored;
        memcpy(checker->report->roles, self->roles, checker->game->roles.count * sizeof *self->roles);
    }
    fy_audit audit;
    fy_status status = fy_audit_start(&audit, checker, &self->exploration, error)
                           ? audit_states(self, &audit, plan->core)
                           : fy_out_of_memory(error);
    fy_audit_free(&audit);
    return status;
}

fy_status fy_check_exhaustively(const fy_engine *engine, void *context, fy_error *error) {
    fy_exhaustive_check *plan = context;
    const fy_checker *checker = plan->checker;
    explorer self = {.checker = checker, .best = FY_NO_STATE, .roles = FY_ALLOCATE(fy_role_figures, engine->roles)};
    /* States that differ only in facts which decide neither play nor winning are equally far from a win. */
    self.keeps_edges = fy_is_puzzle(checker->game) && (!plan->core || checker->relevance.decides_winning);
    bool ready =
        fy_state_checker_start(&self.checks, engine, checker->options->engine.budget, &checker->report->findings);
    fy_status visited = ready && self.roles ? visit(&self, engine, plan, error) : fy_out_of_memory(error);
    self.explored.end = end_of(&self, visited, error);
    /* Rules that fail in the very first state are no game at all, and are refused as by any other command. */
    plan->refused = self.explored.end == FY_EXPLORED_BROKEN && self.explored.states == 0;
    fy_status status = visited == FY_MEMORY || plan->refused ? visited : conclude(&self, plan, error);
    fy_exploration_free(&self.exploration);
    fy_state_checker_free(&self.checks);
    fy_back_edges_free(&self.back_edges);
    fy_wins_free(&self.wins);
    free(self.roles);
    free(self.lines.items);
    free(self.next_lines.items);
    free(self.winners.items);
    return status == FY_OK && visited == FY_HORIZON ? FY_HORIZON : status;
}
