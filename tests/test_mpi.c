/* ferry-mpi, on a few processes of this machine that talk through shared memory. */
#include "crates.h"
#include "puzzles.h"

#include <unistd.h>

/* `words` are for mpirun, with "$0" for the program. Open MPI never frees all that it allocates. */
static run_result run_mpi(const char *input, const char *words) {
    const char *script = test_format(
        "set -f; ASAN_OPTIONS=detect_leaks=0 exec mpirun %s --oversubscribe --mca pml ob1 --mca btl self,vader "
        "--mca oob_tcp_if_include lo --mca odls_base_sigkill_timeout 0 %s",
        geteuid() == 0 ? "--allow-run-as-root" : "", words);
    return RUN(input, "sh", "-c", script, build_path("ferry-mpi"));
}

/* Ten pancakes, of which any number at the top may be turned over. */
#define PANCAKES                                                                                                       \
    "role(p). init(at(C, P)) :- nth1(P, [5, 2, 9, 7, 1, 10, 4, 8, 6, 3], C). legal(p, turn(N)) :- between(2, 10, "     \
    "N).\n"                                                                                                            \
    "next(at(C, Q)) :- true(at(C, P)), does(p, turn(N)), (P =< N -> Q is N + 1 - P ; Q = P).\n"                        \
    "astray :- true(at(C, P)), C \\== P. terminal :- \\+ astray. goal(p, 100)."

static const struct {
    const char *rules, *map, *ranks, *method;
} puzzles[] = {
    {CRATES EVERY_PAD, ".    ./ $  $ /  $$  /      /. @  .", "2", "breadth-first search\""},
    {PANCAKES, "", "3", "from both ends"},
};

START_TEST(prints_once_what_one_process_does) {
    write_text("game.gdl", test_format("%s %s", puzzles[_i].rules, crate_facts(puzzles[_i].map)));
    const char *arguments = "solve game.gdl --json --shortest --engine circuit --threads 2";
    run_result alone = run_ferry(NULL, arguments);
    run_result together = run_mpi(NULL, test_format("-n %s \"$0\" %s", puzzles[_i].ranks, arguments));
    ASSERT_EXIT(together, 0);
    ASSERT_CONTAINS(alone.out, puzzles[_i].method);
    ck_assert_str_eq(together.out, alone.out);
}
END_TEST

/* No two switches are alike, and only the second process is short of memory. */
START_TEST(ends_with_the_proven_depth_when_one_runs_out_of_memory) {
    write_text("game.gdl", SWITCHES(30) "legal(p, admire(S)) :- true(on(S)), T is S + 1, \\+ true(on(T)).");
    const char *command = "\"$0\" solve game.gdl --json --shortest --engine circuit --threads 1";
    run_result result = run_mpi(NULL, test_format("-n 1 %s --memory 1G : -n 1 %s --memory 4M", command, command));
    ASSERT_CONTAINS(result.out, "\"end\":\"memory\"");
    long depth = strtol(strstr(result.out, "\"depth\":") + strlen("\"depth\":"), NULL, 10);
    ck_assert_msg(depth >= 3 && depth <= 6, "depth %ld", depth); /* The first alone would get beyond 7. */
    ASSERT_CONTAINS(result.err, "the memory limit was reached");
}
END_TEST

START_TEST(refuses_to_search_with_a_process_that_has_other_rules) {
    write_text("game.gdl", PANCAKES);
    const char *command = "-n 1 \"$0\" solve game.gdl --engine circuit";
    run_result result = run_mpi(NULL, test_format("%s : %s --define 'terminal:-true(at(1,9)).'", command, command));
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, "process 1 does not have the same circuit as the first");
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, prints_once_what_one_process_does, puzzles);
    tcase_add_test(tests, ends_with_the_proven_depth_when_one_runs_out_of_memory);
    tcase_add_test(tests, refuses_to_search_with_a_process_that_has_other_rules);
}
