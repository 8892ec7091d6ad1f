/* The command line, parsed. To add an option, add a field here and a row in options.c. */
#ifndef FY_CLI_OPTIONS_OPTIONS_H
#define FY_CLI_OPTIONS_OPTIONS_H

#include "base/error.h"
#include "base/vector.h"

typedef FY_VECTOR(const char *) fy_word_vector;

enum { FY_NOT_GIVEN = -1 };

typedef struct {
    fy_word_vector operands;   /* As many as the command's row allows. */
    const char *before_second; /* The word before the second operand, which may be an option's value. */

    /* Every command takes these. */
    bool json, help, version;
    int syntax; /* An fy_syntax. */
    fy_word_vector with, define;
    const char *start;
    int engine;      /* An fy_engine_kind. */
    int threads;     /* Every core, unless given. */
    uint64_t seed;   /* 1, unless given. */
    double seconds;  /* 0, unless given. */
    uint64_t memory; /* Bytes: half of the machine's, unless given. */

    /* Unless given, these are false, NULL, empty or 0, or as noted. */
    int depth; /* FY_NOT_GIVEN */
    bool all, shortest;
    const char *strategy;
    int isa; /* An fy_isa. */
    bool verbose;
    bool strict;
    fy_word_vector ignore;
    const char *output;
    bool animate, no_utilities, no_solution;
    const char *title, *about;
    bool solution;
    int moves, count;
    bool unique, distinct;
    bool check, write;
    int to; /* An fy_syntax. */
    fy_word_vector players;
    int games;
    double clock, start_clock;
    const char *save;
    int messages; /* An fy_percept_form. */
    bool quiet;
    const char *host;
    bool man;
    int port; /* FY_NOT_GIVEN */
} fy_options;

typedef enum {
    FY_OPTION_FLAG,    /* bool */
    FY_OPTION_NUMBER,  /* int, from `least` to `most` */
    FY_OPTION_SEED,    /* uint64_t */
    FY_OPTION_SECONDS, /* double, above 0 */
    FY_OPTION_SIZE,    /* uint64_t */
    FY_OPTION_CHOICE,  /* int: `least` plus the word's place in `value`, which reads "one|two|three" */
    FY_OPTION_WORD,    /* const char * */
    FY_OPTION_PATH,    /* const char * */
    FY_OPTION_WORDS,   /* fy_word_vector: may be repeated */
    FY_OPTION_PATHS,   /* Likewise. */
} fy_option_kind;

typedef struct {
    const char *command; /* NULL if every command takes it. */
    const char *name;
    const char *value; /* What help calls its value. */
    const char *help;
    size_t field; /* Its offset in fy_options. */
    fy_option_kind kind;
    int least, most; /* A `most` of 0 means no bound. */
    char letter;
} fy_option;

/* Ends with a row that has no name. */
extern const fy_option fy_option_table[];

bool fy_option_applies(const fy_option *option, const char *command);
/* Whether it is the command's own or, given NULL, common to all. */
bool fy_option_belongs(const fy_option *option, const char *command);

#endif
