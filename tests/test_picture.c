/* `ferry graph`: its tables, and the pictures that Graphviz and apngasm make of them. */
#include "harness.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The farmer's puzzle with a counter that ends nothing. */
static const char endless_river[] =
    "role(me). cargo(wolf). cargo(goat). cargo(kale). eats(wolf, goat). eats(goat, kale). other(near, far). other(far, "
    "near).\n"
    "init(at(me, near)). init(at(C, near)) :- cargo(C). init(tick(0)).\n"
    "legal(me, row(C)) :- true(at(me, S)), true(at(C, S)).\n"
    "next(at(C, T)) :- true(at(C, S)), other(S, T), (C = me ; does(me, row(C))).\n"
    "next(at(C, S)) :- true(at(C, S)), cargo(C), \\+ does(me, row(C)).\n"
    "next(tick(N)) :- true(tick(M)), N is M + 1.\n"
    "terminal :- \\+ true(at(_, near)) ; eats(A, B), true(at(A, S)), true(at(B, S)), \\+ true(at(me, S)).\n"
    "goal(me, 100) :- \\+ true(at(_, near)), !.\ngoal(me, 0).\n";

static const char pit[] = "role(p). init(at(a)). way(a, out). way(a, b). way(b, c). way(c, b).\n"
                          "legal(p, go(B)) :- true(at(A)), way(A, B). next(at(B)) :- does(p, go(B)).\n"
                          "terminal :- true(at(out)). goal(p, 100).\n";

/* The first role picks its own goal, and the second gets the rest. */
static const char split[] = "role(a). role('<b>'). legal(a, N) :- member(N, [30, 50, 70]). legal('<b>', wait).\n"
                            "next(took(N)) :- does(a, N). terminal :- true(took(_)).\n"
                            "goal(a, N) :- true(took(N)). goal('<b>', M) :- true(took(N)), M is 100 - N.\n";

static const char hostile[] =
    "role(node). init(graph('<b>&\"')). init('\\e[2J'). init(edge('\\\\N', '\\\\')). init(digraph('&amp;', '')).\n"
    "legal(node, '\"]; x -> y; [\"'). legal(node, strict).\n"
    "next(F) :- does(node, '\"]; x -> y; [\"'), true(F). next(subgraph) :- does(node, strict).\n"
    "view_colour('</TD>\\\\', red).\n"
    "view(1, 1, '</TD>\\\\') :- true(subgraph). terminal :- true(subgraph). goal(node, 100).\n";

static int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static const char *output_of(const char *arguments) {
    write_text("river.gdl", endless_river);
    write_text("pit.gdl", pit);
    write_text("split.gdl", split);
    run_result result = run_ferry(NULL, arguments);
    ASSERT_EXIT(result, 0);
    return result.out;
}

static const struct {
    const char *arguments;
    int nodes, edges, dead_ends, wins, frontier, line, lost;
    bool acyclic;
} graphs[] = {
    {"graph frogs_four --depth 0", 1, 0, 0, 0, 1, 0, 0, true},
    {"graph frogs_four --depth 4", 16, 16, 4, 0, 4, 0, 0, true},
    {"graph frogs_four", 25, 28, 6, 1, 0, 16, 3, true},
    {"graph frogs_four --engine circuit", 25, 28, 6, 1, 0, 16, 3, true},
    {"graph river.gdl --ignore tick", 15, 26, 5, 1, 0, 10, 0, false},
    {"graph river.gdl --ignore tick --engine circuit", 15, 26, 5, 1, 0, 10, 0, false},
    {"graph river.gdl --depth 2", 7, 6, 3, 0, 2, 0, 0, true},
    {"graph pit.gdl", 4, 4, 0, 1, 0, 1, 2, false},
    {"graph pit.gdl --depth 2", 4, 3, 0, 1, 1, 1, 0, true},
};

START_TEST(lists_nodes_and_edges) {
    const char *json = output_of(test_format("%s --json", graphs[_i].arguments));
    ck_assert_int_eq(occurrences(json, "\"id\":"), graphs[_i].nodes);
    ck_assert_int_eq(occurrences(json, "\"parent\":"), graphs[_i].edges);
    ck_assert_int_eq(occurrences(json, "\"dead_end\":true"), graphs[_i].dead_ends);
    ck_assert_int_eq(occurrences(json, "\"lost\":true"), graphs[_i].lost);
    ck_assert_int_eq(occurrences(json, "\"acyclic\":true"), graphs[_i].acyclic);
}
END_TEST

START_TEST(colours_nodes_and_edges) {
    const char *dot = output_of(graphs[_i].arguments);
    ck_assert_int_eq(occurrences(dot, " -> "), graphs[_i].edges);
    ck_assert_int_eq(occurrences(dot, "color=red"), graphs[_i].dead_ends);
    ck_assert_int_eq(occurrences(dot, "color=green"), graphs[_i].wins);
    ck_assert_int_eq(occurrences(dot, "dashed"), graphs[_i].frontier);
    ck_assert_int_eq(occurrences(dot, "bold"), graphs[_i].line);
    ck_assert_int_eq(occurrences(dot, "orange"), graphs[_i].lost);
}
END_TEST

START_TEST(leaves_the_answers_off_a_handout) {
    const char *unvalued = output_of("graph pit.gdl --no-utilities"),
               *unsolved = output_of("graph pit.gdl --no-solution");
    ck_assert(!strstr(unvalued, "100") && strstr(unvalued, "bold") && strstr(unvalued, "go(out)"));
    ck_assert(strstr(unsolved, "100 in 1") && !strstr(unsolved, "bold") && !strstr(unsolved, "orange"));
}
END_TEST

static const struct {
    const char *arguments, *part;
} parts[] = {
    {"graph pit.gdl --define=view(1,1,'A'). --define=view(1,2,'B').", "n0 [label=\"AB\""},
    {"graph frogs_four", "BGCOLOR=\"#2f8548\"><FONT COLOR=\"#ffffff\">A</FONT></TD>"},
    {"graph frogs_four", "tooltip=\"AB_YZ\""},
    {"graph tic_tac_toe --depth 1", "BGCOLOR=\"#2f6fd0\"><FONT COLOR=\"#ffffff\">x</FONT></TD>"},
    {"graph frogs_four --json", "\"move\":[\"(slide ben)\"]"},
    {"graph frogs_four --json", "\"utility\":100,\"distance\":8,\"label\":\"B\""},
    {"graph river.gdl --ignore tick --json", "\"move\":[\"(row me)\"],\"child\":5,\"utility\":100,\"distance\":6"},
    {"graph river.gdl --ignore tick --json", "\"move\":[\"(row goat)\"],\"child\":0,\"utility\":100,\"distance\":8"},
    {"graph river.gdl --ignore tick --json", "\"sure\":true"},
    {"graph river.gdl --ignore tick --ignore at --json", "\"outcome\":\"endless\",\"sure\":false"},
    {"graph split.gdl", "a wins 70:30"},
    {"graph split.gdl", "'&#60;b&#62;' wins 30:70"},
    {"graph split.gdl", "draw 50:50"},
    {"graph tic_tac_toe --depth 1", "<TD WIDTH=\"20\" HEIGHT=\"20\" BGCOLOR=\"white\">"},
};

START_TEST(labels_nodes_and_edges) {
    const char *out = output_of(parts[_i].arguments);
    ASSERT_CONTAINS(out, parts[_i].part);
}
END_TEST

static const struct {
    const char *arguments;
    int status;
    const char *says;
} complaints[] = {
    {"graph river.gdl --depth 3", 0, "tick only counts the moves; --ignore tick merges"},
    {"graph river.gdl", 4, "--ignore tick"},
    {"graph river.gdl --depth 1 --ignore tock", 0, "no fact in the graph is called tock"},
    {"graph tic_tac_toe -o old.png", 4, "up to --depth 5 fits"},
    {"graph frogs_four -o old.jpg", 2, "end it in .dot, .svg, .png or .pdf"},
    {"graph frogs_four --animate", 2, "needs -o NAME.png"},
    {"graph frogs_four -o nowhere/old.png", 3, "nowhere/old.png"},
};

START_TEST(the_only_fact_that_changes_is_no_counter) {
    run_result result = FERRY("role(p). init(at(1)). legal(p, on). next(at(B)) :- true(at(A)), B is A + 1.\n"
                              "terminal :- true(at(4)). goal(p, 100).",
                              "graph", "-");
    ASSERT_EXIT(result, 0);
    ck_assert_str_eq(result.err, "");
}
END_TEST

START_TEST(says_what_to_do_instead) {
    write_text("river.gdl", endless_river);
    write_text("old.png", "precious");
    run_result result = run_ferry(NULL, complaints[_i].arguments);
    ASSERT_EXIT(result, complaints[_i].status);
    ASSERT_CONTAINS(result.err, complaints[_i].says);
    ck_assert_str_eq(read_text("old.png"), "precious");
}
END_TEST

static const struct {
    const char *file, *start;
} formats[] = {{"a.dot", "digraph"}, {"a.svg", "<?xml"}, {"-a.PNG", "\x89PNG"}, {"$(b);c.pdf", "%PDF"}};

START_TEST(writes_the_format_that_is_named) {
    output_of(test_format("graph frogs_four --depth 1 --output=%s", formats[_i].file));
    ck_assert_mem_eq(read_text(formats[_i].file), formats[_i].start, strlen(formats[_i].start));
}
END_TEST

START_TEST(keeps_hostile_names_as_text) {
    write_text("hostile.gdl", hostile);
    ck_assert_ptr_null(strchr(output_of("graph hostile.gdl"), '\x1B'));
    output_of("graph hostile.gdl -o hostile.svg");
    const char *svg = read_text("hostile.svg");
    ck_assert_int_eq(occurrences(svg, "class=\"node\""), 2);
    ck_assert_int_eq(occurrences(svg, "class=\"edge\""), 2);
    ASSERT_CONTAINS(svg, "&lt;b&gt;&amp;&quot;");
    ASSERT_CONTAINS(svg, "&lt;/TD&gt;\\<");
    ASSERT_CONTAINS(svg, "\\\\N");
}
END_TEST

static uint32_t big_endian(const unsigned char *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

START_TEST(animates_a_second_a_depth) {
    output_of("graph river.gdl --ignore tick --animate -o river.png");
    FILE *png = fopen("river.png", "rb");
    int frames = 0;
    unsigned char chunk[8 + 24];
    for (long at = 8; fseek(png, at, SEEK_SET) == 0 && fread(chunk, sizeof chunk, 1, png);
         at += 12 + big_endian(chunk)) {
        if (memcmp(chunk + 4, "fcTL", 4) != 0)
            continue;
        frames++;
        ck_assert_uint_eq(big_endian(chunk + 8 + 20), 0x00010001); /* The delay, as a fraction. */
    }
    fclose(png);
    ck_assert_int_eq(frames, 8);
}
END_TEST

START_TEST(animates_whatever_the_temporary_folder_is_called) {
    char here[1024];
    const char *folder = test_format("%s/%%s%%n.%0240d", getcwd(here, sizeof here), 0);
    ck_assert_int_eq(mkdir(folder, 0700), 0);
    setenv("TMPDIR", folder, 1);
    output_of("graph frogs_four --depth 2 --animate -o frogs.png");
    ck_assert_mem_eq(read_text("frogs.png"), "\x89PNG", 4);
    ck_assert_int_eq(rmdir(folder), 0);
}
END_TEST

/* Puts a script in place of dot, or nothing given NULL, on a PATH that has no other program. */
static void replace_dot(const char *script) {
    ck_assert_int_eq(mkdir("bin", 0700), 0);
    if (script) {
        write_text("bin/dot", script);
        ck_assert_int_eq(chmod("bin/dot", 0700), 0);
    }
    setenv("PATH", "bin", 1);
}

static const struct {
    const char *dot, *option, *says;
} failures[] = {
    {NULL, "", "the package graphviz"},
    {"#!/bin/sh\n", "--animate", "the package apngasm"},
    {"#!/bin/sh\n", "", "made no picture"},
    {"#!/bin/sh\necho half >\"$4\"; echo out of ink >&2; exit 7\n", "", "dot failed with status 7: out of ink"},
};

START_TEST(leaves_the_earlier_picture_when_a_program_fails) {
    write_text("old.png", "precious");
    replace_dot(failures[_i].dot);
    run_result result = run_ferry(NULL, test_format("graph frogs_four -o old.png %s", failures[_i].option));
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, failures[_i].says);
    ck_assert_str_eq(read_text("old.png"), "precious");
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, lists_nodes_and_edges, graphs);
    ADD_TABLE_TEST(tests, colours_nodes_and_edges, graphs);
    tcase_add_test(tests, leaves_the_answers_off_a_handout);
    ADD_TABLE_TEST(tests, labels_nodes_and_edges, parts);
    ADD_TABLE_TEST(tests, says_what_to_do_instead, complaints);
    ADD_TABLE_TEST(tests, writes_the_format_that_is_named, formats);
    tcase_add_test(tests, the_only_fact_that_changes_is_no_counter);
    tcase_add_test(tests, keeps_hostile_names_as_text);
    tcase_add_test(tests, animates_a_second_a_depth);
    tcase_add_test(tests, animates_whatever_the_temporary_folder_is_called);
    ADD_TABLE_TEST(tests, leaves_the_earlier_picture_when_a_program_fails, failures);
}
