/* A state that lies ahead is a copy of the game's gates, wired to the next facts of the state before. */
#include "circuit/wary_moves.h"

#include "circuit/copies.h"
#include "circuit/passes/rewrite.h"

enum {
    MOST_WORK = 8 << 20, /* Pairs of moves, times the circuit's size. */
    /* A phase that looks set to make more keeps all its moves. Connect four and breakthrough make under 9,000, and
     * othello at 4 by 4, whose wary moves take a second to build and cost too much to keep, 127,000. */
    MOST_GATES = 1 << 15,
};

typedef struct {
    const fy_circuit *game;
    fy_copier copier;
    fy_wire *now, *after_move, *after_reply; /* Copies. */
    fy_wire *winning, *safe;                 /* By move. */
} lookahead;

bool fy_wary_moves_apply(const fy_circuit *game) {
    for (size_t cone = 0; cone < FY_CONE_COUNT; cone++)
        if (game->escapes[cone] != FY_LOW)
            return false;
    double moves = (double)game->moves.count / (double)game->roles;
    return game->roles > 1 && game->feedbacks.count == 0 &&
           moves * moves * (double)(game->inputs.count + game->gates.count) <= MOST_WORK;
}

static fy_wire legal_in(const lookahead *self, const fy_wire *state, size_t move) {
    return fy_in_copy(state, self->game->moves.items[move].legal);
}

static bool is_option(const lookahead *self, const fy_wire *state, size_t role, size_t move) {
    return self->game->moves.items[move].role == role && legal_in(self, state, move) != FY_LOW;
}

/* False unless just one role can have a choice. */
static bool find_mover(const lookahead *self, const fy_wire *state, size_t *mover) {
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
static void follow_move(lookahead *self, fy_wire *state, size_t chosen, fy_wire *next) {
    const fy_circuit *game = self->game;
    for (size_t move = 0; move < game->moves.count; move++) {
        bool is_movers = game->moves.items[move].role == game->moves.items[chosen].role;
        bool played = is_movers ? move == chosen : legal_in(self, state, move) != FY_LOW;
        state[fy_wire_node(fy_move_wire(game, move))] = played ? FY_HIGH : FY_LOW;
    }
    fy_copy_gates(&self->copier, state);
    for (size_t fact = 0; fact < game->facts.count; fact++)
        next[fy_wire_node(fy_fact_wire(fact))] = fy_in_copy(state, game->facts.items[fact].next);
    fy_copy_gates(&self->copier, next);
}

static fy_wire all_can_move(lookahead *self, const fy_wire *state) {
    fy_wire all = FY_HIGH;
    for (size_t role = 0; role < self->game->roles; role++) {
        fy_wire any = FY_LOW;
        for (size_t move = 0; move < self->game->moves.count; move++)
            if (is_option(self, state, role, move))
                any = fy_either(&self->copier, any, legal_in(self, state, move));
        all = fy_both(&self->copier, all, any);
    }
    return all;
}

/* High if the next mover has a winning reply. */
static fy_wire is_beatable(lookahead *self, size_t mover) {
    size_t replier;
    if (!find_mover(self, self->after_move, &replier) || replier == mover)
        return FY_LOW;
    fy_wire beatable = FY_LOW;
    for (size_t reply = 0; reply < self->game->moves.count; reply++) {
        if (!is_option(self, self->after_move, replier, reply))
            continue;
        follow_move(self, self->after_move, reply, self->after_reply);
        fy_wire beaten = fy_has_won(&self->copier, self->after_reply, replier);
        beatable =
            fy_either(&self->copier, beatable, fy_both(&self->copier, legal_in(self, self->after_move, reply), beaten));
    }
    fy_wire unended = fy_not(fy_in_copy(self->after_move, self->game->terminal));
    return fy_both(&self->copier, beatable, fy_both(&self->copier, unended, all_can_move(self, self->after_move)));
}

/* In this phase, leaves only the preferred moves legal wherever one of them is. */
static void prefer(lookahead *self, fy_wire in_phase, size_t mover, const fy_wire *preferred) {
    fy_circuit_move *moves = self->copier.builder.circuit->moves.items;
    fy_wire any = FY_LOW;
    for (size_t move = 0; move < self->game->moves.count; move++)
        if (is_option(self, self->now, mover, move))
            any = fy_either(&self->copier, any, fy_both(&self->copier, moves[move].legal, preferred[move]));
    fy_wire choosy = fy_both(&self->copier, in_phase, any);
    for (size_t move = 0; move < self->game->moves.count; move++)
        if (is_option(self, self->now, mover, move))
            moves[move].legal =
                fy_both(&self->copier, moves[move].legal, fy_either(&self->copier, preferred[move], fy_not(choosy)));
}

/* Makes `now` a state of this phase that is not terminal. Returns the wire that says whether the real state is. */
static fy_wire enter_phase(lookahead *self, const fy_wire *values) {
    size_t base = self->copier.builder.stack.count;
    for (size_t fact = 0; fact < self->game->facts.count; fact++) {
        self->now[fy_wire_node(fy_fact_wire(fact))] = values[fact];
        if (values[fact] <= FY_HIGH)
            fy_push_wire(&self->copier.builder, fy_fact_wire(fact) ^ (values[fact] == FY_LOW));
    }
    fy_wire in_phase = fy_pop_and(&self->copier.builder, base);
    fy_copy_unended(&self->copier, self->now);
    return in_phase;
}

static void restrict_phase(lookahead *self, const fy_wire *values) {
    fy_wire in_phase = enter_phase(self, values);
    size_t mover;
    if (!find_mover(self, self->now, &mover))
        return;
    for (size_t move = 0; move < self->game->moves.count; move++) {
        if (!is_option(self, self->now, mover, move))
            continue;
        size_t gates = self->copier.builder.circuit->gates.count;
        follow_move(self, self->now, move, self->after_move);
        self->winning[move] = fy_has_won(&self->copier, self->after_move, mover);
        self->safe[move] = self->game->roles > 2
                               ? FY_HIGH
                               : fy_not(fy_either(&self->copier, fy_has_won(&self->copier, self->after_move, 1 - mover),
                                                  is_beatable(self, mover)));
        if ((self->copier.builder.circuit->gates.count - gates) * self->game->moves.count / self->game->roles >
            MOST_GATES)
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

bool fy_keep_wary_moves(const fy_circuit *game, const fy_phases *phases, fy_circuit *wary) {
    size_t nodes = game->gates.count, moves = game->moves.count;
    fy_wire *wires = FY_ALLOCATE(fy_wire, 3 * nodes + 2 * moves);
    if (!wires || !copy_circuit(game, wary)) {
        free(wires);
        return false;
    }
    lookahead self = {.game = game, .copier = {game, .builder.circuit = wary}, .now = wires};
    self.after_move = self.now + nodes;
    self.after_reply = self.after_move + nodes;
    self.winning = self.after_reply + nodes;
    self.safe = self.winning + moves;
    for (size_t phase = 0; phase < phases->count; phase++)
        restrict_phase(&self, phases->values[phase]);
    free(wires);
    return fy_finish_copying(&self.copier) && copy_circuit(wary, wary);
}
