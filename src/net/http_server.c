#include "net/http_server.h"

#include "net/match_service.h"

#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_CONNECTIONS = 900,
    HEAD_BYTES = 256 << 10, /* A GET has its whole message in the request line. */
    /* Many large bodies at once could exhaust memory. Small ones, which keep a match going, are always let in. */
    SMALL_BODY_BYTES = 128 << 10,
    MAX_HELD_BYTES = 8 * FY_MAX_MESSAGE_BYTES,
};

struct fy_server {
    struct MHD_Daemon *daemon;
    fy_match_service *service;
    uint16_t port;
    unsigned idle_seconds;
    atomic_size_t held_bytes;
};

typedef struct {
    double received;
    fy_text path, body;
    bool begun;
} exchange;

/* This sees the path before the library decodes it, which would confuse + with %2B, and cut it at a variable. */
static void *open_exchange(void *context, const char *uri, struct MHD_Connection *connection) {
    (void)context;
    (void)connection;
    exchange *self = FY_ALLOCATE(exchange, 1);
    if (!self)
        return NULL;
    self->received = fy_wall_seconds();
    for (const char *at = uri + (*uri == '/'); *at; at++)
        fy_text_add_char(&self->path, (char)(*at == '+' ? ' ' : *at));
    if (self->path.length > 0)
        fy_text_truncate(&self->path, MHD_http_unescape(self->path.bytes));
    return self;
}

static void close_exchange(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode why) {
    (void)connection;
    (void)why;
    exchange *self = *state;
    if (!self)
        return;
    ((fy_server *)context)->held_bytes -= self->body.length;
    fy_text_free(&self->path);
    fy_text_free(&self->body);
    free(self);
    *state = NULL;
}

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned code, const char *body) {
    static const char *const headers[][2] = {
        {"Content-type", "text/acl"},
        {"Access-Control-Allow-Origin", "*"},
        {"Access-Control-Allow-Methods", "POST, GET, OPTIONS"},
        {"Access-Control-Allow-Headers", "Content-Type, Sender, Receiver, Accept"},
        {"Connection", "close"}, /* Dresden's manager reads to the end of the stream. */
    };
    struct MHD_Response *response = MHD_create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    bool made = MHD_set_response_options(response, MHD_RF_HTTP_1_0_SERVER, MHD_RO_END);
    for (size_t i = 0; i < FY_COUNT(headers); i++)
        made = made && MHD_add_response_header(response, headers[i][0], headers[i][1]);
    enum MHD_Result result = made ? MHD_queue_response(connection, code, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result check_length(struct MHD_Connection *connection) {
    const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (length && strtoull(length, NULL, 10) > FY_MAX_MESSAGE_BYTES)
        return respond(connection, MHD_HTTP_CONTENT_TOO_LARGE, "(error \"a message may have at most 16 MiB\")");
    return MHD_YES;
}

static bool receive(fy_server *server, exchange *self, const char *bytes, size_t size) {
    size_t before = self->body.length, after = before + size;
    if (after > FY_MAX_MESSAGE_BYTES || (after > SMALL_BODY_BYTES && server->held_bytes + size > MAX_HELD_BYTES))
        return false;
    fy_text_add_bytes(&self->body, bytes, size);
    server->held_bytes += self->body.length - before;
    return !self->body.failed;
}

static enum MHD_Result answer(fy_server *server, struct MHD_Connection *connection, const exchange *self,
                              const fy_text *message) {
    fy_text reply = {0};
    /* Time spent thinking is not the manager's silence. */
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    fy_status status = fy_match_service_answer(server->service, fy_slice_of(message), self->received, &reply);
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, server->idle_seconds);
    unsigned code = status == FY_OK        ? MHD_HTTP_OK
                    : status == FY_INVALID ? MHD_HTTP_BAD_REQUEST
                                           : MHD_HTTP_SERVICE_UNAVAILABLE;
    enum MHD_Result result = reply.failed ? MHD_NO : respond(connection, code, fy_text_string(&reply));
    fy_text_free(&reply);
    return result;
}

/* Called once with the headers, once for each piece of the body, and once at the end. MHD_NO closes the connection. */
static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *url, const char *method,
                              const char *version, const char *bytes, size_t *size, void **state) {
    (void)url;
    (void)version;
    exchange *self = *state;
    if (!self || self->path.failed)
        return MHD_NO;
    if (!self->begun) {
        self->begun = true;
        return check_length(connection);
    }
    if (*size > 0) {
        bool taken = receive(context, self, bytes, *size);
        *size = 0;
        return taken ? MHD_YES : MHD_NO;
    }
    if (strcmp(method, MHD_HTTP_METHOD_POST) == 0)
        return answer(context, connection, self, &self->body);
    if (strcmp(method, MHD_HTTP_METHOD_GET) == 0)
        return answer(context, connection, self, &self->path);
    if (strcmp(method, MHD_HTTP_METHOD_OPTIONS) == 0)
        return respond(connection, MHD_HTTP_OK, "");
    return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "(error \"the method must be POST, GET or OPTIONS\")");
}

/* The socket, or -1 with the reason in errno. */
static int listen_at(const struct addrinfo *address, uint16_t *port) {
    int listener = socket(address->ai_family, address->ai_socktype, address->ai_protocol);
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } bound = {.six = {0}};
    if (listener < 0)
        return -1;
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, address->ai_addr, address->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, &bound.any, &(socklen_t){sizeof bound}) == 0) {
        *port = ntohs(address->ai_family == AF_INET6 ? bound.six.sin6_port : bound.four.sin_port);
        return listener;
    }
    int reason = errno;
    close(listener);
    errno = reason;
    return -1;
}

/* The library could open the socket, but would not say why it failed. */
static fy_status open_listener(const fy_server_options *options, int *listener, uint16_t *port, fy_error *error) {
    char service[8];
    snprintf(service, sizeof service, "%u", options->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *addresses;
    int failure = getaddrinfo(options->host, service, &hints, &addresses);
    if (failure)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "cannot listen on %s: %s", options->host, gai_strerror(failure));
    *listener = -1;
    for (const struct addrinfo *each = addresses; each && *listener < 0; each = each->ai_next)
        *listener = listen_at(each, port);
    int reason = errno;
    freeaddrinfo(addresses);
    if (*listener >= 0)
        return FY_OK;
    fy_fail(error, FY_INVALID, FY_NOWHERE, "cannot listen on %s port %s: %s", options->host, service, strerror(reason));
    if (reason == EADDRINUSE)
        fy_suggest(error, "choose another with --port, or let the system choose with --port 0");
    return FY_INVALID;
}

static fy_status start_daemon(fy_server *self, const fy_server_options *options, fy_error *error) {
    int listener = -1;
    FY_TRY(open_listener(options, &listener, &self->port, error));
    /* clang-format off */
    self->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, handle, self,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_URI_LOG_CALLBACK, open_exchange, self,
        MHD_OPTION_NOTIFY_COMPLETED, close_exchange, self,
        MHD_OPTION_CONNECTION_TIMEOUT, options->idle_seconds,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HEAD_BYTES,
        MHD_OPTION_END);
    /* clang-format on */
    return self->daemon ? FY_OK : fy_fail(error, FY_LIMIT, FY_NOWHERE, "cannot start the HTTP server");
}

fy_status fy_server_start(const fy_server_options *options, fy_server **server, fy_error *error) {
    *server = NULL;
    fy_server *self = FY_ALLOCATE(fy_server, 1);
    FY_NEED(self, error);
    self->idle_seconds = options->idle_seconds;
    self->service = fy_match_service_new(&options->worker);
    fy_status status = self->service ? start_daemon(self, options, error) : fy_out_of_memory(error);
    if (status == FY_OK)
        *server = self;
    else
        fy_server_stop(self);
    return status;
}

uint16_t fy_server_port(const fy_server *server) {
    return server->port;
}

void fy_server_stop(fy_server *server) {
    if (server->daemon) {
        fy_match_service_close(server->service);
        MHD_stop_daemon(server->daemon);
    }
    fy_match_service_free(server->service);
    free(server);
}
