/* A C++ library reports a failed allocation by throwing, which C cannot catch. */
#ifndef FY_CIRCUIT_EXCEPTIONS_H
#define FY_CIRCUIT_EXCEPTIONS_H

#include <stdbool.h>

/* False if `call` ended with std::bad_alloc. */
bool fy_call_catching(void (*call)(void *context), void *context);

#endif
