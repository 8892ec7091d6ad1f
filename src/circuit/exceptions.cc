#include <new>

extern "C" {
#include "circuit/exceptions.h"
}

bool fy_call_catching(void (*call)(void *context), void *context) {
    try {
        call(context);
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}
