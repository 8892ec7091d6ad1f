#include "cli/options/options.h"

#include "session/session.h"

#include <string.h>

#define STORED(member, how) .field = offsetof(fy_options, member), .kind = FY_OPTION_##how

const fy_option fy_option_table[] = {
    {"solve", "depth", "N", "look no further than N moves", STORED(depth, NUMBER)},
    {"solve", "all", NULL, "list every shortest line", STORED(all, FLAG)},
    {"solve", "shortest", NULL, "after a win, search on until no shorter line can exist", STORED(shortest, FLAG)},
    {"solve", "strategy", "OUT", "write the strategy for a game of chance or secrets", STORED(strategy, PATH)},
    {"bench", "isa", "portable|avx2|avx512", "force a kernel", STORED(isa, CHOICE), .least = FY_ISA_PORTABLE},
    {"bench", "verbose", NULL, "show how the circuit was built", STORED(verbose, FLAG), .letter = 'v'},
    {"bench", "games", "N", "play exactly N games, however long they take", STORED(games, NUMBER), .least = 1},
    {"bench", "depth", "N", "cut a game short after N moves (default: 10000)", STORED(depth, NUMBER), .least = 1},
    {"check", "strict", NULL, "fail on warnings too", STORED(strict, FLAG)},
    {"graph", "depth", "N", "stop after N moves", STORED(depth, NUMBER)},
    {"graph", "ignore", "NAME", "merge states that differ only in facts of this name", STORED(ignore, WORDS)},
    {"graph", "output", "OUT", "write a .dot, .svg, .png or .pdf file", STORED(output, PATH), .letter = 'o'},
    {"graph", "animate", NULL, "write an animated PNG with a frame for each depth", STORED(animate, FLAG)},
    {"graph", "no-utilities", NULL, "leave the values off the moves", STORED(no_utilities, FLAG)},
    {"graph", "no-solution", NULL, "mark neither the shortest wins nor the lost states", STORED(no_solution, FLAG)},
    {"page", "output", "OUT", "the HTML file to write", STORED(output, PATH), .letter = 'o'},
    {"page", "title", "TEXT", "the heading (default: the file's first comment)", STORED(title, WORD)},
    {"page", "about", "TEXT", "a paragraph that tells the player what to do", STORED(about, WORD)},
    {"picture", "output", "OUT", "the SVG file to write", STORED(output, PATH), .letter = 'o'},
    {"picture", "solution", NULL, "animate the solution, or best play", STORED(solution, FLAG)},
    {"generate", "moves", "N", "the length of the shortest win (default: the longest)", STORED(moves, NUMBER),
     .least = 1},
    {"generate", "count", "K", "how many positions (default: 10, or all in JSON)", STORED(count, NUMBER), .least = 1},
    {"generate", "unique", NULL, "keep those with just one shortest win", STORED(unique, FLAG)},
    {"generate", "distinct", NULL, "keep one of those that differ only by a symmetry", STORED(distinct, FLAG)},
    {"generate", "output", "OUT", "write a folder of levels, or one as OUT.json", STORED(output, PATH), .letter = 'o'},
    {"fmt", "check", NULL, "change nothing, and exit 1 if a file would change", STORED(check, FLAG)},
    {"fmt", "write", NULL, "rewrite the files, in the encoding that they have", STORED(write, FLAG)},
    {"convert", "to", "prolog|kif|infix", "the syntax to write", STORED(to, CHOICE), .least = FY_SYNTAX_PROLOG},
    {"match", "player", "SPEC", "random, deepening, mcts, auto or http://HOST:PORT; ROLE=SPEC pins it",
     STORED(players, WORDS)},
    {"match", "games", "N", "how many games to play", STORED(games, NUMBER), .least = 1},
    {"match", "clock", "S", "seconds for each move", STORED(clock, SECONDS)},
    {"match", "start-clock", "S", "seconds to think before each game", STORED(start_clock, SECONDS)},
    {"match", "save", "OUT", "write the games in the match format", STORED(save, PATH)},
    {"match", "messages", "long|short", "how remote players are sent percepts", STORED(messages, CHOICE)},
    {"serve", "host", "H", "the address to listen on (default: 127.0.0.1)", STORED(host, WORD)},
    {"serve", "port", "N", "the port to listen on (default: 9147)", STORED(port, NUMBER), .most = 65535},
    {"serve", "player", "NAME", "random, deepening, mcts or auto (the default)", STORED(players, WORDS)},
    {"serve", "quiet", NULL, "keep no log on standard error", STORED(quiet, FLAG), .letter = 'q'},
    {"help", "man", NULL, "print the manual page, in roff", STORED(man, FLAG)},

    {NULL, "json", NULL, "print one JSON object", STORED(json, FLAG)},
    {NULL, "syntax", "prolog|kif|infix", "override detection", STORED(syntax, CHOICE), .least = FY_SYNTAX_PROLOG},
    {NULL, "with", "FILE", "more rules, such as a level (may be repeated)", STORED(with, PATHS)},
    {NULL, "define", "TEXT", "more rules, as text (may be repeated)", STORED(define, WORDS)},
    {NULL, "start", "FILE", "begin at the state in a line of the match format", STORED(start, PATH)},
    {NULL, "engine", "auto|rules|circuit", "what plays the game (default: auto)", STORED(engine, CHOICE)},
    {NULL, "threads", "N", "how many to use (default: every usable core)", STORED(threads, NUMBER), .least = 1,
     .most = 1024},
    {NULL, "seed", "N", "for random choices (default: 1)", STORED(seed, SEED)},
    {NULL, "seconds", "S", "the time budget", STORED(seconds, SECONDS)},
    {NULL, "memory", "SIZE", "the memory budget, such as 512M (default: half the limit)", STORED(memory, SIZE)},
    {NULL, "help", NULL, "describe the command", STORED(help, FLAG), .letter = 'h'},
    {NULL, "version", NULL, "print the version", STORED(version, FLAG)},
    {0},
};

bool fy_option_applies(const fy_option *option, const char *command) {
    return !option->command || strcmp(option->command, command) == 0;
}

bool fy_option_belongs(const fy_option *option, const char *command) {
    return command ? option->command && strcmp(option->command, command) == 0 : !option->command;
}
