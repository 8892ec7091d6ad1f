/* ferry serve: a player on the match protocol. */
#include "cli/commands/commands.h"
#include "cli/limits/memory.h"
#include "config.h"
#include "net/http_server.h"
#include "syntax/render.h"
#include "json/values.h"

#include <signal.h>
#include <string.h>

#if FY_HAVE_MICROHTTPD

enum { DEFAULT_PORT = 9147, IDLE_SECONDS = 10 };

static void log_line(void *context, const char *line) {
    (void)context;
    fy_text text = {0};
    fy_render_harmless(&text, line, strlen(line));
    fprintf(stderr, "%s\n", fy_text_string(&text));
    fy_text_free(&text);
}

static fy_exit announce(const fy_options *options, const char *host, uint16_t port) {
    fy_exit verdict = FY_EXIT_YES;
    bool colons = strchr(host, ':');
    if (options->json)
        verdict = fy_json_print(json_pack("{so si}", "host", fy_json_text(host), "port", port), FY_EXIT_YES);
    else
        printf("listening on http://%s%s%s:%u; Ctrl-C stops\n", colons ? "[" : "", host, colons ? "]" : "", port);
    fflush(stdout);
    return verdict;
}

fy_exit fy_run_serve(const fy_options *options) {
    fy_server_options settings = {.host = options->host ? options->host : "127.0.0.1",
                                  .port = (uint16_t)(options->port == FY_NOT_GIVEN ? DEFAULT_PORT : options->port),
                                  .idle_seconds = IDLE_SECONDS,
                                  .worker = {.player = {.engine = (fy_engine_kind)options->engine,
                                                        .threads = (unsigned)options->threads,
                                                        .seed = options->seed},
                                             .seconds = options->seconds,
                                             .memory = (size_t)options->memory,
                                             .cap = fy_memory_limit(options->memory),
                                             .log = options->quiet ? NULL : log_line}};
    const fy_word_vector *names = &options->players;
    if (names->count > 1 || (names->count == 1 && !fy_player_named(names->items[0], &settings.worker.player.kind)))
        return fy_usage_error("serve", "--player needs one of random, deepening, mcts and auto");

    /* The server's threads inherit the mask, which leaves these signals to sigwait. */
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
    signal(SIGPIPE, SIG_IGN); /* A match outlives the reader of its log. */

    fy_server *server;
    fy_error error;
    if (fy_server_start(&settings, &server, &error) != FY_OK)
        return fy_complain(&error);
    fy_exit verdict = announce(options, settings.host, fy_server_port(server));
    if (verdict == FY_EXIT_YES)
        sigwait(&endings, &(int){0});
    pthread_sigmask(SIG_UNBLOCK, &endings, NULL); /* So a second one ends the process at once. */
    fy_server_stop(server);
    return verdict;
}

#else

fy_exit fy_run_serve(const fy_options *options) {
    (void)options;
    return fy_usage_error("serve", "this ferry was built without libmicrohttpd, so it cannot serve");
}

#endif
