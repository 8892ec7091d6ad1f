/* The library's version. */
#include "config.h"

#include <ferry/ferry.h>

const char *ferry_version(void) {
    return FY_VERSION;
}
