/* The program's allocator, which keeps to the limit of memory.h. */
#ifndef FY_CLI_LIMITS_ALLOCATOR_H
#define FY_CLI_LIMITS_ALLOCATOR_H

/* Call this first in main. */
void fy_allocator_start(void);

#endif
