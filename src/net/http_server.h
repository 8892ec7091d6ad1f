/* A service behind HTTP. It needs libmicrohttpd. */
#ifndef FY_NET_HTTP_SERVER_H
#define FY_NET_HTTP_SERVER_H

#include "net/match_worker.h"

typedef struct {
    const char *host;
    uint16_t port;         /* 0 for any that is free. */
    unsigned idle_seconds; /* A connection that sends nothing for this long is closed. */
    fy_match_worker_options worker;
} fy_server_options;

typedef struct fy_server fy_server;

/* It runs on threads of its own until it is stopped. FY_INVALID if it cannot listen there. */
fy_status fy_server_start(const fy_server_options *options, fy_server **server, fy_error *error);
uint16_t fy_server_port(const fy_server *server);
void fy_server_stop(fy_server *server); /* And frees it. */

#endif
