#include "cli/output/progress.h"

#include "base/budget.h"
#include "cli/output/console.h"

static const double INTERVAL = 0.2;

void fy_show_state_progress(void *context, size_t states) {
    fy_state_progress *progress = context;
    double now = fy_wall_seconds();
    if (now < progress->due)
        return;
    if (progress->due > 0)
        fy_progress("%s: %s states", progress->job, fy_grouped(states).text);
    progress->due = now + INTERVAL;
}
