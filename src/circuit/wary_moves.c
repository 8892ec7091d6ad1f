/* A state that lies ahead is a copy of the game's gates, wired to the next facts of the state before. The builder never
 * makes a gate twice, so a copy costs only the gates that its move can change. */
#include "circuit/wary_moves.h"

#include "circuit/passes/rewrite.h"

enum {
    MOST_WORK = 8 << 20, /* Pairs of moves, times the circuit's size. */
    /* A phase that looks set to make more keeps all its moves. Connect four and breakthrough make under 9,000, and
     * othello at 4 by 4, whose wary moves take a second to build and cost too much to keep, 127,000. */
    MOST_GATES = 1 << 15,
    ENDLESS_GOAL = 50,
    UNKNOWN = FY_HIGH + 1,
};

typedef struct {
    const fy_circuit *game;
    fy_gate_builder builder;
    /* States. By node of the game's circuit: the wire that has its value there. */
    fy_wire *now, *after_move, *after_reply;
    fy_wire *winning, *safe; /* By move. */
    fy_u32_vector known;     /* By new node: FY_LOW or FY_HIGH if it is so whenever `now` is not terminal. */
} seer;

bool fy_can_foresee(const fy_circuit *game) {
    for (size_t cone = 0; cone < FY_CONE_COUNT; cone++)
        if (game->escapes[cone] != FY_LOW)
            return false;
    double moves = (double)game->moves.count / (double)game->roles;
    return game->roles > 1 && game->feedbacks.count == 0 &&
           moves * moves * (double)(game->inputs.count + game->gates.count) <= MOST_WORK;
}

static fy_wire seen_in(const fy_wire *state, fy_wire wire) {
    return state[fy_wire_node(wire)] ^ fy_wire_negated(wire);
}

static fy_wire both(seer *self, fy_wire left, fy_wire right) {
    size_t base = self->builder.stack.count;
    fy_push_wire(&self->builder, left);
    fy_push_wire(&self->builder, right);
    return fy_pop_and(&self->builder, base);
}

static fy_wire either(seer *self, fy_wire left, fy_wire right) {
    return fy_not(both(self, fy_not(left), fy_not(right)));
}

/* Works out a state's gates from its facts and moves. */
static void copy_gates(seer *self, fy_wire *state) {
    const fy_circuit *game = self->game;
    for (size_t node = 1 + game->facts.count + game->moves.count; node < game->gates.count; node++) {
        fy_gate gate = game->gates.items[node];
        size_t base = self->builder.stack.count;
        for (uint32_t i = 0; i < gate.count; i++)
            fy_push_wire(&self->builder, seen_in(state, fy_gate_inputs(game, gate)[i]));
        fy_wire copy = fy_pop_and(&self->builder, base);
        bool known = fy_wire_node(copy) < self->known.count && self->known.items[fy_wire_node(copy)] != UNKNOWN;
        state[node] = known ? seen_in(self->known.items, copy) : copy;
    }
}

/* Nobody moves in a terminal state, so a way of ending that a move does not touch need not be looked at again. */
static void assume_unended(seer *self) {
    const fy_circuit *wary = self->builder.circuit;
    self->builder.failed |= !FY_RESIZE(&self->known, wary->gates.count);
    if (self->builder.failed)
        return;
    fy_wire *known = self->known.items, terminal = seen_in(self->now, self->game->terminal);
    for (size_t node = 0; node < wary->gates.count; node++)
        known[node] = UNKNOWN;
    known[fy_wire_node(terminal)] = fy_wire_negated(terminal);
    for (size_t node = wary->gates.count; node-- > 0;) {
        fy_gate gate = wary->gates.items[node];
        for (uint32_t i = 0; known[node] == FY_HIGH && i < gate.count; i++) {
            fy_wire input = fy_gate_inputs(wary, gate)[i];
            known[fy_wire_node(input)] = !fy_wire_negated(input);
        }
    }
    known[0] = UNKNOWN;
}

static fy_wire legal_in(const seer *self, const fy_wire *state, size_t move) {
    return seen_in(state, self->game->moves.items[move].legal);
}

static bool is_option(const seer *self, const fy_wire *state, size_t role, size_t move) {
    return self->game->moves.items[move].role == role && legal_in(self, state, move) != FY_LOW;
}

/* False unless just one role can have a choice. */
static bool find_mover(const seer *self, const fy_wire *state, size_t *mover) {
    size_t choosers = 0;
    for (size_t role = 0; role < self->game->roles; role++) {
        size_t options = 0;
        for (size_t move = 0; move < self->game->moves.count; move++)
            options += is_option(self, state, role, move);
        if (options > 1 && choosers++ == 0)
            *mover = role;
    }
    return choosers == 1;
}

/* Fills `next` with the state that follows when the mover plays `chosen`, and each other role its only move. */
static void imagine(seer *self, fy_wire *state, size_t chosen, fy_wire *next) {
    const fy_circuit *game = self->game;
    for (size_t move = 0; move < game->moves.count; move++) {
        bool is_movers = game->moves.items[move].role == game->moves.items[chosen].role;
        bool played = is_movers ? move == chosen : legal_in(self, state, move) != FY_LOW;
        state[fy_wire_node(fy_move_wire(game, move))] = played ? FY_HIGH : FY_LOW;
    }
    copy_gates(self, state);
    for (size_t fact = 0; fact < game->facts.count; fact++)
        next[fy_wire_node(fy_fact_wire(fact))] = seen_in(state, game->facts.items[fact].next);
    copy_gates(self, next);
}

/* High if the role's goal, which is its highest or else 0, is the most or the least that it could be. */
static fy_wire scores_extreme(seer *self, const fy_wire *state, size_t role, bool most) {
    const fy_circuit_goal *goals = self->game->goals.items;
    int extreme = most ? ENDLESS_GOAL : 0;
    for (size_t i = 0; i < self->game->goals.count; i++)
        if (goals[i].role == role && goals[i].holds != FY_LOW)
            extreme = most ? FY_MAX(extreme, goals[i].value) : FY_MIN(extreme, goals[i].value);
    fy_wire scores = extreme == 0 ? FY_HIGH : FY_LOW;
    for (size_t i = 0; i < self->game->goals.count; i++) {
        if (goals[i].role != role)
            continue;
        fy_wire holds = seen_in(state, goals[i].holds);
        scores = goals[i].value == extreme ? either(self, scores, holds) : both(self, scores, fy_not(holds));
    }
    return scores;
}

static fy_wire has_won(seer *self, const fy_wire *state, size_t winner) {
    fy_wire won = seen_in(state, self->game->terminal);
    for (size_t role = 0; role < self->game->roles; role++)
        won = both(self, won, scores_extreme(self, state, role, role == winner));
    return won;
}

static fy_wire all_can_move(seer *self, const fy_wire *state) {
    fy_wire all = FY_HIGH;
    for (size_t role = 0; role < self->game->roles; role++) {
        fy_wire any = FY_LOW;
        for (size_t move = 0; move < self->game->moves.count; move++)
            if (is_option(self, state, role, move))
                any = either(self, any, legal_in(self, state, move));
        all = both(self, all, any);
    }
    return all;
}

/* High if the next mover has a winning reply. */
static fy_wire is_beatable(seer *self, size_t mover) {
    size_t replier;
    if (!find_mover(self, self->after_move, &replier) || replier == mover)
        return FY_LOW;
    fy_wire beatable = FY_LOW;
    for (size_t reply = 0; reply < self->game->moves.count; reply++) {
        if (!is_option(self, self->after_move, replier, reply))
            continue;
        imagine(self, self->after_move, reply, self->after_reply);
        fy_wire beaten = has_won(self, self->after_reply, replier);
        beatable = either(self, beatable, both(self, legal_in(self, self->after_move, reply), beaten));
    }
    fy_wire unended = fy_not(seen_in(self->after_move, self->game->terminal));
    return both(self, beatable, both(self, unended, all_can_move(self, self->after_move)));
}

/* In this phase, leaves only the preferred moves legal wherever one of them is. */
static void prefer(seer *self, fy_wire in_phase, size_t mover, const fy_wire *preferred) {
    fy_circuit_move *moves = self->builder.circuit->moves.items;
    fy_wire any = FY_LOW;
    for (size_t move = 0; move < self->game->moves.count; move++)
        if (is_option(self, self->now, mover, move))
            any = either(self, any, both(self, moves[move].legal, preferred[move]));
    fy_wire choosy = both(self, in_phase, any);
    for (size_t move = 0; move < self->game->moves.count; move++)
        if (is_option(self, self->now, mover, move))
            moves[move].legal = both(self, moves[move].legal, either(self, preferred[move], fy_not(choosy)));
}

/* Makes `now` a state of this phase that is not terminal. Returns the wire that says whether the real state is. */
static fy_wire enter_phase(seer *self, const fy_wire *values) {
    size_t base = self->builder.stack.count;
    for (size_t fact = 0; fact < self->game->facts.count; fact++) {
        self->now[fy_wire_node(fy_fact_wire(fact))] = values[fact];
        if (values[fact] <= FY_HIGH)
            fy_push_wire(&self->builder, fy_fact_wire(fact) ^ (values[fact] == FY_LOW));
    }
    fy_wire in_phase = fy_pop_and(&self->builder, base);
    self->known.count = 0;
    copy_gates(self, self->now);
    assume_unended(self);
    copy_gates(self, self->now);
    return in_phase;
}

static void foresee_phase(seer *self, const fy_wire *values) {
    fy_wire in_phase = enter_phase(self, values);
    size_t mover;
    if (!find_mover(self, self->now, &mover))
        return;
    for (size_t move = 0; move < self->game->moves.count; move++) {
        if (!is_option(self, self->now, mover, move))
            continue;
        size_t gates = self->builder.circuit->gates.count;
        imagine(self, self->now, move, self->after_move);
        self->winning[move] = has_won(self, self->after_move, mover);
        self->safe[move] =
            self->game->roles > 2
                ? FY_HIGH
                : fy_not(either(self, has_won(self, self->after_move, 1 - mover), is_beatable(self, mover)));
        if ((self->builder.circuit->gates.count - gates) * self->game->moves.count / self->game->roles > MOST_GATES)
            return;
    }
    prefer(self, in_phase, mover, self->winning);
    prefer(self, in_phase, mover, self->safe);
}

/* Leaves out the gates that nothing uses. */
static bool copy_circuit(const fy_circuit *circuit, fy_circuit *result) {
    fy_rewrite rewrite;
    return fy_rewrite_start(&rewrite, circuit) && fy_rewrite_run(&rewrite, fy_copy_gate, NULL, result);
}

bool fy_foresee(const fy_circuit *game, const fy_phases *phases, fy_circuit *wary) {
    size_t nodes = game->gates.count, moves = game->moves.count;
    fy_wire *wires = FY_ALLOCATE(fy_wire, 3 * nodes + 2 * moves);
    if (!wires || !copy_circuit(game, wary)) {
        free(wires);
        return false;
    }
    seer self = {.game = game, .builder.circuit = wary, .now = wires};
    self.after_move = self.now + nodes;
    self.after_reply = self.after_move + nodes;
    self.winning = self.after_reply + nodes;
    self.safe = self.winning + moves;
    for (size_t phase = 0; phase < phases->count; phase++)
        foresee_phase(&self, phases->values[phase]);
    free(wires);
    free(self.known.items);
    return fy_finish_building(&self.builder) && copy_circuit(wary, wary);
}
