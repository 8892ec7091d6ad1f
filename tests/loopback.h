/* What the tests of the match protocol share: a small game, and plain sockets on 127.0.0.1. */
#ifndef FY_TESTS_LOOPBACK_H
#define FY_TESTS_LOOPBACK_H

#include "harness.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

/* Take one stone or two from a pile of four. Whoever takes the last wins, so West wins by leaving three. */
#define STONES                                                                                                         \
    "(role West) (role East) (rival West East) (rival East West) (init (Left 4)) (init (Turn West)) "                  \
    "(less 4 1 3) (less 3 1 2) (less 2 1 1) (less 1 1 0) (less 4 2 2) (less 3 2 1) (less 2 2 0) "                      \
    "(<= (legal ?r (takeAway ?n)) (true (Turn ?r)) (true (Left ?l)) (less ?l ?n ?m)) "                                 \
    "(<= (legal ?r Wait) (rival ?r ?o) (true (Turn ?o))) "                                                             \
    "(<= (next (Left ?m)) (true (Left ?l)) (does ?r (takeAway ?n)) (less ?l ?n ?m)) "                                  \
    "(<= (next (Turn ?o)) (true (Turn ?r)) (rival ?r ?o)) (<= terminal (true (Left 0))) "                              \
    "(<= (goal ?r 0) (true (Turn ?r))) (<= (goal ?r 100) (true (Turn ?o)) (rival ?o ?r))"

static inline struct sockaddr_in loopback_address(uint16_t port) {
    return (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

/* False if the other end has closed. */
static inline bool send_text(int connection, const char *text) {
    for (size_t left = strlen(text); left > 0;) {
        ssize_t sent = send(connection, text, left, MSG_NOSIGNAL);
        if (sent <= 0)
            return false;
        text += sent;
        left -= (size_t)sent;
    }
    return true;
}

#endif
