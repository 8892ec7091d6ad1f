/* Opens each kind of engine that this processor can run. Kind 0 is the evaluator, and kind i the kernel for fy_isa i.
 */
#ifndef FY_TESTS_ENGINES_H
#define FY_TESTS_ENGINES_H

#include "game/machine.h"
#include "harness.h"
#include "kernel/kernel.h"

static inline int engine_kinds(void) {
    return (int)fy_widest_isa() + 1;
}

static inline fy_engine *open_engine(const fy_game *game, int kind) {
    fy_engine_options options = {kind == FY_ISA_NONE ? FY_ENGINE_RULES : FY_ENGINE_CIRCUIT, .isa = (fy_isa)kind};
    fy_engine *engine;
    fy_error error;
    ASSERT_OK(fy_engine_open(game, &options, &engine, &error), error);
    ck_assert_int_eq(engine->isa, kind);
    return engine;
}

#endif
