/* The server, as managers meet it: the protocol, and each way in which a message can be wrong. */
#include "loopback.h"

#include "net/http_server.h"

static uint16_t port;

static void stop_server(void *server) {
    fy_server_stop(server);
}

/* It thinks for at most that long, whatever the clocks, which can then be too generous to make a test flaky. */
static void serve(double seconds) {
    fy_server_options options = {"127.0.0.1", 0, 1, {.player.threads = 2, .seconds = seconds}};
    fy_server *server;
    fy_error error;
    ASSERT_OK(fy_server_start(&options, &server, &error), error);
    test_defer(stop_server, server);
    port = fy_server_port(server);
}

static int open_connection(const char *text) {
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = loopback_address(port);
    ck_assert_int_eq(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    send_text(connection, text);
    return connection;
}

/* To the end of the stream, as Dresden's manager reads. */
static const char *read_response(int connection) {
    char response[4096] = {0};
    size_t length = 0;
    for (ssize_t got = 1; got > 0; length += (size_t)FY_MAX(got, 0))
        got = recv(connection, response + length, sizeof response - 1 - length, 0);
    close(connection);
    return test_format("%s", response);
}

static const char *body_of(const char *response) {
    ASSERT_CONTAINS(response, "\r\n\r\n");
    return strstr(response, "\r\n\r\n") + 4;
}

static int post(const char *message) {
    return open_connection(test_format("POST / HTTP/1.0\r\nAccept: text/delim\r\nSender: GAMESERVER\r\n"
                                       "Content-type: text/acl\r\nContent-length: %zu\r\n\r\n%s",
                                       strlen(message), message));
}

static const char *say(const char *message) {
    return body_of(read_response(post(message)));
}

#define AVAILABLE "((name ferry) (status available))"
#define BUSY "((name ferry) (status busy))"

static void start_match(void) {
    ck_assert_str_eq(say("(START m.1 West (" STONES ") 600 600)"), "ready");
    ck_assert_str_eq(say("(PLAY m.1 NIL)"), "(takeAway 1)");
    ck_assert_str_eq(say("(PLAY m.1 ((takeAway 1) Wait))"), "Wait");
}

static void finish_match(void) {
    ck_assert_str_eq(say("(PLAY m.1 (Wait (takeAway 1)))"), "(takeAway 2)");
    ck_assert_str_eq(say("(STOP m.1 ((takeAway 2) Wait))"), "done");
    ck_assert_str_eq(say("(INFO)"), AVAILABLE);
}

#define PEEP                                                                                                           \
    "(role random) (role p) (init start) (side 1) (side 2) (<= (legal random ?s) (true start) (side ?s)) "             \
    "(<= (legal random 0) (not (true start))) (<= (legal p Blink) (true start)) (<= (legal p Look) (true start)) "     \
    "(<= (legal p (Call ?s)) (side ?s) (not (true start))) (<= (legal p Pass) (not (true start))) "                    \
    "(<= (sees p ?s) (does p Look) (does random ?s)) (<= (next (coin ?s)) (does random ?s) (side ?s)) "                \
    "(<= (next (got 60)) (does p Pass)) (<= (next (got 100)) (does p (Call ?s)) (true (coin ?s))) "                    \
    "(<= (next (got 0)) (does p (Call ?s)) (not (true (coin ?s)))) (<= terminal (true (got ?g))) "                     \
    "(<= (goal p ?g) (true (got ?g)))"

static const struct {
    const char *message, *reply;
} conversation[] = {
    {"", AVAILABLE},
    {"( info )\r\n", AVAILABLE},
    {"(PING)", "ready"},
    {"(PREVIEW (" STONES ") 5)", "ready"},
    {"(PLAY m.1 NIL)", "busy"},
    {"(START m.1 EAST (; a comment )\n" STONES ") 600 600)", "ready"},
    {"(INFO)", BUSY},
    {"(PING)", "nil"},
    {"(PREVIEW () 5)", "busy"},
    {"(play m.1 nil)", "Wait"},
    {"(PLAY m.1 undefined)", "Wait"},
    /* The manager's word counts, and not what was answered. */
    {"( PLAY m.1 ( ( TAKEAWAY 2 )(wait) ) )", "(takeAway 2)"},
    {"(PLAY m.1 (WAIT (TAKEAWAY 1)))", "Wait"},
    {"(ABORT m.1)", "aborted"},
    {"(ABORT m.1)", "busy"},
    {"(START m.2 r ((role r) (init over) (<= terminal (true over)) (legal r go) (goal r 0)) 600 600)", "ready"},
    {"(STOP m.2 NIL)", "done"},
    {"(START m.3 r ((ROLE R) (LEGAL R (HOP B)) (<= (NEXT B) (DOES R ?M)) (<= TERMINAL (TRUE C)) (GOAL R 0)) 600 600)",
     "ready"},
    {"(PLAY m.3 ((hop b)))", "(HOP B)"},
    {"(STOP m.3 ((nonsense)))", "done"},
    /* A plain game, from a manager of games with percepts. */
    {"(START m.4 East (" STONES " (<= (sees ?p (did ?r ?m)) (role ?p) (does ?r ?m))) 600 600)", "ready"},
    {"(PLAY m.4 0 NIL NIL)", "Wait"},
    {"(PLAY m.4 1 Wait ((did East Wait) (did West (takeAway 2))))", "(takeAway 2)"},
    {"(PLAY m.4 ((did West Wait) (did East (takeAway 1))))", "Wait"},
    {"(PLAY m.4 ())", "(error \"expected one move for each of 2 roles, not 0\")"},
    {"(ABORT m.4)", "aborted"},
    /* Percepts, in the short form and the long. Looking shows the coin, and blinking does not. */
    {"(START m.5 p (" PEEP ") 600 600)", "ready"},
    {"(PLAY m.5 NIL)", "Look"},
    {"(PLAY m.5 (2 ))", "(Call 2)"},
    {"(STOP m.5 ())", "done"},
    {"(START m.6 p (" PEEP ") 600 600)", "ready"},
    {"(PLAY m.6 0 NIL NIL)", "Look"},
    {"(PLAY m.6 1 BLINK ())", "Pass"},
    {"(STOP m.6 2 PASS ())", "done"},
    {"(START m.7 random (" PEEP ") 600 600)", "(error \"random stands for chance, and has no player\")"},
};

START_TEST(speaks_the_protocol) {
    serve(1);
    for (size_t i = 0; i < FY_COUNT(conversation); i++) {
        const char *reply = say(conversation[i].message);
        ck_assert_msg(strcmp(reply, conversation[i].reply) == 0, "%.60s: %s", conversation[i].message, reply);
    }
}
END_TEST

static const struct {
    const char *role, *rules, *move;
} spellings[] = {
    {"Red", "(role Red) (legal Red (paint red))", "(paint red)"},
    {"(p)", "(role (p)) (legal (p) ( Pass ))", "(Pass)"},
    {"p", "(role p) (init (Pass)) (legal p pass)", "pass"},
    {"b", "(role a) (role b) (legal a (Go X)) (legal b (go (x)))", "(go (x))"},
    {"Red",
     "(role Red) (init (Paint RED)) (tin red) (<= (hue ?c) (tin ?c)) (<= (legal ?r (paint ?c ?r)) (role ?r) (hue ?c))",
     "(paint red Red)"},
    {"p",
     "(role p) (sign HOP 7) (init (plan (Hop (b) 007))) (<= (legal p ?m) (distinct ?m (hop B 1)) (true (plan ?m)))",
     "(Hop (b) 007)"},
};

START_TEST(spells_a_move_as_the_rules_do_there) {
    serve(0.01);
    const char *rules = test_format("%s (<= terminal (true over)) (<= (goal ?r 0) (role ?r))", spellings[_i].rules);
    ck_assert_str_eq(say(test_format("(START m %s (%s) 600 600)", spellings[_i].role, rules)), "ready");
    ck_assert_str_eq(say("(PLAY m NIL)"), spellings[_i].move);
}
END_TEST

static const struct {
    const char *request, *status, *body;
} requests[] = {
    {"GET /%28+INFO+%29 HTTP/1.0\r\n\r\n", "200", BUSY},
    {"GET /(PLAY+m.1+(%2B+?x)) HTTP/1.0\r\n\r\n", "400", "(error \""},
    {"POST / HTTP/1.0\nCONTENT-LENGTH: 6\n\n(INFO)", "200", BUSY},
    {"POST / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n3\r\n(IN\r\n3\r\nFO)\r\n0\r\n\r\n", "200", BUSY},
    {"POST / HTTP/1.0\r\n\r\n", "200", BUSY},
    {"OPTIONS / HTTP/1.1\r\nHost: x\r\n\r\n", "200", ""},
    {"DELETE / HTTP/1.0\r\n\r\n", "405", "(error \"the method must be POST, GET or OPTIONS\")"},
    {"POST / HTTP/1.0\r\nContent-Length: 16777217\r\n\r\n", "413", "(error \"a message may have at most 16 MiB\")"},
};

START_TEST(speaks_http) {
    serve(0);
    start_match();
    const char *response = read_response(open_connection(requests[_i].request));
    ASSERT_CONTAINS(response, test_format("HTTP/1.0 %s ", requests[_i].status));
    ASSERT_CONTAINS(response, "\r\nContent-type: text/acl\r\n");
    ASSERT_CONTAINS(response, "\r\nAccess-Control-Allow-Origin: *\r\n");
    ASSERT_CONTAINS(response, "\r\nAccess-Control-Allow-Headers: Content-Type, Sender, Receiver, Accept\r\n");
    ASSERT_CONTAINS(body_of(response), requests[_i].body);
    finish_match();
}
END_TEST

static const struct {
    const char *message, *reply;
} intrusions[] = {
    /* Malformed. */
    {"PLAY", "a message is one list"},
    {"(PLAY m.1 (Wait (takeAway 1))", "a message is one list"},
    {"(PLAY m.1 (Wait (takeAway 1))))", "a message is one list"},
    {")(", "a message is one list"},
    {"()", "a message begins with INFO"},
    {"(DANCE m.1)", "a message begins with INFO"},
    {"(\xff\x1b[2J)", "a message begins with INFO"},
    {"(PLAY m.1)", "expected (PLAY id"},
    {"(PLAY (m.1) NIL)", "expected (PLAY id"},
    {"(STOP m.1)", "expected (STOP id"},
    {"(ABORT m.1 a b c d e f g h)", "expected (ABORT id)"},
    {"(START m.2 West rules 1 1)", "expected (START id"},
    {"(START m.2 West () soon 1)", "expected (START id"},
    {"(START m.2 West () 1 -1)", "expected (START id"},
    {"(START m.2 West () 1 nan)", "expected (START id"},
    {"(PLAY m.1 (Wait (takeAway ?n)))", "(error \""},
    {"(PLAY m.1 (Wait ()))", "(error \""},
    /* Out of order. */
    {"(PLAY m.1 NIL)", "the match has begun"},
    {"(PLAY m.1 ((takeAway 1) Wait))", "(takeaway 1) is not legal for west at ply 1"},
    {"(PLAY m.1 (Wait))", "expected one move for each of 2 roles, not 1"},
    {"(PLAY m.2 (Wait (takeAway 2)))", "busy"},
    {"(STOP m.2 NIL)", "busy"},
    {"(ABORT m.2)", "busy"},
    {"(START m.1 East (" STONES ") 1 1)", "busy"},
};

START_TEST(keeps_the_match_through_a_bad_message) {
    serve(0);
    start_match();
    const char *reply = say(intrusions[_i].message);
    ASSERT_CONTAINS(reply, intrusions[_i].reply);
    finish_match();
}
END_TEST

static char *repeated(char character, size_t count) {
    char *text = test_keep(calloc(count + 1, 1));
    return memset(text, character, count);
}

START_TEST(keeps_the_match_through_huge_messages) {
    serve(0);
    start_match();
    const char *deep = test_format("%s%s", repeated('(', 20000), repeated(')', 20000));
    ASSERT_CONTAINS(say(test_format("(PLAY m.1 (Wait %s))", deep)), "(error \"");
    ASSERT_CONTAINS(say(repeated('(', FY_MAX_MESSAGE_BYTES)), "a message is one list");

    /* With no length declared, the size is known only as the pieces come. */
    int connection = open_connection("POST / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n");
    const char *piece = test_format("100000\r\n%s\r\n", repeated(' ', 1 << 20));
    for (int i = 0; i < 17; i++)
        send_text(connection, piece);
    send_text(connection, "0\r\n\r\n");
    ck_assert_str_eq(read_response(connection), "");
    finish_match();
}
END_TEST

START_TEST(plays_on_past_stalled_connections) {
    serve(0);
    start_match();
    int stalled[] = {open_connection(""), open_connection("POST / HT"),
                     open_connection("POST / HTTP/1.0\r\nContent-Length: 99\r\n\r\n(ABORT m.1)")};
    close(open_connection("POST / HTTP/1.0\r\nContent-Length: 99\r\n\r\n(ABORT m.1)"));
    close(post("(INFO)"));
    read_response(open_connection("\x16\x03\x01 not HTTP at all\r\n\r\n"));
    finish_match();
    for (size_t i = 0; i < FY_COUNT(stalled); i++)
        ck_assert_str_eq(read_response(stalled[i]), "");
}
END_TEST

static const struct {
    const char *role, *rules, *complaint;
} bad_games[] = {
    {"r", "", "is empty"},
    {"r", "(init x)", "role"},
    {"North", STONES, "north is not a role in this game"},
    {"r", "(role r)\n(<= (legal r ?x) (not (true ?x)))", "rules:2:"},
    {"r", "(role r) (<= p (not q)) (<= q (not p)) (<= (legal r go) p)", "rules:1:"},
    {"r", "(role r) (())", "rules:1:"},
};

START_TEST(refuses_invalid_rules) {
    serve(0);
    const char *reply = say(test_format("(START m.1 %s (%s) 600 600)", bad_games[_i].role, bad_games[_i].rules));
    ASSERT_CONTAINS(reply, "(error \"");
    ASSERT_CONTAINS(reply, bad_games[_i].complaint);
    ck_assert_str_eq(say("(PLAY m.1 NIL)"), "busy");
    start_match();
    finish_match();
}
END_TEST

/* In play one dial is lit, so `glare` is cheap. Grounding must suppose that all 60 may be, and has 60^5 cases. */
START_TEST(answers_before_grounding_has_finished) {
    fy_text dials = {0};
    for (int i = 0; i < 60; i++)
        fy_text_format(&dials, "(dial %d) ", i);
    serve(0);
    ck_assert_str_eq(say(test_format("(START m.1 a ((role a) (role b) %s (init (lit 0)) (legal b Rest) "
                                     "(<= (legal a (Light ?d)) (dial ?d)) (<= (next (lit ?d)) (does a (Light ?d))) "
                                     "(<= (next (glare ?v ?w ?x ?y ?z)) (true (lit ?v)) (true (lit ?w)) "
                                     "(true (lit ?x)) (true (lit ?y)) (true (lit ?z))) "
                                     "(<= terminal (true (glare ?v ?w ?x ?y ?z)) (distinct ?v ?z)) "
                                     "(goal a 50) (goal b 50)) 0 1)",
                                     fy_text_string(&dials))),
                     "ready");
    fy_text_free(&dials);
    const char *reply = say("(PLAY m.1 NIL)");
    ASSERT_CONTAINS(reply, "(Light ");
    ck_assert_str_eq(say("(ABORT m.1)"), "aborted");
    start_match();
    finish_match();
}
END_TEST

START_TEST(gives_up_thinking_when_aborted) {
    serve(0);
    int starting = post("(START m.1 a ((role a) (role b) (<= (legal ?r x) (role ?r)) (<= (legal ?r y) (role ?r)) "
                        "(<= (next (did ?m)) (does a ?m)) (<= terminal (true (did ?m))) (goal a 0) (goal b 0)) "
                        "100000 100000)");
    while (strcmp(say("(INFO)"), BUSY) != 0)
        continue;
    ck_assert_str_eq(say("(ABORT m.1)"), "aborted");
    read_response(starting);
    start_match();
}
END_TEST

START_TEST(plays_match_after_match) {
    serve(0);
    for (int i = 0; i < 30; i++) {
        start_match();
        finish_match();
    }
}
END_TEST

START_TEST(says_why_it_cannot_listen) {
    serve(0);
    run_result result = FERRY(NULL, "serve", "--port", test_format("%u", port));
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, test_format("cannot listen on 127.0.0.1 port %u: ", port));
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_test(tests, speaks_the_protocol);
    ADD_TABLE_TEST(tests, spells_a_move_as_the_rules_do_there, spellings);
    ADD_TABLE_TEST(tests, speaks_http, requests);
    ADD_TABLE_TEST(tests, keeps_the_match_through_a_bad_message, intrusions);
    tcase_add_test(tests, keeps_the_match_through_huge_messages);
    tcase_add_test(tests, plays_on_past_stalled_connections);
    ADD_TABLE_TEST(tests, refuses_invalid_rules, bad_games);
    tcase_add_test(tests, answers_before_grounding_has_finished);
    tcase_add_test(tests, gives_up_thinking_when_aborted);
    tcase_add_test(tests, plays_match_after_match);
    tcase_add_test(tests, says_why_it_cannot_listen);
}
