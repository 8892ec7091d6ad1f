/* ferry new: a small working puzzle and its test script, to be edited into one's own. */
#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/output/files.h"
#include "convert/convert.h"
#include "json/values.h"

#include <sys/stat.h>
#include <unistd.h>

static const char rules_template[] = //
    "% A robot must fetch the key before it can leave by the locked door.\n"
    "%\n"
    "%     | key | robot |     | door |\n"
    "%        1      2      3     4\n"
    "\n"
    "role(robot).\n"
    "\n"
    "% Facts that never change.\n"
    "beside(1, 2).  beside(2, 3).  beside(3, 4).\n"
    "door(4).\n"
    "drains(7, 6).  drains(6, 5).  drains(5, 4).  drains(4, 3).\n"
    "drains(3, 2).  drains(2, 1).  drains(1, 0).\n"
    "\n"
    "% The state is a set of facts, which rules read with true. These hold at the start.\n"
    "init(at(2)).\n"
    "init(key_at(1)).\n"
    "init(battery(7)).\n"
    "\n"
    "% The moves that may be made.\n"
    "legal(robot, left) :- true(at(Here)), beside(_, Here).\n"
    "legal(robot, right) :- true(at(Here)), beside(Here, There), \\+ locked(There).\n"
    "legal(robot, take) :- true(at(Here)), true(key_at(Here)).\n"
    "\n"
    "locked(Room) :- door(Room), \\+ true(has_key).\n"
    "\n"
    "% The state after a move. A fact that no rule carries over is gone.\n"
    "next(at(There)) :- does(robot, left), true(at(Here)), beside(There, Here).\n"
    "next(at(There)) :- does(robot, right), true(at(Here)), beside(Here, There).\n"
    "next(at(Here)) :- does(robot, take), true(at(Here)).\n"
    "next(key_at(Room)) :- true(key_at(Room)), \\+ does(robot, take).\n"
    "next(has_key) :- does(robot, take).\n"
    "next(has_key) :- true(has_key).\n"
    "next(battery(Less)) :- true(battery(Charge)), drains(Charge, Less).\n"
    "\n"
    "% When the game ends, and the score then: 100 is a win.\n"
    "escaped :- true(at(Room)), door(Room).\n"
    "\n"
    "terminal :- escaped.\n"
    "terminal :- true(battery(0)).\n"
    "\n"
    "goal(robot, 100) :- escaped.\n"
    "goal(robot, 0) :- \\+ escaped.\n"
    "\n"
    "% How a state is drawn: view(Row, Column, Text).\n"
    "room(1).  room(2).  room(3).  room(4).\n"
    "\n"
    "view(1, Room, r) :- true(at(Room)).\n"
    "view(1, Room, k) :- true(key_at(Room)), \\+ true(at(Room)).\n"
    "view(1, Room, d) :- door(Room), \\+ true(at(Room)).\n"
    "view(1, Room, '-') :- room(Room), \\+ true(at(Room)), \\+ true(key_at(Room)), \\+ door(Room).\n";

typedef struct {
    fy_text rules_path, rules, script_path, script;
} starter;

static void compose_script(fy_text *script, const char *rules_file, fy_syntax syntax) {
    bool kif = syntax == FY_SYNTAX_KIF;
    fy_text_format(script,
                   "load %s\n"
                   "expect solve 100 in 5\n"
                   "\n"
                   "move right\n"
                   "expect not %s\n"
                   "\n"
                   "restart\n"
                   "move left\n"
                   "move take\n"
                   "expect %s\n"
                   "expect solve 100 in 3\n",
                   rules_file, kif ? "(legal robot right)" : "legal(robot, right)",
                   kif ? "(true has_key)" : "true(has_key)");
}

/* The template is sound, so only memory can fail. */
static bool compose_rules(fy_text *rules, fy_syntax syntax) {
    if (syntax == FY_SYNTAX_DETECT || syntax == FY_SYNTAX_PROLOG) {
        fy_text_add(rules, rules_template);
        return !rules->failed;
    }
    fy_rule_file file = {0};
    bool converted = fy_source_decode(&file.source, "template", rules_template, strlen(rules_template),
                                      &file.diagnostics) == FY_OK &&
                     fy_game_load(&file.source, FY_SYNTAX_PROLOG, &file.game, &file.diagnostics) == FY_OK &&
                     fy_convert(file.game, syntax, rules, &file.diagnostics) == FY_OK;
    fy_rule_file_free(&file);
    return converted && !rules->failed;
}

static fy_status refuse_to_overwrite(const char *path, fy_error *error) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return FY_OK;
    fy_fail(error, FY_INVALID, FY_NOWHERE, "%s already exists", path);
    fy_suggest(error, "choose another name, or move that file away");
    return FY_INVALID;
}

/* Or neither. */
static fy_status write_both(const starter *self, fy_error *error) {
    FY_TRY(fy_write_file(self->rules_path.bytes, self->rules.bytes, self->rules.length, error));
    fy_status status = fy_write_file(self->script_path.bytes, self->script.bytes, self->script.length, error);
    if (status != FY_OK)
        unlink(self->rules_path.bytes);
    return status;
}

static fy_status write_starter(starter *self, const char *name, int length, fy_syntax syntax, fy_error *error) {
    fy_text_format(&self->rules_path, "%.*s.gdl", length, name);
    fy_text_format(&self->script_path, "%.*s.test", length, name);
    const char *rules_path = fy_text_string(&self->rules_path), *slash = strrchr(rules_path, '/');
    compose_script(&self->script, slash ? slash + 1 : rules_path, syntax);
    FY_NEED(!self->rules_path.failed, error);
    FY_NEED(!self->script_path.failed, error);
    FY_NEED(!self->script.failed, error);
    FY_NEED(compose_rules(&self->rules, syntax), error);

    FY_TRY(refuse_to_overwrite(rules_path, error));
    FY_TRY(refuse_to_overwrite(self->script_path.bytes, error));
    fy_hold_signals();
    fy_status status = write_both(self, error);
    fy_release_signals();
    return status;
}

static fy_exit announce(const fy_options *options, const char *rules, const char *script) {
    if (options->json)
        return fy_json_print(json_pack("{so so}", "rules", fy_json_text(rules), "script", fy_json_text(script)),
                             FY_EXIT_YES);
    const char *quote = strpbrk(rules, " \t()&;$") ? "'" : "";
    printf("Wrote %s and %s. Now try:\n", rules, script);
    printf("  ferry play %s%s%s\n", quote, rules, quote);
    printf("  ferry solve %s%s%s\n", quote, rules, quote);
    printf("  ferry check %s%s%s\n", quote, rules, quote);
    printf("  ferry test %s%s%s\n", quote, script, quote);
    return FY_EXIT_YES;
}

fy_exit fy_run_new(const fy_options *options) {
    const char *name = options->operands.items[0];
    int length = (int)strlen(name);
    if (length >= 4 && strcmp(name + length - 4, ".gdl") == 0)
        length -= 4;
    if (length == 0 || name[length - 1] == '/' || strchr(name, '\n'))
        return fy_usage_error("new", "'%s' is not a name for a file", name);

    starter self = {0};
    fy_error error;
    fy_exit verdict = write_starter(&self, name, length, (fy_syntax)options->syntax, &error) == FY_OK
                          ? announce(options, self.rules_path.bytes, self.script_path.bytes)
                          : fy_complain(&error);
    fy_text_free(&self.rules_path);
    fy_text_free(&self.rules);
    fy_text_free(&self.script_path);
    fy_text_free(&self.script);
    return verdict;
}
