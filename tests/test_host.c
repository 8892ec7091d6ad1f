/* What the host allows: cgroups, read from folders made here, resource limits, and the stack. */
#include "harness.h"

#include "base/cgroup.h"
#include "base/host.h"

#include <ferry/ferry.h>
#include <sys/resource.h>

#define NONE UINT64_MAX
#define V2 "30 25 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1(top)                                                                                                        \
    "31 25 0:27 " top " /cg/memory rw - cgroup cgroup rw,memory\n"                                                     \
    "32 25 0:28 " top " /cg/cpuset rw - cgroup cgroup rw,cpuset\n"                                                     \
    "33 25 0:29 " top " /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"

static const struct {
    const char *name, *mounts, *groups;
    const char *files; /* Calls of `put PATH TEXT`. */
    fy_cgroup_limits limits;
} hosts[] = {
    {"no cgroups", "20 1 8:1 / / rw - ext4 /dev/a rw\nnonsense\n", "", "put memory.max 5", {NONE, NONE}},
    {"no limits", V2, "0::/a\n", "put cg/a/memory.max max; put cg/a/cpu.max 'max 100000'", {NONE, NONE}},
    {"a container", V2, "0::/\n", "put cg/memory.max 5000; put cg/cpu.max '150000 100000'", {5000, 2}},
    {"ancestors but not siblings",
     V2,
     "0::/a/b/c\n",
     "put cg/a/b/c/memory.max 900; put cg/a/memory.max 700; put cg/a/b/cpu.max '1000 100000'; put cg/a/d/memory.max 1",
     {700, 1}},
    {"throttling", V2, "0::/a\n", "put cg/a/memory.max 900; put cg/a/memory.high 800", {800, NONE}},
    {"blanks",
     "30 25 0:26 / /c\\040g rw - cgroup2 none rw\n",
     "0::/a b:c\n",
     "put 'c g/a b:c/memory.max' 9",
     {9, NONE}},
    {"version 1 beside 2",
     V2 V1("/"),
     "5:cpuset:/x\n4:memory:/m/n\n3:cpu,cpuacct:/p/q\n0::/\n",
     "put cg/memory/m/n/memory.limit_in_bytes 9223372036854771712; put cg/memory/m/memory.limit_in_bytes 600;"
     "put cg/cpu/p/q/cpu.cfs_quota_us -1; put cg/cpu/p/q/cpu.cfs_period_us 100;"
     "put cg/cpu/p/cpu.cfs_quota_us 300; put cg/cpu/p/cpu.cfs_period_us 100",
     {600, 3}},
    {"a container that cannot see its ancestors",
     V1("/box/1"),
     "4:memory:/box/1/job\n",
     "put cg/memory/job/memory.limit_in_bytes 900; put cg/memory/job/memory.stat 'rss 1\nhierarchical_memory_limit "
     "400'",
     {400, NONE}},
    {"a mount of another group",
     V1("/box/1"),
     "4:memory:/box/12\n",
     "put cg/memory/memory.limit_in_bytes 900",
     {NONE, NONE}},
};

START_TEST(reads_cgroups) {
    const char *script =
        "put() { mkdir -p \"$(dirname \"$1\")\"; printf '%s\\n' \"$2\" >\"$1\"; }; mkdir -p proc/self;";
    ck_assert_int_eq(RUN(NULL, "sh", "-ec", test_format("%s%s", script, hosts[_i].files)).status, 0);
    write_text("proc/self/mountinfo", hosts[_i].mounts);
    write_text("proc/self/cgroup", hosts[_i].groups);
    fy_cgroup_limits limits = fy_read_cgroup_limits(".");
    ck_assert_msg(limits.memory == hosts[_i].limits.memory && limits.cores == hosts[_i].limits.cores,
                  "%s: %llu bytes and %llu cores", hosts[_i].name, (unsigned long long)limits.memory,
                  (unsigned long long)limits.cores);
}
END_TEST

START_TEST(keeps_to_the_affinity_mask) {
    const char *script = "taskset -c \"$(taskset -cp $$ | grep -o '[0-9]*$')\" \"$0\" bench nim --games 1 --json";
    ASSERT_CONTAINS(RUN(NULL, "sh", "-c", script, build_path("ferry")).out, "\"threads\":1,");
}
END_TEST

/* musl reports the main stack as no larger than it has grown so far. */
START_TEST(measures_the_main_stack_on_musl) {
    write_text("deep.c", "#include \"base/stack.h\"\n"
                         "#include <stdio.h>\n"
                         "static fy_stack stack;\n"
                         "static int descend(void) {\n"
                         "    volatile char room[1 << 16];\n"
                         "    room[0] = 1;\n"
                         "    return fy_stack_fullness(&stack) < 1 ? descend() + room[0] : 0;\n"
                         "}\n"
                         "int main(void) { printf(\"%d\", descend()); }\n");
    const char *script = "musl-gcc -I\"$0\" deep.c \"$0/base/stack.c\" && ulimit -s 4096 && env -i ./a.out";
    run_result result = RUN(NULL, "sh", "-c", script, source_path("src"));
    ASSERT_EXIT(result, 0);
    ck_assert_str_eq(result.out, "55"); /* The frames of 64 KiB that leave 512 KiB. */
}
END_TEST

#if !TEST_SANITIZED /* Sanitizers reserve terabytes of addresses. */

/* Giving up scores 10. Walking on leads to ever more states, each large, and never to a win. */
static const char maze[] = "role(p). init(at(0)). init(load(N)) :- between(1, 40, N).\n"
                           "legal(p, quit). legal(p, go(N)) :- between(1, 8, N).\n"
                           "next(at(Y)) :- true(at(X)), does(p, go(N)), Y is (X * 8 + N) mod 1000000007.\n"
                           "next(load(N)) :- true(load(N)). next(over) :- does(p, quit).\n"
                           "terminal :- true(over). terminal :- true(at(X)), X < 0.\n"
                           "goal(p, 10) :- true(over). goal(p, 100) :- true(at(X)), X < 0.\n";

static const struct { const char *limit, *options; } confinements[] = {{"-v 130000", ""}, {"-d 50000", "--threads 64"}};

START_TEST(a_search_under_ulimit_ends_with_its_best_line) {
    write_text("maze.gdl", maze);
    const char *script = "ulimit $1; exec \"$0\" solve maze.gdl --engine rules --json $2";
    run_result result =
        RUN(NULL, "sh", "-c", script, build_path("ferry"), confinements[_i].limit, confinements[_i].options);
    ASSERT_EXIT(result, 1);
    ASSERT_CONTAINS(result.out, "\"goals\":[10],\"line\":[[\"quit\"]]");
    ASSERT_CONTAINS(result.out, "\"end\":\"memory\"");
}
END_TEST

START_TEST(the_library_keeps_to_resource_limits) {
    ck_assert(setrlimit(RLIMIT_DATA, &(struct rlimit){48 << 20, 48 << 20}) == 0);
    ck_assert_uint_le(fy_default_memory(), 16 << 20);
    ck_assert_uint_eq(fy_most_threads(), 2);
    ferry_game *game;
    ferry_machine *machine;
    ferry_state *state;
    const ferry_solution *solution;
    ferry_error error;
    ck_assert(ferry_game_load(maze, strlen(maze), FERRY_SYNTAX_DETECT, &game, NULL, &error) == FERRY_OK);
    ck_assert(ferry_machine_new(game, &machine, &error) == FERRY_OK);
    ck_assert(ferry_state_initial(game, &state, &error) == FERRY_OK);
    ck_assert(ferry_set_option(machine, FERRY_OPTION_THREADS, 64, &error) == FERRY_OK);
    ck_assert_msg(ferry_solve(machine, state, &solution, &error) == FERRY_OK, "%s", error.message);
    ck_assert(solution->found && !solution->proven && solution->goals[0] == 10);
    ferry_state_free(state);
    ferry_machine_free(machine);
    ferry_game_free(game);
}
END_TEST

#endif

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, reads_cgroups, hosts);
    tcase_add_test(tests, keeps_to_the_affinity_mask);
    tcase_add_test(tests, measures_the_main_stack_on_musl);
#if !TEST_SANITIZED
    ADD_TABLE_TEST(tests, a_search_under_ulimit_ends_with_its_best_line, confinements);
    tcase_add_test(tests, the_library_keeps_to_resource_limits);
#endif
}
