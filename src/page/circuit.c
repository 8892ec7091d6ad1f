/* A larger game as its circuit, with the gates of the readout after its own, and a puzzle's solution if there is time
 * to find one. */
#include "page/forms.h"

#include "base/random.h"
#include "search/solve/solve.h"

enum {
    MOST_WIRES = 1000000, /* Some 7 MB, and milliseconds for a move. */
    TRIAL_GAMES = 16,
    TRIAL_MOVES = 200,
    VIEWED_GAMES = 2,
};

/* Random games, for what they run into. */
typedef struct {
    const fy_engine *engine;
    fy_viewer *viewer;
    fy_machine *machine;
    fy_random random;
    fy_survey survey;
    uint64_t *state, *child;
    fy_move *joint_move;
    fy_term_vector facts;
} trial;

static fy_status play_game(trial *self, bool viewed, fy_error *error) {
    const fy_engine *engine = self->engine;
    memcpy(self->state, engine->start, engine->state_words * sizeof *self->state);
    for (int ply = 0; ply < TRIAL_MOVES; ply++) {
        FY_TRY(fy_machine_survey(self->machine, self->state, 1, &self->survey, error));
        const fy_view *view = NULL;
        if (viewed) {
            FY_TRY(fy_engine_unpack(engine, self->state, &self->facts, error));
            FY_TRY(fy_view_state(self->viewer, &self->facts, &view, error));
        }
        for (size_t role = 0; role < engine->roles; role++) {
            const uint32_t *first = &self->survey.first_move.items[role];
            if (first[0] == first[1])
                return FY_OK;
            self->joint_move[role] =
                self->survey.moves.items[first[0] + fy_random_below(&self->random, first[1] - first[0])];
        }
        FY_TRY(fy_machine_advance(self->machine, self->state, self->joint_move, 1, self->child, error));
        memcpy(self->state, self->child, engine->state_words * sizeof *self->state);
    }
    return FY_OK;
}

/* FY_HORIZON has the circuit widened until it covers long games, and an error in the rules goes to their author rather
 * than to a player. */
static fy_status try_playing(const fy_engine *engine, const fy_page *page, fy_error *error) {
    size_t words = engine->state_words;
    uint64_t *states = FY_ALLOCATE(uint64_t, 2 * words);
    FY_NEED(states, error);
    trial self = {engine, page->catalog.viewer, .random = {1}, .state = states, .child = states + words};
    self.machine = fy_machine_new(engine, 1, &page->budget);
    self.joint_move = FY_ALLOCATE(fy_move, engine->roles);
    fy_status status = self.machine && self.joint_move ? FY_OK : fy_out_of_memory(error);
    for (int game = 0; status == FY_OK && game < TRIAL_GAMES; game++)
        status = play_game(&self, game < VIEWED_GAMES, error);
    fy_machine_free(self.machine);
    fy_survey_free(&self.survey);
    free(states);
    free(self.joint_move);
    free((void *)self.facts.items);
    return status;
}

static fy_status add_line(const fy_engine *engine, fy_page *page, fy_error *error) {
    const fy_page_options *options = page->options;
    fy_budget budget = fy_budget_within(options->budget, FY_PAGE_SOLVING_SECONDS);
    fy_solve_options solving = {
        .depth = FY_ANY_DEPTH, .tolerant = true, .threads = options->threads, .seed = options->seed, .budget = &budget};
    fy_solution solution = {0};
    fy_status status = fy_solve(engine, &solving, &solution, error);
    if (status == FY_OK && solution.found && (solution.goals.items[0] >= FY_WIN || solution.proven)) {
        json_t *moves = json_array();
        for (size_t ply = 0; ply < solution.length; ply++)
            moves = fy_json_append(moves, json_integer(fy_number_move(&page->catalog, 0, solution.lines.items[ply])));
        page->report->solved = true;
        if (json_object_set_new(page->data, "solution", moves) != 0)
            status = fy_out_of_memory(error);
    }
    fy_solution_free(&solution);
    return status == FY_HORIZON ? FY_OK : status; /* The search went farther than a player will. */
}

/* Gates that come after those of another circuit with the same inputs. Neither reads the other's gates, so their loops
 * may share numbers. */
typedef struct {
    size_t inputs; /* The nodes before the first gate. */
    size_t gates;  /* Of the other. */
} shift;

static json_int_t shifted(shift by, fy_wire wire) {
    return (json_int_t)(fy_wire_node(wire) < by.inputs ? wire : wire + 2 * by.gates);
}

static bool add_gates(const fy_circuit *circuit, shift by, json_t *gates, json_t *feedbacks) {
    bool room = true;
    for (size_t node = by.inputs; room && node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        json_t *inputs = json_array();
        for (uint32_t i = 0; i < gate.count; i++)
            inputs = fy_json_append(inputs, json_integer(shifted(by, fy_gate_inputs(circuit, gate)[i])));
        room = json_array_append_new(gates, inputs) == 0;
        if (room && gate.kind == FY_GATE_FEEDBACK) {
            fy_circuit_feedback feedback = circuit->feedbacks.items[gate.index];
            room = json_array_append_new(feedbacks,
                                         json_pack("[III]", (json_int_t)node + (json_int_t)by.gates,
                                                   (json_int_t)feedback.loop, shifted(by, feedback.source))) == 0;
        }
    }
    return room;
}

static json_t *json_outputs(const fy_readout *readout, shift by, fy_showing kind) {
    json_t *outputs = json_array();
    for (size_t i = 0; i < readout->outputs.count; i++) {
        fy_readout_output output = readout->outputs.items[i];
        if (output.kind == kind)
            outputs = fy_json_append(
                outputs, json_pack("[iiI]", output.owner, output.number, shifted(by, readout->wires.items[i])));
    }
    return outputs;
}

static json_t *json_rules(const fy_circuit *circuit) {
    json_t *start = json_array(), *next = json_array(), *legal = json_array(), *goals = json_array();
    for (size_t i = 0; i < circuit->facts.count; i++) {
        next = fy_json_append(next, json_integer(circuit->facts.items[i].next));
        if (circuit->facts.items[i].initial)
            start = fy_json_append(start, json_integer((json_int_t)i));
    }
    for (size_t i = 0; i < circuit->moves.count; i++)
        legal = fy_json_append(legal, json_integer(circuit->moves.items[i].legal));
    for (const fy_circuit_goal *goal = circuit->goals.items; goal < FY_END(&circuit->goals); goal++)
        goals = fy_json_append(goals, json_pack("[iiI]", (int)goal->role, goal->value, (json_int_t)goal->holds));
    return json_pack("{so so so so sI s{sI sI sI}}", "start", start, "next", next, "legal", legal, "goals", goals,
                     "terminal", (json_int_t)circuit->terminal, "escapes", "legal",
                     (json_int_t)circuit->escapes[FY_CONE_LEGAL], "goal", (json_int_t)circuit->escapes[FY_CONE_GOAL],
                     "next", (json_int_t)circuit->escapes[FY_CONE_NEXT]);
}

static fy_status add_circuit(const fy_circuit *circuit, const fy_readout *readout, fy_page *page, fy_error *error) {
    size_t inputs = 1 + circuit->facts.count + circuit->moves.count;
    shift by = {inputs, circuit->gates.count - inputs};
    if (circuit->inputs.count + readout->gates.inputs.count + readout->outputs.count > MOST_WIRES)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "its circuit has more than a million wires");
    page->report->gates = by.gates + readout->gates.gates.count - inputs;
    json_t *object = json_rules(circuit), *gates = json_array(), *feedbacks = json_array();
    bool room = add_gates(circuit, (shift){.inputs = inputs}, gates, feedbacks) &&
                add_gates(&readout->gates, by, gates, feedbacks);
    object = fy_json_set(fy_json_set(object, "gates", gates), "feedbacks", feedbacks);
    static const char *const names[] = {[FY_SHOWS_MARK] = "marks",
                                        [FY_SHOWS_LABEL] = "labels",
                                        [FY_SHOWS_PERCEPT] = "percepts",
                                        [FY_SHOWS_FAULT] = "faults"};
    for (fy_showing kind = 0; kind < FY_SHOWS_COUNT; kind++)
        object = fy_json_set(object, names[kind], json_outputs(readout, by, kind));
    FY_NEED(json_object_set_new(page->data, "circuit", object) == 0 && room, error);
    return FY_OK;
}

fy_status fy_write_circuit(const fy_engine *engine, void *context, fy_error *error) {
    fy_page *page = context;
    const fy_circuit *circuit = engine->circuit;
    if (engine->report.deferral.status != FY_OK) { /* A page has no evaluator to leave a question to. */
        *error = engine->report.deferral;
        return error->status = FY_LIMIT;
    }
    FY_TRY(try_playing(engine, page, error));
    *page->report = (fy_page_report){.border = engine->report.border};
    fy_catalog_clear(&page->catalog);
    for (size_t i = 0; i < circuit->moves.count; i++)
        fy_number_move(&page->catalog, circuit->moves.items[i].role, circuit->moves.items[i].term);
    fy_readout readout = {0};
    fy_status status = fy_readout_ground(&readout, circuit, &page->catalog, &page->budget, error);
    if (status == FY_OK)
        status = add_circuit(circuit, &readout, page, error);
    fy_readout_free(&readout);
    FY_TRY(status);
    return engine->roles == 1 && !engine->game->has_percepts ? add_line(engine, page, error) : FY_OK;
}
