/* ferry match, between built-in players and against a scripted remote one. */
#include "loopback.h"

#include "config.h"
#include "net/referee.h"

#include <math.h>
#include <pthread.h>

static void write_stones(void) {
    write_text("stones.kif", STONES);
}

START_TEST(rotates_roles_and_reports) {
    write_stones();
    run_result result = run_ferry(NULL, "match stones.kif --player deepening --player mcts --games 4");
    ASSERT_EXIT(result, 0);
    ck_assert_str_eq(result.out, "game 1: deepening 100 as west, mcts 0 as east, in 3 moves\n"
                                 "game 2: mcts 100 as west, deepening 0 as east, in 3 moves\n"
                                 "game 3: deepening 100 as west, mcts 0 as east, in 3 moves\n"
                                 "game 4: mcts 100 as west, deepening 0 as east, in 3 moves\n"
                                 "\n"
                                 "player     games  mean goal   95% interval  errors\n"
                                 "deepening      4       50.0    4.1 to 95.9       0\n"
                                 "mcts           4       50.0    4.1 to 95.9       0\n"
                                 "\n"
                                 "role   wins  draws  losses  mean goal\n"
                                 "west      4      0       0      100.0\n"
                                 "east      0      0       4        0.0\n"
                                 "\n"
                                 "Every game took 3 moves.\n");
}
END_TEST

/* The first role picks the ending, and how soon it comes. The last never has a say. */
static const char dictator[] =
    "role(a). role(random). role(b). role(c). init(wait(1)).\n"
    "legal(a, end(E)) :- member(E, [a, b, none]), true(wait(_)). legal(a, delay) :- true(wait(1)).\n"
    "legal(R, noop) :- role(R), R \\== a. next(wait(0)). next(winner(E)) :- does(a, end(E)).\n"
    "terminal :- true(winner(_)). goal(c, 0).\n"
    "goal(R, G) :- member(R, [a, b]), true(winner(W)), (W == none -> G = 40 ; W == R -> G = 70 ; G = 10).\n";

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

START_TEST(counts_results_by_role_and_lengths) {
    write_text("game.gdl", dictator);
    run_result result =
        run_ferry(NULL, "match game.gdl --player random random random --games 32 --json --save games.jsonl");
    const char *saved = read_text("games.jsonl");
    size_t won = occurrences(saved, "(winner a)"), lost = occurrences(saved, "(winner b)"), drawn = 32 - won - lost;
    size_t moves = occurrences(saved, "\"does\"");
    ck_assert(won > 0 && lost > 0 && drawn > 0);
    ASSERT_CONTAINS(result.out,
                    test_format("\"wins\":%zu,\"draws\":%zu,\"losses\":%zu},{\"role\":\"b\",", won, drawn, lost));
    ASSERT_CONTAINS(result.out,
                    test_format("\"wins\":%zu,\"draws\":%zu,\"losses\":%zu},{\"role\":\"c\",", lost, drawn, won));
    ASSERT_CONTAINS(result.out,
                    test_format("\"mean_goal\":0.0,\"wins\":0,\"draws\":0,\"losses\":32}],\"mean_length\":%g,"
                                "\"shortest_game\":1,\"longest_game\":2}",
                                (double)moves / 32));
}
END_TEST

static const struct {
    const char *players, *printed;
} pins[] = {
    {"mcts west=auto --games 2",
     "game 1: auto 100 as west, mcts 0 as east, in 3 moves\ngame 2: auto 100 as west, mcts 0 "},
    {"east=mcts WEST=auto", "\neast=mcts      2        0.0 "},
    {"west=auto west=deepening mcts", "game 2: deepening 100 as west, mcts 0 as east, in 3 moves\ngame 3: auto 100 "},
    {"west=auto mcts deepening",
     "game 2: auto 100 as west, deepening 0 as east, in 3 moves\ngame 3: auto 100 as west, mcts"},
    {"mcts west=auto --json", "\"pinned\":\"west\""},
};

START_TEST(keeps_a_pinned_player_to_its_role) {
    write_stones();
    run_result result = run_ferry(NULL, test_format("match stones.kif --player %s", pins[_i].players));
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, pins[_i].printed);
}
END_TEST

START_TEST(lets_extra_players_sit_out) {
    write_stones();
    run_result result = run_ferry(NULL, "match stones.kif --player auto mcts random --games 1 --json");
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "{\"games\":1,\"players\":[{\"spec\":\"auto\",\"mean_goal\":100.0,\"errors\":0,");
    ASSERT_CONTAINS(result.out, "{\"spec\":\"random\",\"mean_goal\":null,\"errors\":0,\"games\":0,\"interval\":null,");
}
END_TEST

START_TEST(saves_what_replay_reads) {
    write_stones();
    const char *command = "match stones.kif --player random --player random --games 9 --seed 4 --save games.jsonl";
    ASSERT_EXIT(run_ferry(NULL, command), 0);
    const char *saved = read_text("games.jsonl");
    ASSERT_CONTAINS(saved, "{\"match\":8,\"ply\":0,");
    ck_assert_str_eq(FERRY(saved, "replay", "stones.kif").out, saved);
    run_ferry(NULL, command);
    ck_assert_str_eq(read_text("games.jsonl"), saved);
}
END_TEST

static const struct {
    const char *rules, *arguments;
    int status;
    const char *complaint;
} troubles[] = {
    {STONES, "--player auto", 2, "this game has 2 roles, so it needs as many players"},
    {STONES, "--player auto --player mtcs", 2, "there is no player 'mtcs'"},
    {STONES, "--player north=auto random", 2, "north is not a role; the game has west, east"},
    {STONES, "--player west=auto west=random", 2, "no player is left for the role east"},
    {STONES, "--player west=auto east=auto mcts", 2, "every role has its own player, so none is left for mcts"},
    {dictator, "--player random=auto auto auto", 2, "random is chance, which takes no player"},
    {STONES, "--player auto --player file:///x", 2, FY_HAVE_CURL ? "not of the form http://HOST:PORT" : "libcurl"},
    {STONES, "--player auto --player auto --save missing/games.jsonl", 3, "missing/games.jsonl"},
    {STONES, "--player auto --player auto --seconds 0.000001", 4, "the time limit was reached"},
    {"(role r) (init a) (<= (legal r go) (true a)) (<= terminal (true b)) (goal r 0)", "--player random", 3,
     "r has no legal move, though the game is not over"},
    {"(role r) (legal r go) (<= terminal (true b)) (goal r 0)", "--player random", 0,
     "1 of the games had not ended after 10,000 moves"},
};

START_TEST(says_what_is_wrong) {
    write_text("game.kif", troubles[_i].rules);
    run_result result = run_ferry(NULL, test_format("match game.kif %s", troubles[_i].arguments));
    ASSERT_EXIT(result, troubles[_i].status);
    ASSERT_CONTAINS(result.err, troubles[_i].complaint);
}
END_TEST

/* In closed form: n wins in n games give 0.025^(1/n), and half of them (1 - sqrt(1 - 0.025^(2/n))) / 2. */
static const struct {
    fy_standing standing;
    fy_interval interval;
} samples[] = {
    {{.games = 2, .goal_sum = 100}, {0.63, 99.37}},
    {{.games = 4, .goal_sum = 400}, {39.76, 100}},
    {{.games = 4, .goal_sum = 0}, {0, 60.24}},
    {{.games = 1000, .goal_sum = 50000}, {45.71, 54.29}},
    {{.games = 4, .goal_sum = 1200, .lowest = -100, .highest = 300}, {59.05, 300}},
};

START_TEST(gives_confidence_intervals) {
    fy_interval interval = fy_standing_interval(&samples[_i].standing);
    ck_assert_double_eq_tol(interval.low, samples[_i].interval.low, 0.01);
    ck_assert_double_eq_tol(interval.high, samples[_i].interval.high, 0.01);
}
END_TEST

/* Sums the binomial distribution, for a player that wins with each chance in turn. */
START_TEST(intervals_hold_the_true_mean_95_times_in_100) {
    for (size_t games = 2; games <= 30; games++) {
        for (int percent = 1; percent < 100; percent++) {
            double chance = pow(1 - percent / 100.0, (double)games), covered = 0;
            for (size_t wins = 0; wins <= games; wins++) {
                fy_interval interval =
                    fy_standing_interval(&(fy_standing){.games = games, .goal_sum = 100.0 * (double)wins});
                covered += interval.low <= percent && percent <= interval.high ? chance : 0;
                chance *= (double)(games - wins) / (double)(wins + 1) * percent / (100 - percent);
            }
            ck_assert_double_ge(covered, 0.95);
        }
    }
}
END_TEST

#define SILENCE "silence"
#define HANG_UP "hang up"

/* A remote player that gives its replies in order, and keeps the messages. */
typedef struct {
    int listener;
    const char *const *replies;
    fy_text heard;
} puppet;

static void hear(puppet *self, int connection) {
    char request[8192] = {0};
    size_t length = 0;
    for (ssize_t got = 1; got > 0; length += (size_t)FY_MAX(got, 0)) {
        const char *body = strstr(request, "\r\n\r\n"), *size = strstr(request, "Content-Length: ");
        if (body && size && strlen(body + 4) == strtoul(strchr(size, ' '), NULL, 10)) {
            fy_text_format(&self->heard, "%s\n", body + 4);
            return;
        }
        got = recv(connection, request + length, sizeof request - 1 - length, 0);
    }
}

static void *perform(void *context) {
    puppet *self = context;
    for (const char *const *reply = self->replies; *reply; reply++) {
        int connection = accept(self->listener, NULL, NULL);
        hear(self, connection);
        if (strcmp(*reply, SILENCE) == 0) {
            recv(connection, (char[1]){0}, 1, 0);
        } else if (strcmp(*reply, HANG_UP) != 0) {
            if (strncmp(*reply, "HTTP/", strlen("HTTP/")) != 0)
                send_text(connection, "HTTP/1.0 200 OK\r\nContent-type: text/acl\r\n\r\n");
            send_text(connection, *reply);
        }
        close(connection);
    }
    return NULL;
}

/* The puppet takes the second role. Returns what it heard. */
static const char *play_puppet(const char *file, const char *const *replies, const char *options, run_result *result) {
    puppet self = {socket(AF_INET, SOCK_STREAM, 0), replies, {0}};
    struct sockaddr_in address = loopback_address(0);
    pthread_t thread;
    ck_assert(bind(self.listener, (struct sockaddr *)&address, sizeof address) == 0 && listen(self.listener, 1) == 0 &&
              getsockname(self.listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0 &&
              pthread_create(&thread, NULL, perform, &self) == 0);
    *result = run_ferry(NULL, test_format("match %s --games 1 --json --player auto --player http://127.0.0.1:%u %s",
                                          file, ntohs(address.sin_port), options));
    ASSERT_EXIT(*result, 0);
    pthread_join(thread, NULL);
    close(self.listener);
    return test_keep(self.heard.bytes);
}

START_TEST(sends_a_remote_player_the_whole_match) {
    write_text("stones.kif", "; A comment.\n" STONES);
    run_result result;
    const char *const replies[] = {"READY", "(wait)", " ( TAKEAWAY 1 )\r\n", "Wait", "done", NULL};
    const char *heard = play_puppet("stones.kif", replies, "--clock 59.5 --start-clock 90", &result);
    ASSERT_CONTAINS(result.err, "the clocks are 90 s to start and 60 s a move");
    ASSERT_CONTAINS(result.out, "\"mean_goal\":0.0,\"errors\":0,");
    ASSERT_CONTAINS(heard, " east ((role west) (role east) (rival west east)");
    ASSERT_CONTAINS(heard, "(rival ?o ?r))) 90 60)\n(PLAY ferry.");
    ASSERT_CONTAINS(heard, " NIL)\n(PLAY ferry.");
    ASSERT_CONTAINS(heard, " (wait (takeaway 1)))\n(STOP ferry.");
    ASSERT_CONTAINS(heard, " ((takeaway 2) wait))\n");
}
END_TEST

START_TEST(converts_the_rules_for_a_remote_player) {
    write_text("duel.pl", "role(a). role(b). init(open). legal(a, wait). legal(b, pick(left)). legal(b, pick(right)).\n"
                          "next(got(X)) :- does(b, pick(X)). terminal :- true(got(_)). goal(a, 0).\n"
                          "goal(b, 100) :- true(got(right)). goal(b, 0) :- \\+ true(got(right)).");
    run_result result;
    const char *heard = play_puppet("duel.pl", (const char *[]){"ready", "(pick right)", "done", NULL}, "", &result);
    ASSERT_CONTAINS(heard, "(<= (goal b 0) (not (true (got right))))) 10 2)\n");
    ASSERT_CONTAINS(result.out, "\"mean_goal\":100.0,\"errors\":0,");
}
END_TEST

START_TEST(sends_standard_rules_and_moves_in_one_spelling) {
    write_text("wait.kif", "(role a) (role (B)) (legal a (Rest)) (legal b (say rest)) (<= (next over) (does a rest))\n"
                           "(<= (terminal) (not (not (and (true over) (role a))))) (goal a 0) (goal B 0)");
    run_result result;
    const char *heard = play_puppet("wait.kif", (const char *[]){"ready", "(say (rest))", "done", NULL}, "", &result);
    ASSERT_CONTAINS(heard, " (b) ((role a) (role (b)) (legal a (rest)) (legal (b) (say (rest)))");
    ASSERT_CONTAINS(heard, "(does a (rest))) (<= terminal (true over) (role a))");
    ASSERT_CONTAINS(heard, " ((rest) (say (rest))))\n");
    ASSERT_CONTAINS(result.out, "\"late\":0,\"illegal\":0,\"unreachable\":0}]");
}
END_TEST

START_TEST(takes_no_move_from_an_http_error) {
    write_stones();
    run_result result;
    const char *const replies[] = {"ready",        "HTTP/1.0 503 Service Unavailable\r\n\r\n",
                                   "(takeAway 1)", "HTTP/1.0 500 Internal Server Error\r\n\r\nwait",
                                   "done",         NULL};
    play_puppet("stones.kif", replies, "", &result);
    ASSERT_CONTAINS(result.out, "\"late\":0,\"illegal\":0,\"unreachable\":2}");
    ASSERT_CONTAINS(result.err, "HTTP status 500: wait");
}
END_TEST

START_TEST(replaces_and_counts_bad_moves) {
    write_stones();
    run_result result;
    const char *const replies[] = {"busy", SILENCE, "(takeAway \x1b[2J 3)", HANG_UP, HANG_UP, NULL};
    play_puppet("stones.kif", replies, "--clock 1", &result);
    ASSERT_CONTAINS(result.out, "\"mean_goal\":0.0,\"errors\":3,");
    ASSERT_CONTAINS(result.out, "\"late\":1,\"illegal\":1,\"unreachable\":1}");
    ASSERT_CONTAINS(result.err, "the reply 'busy' is not 'ready'");
    ASSERT_CONTAINS(result.err, "game 1, ply 0: a random move stands in for http://127.0.0.1:");
    ck_assert_ptr_null(strchr(result.err, '\x1b'));
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_test(tests, rotates_roles_and_reports);
    tcase_add_test(tests, counts_results_by_role_and_lengths);
    ADD_TABLE_TEST(tests, keeps_a_pinned_player_to_its_role, pins);
    tcase_add_test(tests, lets_extra_players_sit_out);
    tcase_add_test(tests, saves_what_replay_reads);
    ADD_TABLE_TEST(tests, says_what_is_wrong, troubles);
    ADD_TABLE_TEST(tests, gives_confidence_intervals, samples);
    tcase_add_test(tests, intervals_hold_the_true_mean_95_times_in_100);
    if (FY_HAVE_CURL) {
        tcase_add_test(tests, sends_a_remote_player_the_whole_match);
        tcase_add_test(tests, converts_the_rules_for_a_remote_player);
        tcase_add_test(tests, sends_standard_rules_and_moves_in_one_spelling);
        tcase_add_test(tests, takes_no_move_from_an_http_error);
        tcase_add_test(tests, replaces_and_counts_bad_moves);
    }
}
