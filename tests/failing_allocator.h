/* An allocator that fails when it is told to, for the sweeps that fail each allocation of a job in turn.
 * The linker sends their calls of the allocator here; see meson.build. */
#ifndef FY_TESTS_FAILING_ALLOCATOR_H
#define FY_TESTS_FAILING_ALLOCATOR_H

#include <stdatomic.h>

extern atomic_long countdown; /* The allocation that takes this to 0 fails. */
extern atomic_long live_blocks;

/* How far on the next allocation to fail is. */
long step_after(long failures);

/* Has Jansson allocate here too. The linker cannot do that for a shared library. */
void count_json_allocations(void);

#endif
