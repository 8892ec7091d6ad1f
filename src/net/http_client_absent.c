/* Takes the place of remote.c in a build without libcurl. */
#include "net/http_client.h"

static fy_status refuse(fy_error *error) {
    fy_fail(error, FY_INVALID, FY_NOWHERE, "this ferry was built without libcurl, so it cannot reach remote players");
    fy_suggest(error, "install libcurl's development files, and build again");
    return FY_INVALID;
}

fy_status fy_remote_open(const char *url, fy_remote **remote, fy_error *error) {
    (void)url;
    *remote = NULL;
    return refuse(error);
}

void fy_remote_free(fy_remote *remote) {
    (void)remote;
}

fy_status fy_remote_send(fy_remote *remote, const fy_text *message, const fy_budget *budget, fy_text *reply,
                         fy_error *error) {
    (void)remote;
    (void)message;
    (void)budget;
    (void)reply;
    return refuse(error);
}
