/* A machine's life, options and budget. */
#include "api/objects.h"
#include "base/host.h"
#include "base/parallel.h"

#include <inttypes.h>

enum { LEAST_CAP = 4 << 20 }; /* As in the program: a budget below this limits only searches. */

static const uint64_t highest_values[] = {
    [FERRY_OPTION_ENGINE] = FERRY_ENGINE_CIRCUIT,
    [FERRY_OPTION_PLAYER] = FERRY_PLAYER_MCTS,
    [FERRY_OPTION_THREADS] = 1024,
    [FERRY_OPTION_SEED] = UINT64_MAX,
    [FERRY_OPTION_DEPTH] = INT32_MAX,
};

static const fy_engine_kind engine_kinds[] = {
    [FERRY_ENGINE_AUTO] = FY_ENGINE_AUTO,
    [FERRY_ENGINE_RULES] = FY_ENGINE_RULES,
    [FERRY_ENGINE_CIRCUIT] = FY_ENGINE_CIRCUIT,
};

static unsigned thread_count(const ferry_machine *machine) {
    uint64_t threads = machine->options[FERRY_OPTION_THREADS];
    unsigned most = threads > 1 ? fy_most_threads() : 1;
    return threads > 0 ? FY_MIN((unsigned)threads, most) : fy_core_count();
}

static void apply_options(ferry_machine *machine) {
    machine->random = (fy_random){machine->options[FERRY_OPTION_SEED]};
    machine->session.settings = (fy_settings){.engine = engine_kinds[machine->options[FERRY_OPTION_ENGINE]],
                                              .threads = thread_count(machine),
                                              .seed = machine->options[FERRY_OPTION_SEED],
                                              .game_shared = true};
}

/* Each call's own default stands, unless the host cannot afford the largest of them. */
static size_t default_memory(void) {
    size_t affordable = fy_default_memory();
    return affordable < FY_DEFAULT_SOLVE_MEMORY ? affordable : 0;
}

ferry_status ferry_machine_new(const ferry_game *game, ferry_machine **machine, ferry_error *error) {
    fy_error cause;
    *machine = FY_ALLOCATE(ferry_machine, 1);
    if (*machine)
        **machine = (ferry_machine){.game = game, .options = {[FERRY_OPTION_THREADS] = 1, [FERRY_OPTION_SEED] = 1}};
    if (*machine && fy_session_open(&(*machine)->session, &game->file, &cause) == FY_OK) {
        (*machine)->bare_bytes = fy_terms_bytes(game->rules->terms);
        apply_options(*machine);
        (*machine)->default_memory = default_memory();
        ferry_set_budget(*machine, 0, 0);
        return FERRY_OK;
    }
    ferry_machine_free(*machine);
    *machine = NULL;
    return fy_api_result(NULL, fy_out_of_memory(&cause), &cause, error);
}

void ferry_machine_free(ferry_machine *machine) {
    if (!machine)
        return;
    fy_machine_free(machine->lanes);
    fy_session_free(&machine->session);
    fy_api_workbench_free(machine->workbench);
    fy_solution_free(&machine->best);
    free(machine->moves.items);
    free(machine->terms.items);
    free(machine->values.items);
    free(machine->percepts.items);
    free(machine->variables.items);
    free(machine->mean_goals.items);
    free(machine);
}

static fy_status set_option(ferry_machine *machine, ferry_option option, uint64_t value, fy_error *error) {
    if ((size_t)option >= FY_COUNT(highest_values))
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "there is no option %d", (int)option);
    if (value > highest_values[option])
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "option %d goes up to %" PRIu64 ", not to %" PRIu64, (int)option,
                       highest_values[option], value);
    fy_machine_free(machine->lanes);
    machine->lanes = NULL;
    fy_session_drop_engine(&machine->session);
    fy_session_drop_player(&machine->session);
    machine->options[option] = value;
    apply_options(machine);
    return FY_OK;
}

ferry_status ferry_set_option(ferry_machine *machine, ferry_option option, uint64_t value, ferry_error *error) {
    fy_error cause;
    return fy_api_result(NULL, set_option(machine, option, value, &cause), &cause, error);
}

void ferry_set_budget(ferry_machine *machine, double seconds, size_t bytes) {
    bytes = bytes > 0 ? bytes : machine->default_memory;
    machine->seconds = seconds;
    /* The process is the caller's, so memory is counted and not measured. A quarter is left for what counting misses:
     * buffers, stacks, and blocks that are freed but still held. */
    size_t counted = bytes - bytes / 4;
    machine->session.budget.memory = counted;
    machine->session.budget.cap.bytes = bytes > 0 ? FY_MAX(counted, (size_t)LEAST_CAP) + machine->bare_bytes : 0;
}

void ferry_set_cancel(ferry_machine *machine, bool (*cancelled)(void *context), void *context) {
    machine->session.budget.cancelled = cancelled;
    machine->session.budget.context = context;
}

fy_status fy_api_begin(ferry_machine *machine, const ferry_state *state, size_t role, fy_error *error) {
    size_t roles = machine->game->rules->roles.count;
    machine->session.budget.deadline = machine->seconds > 0 ? fy_wall_seconds() + machine->seconds : 0;
    if (state->game != machine->game)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "the state belongs to another game");
    if (role >= roles)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "there is no role %zu: they go from 0 to %zu", role, roles - 1);
    return FY_OK;
}
