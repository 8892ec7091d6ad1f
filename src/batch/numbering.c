#include "batch/numbering.h"

#include "batch/percepts.h"
#include "kernel/code.h"
#include "syntax/print.h"

static size_t domain_size(const fy_engine *engine) {
    return engine->circuit->facts.count + engine->circuit->moves.count;
}

/* A circuit that cannot be made wider stays as it is. */
static fy_status cover(fy_engine **engine, uint32_t depth, const fy_budget *budget, fy_error *error) {
    for (size_t size = 0; (*engine)->report.horizon > 0 && (*engine)->report.horizon < depth;) {
        if (domain_size(*engine) == size)
            break;
        size = domain_size(*engine);
        fy_status status = fy_engine_widen(engine, budget, error);
        if (status != FY_OK)
            return status == FY_LIMIT || status == FY_INVALID ? FY_OK : status;
    }
    return FY_OK;
}

static bool list_circuit(fy_numbering *numbering) {
    const fy_circuit *circuit = numbering->engine->circuit;
    bool listed = true;
    for (size_t fact = 0; listed && fact < circuit->facts.count; fact++)
        listed = FY_PUSH(&numbering->facts, circuit->facts.items[fact].term);
    for (size_t role = 0, move = 0; listed && role < circuit->roles; role++) {
        for (; listed && move < circuit->moves.count && circuit->moves.items[move].role == role; move++)
            listed = FY_PUSH(&numbering->moves.terms, circuit->moves.items[move].term);
        listed = listed && fy_end_role(&numbering->moves);
    }
    return listed;
}

/* How a game is grounded depends on the memory allowed, which differs from host to host. So there is no limit but
 * grounding's own, which counts work. */
static fy_status number_by_circuit(fy_numbering *numbering, const fy_engine_options *options, uint32_t depth,
                                   fy_error *error) {
    fy_budget budget = options->budget ? *options->budget : (fy_budget){0};
    budget.memory = 0;
    fy_engine_options demand = {FY_ENGINE_CIRCUIT, options->isa, .whole_facts = true, .start = &numbering->start,
                                .budget = &budget};
    FY_TRY(fy_engine_open(numbering->game, &demand, &numbering->engine, error));
    FY_TRY(cover(&numbering->engine, depth, &budget, error));
    return list_circuit(numbering) ? FY_OK : fy_out_of_memory(error);
}

static fy_status list_declared(fy_numbering *numbering, fy_eval *eval, fy_term_vector *answers, fy_error *error) {
    const fy_term_vector *roles = &numbering->game->roles;
    FY_TRY(fy_eval_ask(eval, FY_BASE, NULL, &numbering->facts, error));
    fy_terms_sort(numbering->facts.items, numbering->facts.count);
    for (size_t role = 0; role < roles->count; role++) {
        FY_TRY(fy_eval_ask(eval, FY_INPUT, roles->items[role], answers, error));
        fy_terms_sort(answers->items, answers->count);
        bool added = answers->count == 0 || FY_APPEND(&numbering->moves.terms, answers->items, answers->count);
        FY_NEED(added && fy_end_role(&numbering->moves), error);
    }
    return FY_OK;
}

static fy_status number_by_declarations(fy_numbering *numbering, const fy_budget *budget, fy_error *error) {
    fy_eval *eval = fy_game_evaluator(numbering->game);
    FY_NEED(eval, error);
    fy_eval_set_budget(eval, budget);
    fy_term_vector answers = {0};
    fy_status status = list_declared(numbering, eval, &answers, error);
    free((void *)answers.items);
    fy_eval_free(eval);
    return status;
}

static fy_status number_facts_and_moves(fy_numbering *numbering, const fy_engine_options *options, uint32_t depth,
                                        fy_error *error) {
    const fy_relation *const *keywords = numbering->game->program.keywords;
    if (options->kind == FY_ENGINE_RULES) {
        fy_fail(error, FY_LIMIT, FY_NOWHERE, "on the evaluator, the rules have to list their facts and moves");
    } else {
        fy_status status = number_by_circuit(numbering, options, depth, error);
        if (status != FY_LIMIT || options->kind == FY_ENGINE_CIRCUIT)
            return status;
    }
    if (keywords[FY_BASE]->rules.count > 0 && keywords[FY_INPUT]->rules.count > 0)
        return number_by_declarations(numbering, options->budget, error);
    fy_suggest(error, "a batch can do without a circuit if base/1 lists every fact, and input/2 every move");
    return FY_LIMIT;
}

fy_status fy_numbering_build(fy_numbering *numbering, const fy_game *game, const fy_engine_options *options,
                             uint32_t depth, fy_error *error) {
    *numbering = (fy_numbering){.game = game};
    const fy_term_vector *start = options->start ? options->start : &game->initial;
    FY_NEED(FY_ASSIGN(&numbering->start, start) && fy_end_role(&numbering->moves), error);
    FY_TRY(number_facts_and_moves(numbering, options, depth, error));
    return game->has_percepts ? fy_number_percepts(numbering, options->budget, error) : FY_OK;
}

void fy_numbering_free(fy_numbering *numbering) {
    fy_engine_free(numbering->engine);
    free((void *)numbering->start.items);
    free((void *)numbering->facts.items);
    free((void *)numbering->moves.terms.items);
    free(numbering->moves.firsts.items);
    free((void *)numbering->percepts.terms.items);
    free(numbering->percepts.firsts.items);
    fy_circuit_free(&numbering->percept_gates);
    free(numbering->percept_wires.items);
}

/* Searches the sorted terms from `low` up to `high`. */
static bool find(const fy_term_vector *terms, size_t low, size_t high, const fy_term *term, size_t *index) {
    while (low < high) {
        *index = low + (high - low) / 2;
        int order = fy_term_compare(term, terms->items[*index]);
        if (order == 0)
            return true;
        if (order < 0)
            high = *index;
        else
            low = *index + 1;
    }
    return false;
}

static fy_status unnumbered(const fy_numbering *numbering, const char *kind, const fy_term *term, fy_error *error) {
    fy_fail(error, FY_LIMIT, FY_NOWHERE, "play comes to the %s %s, which has no number", kind,
            fy_brief(term, numbering->game->program.syntax).text);
    if (numbering->engine)
        fy_suggest(error, "end the game sooner, or number it to a greater depth");
    else
        fy_suggest(error, "base/1 must list every fact, and input/2 every move");
    return FY_LIMIT;
}

/* To blame is the first fact that cannot be packed along with those before it. */
static fy_status pack_on_circuit(const fy_numbering *numbering, const fy_term_vector *facts, uint64_t *state,
                                 fy_error *error) {
    fy_status status = fy_engine_pack(numbering->engine, facts->items, facts->count, state, error);
    if (status != FY_HORIZON)
        return status;
    size_t count = 1;
    while ((status = fy_engine_pack(numbering->engine, facts->items, count, state, error)) == FY_OK)
        count++;
    return status == FY_HORIZON ? unnumbered(numbering, "fact", facts->items[count - 1], error) : status;
}

fy_status fy_numbering_pack(const fy_numbering *numbering, const fy_term_vector *facts, uint64_t *state,
                            fy_error *error) {
    if (numbering->engine)
        return pack_on_circuit(numbering, facts, state, error);
    memset(state, 0, fy_words_for(numbering->facts.count) * sizeof *state);
    for (size_t i = 0, index; i < facts->count; i++) {
        if (!find(&numbering->facts, 0, numbering->facts.count, facts->items[i], &index))
            return unnumbered(numbering, "fact", facts->items[i], error);
        state[index / 64] |= (uint64_t)1 << index % 64;
    }
    return FY_OK;
}

fy_status fy_numbering_unpack(const fy_numbering *numbering, const uint64_t *state, fy_term_vector *facts,
                              fy_error *error) {
    if (numbering->engine)
        return fy_engine_unpack(numbering->engine, state, facts, error);
    facts->count = 0;
    for (size_t index = 0; index < numbering->facts.count; index++)
        if (state[index / 64] >> index % 64 & 1)
            FY_NEED(FY_PUSH(facts, numbering->facts.items[index]), error);
    return FY_OK;
}

fy_status fy_numbering_find(const fy_numbering *numbering, const fy_role_terms *lists, size_t role, const fy_term *term,
                            size_t *index, fy_error *error) {
    if (find(&lists->terms, lists->firsts.items[role], lists->firsts.items[role + 1], term, index))
        return FY_OK;
    return unnumbered(numbering, lists == &numbering->moves ? "move" : "percept", term, error);
}
