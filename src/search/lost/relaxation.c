#include "search/lost/relaxation.h"

/* Measured on frogs. */
static const double work_a_wire = 3;

static void show_states(const fy_ternary *ternary, const uint64_t *states, size_t count, size_t words) {
    const fy_circuit *circuit = ternary->circuit;
    fy_ternary_clear(ternary);
    for (size_t lane = 0; lane < count; lane++)
        for (size_t word = 0; word < words; word++)
            for (uint64_t bits = states[lane * words + word]; bits; bits &= bits - 1)
                fy_ternary_set(ternary, fy_fact_wire(64 * word + (size_t)__builtin_ctzll(bits)), lane);
    for (size_t fact = 0; fact < circuit->facts.count; fact++)
        for (size_t i = 0; i < FY_TERNARY_WORDS; i++)
            ternary->sure[fy_not(fy_fact_wire(fact))].words[i] = ~ternary->sure[fy_fact_wire(fact)].words[i];
    fy_ternary_exclude_moves(ternary);
}

/* Leaves a wire sure only where `reason` is, and notes the lanes that change. */
static inline void weaken(const fy_ternary *ternary, fy_wire wire, fy_wire reason, fy_lane_set *restrict changed) {
    fy_lane_set before = ternary->sure[wire], after = ternary->sure[reason];
    for (size_t i = 0; i < FY_TERNARY_WORDS; i++) {
        after.words[i] &= before.words[i];
        changed->words[i] |= before.words[i] ^ after.words[i];
    }
    ternary->sure[wire] = after;
}

/* A move stays low while it is surely illegal. */
static void allow_moves(const fy_ternary *ternary, fy_lane_set *restrict changed) {
    const fy_circuit *circuit = ternary->circuit;
    for (size_t move = 0; move < circuit->moves.count; move++)
        weaken(ternary, fy_not(fy_move_wire(circuit, move)), fy_not(circuit->moves.items[move].legal), changed);
}

static void change_facts(const fy_ternary *ternary, fy_lane_set *restrict changed) {
    const fy_circuit *circuit = ternary->circuit;
    for (size_t fact = 0; fact < circuit->facts.count; fact++) {
        fy_wire next = circuit->facts.items[fact].next;
        weaken(ternary, fy_fact_wire(fact), next, changed);
        weaken(ternary, fy_not(fy_fact_wire(fact)), fy_not(next), changed);
    }
}

static void keep_hopeless(const fy_ternary *ternary, int goal, fy_lane_set *lanes) {
    const fy_circuit *circuit = ternary->circuit;
    const fy_lane_set *goes_on = &ternary->sure[fy_not(circuit->terminal)];
    for (size_t at = circuit->goals.count; at-- > 0 && circuit->goals.items[at].value >= goal;)
        for (size_t i = 0; i < FY_TERNARY_WORDS; i++)
            lanes->words[i] &= ternary->sure[fy_not(circuit->goals.items[at].holds)].words[i] | goes_on->words[i];
}

static bool meet(const fy_lane_set *left, const fy_lane_set *right) {
    uint64_t common = 0;
    for (size_t i = 0; i < FY_TERNARY_WORDS; i++)
        common |= left->words[i] & right->words[i];
    return common != 0;
}

/* The first run only shows which moves are legal. */
fy_lane_set fy_relax(const fy_ternary *ternary, int goal, const uint64_t *states, size_t count, size_t words,
                     double *work) {
    fy_lane_set hopeless = {0}, changed;
    for (size_t lane = 0; lane < count; lane++)
        hopeless.words[lane / 64] |= (uint64_t)1 << lane % 64;
    show_states(ternary, states, count, words);
    size_t runs = 0;
    do {
        fy_ternary_run(ternary);
        keep_hopeless(ternary, goal, &hopeless);
        changed = (fy_lane_set){0};
        allow_moves(ternary, &changed);
        if (runs++ > 0)
            change_facts(ternary, &changed);
    } while (meet(&changed, &hopeless));
    *work += work_a_wire * (double)(runs * (ternary->circuit->inputs.count + ternary->circuit->gates.count));
    return hopeless;
}
