/* Sends a manager's messages to a player elsewhere. It needs libcurl, and without that no address is accepted. */
#ifndef FY_NET_HTTP_CLIENT_H
#define FY_NET_HTTP_CLIENT_H

#include "base/budget.h"
#include "base/text.h"

typedef struct fy_remote fy_remote;

/* Makes no connection yet. FY_INVALID unless `url` is of the form http://HOST:PORT. */
fy_status fy_remote_open(const char *url, fy_remote **remote, fy_error *error);
void fy_remote_free(fy_remote *remote);

/* Replaces *reply. FY_STOPPED if the budget, which has a deadline, is spent first. FY_INVALID if there is no reply,
 * or its HTTP status is not one of success. */
fy_status fy_remote_send(fy_remote *remote, const fy_text *message, const fy_budget *budget, fy_text *reply,
                         fy_error *error);

#endif
