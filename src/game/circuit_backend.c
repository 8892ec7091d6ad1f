#include "game/backend.h"

fy_status fy_open_circuit_backend(fy_engine *engine, uint32_t horizon, const fy_budget *budget, fy_error *error) {
    (void)engine, (void)horizon, (void)budget;
    return fy_fail(error, FY_LIMIT, FY_NOWHERE, "this build has no grounder");
}
