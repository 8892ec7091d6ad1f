/* The state machine on a circuit. A batch of states is transposed into the lanes, and the results out of them. */
#include "circuit/ground/ground.h"
#include "circuit/simplify.h"
#include "circuit/wary_moves.h"
#include "game/backend.h"
#include "kernel/kernel.h"

#include <string.h>

static const fy_eval_limits usual_limits = {.steps = 200000000, .bytes = (size_t)1792 << 20};

enum {
    LEAST_BUDGET = 16 << 20, /* One below this is meant for a search, and the process itself is hardly smaller. */
    STEPS_PER_WIRE = 8,
    BYTES_PER_WIRE = 96,       /* While gates become code. */
    MOST_WIRES_KEPT = 1 << 20, /* As they were grounded. */
    FEW_MOVES = 4096,
    EVALUATOR_SLOWNESS = 1000, /* In random play. */
    OPTIONAL_SHARES = 4,       /* The terms of a grounding that fails stay, and the evaluator needs room beside them. */
};

typedef struct {
    fy_circuit circuit, as_grounded;
    fy_splits splits;
    fy_phases phases;
    fy_code code;
    fy_map places; /* Of the facts and moves. */
} compiled_game;

typedef struct {
    fy_lanes lanes;
    fy_packing states, findings;
    uint64_t *found; /* A survey's results, a record for each lane. */
    uint64_t *state;
    bool tried; /* A batch of random games has stayed within the horizon. */
} workspace;

const fy_code *fy_engine_code(const fy_engine *engine) {
    return &((const compiled_game *)engine->inside->data)->code;
}

static uint64_t fact_key(const fy_term *fact) {
    return (uint64_t)fact->id + 1;
}

static uint64_t move_key(size_t role, const fy_term *move) {
    return (uint64_t)(role + 1) << 32 | move->id;
}

static const fy_map_entry *place_of(const fy_engine *engine, uint64_t key) {
    return fy_map_find(&((const compiled_game *)engine->inside->data)->places, key);
}

static void free_engine(void *data) {
    compiled_game *compiled = data;
    if (!compiled)
        return;
    fy_code_free(&compiled->code);
    fy_phases_free(&compiled->phases);
    fy_circuit_free(&compiled->circuit);
    fy_circuit_free(&compiled->as_grounded);
    free(compiled->splits.kinds.items);
    fy_map_free(&compiled->places);
    free(compiled);
}

static size_t bytes(const fy_engine *engine) {
    (void)engine;
    return 0;
}

static const fy_splits *splits_of(const fy_engine *engine) {
    return &((const compiled_game *)engine->inside->data)->splits;
}

/* A piece that comes twice is from two facts with one key. */
static fy_status pack_pieces(const fy_engine *engine, const fy_term *const *pieces, size_t count, uint64_t *state,
                             fy_error *error) {
    memset(state, 0, engine->state_words * sizeof *state);
    for (size_t i = 0; i < count; i++) {
        const fy_map_entry *place = place_of(engine, fact_key(pieces[i]));
        if (!place || (!pieces[i]->ground && state[place->index / 64] >> place->index % 64 & 1))
            return fy_escaped(error);
        state[place->index / 64] |= (uint64_t)1 << place->index % 64;
    }
    return FY_OK;
}

static fy_status pack(const fy_engine *engine, const fy_term *const *facts, size_t count, uint64_t *state,
                      fy_error *error) {
    if (splits_of(engine)->kinds.count == 0)
        return pack_pieces(engine, facts, count, state, error);
    fy_term_vector pieces = {0};
    bool room = true;
    for (size_t i = 0; room && i < count; i++)
        room = fy_split_fact(splits_of(engine), facts[i], &pieces);
    fy_status status = room ? pack_pieces(engine, pieces.items, pieces.count, state, error) : fy_out_of_memory(error);
    free((void *)pieces.items);
    return status;
}

static bool unpack(const fy_engine *engine, const uint64_t *state, fy_term_vector *facts) {
    facts->count = 0;
    for (size_t word = 0; word < engine->state_words; word++)
        for (uint64_t bits = state[word]; bits; bits &= bits - 1)
            if (!FY_PUSH(facts, engine->circuit->facts.items[64 * word + (size_t)__builtin_ctzll(bits)].term))
                return false;
    return splits_of(engine)->kinds.count == 0 || fy_join_facts(splits_of(engine), facts);
}

static const fy_term *move_term(const fy_engine *engine, fy_move move) {
    return engine->circuit->moves.items[move].term;
}

static bool find_move(const fy_engine *engine, size_t role, const fy_term *term, fy_move *move) {
    const fy_map_entry *place = place_of(engine, move_key(role, term));
    *move = place ? (fy_move)place->index : 0;
    return place != NULL;
}

static void free_machine(void *data) {
    workspace *space = data;
    if (!space)
        return;
    fy_lanes_close(&space->lanes);
    free(space->found);
    free(space->state);
    free(space);
}

static void *new_machine(fy_machine *machine) {
    const fy_engine *engine = machine->engine;
    const fy_code *code = fy_engine_code(engine);
    workspace *space = FY_ALLOCATE(workspace, 1);
    if (!space)
        return NULL;
    uint32_t findings = code->first_row + (uint32_t)engine->circuit->moves.count - FY_SLOT_TERMINAL;
    space->states = (fy_packing){engine->state_words, 0, code->first_fact, (uint32_t)engine->circuit->facts.count};
    space->findings = (fy_packing){fy_words_for(findings), 0, FY_SLOT_TERMINAL, findings};
    space->found = FY_ALLOCATE(uint64_t, space->findings.words * engine->lanes);
    space->state = FY_ALLOCATE(uint64_t, engine->state_words);
    if (space->found && space->state && fy_lanes_open(&space->lanes, code, fy_random_next(&machine->random)))
        return space;
    free_machine(space);
    return NULL;
}

/* The circuit only knows that something is amiss. If a rule has raised an error, the evaluator can say which. */
static fy_status explain_escape(fy_machine *machine, const uint64_t *state, const fy_move *joint_move,
                                fy_error *error) {
    const fy_term_vector *roles = &machine->engine->game->roles;
    FY_TRY(fy_machine_look_at(machine, state, joint_move, error));
    FY_TRY(fy_eval_ask(machine->eval, joint_move ? FY_NEXT : FY_TERMINAL, NULL, &machine->answers, error));
    bool has_moves = !joint_move && machine->answers.count == 0;
    for (size_t role = 0; has_moves && role < roles->count; role++)
        FY_TRY(fy_eval_ask(machine->eval, FY_LEGAL, roles->items[role], &machine->answers, error));
    return fy_escaped(error);
}

static bool defers(const fy_engine *engine, fy_cone cone) {
    return engine->circuit->escapes[cone] == FY_HIGH;
}

static void survey_lanes(workspace *space, const uint64_t *states, size_t count) {
    fy_lanes *lanes = &space->lanes;
    space->states.count = space->findings.count = count;
    lanes->kernel->load(lanes, space->states, states, NULL);
    lanes->kernel->run(lanes, lanes->code->survey);
    lanes->kernel->store(lanes, space->findings, space->found);
}

static bool was_found(const uint64_t *record, size_t slot) {
    return record[(slot - FY_SLOT_TERMINAL) / 64] >> (slot - FY_SLOT_TERMINAL) % 64 & 1;
}

static void read_goals(const fy_engine *engine, const uint64_t *record, int *goals, uint32_t *counts) {
    for (size_t i = 0; i < engine->circuit->goals.count; i++) {
        fy_circuit_goal goal = engine->circuit->goals.items[i];
        if (was_found(record, FY_SLOT_GOALS + i)) {
            goals[goal.role] = goal.value;
            counts[goal.role]++;
        }
    }
    for (size_t role = 0; engine->game->program.operator_style && role < engine->roles; role++)
        counts[role] = FY_MAX(counts[role], 1);
}

/* Appends the legal moves, and notes in `ends` where each role's end. */
static bool read_moves(const fy_machine *machine, const uint64_t *record, fy_u32_vector *moves, uint32_t *ends) {
    const workspace *space = machine->data;
    const fy_circuit *circuit = machine->engine->circuit;
    if (!FY_RESERVE(moves, moves->count + circuit->moves.count))
        return false;
    size_t first = space->lanes.code->first_row - FY_SLOT_TERMINAL, role = 0, count = moves->count;
    uint64_t wanted = UINT64_MAX << first % 64;
    for (size_t word = first / 64; word < space->findings.words; word++, wanted = UINT64_MAX) {
        for (uint64_t bits = record[word] & wanted; bits; bits &= bits - 1) {
            size_t move = 64 * word + (size_t)__builtin_ctzll(bits) - first;
            while (role < circuit->moves.items[move].role)
                ends[role++] = (uint32_t)count;
            moves->items[count++] = (fy_move)move;
        }
    }
    while (role < circuit->roles)
        ends[role++] = (uint32_t)count;
    moves->count = count;
    return true;
}

/* The goals of a state need nothing from the circuit but the state, so an escape from them costs no restart. */
static fy_status read_record(fy_machine *machine, const uint64_t *state, const uint64_t *record, size_t index,
                             fy_survey *out, fy_error *error) {
    const fy_engine *engine = machine->engine;
    size_t place = index * engine->roles;
    uint32_t *ends = out->first_move.items + place + 1;
    if (!was_found(record, FY_SLOT_ESCAPES + FY_CONE_LEGAL)) {
        bool terminal = out->terminal.items[index] = was_found(record, FY_SLOT_TERMINAL);
        if (!terminal)
            return read_moves(machine, record, &out->moves, ends) ? FY_OK : fy_out_of_memory(error);
        for (size_t role = 0; role < engine->roles; role++)
            ends[role] = (uint32_t)out->moves.count;
    } else if (defers(engine, FY_CONE_LEGAL)) {
        FY_TRY(fy_machine_look_at(machine, state, NULL, error));
        FY_TRY(fy_survey_moves_by_rules(machine, index, out, error));
        if (!out->terminal.items[index])
            return FY_OK;
    } else {
        return explain_escape(machine, state, NULL, error);
    }
    if (was_found(record, FY_SLOT_ESCAPES + FY_CONE_GOAL)) {
        FY_TRY(fy_machine_look_at(machine, state, NULL, error));
        return fy_survey_goals_by_rules(machine, index, out, error);
    }
    read_goals(engine, record, out->goals.items + place, out->goal_counts.items + place);
    return FY_OK;
}

static fy_status survey(fy_machine *machine, const uint64_t *states, size_t count, fy_survey *out, fy_error *error) {
    const fy_engine *engine = machine->engine;
    workspace *space = machine->data;
    for (size_t i = 0, lane = 0; i < count; i++, lane = lane + 1 < engine->lanes ? lane + 1 : 0) {
        const uint64_t *state = states + i * engine->state_words;
        if (lane == 0)
            survey_lanes(space, state, FY_MIN(count - i, engine->lanes));
        FY_TRY(read_record(machine, state, space->found + lane * space->findings.words, i, out, error));
    }
    return FY_OK;
}

static fy_status advance_lanes(fy_machine *machine, const uint64_t *states, const fy_move *joint_moves, size_t count,
                               uint64_t *children, fy_error *error) {
    const fy_engine *engine = machine->engine;
    workspace *space = machine->data;
    const fy_lanes *lanes = &space->lanes;
    size_t words = engine->lanes / 64, roles = engine->roles;
    uint64_t *rows = fy_slot_words(lanes, lanes->code->first_row);
    memset(rows, 0, engine->circuit->moves.count * words * sizeof *rows);
    for (size_t lane = 0; lane < count; lane++)
        for (size_t role = 0; role < roles; role++)
            rows[joint_moves[lane * roles + role] * words + lane / 64] |= (uint64_t)1 << lane % 64;
    space->states.count = count;
    lanes->kernel->load(lanes, space->states, states, NULL);
    lanes->kernel->run(lanes, lanes->code->advance);
    lanes->kernel->store(lanes, space->states, children);

    const uint64_t *escapes = fy_slot_words(lanes, FY_SLOT_ESCAPES + FY_CONE_NEXT);
    for (size_t word = 0; word < words; word++) {
        size_t lane = escapes[word] ? 64 * word + (size_t)__builtin_ctzll(escapes[word]) : count;
        if (lane < count)
            return explain_escape(machine, states + lane * engine->state_words, joint_moves + lane * roles, error);
    }
    return FY_OK;
}

static fy_status advance(fy_machine *machine, const uint64_t *states, const fy_move *joint_moves, size_t count,
                         uint64_t *children, fy_error *error) {
    const fy_engine *engine = machine->engine;
    for (size_t i = 0; i < count; i += engine->lanes)
        FY_TRY(advance_lanes(machine, states + i * engine->state_words, joint_moves + i * engine->roles,
                             FY_MIN(count - i, engine->lanes), children + i * engine->state_words, error));
    return FY_OK;
}

static fy_status goals(fy_machine *machine, const uint64_t *state, size_t role, fy_int_vector *values,
                       fy_error *error) {
    const fy_circuit *circuit = machine->engine->circuit;
    workspace *space = machine->data;
    survey_lanes(space, state, 1);
    if (was_found(space->found, FY_SLOT_ESCAPES + FY_CONE_GOAL)) {
        FY_TRY(fy_machine_look_at(machine, state, NULL, error));
        return fy_eval_scores(machine->eval, FY_GOAL, machine->engine->game->roles.items[role], values, error);
    }
    FY_NEED(FY_RESERVE(values, circuit->goals.count + 1), error);
    values->count = 0;
    for (size_t i = 0; i < circuit->goals.count; i++)
        if (circuit->goals.items[i].role == role && was_found(space->found, FY_SLOT_GOALS + i))
            values->items[values->count++] = circuit->goals.items[i].value;
    if (values->count == 0 && machine->engine->game->program.operator_style)
        values->items[values->count++] = 0;
    return FY_OK;
}

static fy_status finish_by_rules(void *context, fy_playouts *request, size_t start, const uint64_t *state,
                                 uint64_t length, fy_error *error) {
    return fy_play_out_by_rules(context, request, start, state, length, error);
}

/* The phases hold for play within the horizon. A start that has been beyond it, and come back, may fit none. */
static bool fits_a_phase(const fy_code *code, const uint64_t *state, size_t words) {
    for (const fy_phase_code *phase = code->phases; phase < code->phases + code->phase_count; phase++) {
        size_t word = 0;
        while (word < words && (state[word] & phase->fixed[word]) == phase->fixed_high[word])
            word++;
        if (word == words)
            return true;
    }
    return false;
}

/* Plays a batch whose results are thrown away, and so cannot be biased. FY_HORIZON if any game escapes. */
static fy_status try_a_batch(fy_machine *machine, const fy_playouts *request, fy_error *error) {
    workspace *space = machine->data;
    fy_playouts trial = {request->starts, 1, machine->engine->lanes, request->max_length,
                         .goal_sums = FY_ALLOCATE(int64_t, machine->engine->roles)};
    FY_NEED(trial.goal_sums, error);
    space->tried = true;
    fy_status status = space->lanes.kernel->play(&space->lanes, &trial, machine->budget, error);
    free(trial.goal_sums);
    return status;
}

/* A game that passes the horizon is finished on the evaluator. If too many do, a wider circuit is asked for, but only
 * before a request is begun. */
static fy_status playouts(fy_machine *machine, fy_playouts *request, fy_error *error) {
    const fy_engine *engine = machine->engine;
    workspace *space = machine->data;
    bool bounded = engine->report.horizon > 0;
    if (bounded && machine->moves_by_rules > FEW_MOVES + machine->random_moves / EVALUATOR_SLOWNESS)
        return fy_escaped(error);
    bool in_batches = defers(engine, FY_CONE_LEGAL) || defers(engine, FY_CONE_GOAL);
    for (size_t i = 0; bounded && !in_batches && i < request->count; i++)
        in_batches = !fits_a_phase(space->lanes.code, request->starts + i * engine->state_words, engine->state_words);
    if (bounded && !in_batches && !space->tried && (uint64_t)request->games * request->count >= engine->lanes)
        FY_TRY(try_a_batch(machine, request, error));
    uint64_t before = request->moves;
    fy_relief relief = {finish_by_rules, machine, space->state};
    space->lanes.relief = &relief;
    fy_status status = in_batches ? fy_play_in_batches(machine, request, error)
                                  : space->lanes.kernel->play(&space->lanes, request, machine->budget, error);
    space->lanes.relief = NULL;
    machine->random_moves += request->moves - before;
    return status;
}

static const fy_backend backend = {free_engine, bytes,        pack,   unpack,  move_term, find_move,
                                   new_machine, free_machine, survey, advance, goals,     playouts};

static bool index_places(compiled_game *compiled) {
    const fy_circuit *circuit = &compiled->circuit;
    for (size_t i = 0; i < circuit->facts.count + circuit->moves.count; i++) {
        bool is_fact = i < circuit->facts.count;
        size_t place = is_fact ? i : i - circuit->facts.count;
        uint64_t key = is_fact ? fact_key(circuit->facts.items[place].term)
                               : move_key(circuit->moves.items[place].role, circuit->moves.items[place].term);
        fy_map_entry *entry = fy_map_insert(&compiled->places, key);
        if (!entry)
            return false;
        entry->index = place;
    }
    return true;
}

static fy_eval_limits grounding_limits(bool demanded, const fy_budget *budget) {
    fy_eval_limits limits = usual_limits;
    if (budget && budget->memory > 0)
        limits.bytes = FY_MIN(limits.bytes, FY_MAX(budget->memory, LEAST_BUDGET) / (demanded ? 1 : OPTIONAL_SHARES));
    return limits;
}

static fy_status compile(fy_engine *engine, compiled_game *compiled, uint32_t horizon, const fy_budget *budget,
                         fy_error *error) {
    const fy_game *game = engine->game;
    const fy_engine_options *options = &engine->inside->options;
    fy_isa isa = options->isa == FY_ISA_NONE ? fy_widest_isa() : options->isa;
    if (!fy_isa_available(isa))
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "this processor does not have %s", fy_isa_name(isa));
    fy_ground_request request = {&game->program,
                                 &game->statics,
                                 &game->roles,
                                 options->start,
                                 horizon,
                                 .budget = budget,
                                 .meter = options->meter,
                                 .whole_facts = options->whole_facts};
    request.limits = grounding_limits(options->kind == FY_ENGINE_CIRCUIT, budget);
    FY_TRY(fy_ground(&request, &compiled->circuit, &compiled->splits, &engine->report, error));
    size_t wires = compiled->circuit.inputs.count + compiled->circuit.gates.count;
    if (wires > request.limits.bytes / BYTES_PER_WIRE)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "its %zu wires would take more than %zu MiB to compile", wires,
                       request.limits.bytes >> 20);
    if (options->meter) /* What is still to do does not count its steps, so they are paid in advance. */
        options->meter->steps += STEPS_PER_WIRE * wires;
    FY_NEED(wires > MOST_WIRES_KEPT || fy_circuit_copy(&compiled->as_grounded, &compiled->circuit), error);
    FY_TRY(fy_simplify(&compiled->circuit, &engine->report, budget, error));
    fy_stage *stage = fy_begin_stage(&engine->report, "find phases");
    bool found = fy_find_phases(&compiled->circuit, &compiled->phases);
    fy_end_stage(stage, &compiled->circuit);
    FY_NEED(found, error);
    FY_TRY(fy_code_build(&compiled->code, &compiled->circuit, &compiled->phases, isa, &engine->report, budget, error));
    return index_places(compiled) ? FY_OK : fy_out_of_memory(error);
}

/* Gives the engine what was compiled, or frees that if it failed. */
static fy_status adopt(fy_engine *engine, compiled_game *compiled, fy_status status) {
    if (status != FY_OK) {
        free_engine(compiled);
        return status;
    }
    engine->kind = FY_ENGINE_CIRCUIT;
    engine->isa = compiled->code.isa;
    engine->lanes = fy_kernel_for(engine->isa)->lanes;
    engine->state_words = fy_words_for(compiled->circuit.facts.count);
    engine->circuit = &compiled->circuit;
    engine->as_grounded = compiled->as_grounded.gates.count > 0 ? &compiled->as_grounded : NULL;
    engine->inside->backend = &backend;
    engine->inside->data = compiled;
    return FY_OK;
}

fy_status fy_open_circuit_backend(fy_engine *engine, uint32_t horizon, const fy_budget *budget, fy_error *error) {
    compiled_game *compiled = FY_ALLOCATE(compiled_game, 1);
    FY_NEED(compiled, error);
    fy_error failure;
    fy_status status = adopt(engine, compiled, compile(engine, compiled, horizon, budget, &failure));
    if (status != FY_OK)
        *error = failure;
    return status;
}

/* The phases are the whole game's, since a search may start where wary play would never have gone. */
static fy_status compile_wary(fy_engine *engine, compiled_game *compiled, const compiled_game *whole,
                              const fy_budget *budget, fy_error *error) {
    compiled->splits.terms = whole->splits.terms;
    FY_NEED(FY_ASSIGN(&compiled->splits.kinds, &whole->splits.kinds), error);
    FY_NEED(fy_keep_wary_moves(&whole->circuit, &whole->phases, &compiled->circuit), error);
    FY_NEED(index_places(compiled), error);
    return fy_code_build(&compiled->code, &compiled->circuit, &whole->phases, whole->code.isa, &engine->report, budget,
                         error);
}

fy_status fy_open_wary_backend(fy_engine *engine, const fy_engine *whole, const fy_budget *budget, fy_error *error) {
    compiled_game *compiled = FY_ALLOCATE(compiled_game, 1);
    FY_NEED(compiled, error);
    return adopt(engine, compiled, compile_wary(engine, compiled, whole->inside->data, budget, error));
}
