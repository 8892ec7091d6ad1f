/* The one table that dispatch, help and completion all read. */
#include "cli/repl/commands.h"
#include "base/spelling.h"
#include "cli/commands/help.h"

#include <string.h>

static fy_repl_action help, quit;

const fy_repl_command fy_repl_commands[] = {
    {"state", "", FY_TAKES_NOTHING, fy_repl_state, "draw the position and list its facts",
     .details = "The board comes from the game's view/3, or is guessed from the facts.", .discreet = true},
    {"legal", "[ROLE]", FY_TAKES_ROLE, fy_repl_legal, "number the legal moves",
     .details = "A number from the latest listing plays that move.", .discreet = true},
    {"history", "", FY_TAKES_NOTHING, fy_repl_history, "list the moves and edits so far",
     .details = "Those that redo would take again are marked as undone.", .discreet = true},
    {"move", "[MOVE...]", FY_TAKES_MOVES, fy_repl_move, "play a move for each role that has a choice",
     .details =
         "Give the moves in role order, as terms, labels or numbers from the latest listing. Roles with only one "
         "legal move, and those handed to the player, may be left out. In a puzzle, several moves are played one after "
         "another. The word 'move' is needed only when a "
         "move is spelt like a command. Chance's move is rolled, unless you give it.",
     .discreet = true},
    {"undo", "[N]", FY_TAKES_NOTHING, fy_repl_undo, "take back a move or an edit",
     .details = "Against the player, it takes back the replies too.", .discreet = true},
    {"redo", "[N]", FY_TAKES_NOTHING, fy_repl_redo, "take again what was undone",
     .details = "A new move or edit discards whatever was waiting to be redone.", .discreet = true},
    {"restart", "", FY_TAKES_NOTHING, fy_repl_restart, "go back to the start",
     .details = "The moves and edits are kept for redo.", .discreet = true},
    {"hint", "[ROLE] [OPTIONS]", FY_TAKES_ROLE, fy_repl_hint, "rank the moves by utility and distance",
     .details = "'100 in 7' means that best play through the move scores 100 after 7 moves, that one included. It "
                "searches for up to 3 seconds, or as long as --seconds says.",
     .discreet = true},
    {"traps", "on|off", FY_TAKES_NOTHING, fy_repl_traps, "say when a move loses the puzzle, or do not",
     .details =
         "It is on at first. Each move is followed by a brief search, so in a large puzzle silence promises nothing.",
     .without_game = true, .discreet = true},
    {"solve", "[OPTIONS]", FY_TAKES_OPTIONS, fy_repl_solve, "find the best line from here",
     .details = "It takes the options of 'ferry solve', and searches for up to 10 seconds unless --seconds says "
                "otherwise. Ctrl-C gives the best line so far."},
    {"auto", "[ROLE...|off]", FY_TAKES_ROLE, fy_repl_auto, "hand roles to the player, or take them back",
     .details = "With no role, the player takes them all. It thinks for up to a second a move. 'auto off' takes back "
                "every role, and 'auto off ROLE' just that one.",
     .discreet = true},
    {"as", "ROLE|off", FY_TAKES_ROLE, fy_repl_as, "play one role, and see only what it knows",
     .details = "The player takes the other roles, and the dice roll by themselves. 'as off' shows everything again.",
     .discreet = true},
    {"query", "GOAL", FY_TAKES_GOAL, fy_repl_query, "list every answer to a goal",
     .details = "A goal is anything that could be the body of a rule.", .discreet = true},
    {"why", "[--all] GOAL", FY_TAKES_GOAL, fy_repl_why, "prove a goal that holds",
     .details = "It shows the rules that were used, down to the facts. A goal with variables is proved for its first "
                "answer. What holds in every position takes one line, unless you ask about it or give --all.",
     .discreet = true},
    {"whynot", "[--all] GOAL", FY_TAKES_GOAL, fy_repl_whynot, "show what stops a goal",
     .details = "For each rule that might have given the goal, it shows the conditions that were met and the one that "
                "was not, and follows that one down. --all is as for why.",
     .discreet = true},
    {"suppose", "[MOVE...]", FY_TAKES_MOVES, fy_repl_suppose, "set a move under way, to ask about next",
     .details = "The move is not played, and need not be legal. Questions see it in does until the position changes, "
                "or until 'suppose' is given alone."},
    {"set", "FACT...", FY_TAKES_NEW_FACTS, fy_repl_set, "add facts to the position",
     .details = "Any position can be made, even one that play cannot reach. Undo takes an edit back."},
    {"unset", "FACT...", FY_TAKES_FACTS, fy_repl_unset, "remove facts from the position",
     .details = "Undo takes an edit back."},
    {"load", "FILE [OPTIONS]", FY_TAKES_FILE, fy_repl_load, "start on another rule file or a bundled game",
     .details = "It takes --with, --define and --start, and reload keeps them. If it cannot be loaded, the game in "
                "hand stays.",
     .without_game = true, .discreet = true},
    {"reload", "", FY_TAKES_NOTHING, fy_repl_reload, "read the rules again and replay the moves",
     .details = "If the file is broken, the game in hand stays. Moves that are no longer legal are kept, and the next "
                "reload tries them again."},
    {"save", "FILE", FY_TAKES_FILE, fy_repl_save, "write the match so far",
     .details = "It is in the match format, edited positions included. If it cannot be written, any earlier file "
                "stays whole.",
     .discreet = true},
    {"restore", "FILE", FY_TAKES_FILE, fy_repl_restore, "read a match back",
     .details = "It must be a match of the game in hand. If it cannot be restored in full, nothing changes."},
    {"check", "[OPTIONS]", FY_TAKES_OPTIONS, fy_repl_check, "look for mistakes in play from here",
     .details = "It takes the options of 'ferry check', such as --strict.", .asserts = true},
    {"graph", "[OPTIONS]", FY_TAKES_OPTIONS, fy_repl_graph, "draw the states that follow this one",
     .details = "It takes the options of 'ferry graph', as in 'graph --depth 4 -o moves.svg'."},
    {"expect", "GOAL", FY_TAKES_GOAL, fy_repl_expect, "assert a goal, 'not GOAL' or 'solve 100 in 7'",
     .details = "'expect GOAL' fails unless the goal holds, and 'expect not GOAL' if it does; either then says why. "
                "'expect solve VALUE in MOVES' asserts the first role's goal under best play from here, and the length "
                "of the line, which may be left out.",
     .asserts = true},
    {"help", "[COMMAND]", FY_TAKES_COMMAND, help, "list the commands, or describe one",
     .details = "Tab completes commands, moves, names and files.", .without_game = true, .discreet = true},
    {"quit", "", FY_TAKES_NOTHING, quit, "leave", .details = "So does Ctrl-D.", .without_game = true, .discreet = true},
    {0},
};

static const struct { const char *alias, *name; } aliases[] = {{"exit", "quit"}, {"?", "help"}};

static bool spells(const char *word, size_t length, const char *name) {
    return strlen(name) == length && strncmp(word, name, length) == 0;
}

const fy_repl_command *fy_repl_find_command(const char *name, size_t length) {
    for (size_t i = 0; i < FY_COUNT(aliases); i++)
        if (spells(name, length, aliases[i].alias))
            return fy_repl_find_command(aliases[i].name, strlen(aliases[i].name));
    for (const fy_repl_command *command = fy_repl_commands; command->name; command++)
        if (spells(name, length, command->name))
            return command;
    return NULL;
}

const char *fy_repl_nearest_command(const char *word) {
    fy_spelling spelling = {.typed = word};
    for (const fy_repl_command *command = fy_repl_commands; command->name; command++)
        fy_spelling_consider(&spelling, command->name);
    return spelling.nearest;
}

fy_status fy_repl_refuse_command(fy_repl *repl, const char *word) {
    const char *nearest = fy_repl_nearest_command(word);
    repl->verdict = FY_EXIT_USAGE;
    FY_REFUSE(repl, "unknown command '%s'", word);
    if (nearest)
        fy_suggest(&repl->error, "did you mean '%s'?", nearest);
    else
        fy_suggest(&repl->error, "'help' lists the commands, and 'legal' the moves");
    return FY_INVALID;
}

static fy_status help(fy_repl *repl) {
    if (*repl->argument) {
        const fy_repl_command *command = fy_repl_find_command(repl->argument, strlen(repl->argument));
        if (!command)
            return fy_repl_refuse_command(repl, repl->argument);
        fy_text_format(&repl->out, "%s%s%s: %s.\n", command->name, *command->usage ? " " : "", command->usage,
                       command->summary);
        fy_repl_flush(repl);
        fy_print_paragraph(stdout, command->details);
        return FY_OK;
    }
    for (const fy_repl_command *command = fy_repl_commands; command->name; command++)
        fy_text_format(&repl->out, "  %-8s%-18s%s\n", command->name, command->usage, command->summary);
    fy_text_add(&repl->out, "A move or its number, alone on a line, plays it. Ctrl-C stops a search.\n");
    return FY_OK;
}

static fy_status quit(fy_repl *repl) {
    repl->quitting = true;
    return FY_OK;
}
