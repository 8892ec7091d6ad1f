#include "cli/commands/commands.h"

#include <string.h>

/* In the order that help lists them. */
const fy_command fy_command_table[] = {
    /* Playing and solving. */
    {.name = "play",
     .operands = "FILE",
     .run = fy_run_play,
     .summary = "play and question a game at a prompt",
     .details = "Opens the REPL, in which you play moves, get hints, and ask why a goal holds or fails. Type 'help' "
                "there for its commands. They are read from standard input when that is not a terminal.",
     .example = "ferry play wolf_goat_cabbage"},
    {.name = "solve",
     .operands = "FILE",
     .run = fy_run_solve,
     .summary = "find a puzzle's solution, or a game's best play",
     .details = "Prints the best line that it can find, and says whether that is proven best and shortest. It stops "
                "after 60 s unless --seconds says otherwise, or at Ctrl-C, with the best line so far. Exits 0 for a "
                "puzzle won with 100 or a game proven.",
     .example = "ferry solve wolf_goat_cabbage"},

    /* Writing rules. */
    {.name = "check",
     .operands = "FILE...",
     .run = fy_run_check,
     .summary = "look for mistakes in the rules, and measure levels",
     .details = "Reads the rules for slips, and then plays: through every state if there is time, 10 seconds by "
                "default, and otherwise in random games too. Each fault comes with a line of moves that shows it. "
                "Exits 1 if there is an error. Given several games, or one and its levels, it prints a table of their "
                "difficulty, and --seconds is for each.",
     .example = "ferry check frogs_six"},
    {.name = "graph",
     .operands = "FILE",
     .run = fy_run_graph,
     .summary = "draw the states and the moves between them",
     .details = "Prints DOT, or writes a picture through Graphviz. Wins are green, dead ends red, lost states orange "
                "and the shortest wins bold. Each edge carries its move and the best that can be reached through it.",
     .example = "ferry graph wolf_goat_cabbage --ignore step -o river.svg"},
    {.name = "test",
     .operands = "SCRIPT...",
     .run = fy_run_test,
     .summary = "run scripts of assertions about a game",
     .details = "Runs files of REPL commands, and reports each 'expect' as TAP, with the reason for any that fails. "
                "Paths in a script are relative to it.",
     .example = "ferry test my_puzzle.test"},
    {.name = "compare",
     .operands = "OLD NEW",
     .run = fy_run_compare,
     .summary = "show what an edit has changed in play",
     .details = "Proves that two sets of rules, in any syntaxes, are the same game, or finds the shortest line after "
                "which they differ and the rule that makes the difference. Roles and moves count, and the names of "
                "facts do not. Exits 1 if they differ, and 4 if that is still open after 20 s or --seconds.",
     .example = "ferry compare frogs_four frogs_six"},
    {.name = "generate",
     .operands = "FILE",
     .run = fy_run_generate,
     .summary = "find start positions for a puzzle",
     .details = "Lists positions that play can reach and that take the most moves to win, or as many as --moves says. "
                "A puzzle that is too large to explore is sampled, for up to 20 s or --seconds. --start reads the "
                "files that --output writes.",
     .example = "ferry generate eight_puzzle --moves 12 --unique --count 3"},
    {.name = "fmt",
     .operands = "FILE...",
     .run = fy_run_fmt,
     .summary = "lay out rule files in the standard way",
     .details = "Prints each file with standard spacing and indentation, in lines of up to 100 columns. Only blanks "
                "change, and a file with a syntax error is left alone. --check and --write list the files that differ.",
     .example = "ferry fmt --write my_puzzle.gdl"},
    {.name = "lsp",
     .operands = "",
     .run = fy_run_lsp,
     .summary = "serve an editor, by the Language Server Protocol",
     .details = "Speaks on standard input and output. It reports mistakes as you type, and what 'check' finds in play "
                "when you save, for 10 seconds unless --seconds says otherwise.",
     .example = "ferry lsp"},
    {.name = "convert",
     .operands = "FILE",
     .run = fy_run_convert,
     .summary = "write the rules in another syntax",
     .details = "Prints the rules and their comments in the syntax that --to names. Helper relations that it reserves "
                "or cannot spell are renamed, and what it cannot express is an error.",
     .example = "ferry convert rules.kif --to prolog"},
    {.name = "new",
     .operands = "NAME",
     .run = fy_run_new,
     .summary = "start a puzzle of your own",
     .details = "Writes a small working puzzle to NAME.gdl and its test script to NAME.test, to be edited into your "
                "own. It is in Prolog style unless --syntax names another. It never overwrites a file.",
     .example = "ferry new my_puzzle"},

    /* Showing a game to others. */
    {.name = "page",
     .operands = "FILE",
     .run = fy_run_page,
     .summary = "write a web page on which anyone can play the game",
     .details = "Writes one HTML file that works offline, on a phone too. It has undo, hints, the solution on request, "
                "an opponent and, for a small game, the graph of states. Exits 4 if the game does not fit in a page.",
     .example = "ferry page sokoban -o sokoban.html"},
    {.name = "picture",
     .operands = "FILE",
     .run = fy_run_picture,
     .summary = "draw a position, or animate the solution",
     .details = "Writes the board as SVG, at the start or at the position that --start gives. With --solution it is "
                "an animation of the solution, or of best play.",
     .example = "ferry picture hanoi --solution -o hanoi.svg"},

    /* Measuring and comparing engines. */
    {.name = "perft",
     .operands = "FILE DEPTH",
     .run = fy_run_perft,
     .summary = "count the lines of play of each length",
     .details = "Counts the sequences of joint moves of each length up to DEPTH. Terminal states are not expanded. "
                "Two engines that read the rules alike give the same counts.",
     .example = "ferry perft tic_tac_toe 9"},
    {.name = "bench",
     .operands = "FILE",
     .run = fy_run_bench,
     .summary = "measure how fast random games are played",
     .details = "Plays uniformly random games from the start to the end, for two seconds unless told otherwise. "
                "Rates are by CPU time with one thread, and by wall time with more.",
     .example = "ferry bench connect_four --threads 1"},
    {.name = "replay",
     .operands = "FILE [MATCHES]",
     .run = fy_run_replay,
     .summary = "print each position of recorded matches",
     .details = "Reads matches as JSON Lines, from standard input unless MATCHES names a file. Ply 0 returns to the "
                "start. Each position is printed in full, and then the line's move, if it has one, is played.",
     .example = "echo '{\"ply\":0}' | ferry replay tic_tac_toe"},

    /* Meeting other players. */
    {.name = "match",
     .operands = "FILE [SPEC...]",
     .run = fy_run_match,
     .summary = "referee games between players",
     .details =
         "Plays games between built-in or remote players, who take the roles in rotation, and reports how each "
         "player and each role did. Name at least one player for each role, each with its own --player or all after "
         "one. ROLE=SPEC keeps a player to one role. A late or "
         "illegal move is replaced by a random one, and counted as an error.",
     .example = "ferry match nim --player auto --player random --games 10"},
    {.name = "serve",
     .operands = "",
     .run = fy_run_serve,
     .summary = "play matches for a game manager, over HTTP",
     .details =
         "Plays whatever a General Game Playing manager sends, one match at a time, until Ctrl-C. With --seconds "
         "it thinks for no longer than that about any message, whatever the clocks.",
     .example = "ferry serve --port 9147"},

    /* About ferry itself. */
    {.name = "games",
     .operands = "",
     .run = fy_run_games,
     .summary = "list the bundled games",
     .details = "Lists the games that come with ferry, and where they are. Any command takes one by name in place of "
                "a file.",
     .example = "ferry games"},
    {.name = "completions",
     .operands = "bash|zsh",
     .run = fy_run_completions,
     .summary = "print a script for Tab completion",
     .details = "Prints the script that completes commands, options and games in that shell. Installing ferry "
                "installs both scripts.",
     .example = "source <(ferry completions bash)"},
    {.name = "help",
     .operands = "[COMMAND]",
     .run = fy_run_help,
     .summary = "list the commands, or describe one",
     .details = "The same as --help, alone or after a command.",
     .example = "ferry help solve"},
    {0},
};

const fy_command *fy_find_command(const char *name) {
    for (const fy_command *command = fy_command_table; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}
