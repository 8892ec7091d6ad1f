/* The language server, as a client meets it. */
#include "harness.h"

#include "base/random.h"
#include "lsp/transport.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    pid_t process;
    FILE *to;
    int from;
    fy_inbox inbox;
    json_int_t requests, version;
} client;

static void release(void *value) {
    json_decref(value);
}

static json_t *receive(void) {
    json_t *message;
    fy_error error;
    while (!fy_inbox_take(&client.inbox, &message, &error))
        ck_assert_msg(fy_read_some(client.from, &client.inbox.bytes), "the server has ended");
    ck_assert_msg(message, "%s", error.message);
    test_defer(release, message);
    return message;
}

static const char *text_of(const json_t *value) {
    return test_keep(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY));
}

static json_t *response(void) {
    json_t *message;
    while (!json_object_get(message = receive(), "id"))
        continue;
    return message;
}

static json_t *ask(const char *method, json_t *parameters) {
    fy_lsp_send(client.to, json_pack("{ss sI ss so?}", "jsonrpc", "2.0", "id", ++client.requests, "method", method,
                                     "params", parameters));
    json_t *message = response();
    ck_assert_int_eq(json_integer_value(json_object_get(message, "id")), client.requests);
    return json_object_get(message, json_object_get(message, "error") ? "error" : "result");
}

static void start(void) {
    int in[2], out[2];
    ck_assert(pipe(in) == 0 && pipe(out) == 0 && (client.process = fork()) >= 0);
    if (client.process == 0) {
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        close(in[1]);
        execl(build_path("ferry"), "ferry", "lsp", "--threads", "1", "--seconds", "100", (char *)NULL);
        _exit(127);
    }
    close(in[0]);
    close(out[1]);
    client.to = fdopen(in[1], "w");
    client.from = out[0];
    ck_assert(json_object_get(ask("initialize", json_object()), "capabilities"));
}

static void finish(void) {
    ck_assert_str_eq(text_of(ask("shutdown", NULL)), "null");
    fy_lsp_send(client.to, fy_lsp_notification("exit", json_null()));
    int status;
    ck_assert(waitpid(client.process, &status, 0) > 0 && status == 0);
    fclose(client.to);
    fy_text_free(&client.inbox.bytes);
}

static const char *uri(const char *file) {
    return test_format("file://%s/%s", (char *)test_keep(getcwd(NULL, 0)), file);
}

static void tell(const char *method, const char *file, const char *text) {
    fy_lsp_send(client.to,
                fy_lsp_notification(test_format("textDocument/%s", method),
                                    json_pack("{s{ss sI ss} s[{ss}]}", "textDocument", "uri", uri(file), "version",
                                              ++client.version, "text", text, "contentChanges", "text", text)));
}

/* Waits for findings about the file that say `part`. */
static json_t *findings(const char *file, const char *part) {
    for (;;) {
        json_t *parameters = json_object_get(receive(), "params");
        const char *subject = json_string_value(json_object_get(parameters, "uri"));
        if (subject && strcmp(subject, uri(file)) == 0 && strstr(text_of(parameters), part))
            return json_object_get(parameters, "diagnostics");
    }
}

static json_t *ask_at(const char *method, const char *file, int line, int character, const char *new_name) {
    return ask(test_format("textDocument/%s", method),
               json_pack("{s{ss} s{si si} ss?}", "textDocument", "uri", uri(file), "position", "line", line,
                         "character", character, "newName", new_name));
}

/* As "0:5-9 1:0-4 ". */
static const char *ranges(const json_t *items) {
    const char *text = "";
    for (size_t i = 0; i < json_array_size(items); i++) {
        int line = 0, from = 0, to = 0;
        ck_assert(json_unpack(json_array_get(items, i), "{s{s{si si} s{si}}}", "range", "start", "line", &line,
                              "character", &from, "end", "character", &to) == 0);
        text = test_format("%s%d:%d-%d ", text, line, from, to);
    }
    return text;
}

#define PROLOG_GAME                                                                                                    \
    "role(p). init(at(1)). init(at(2)).\n"                                                                             \
    "at(X) :- true(at(X)).\n"                                                                                          \
    "legal(p, go(X)) :- at(X), succ(X, _).\n"                                                                          \
    "next(done) :- does(p, go(2)). terminal :- true(done). goal(p, 100).\n"

static const struct {
    const char *text, *code, *range;
} faults[] = {
    {PROLOG_GAME "a(b", "cannot-load", "4:1-2 "},
    {"\xEF\xBB\xBF% \xF0\x9F\x98\x80\r\n" PROLOG_GAME "goal('\xF0\x9F\x98\x80é\xE2\x80\x8B', 1 2).", "cannot-load",
     "5:14-14 "},
    {"% a\r% b\r\r\n" PROLOG_GAME "legal(p, x) :- at(Once).", "singleton-variable", "7:18-22 "},
    {"(role p) (init a) (legal p go) (next b) (goal p 100)\n(<= terminal (true c))", "never-true", "1:13-21 "},
    {"role(p) init(a) legal(p, go) next(b) goal(p, 100)\nterminal :- true(b) & over", "undefined-relation", "1:22-26 "},
};

START_TEST(places_findings_as_the_protocol_counts) {
    start();
    tell("didOpen", "a%20b.gdl", faults[_i].text);
    json_t *found = findings("a%20b.gdl", "");
    ASSERT_CONTAINS(text_of(found), faults[_i].code);
    ASSERT_CONTAINS(ranges(found), faults[_i].range);
    finish();
}
END_TEST

START_TEST(plays_on_save_and_drops_what_is_stale) {
    start();
    tell("didOpen", "g.gdl", "role(p). n(X) :- between(1, 9999, X).\ninit(s) :- n(A), n(B), n(C), A + B + C < 0.");
    tell("didChange", "g.gdl",
         "role(p). init(a). legal(p, go) :- true(a). next(b). terminal :- \\+ true(_). goal(p, 100).");
    json_t *first = json_object_get(receive(), "params");
    ck_assert_int_eq(json_integer_value(json_object_get(first, "version")), client.version);
    ck_assert(!strstr(text_of(first), "no-legal-move"));
    tell("didSave", "g.gdl", "");
    ASSERT_CONTAINS(text_of(findings("g.gdl", "no-legal-move")), "after: 1. go");
    tell("didClose", "g.gdl", "");
    findings("g.gdl", "\"diagnostics\":[]");
    finish();
}
END_TEST

static const struct {
    const char *text;
    int line, character;
    const char *definitions, *references;
} names[] = {
    {PROLOG_GAME, 2, 19, "1:0-2 ", "1:0-2 2:19-21 "},
    {PROLOG_GAME, 1, 15, "0:14-16 0:27-29 ", "0:14-16 0:27-29 1:14-16 "},
    {PROLOG_GAME, 2, 22, "2:12-13 ", "2:12-13 2:22-23 2:31-32 "},
    {PROLOG_GAME "b :- at(", 4, 6, "1:0-2 ", "1:0-2 2:19-21 "},
    {"a :- all(up(1), [up]).\nall(G, L) :- maplist(G, L).\nup(_, _).\n:- table up/2.", 2, 0, "2:0-2 ",
     "0:9-11 2:0-2 3:9-11 "},
    {"w --> [w], { w([], _) }, w.\na :- phrase(w, []).", 0, 0, "0:0-1 ", "0:0-1 0:13-14 0:25-26 1:12-13 "},
    {"(<= ( ; why\n Line ?x) (not (line ?X)))", 1, 2, "1:1-5 ", "1:1-5 1:16-20 "},
    {"init(pot(a)) role(p)\nheat :: pot(a) ==> ~pot(a)", 1, 9, "0:5-8 ", "0:5-8 1:8-11 1:20-23 "},
};

START_TEST(finds_definitions_and_references) {
    start();
    tell("didOpen", "g.gdl", names[_i].text);
    ck_assert_str_eq(ranges(ask_at("definition", "g.gdl", names[_i].line, names[_i].character, NULL)),
                     names[_i].definitions);
    ck_assert_str_eq(ranges(ask_at("references", "g.gdl", names[_i].line, names[_i].character, NULL)),
                     names[_i].references);
    finish();
}
END_TEST

static const struct {
    const char *text;
    int line, character;
    const char *name, *why;
} unsafe_renames[] = {
    {PROLOG_GAME, 1, 0, "At", "not the plain name"},      {PROLOG_GAME, 1, 0, "a, b", "not the plain name"},
    {PROLOG_GAME, 1, 0, "init", "is a keyword"},          {PROLOG_GAME, 2, 0, "may", "is a keyword"},
    {PROLOG_GAME, 2, 27, "after", "do not define"},       {"a(X, Y) :- b(X, Y).", 0, 2, "Y", "already in use"},
    {PROLOG_GAME "b :- at(", 1, 0, "on", "syntax error"}, {PROLOG_GAME, 9, 0, "on", "no name here"},
};

START_TEST(refuses_a_rename_that_could_change_the_game) {
    start();
    tell("didOpen", "g.gdl", unsafe_renames[_i].text);
    json_t *answer =
        ask_at("rename", "g.gdl", unsafe_renames[_i].line, unsafe_renames[_i].character, unsafe_renames[_i].name);
    ASSERT_CONTAINS(text_of(answer), unsafe_renames[_i].why);
    finish();
}
END_TEST

START_TEST(hovers_completes_lists_and_formats) {
    start();
    tell("didOpen", "g.gdl", PROLOG_GAME);
    ASSERT_CONTAINS(text_of(ask_at("hover", "g.gdl", 1, 0, NULL)), "2 answers at the start:\\n  at(1)\\n  at(2)");
    ASSERT_CONTAINS(text_of(ask_at("hover", "g.gdl", 2, 27, NULL)), "succ(+, ?)\\nsucc(?, +)");
    ck_assert_str_eq(ranges(ask_at("documentSymbol", "g.gdl", 0, 0, NULL)),
                     "0:0-7 0:9-33 1:0-20 2:0-36 3:0-28 3:30-52 3:54-66 ");
    tell("didChange", "g.gdl", PROLOG_GAME "b :- ma");
    const char *offered = text_of(ask_at("completion", "g.gdl", 4, 7, NULL));
    for (const char *const *name = (const char *[]){"at", "done", "maplist", "max_list", "findall", "legal", NULL};
         *name; name++)
        ASSERT_CONTAINS(offered, test_format("\"label\":\"%s\"", *name));
    ASSERT_CONTAINS(text_of(ask_at("formatting", "g.gdl", 0, 0, NULL)), "syntax error");
    tell("didChange", "g.gdl", "a( 1 ).\r\n");
    ASSERT_CONTAINS(text_of(ask_at("formatting", "g.gdl", 0, 0, NULL)), "\"newText\":\"a(1).\\r\\n\"");
    finish();
}
END_TEST

START_TEST(follows_includes_both_ways) {
    const char *rules =
        "role(p). init(at(X)) :- start(X).\nlegal(p, go). next(b). terminal :- true(b). goal(p, 100) :- true(at(_)).";
    write_text("rules.pl", "saved(before).");
    write_text("one.gdl", ":- include(rules).\nstart(1).");
    write_text("two.gdl", ":- include('rules.pl').\n\nstart(2).");
    start();
    tell("didOpen", "rules.pl", rules);
    ck_assert_str_eq(text_of(findings("rules.pl", "")), "[]");
    json_t *changes = json_object_get(ask_at("rename", "rules.pl", 0, 25, "first"), "changes");
    ck_assert_str_eq(ranges(json_object_get(changes, uri("rules.pl"))), "0:24-29 ");
    ck_assert_str_eq(ranges(json_object_get(changes, uri("one.gdl"))), "1:0-5 ");
    ck_assert_str_eq(ranges(json_object_get(changes, uri("two.gdl"))), "2:0-5 ");
    tell("didOpen", "two.gdl", read_text("two.gdl"));
    tell("didChange", "rules.pl", test_format("%s\na(b", rules));
    ck_assert_str_eq(ranges(findings("two.gdl", "never closed")), "0:11-21 ");
    finish();
}
END_TEST

static const char *const malformed[] = {
    "\r\n\r\n",
    "Content-Length: -1\r\n\r\n",
    "Content-Length: many\r\n\r\n",
    "Content-Length: 3\r\n\r\n{\"a\":1}",
    "Content-Length: 2\r\n\r\n[]",
    "content-length: 19\r\nX: y\r\n\r\n{\"id\":7,\"method\":1}",
    "Content-Length: 23\r\n\r\n{\"id\":7,\"method\":\"fly\"}",
    "Content-Length: 49\r\n\r\n{\"id\":7,\"method\":\"textDocument/hover\",\"params\":1}",
};

START_TEST(survives_a_malformed_message) {
    start();
    fputs(malformed[_i], client.to);
    fflush(client.to);
    ck_assert(json_object_get(response(), "error"));
    finish();
}
END_TEST

START_TEST(answers_about_any_half_typed_text) {
    static const char *const games[] = {"games/hanoi.gdl", "games/lights_out.gdl", "games/tic_tac_toe.gdl"};
    static const char *const methods[] = {"definition", "references", "completion", "documentSymbol", "hover"};
    char *text = read_text(source_path(games[_i]));
    fy_random random = {(uint64_t)_i};
    start();
    tell("didOpen", "g.gdl", text);
    for (size_t length = strlen(text); length > 200; text[length] = '\0') {
        length -= 1 + fy_random_below(&random, 200);
        tell("didChange", "g.gdl", text);
        json_t *answer = ask_at(methods[length % FY_COUNT(methods)], "g.gdl", (int)fy_random_below(&random, 60),
                                (int)fy_random_below(&random, 20), NULL);
        ck_assert_msg(!json_object_get(answer, "code"), "%s", text_of(answer));
    }
    finish();
}
END_TEST

START_TEST(serves_neovim) {
    write_text("g.gdl", PROLOG_GAME "terminal :- at(Once).\n");
    write_text("drive.lua", "assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end))\n"
                            "local found = vim.diagnostic.get(0)[1]\n"
                            "vim.api.nvim_win_set_cursor(0, {3, 19})\n"
                            "vim.lsp.buf.definition()\n"
                            "assert(vim.wait(60000, function() return vim.fn.line('.') == 2 end))\n"
                            "vim.lsp.buf.rename('on')\n"
                            "assert(vim.wait(60000, function() return vim.fn.getline(2):sub(1, 2) == 'on' end))\n"
                            "vim.fn.append('$', '% ' .. found.lnum .. ' ' .. found.code)\n");
    const char *script = "HOME=$PWD PATH=$0:$PATH exec nvim --clean --headless -n --cmd \"set runtimepath^=$1\" g.gdl "
                         "-c \"lua require('ferry').attach()\" -c 'luafile drive.lua' -c wq";
    ASSERT_EXIT(RUN(NULL, "sh", "-c", script, build_path(""), source_path("editors/vim")), 0);
    ASSERT_CONTAINS(read_text("g.gdl"), "\non(X) :- true(at(X)).\nlegal(p, go(X)) :- on(X), succ(X, _).\n");
    ASSERT_CONTAINS(read_text("g.gdl"), "terminal :- on(Once).\n% 4 singleton-variable\n");
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, places_findings_as_the_protocol_counts, faults);
    tcase_add_test(tests, plays_on_save_and_drops_what_is_stale);
    ADD_TABLE_TEST(tests, finds_definitions_and_references, names);
    ADD_TABLE_TEST(tests, refuses_a_rename_that_could_change_the_game, unsafe_renames);
    tcase_add_test(tests, hovers_completes_lists_and_formats);
    tcase_add_test(tests, follows_includes_both_ways);
    ADD_TABLE_TEST(tests, survives_a_malformed_message, malformed);
    tcase_add_loop_test(tests, answers_about_any_half_typed_text, 0, 3);
    tcase_add_test(tests, serves_neovim);
}
