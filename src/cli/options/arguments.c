#include "cli/options/arguments.h"

#include "base/host.h"
#include "base/parallel.h"
#include "base/spelling.h"
#include "cli/bundled_games.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

#define MISUSE(error, ...) fy_fail(error, FY_INVALID, FY_NOWHERE, __VA_ARGS__)

fy_status fy_parse_number(const char *what, const char *word, int least, int most, int *number, fy_error *error) {
    char *end;
    long long value = strtoll(word, &end, 10);
    bool whole = isdigit((unsigned char)word[0]) && !*end;
    if (whole && value >= least && value <= most) {
        *number = (int)value;
        return FY_OK;
    }
    if (most == INT_MAX && value <= most)
        return MISUSE(error, "%s needs a whole number of at least %d, not '%s'", what, least, word);
    return MISUSE(error, "%s needs a whole number from %d to %d, not '%s'", what, least, most, word);
}

static fy_status parse_seed(const char *what, const char *word, uint64_t *seed, fy_error *error) {
    char *end;
    errno = 0;
    *seed = strtoull(word, &end, 10);
    if (!isdigit((unsigned char)word[0]) || *end || errno)
        return MISUSE(error, "%s needs a whole number from 0 to 2^64 - 1, not '%s'", what, word);
    return FY_OK;
}

static fy_status parse_seconds(const char *what, const char *word, double *seconds, fy_error *error) {
    char *end;
    *seconds = strtod(word, &end);
    if (*end || !(*seconds > 0 && *seconds <= 1e9))
        return MISUSE(error, "%s needs a number of seconds above 0, not '%s'", what, word);
    return FY_OK;
}

/* Bytes, or a number of K, M, G or T in powers of 1024, which may be written MB or MiB too. */
static fy_status parse_size(const char *what, const char *word, uint64_t *size, fy_error *error) {
    char *end;
    double bytes = strtod(word, &end);
    const char *units = "KMGT";
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        bytes *= (double)(UINT64_C(1) << (10 * (unit - units + 1)));
        end += strcasecmp(end + 1, "iB") == 0 ? 2 : 1;
    }
    if ((*end && strcasecmp(end, "B") != 0) || !(bytes >= 1 && bytes < 1e18))
        return MISUSE(error, "%s needs a size such as 512M or 4G, not '%s'", what, word);
    *size = (uint64_t)bytes;
    return FY_OK;
}

static fy_status parse_choice(const char *what, const char *word, const fy_option *option, int *choice,
                              fy_error *error) {
    const char *candidate = option->value;
    for (int place = 0; *candidate; place++) {
        size_t length = strcspn(candidate, "|");
        if (strlen(word) == length && strncasecmp(word, candidate, length) == 0) {
            *choice = option->least + place;
            return FY_OK;
        }
        candidate += length + (candidate[length] == '|');
    }
    return MISUSE(error, "%s needs one of %s, not '%s'", what, option->value, word);
}

static fy_status store(const fy_option *option, const char *word, fy_options *options, fy_error *error) {
    void *field = (char *)options + option->field;
    char what[32];
    snprintf(what, sizeof what, "--%s", option->name);
    if (!option->value) {
        *(bool *)field = true;
        return word ? MISUSE(error, "%s takes no value", what) : FY_OK;
    }
    if (!word || !*word)
        return MISUSE(error, "%s needs a value: %s %s", what, what, option->value);
    switch (option->kind) {
    case FY_OPTION_NUMBER:
        return fy_parse_number(what, word, option->least, option->most ? option->most : INT_MAX, field, error);
    case FY_OPTION_SEED:
        return parse_seed(what, word, field, error);
    case FY_OPTION_SECONDS:
        return parse_seconds(what, word, field, error);
    case FY_OPTION_SIZE:
        return parse_size(what, word, field, error);
    case FY_OPTION_CHOICE:
        return parse_choice(what, word, option, field, error);
    case FY_OPTION_WORDS:
    case FY_OPTION_PATHS:
        return FY_PUSH((fy_word_vector *)field, word) ? FY_OK : fy_out_of_memory(error);
    default:
        *(const char **)field = word;
        return FY_OK;
    }
}

/* "-" is standard input, and "-1" is left for a command to refuse as a number. */
static bool is_option(const char *word) {
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]);
}

/* Whether `word` is --name, --name=VALUE, -x or -xVALUE. */
static bool spells(const char *word, const fy_option *option) {
    if (word[1] != '-')
        return word[1] == option->letter && (option->value || !word[2]);
    size_t length = strcspn(word + 2, "=");
    return strlen(option->name) == length && strncmp(word + 2, option->name, length) == 0;
}

static const char *attached_value(const char *word) {
    if (word[1] != '-')
        return word[2] ? word + 2 : NULL;
    const char *equals = strchr(word, '=');
    return equals ? equals + 1 : NULL;
}

/* With no command, any command's option. */
static const fy_option *find_option(const char *word, const char *command) {
    for (const fy_option *option = fy_option_table; option->name; option++)
        if (spells(word, option) && (!command || fy_option_applies(option, command)))
            return option;
    return NULL;
}

static fy_status refuse_option(const char *word, const char *command, fy_error *error) {
    const fy_option *foreign = find_option(word, NULL);
    if (foreign && !fy_find_command(command))
        return MISUSE(error, "--%s needs a command, such as '%s'", foreign->name, foreign->command);
    if (foreign)
        return MISUSE(error, "--%s is an option of '%s', not of '%s'", foreign->name, foreign->command, command);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    fy_spelling spelling = {.typed = name + strspn(name, "-")};
    for (const fy_option *option = fy_option_table; option->name; option++)
        if (fy_option_applies(option, command))
            fy_spelling_consider(&spelling, option->name);
    if (spelling.nearest)
        return MISUSE(error, "unknown option '%s'; did you mean '--%s'?", name, spelling.nearest);
    return MISUSE(error, "unknown option '%s'", name);
}

/* Moves *word on to the option's value, if that is a word of its own. */
static fy_status parse_option(char *const **word, const char *command, fy_options *options, fy_error *error) {
    const fy_option *option = find_option(**word, command);
    if (!option)
        return refuse_option(**word, command, error);
    const char *value = attached_value(**word);
    if (option->value && !value && (*word)[1] && !is_option((*word)[1]))
        value = *++*word;
    return store(option, value, options, error);
}

/* The first word that is neither an option nor an option's value, or the NULL at the end. */
static char *const *first_operand(char *const *word) {
    for (; *word && is_option(*word); word++) {
        if (strcmp(*word, "--") == 0)
            return word + 1;
        const fy_option *option = find_option(*word, NULL);
        if (option && option->value && !attached_value(*word) && word[1])
            word++;
    }
    return word;
}

static bool names_a_game(const char *word) {
    if (strcmp(word, "-") == 0 || strpbrk(word, "/.") || fy_is_file(word))
        return true;
    fy_bundled_games catalog;
    fy_bundled_games_open(&catalog);
    bool bundled = fy_bundled_games_find(&catalog, word) != NULL;
    fy_bundled_games_free(&catalog);
    return bundled;
}

fy_status fy_refuse_command(const char *word, fy_error *error) {
    fy_spelling spelling = {.typed = word};
    for (const fy_command *command = fy_command_table; command->name; command++)
        fy_spelling_consider(&spelling, command->name);
    if (spelling.nearest)
        return MISUSE(error, "unknown command '%s'; did you mean '%s'?", word, spelling.nearest);
    return MISUSE(error, "'%s' is not a command, a file or a bundled game", word);
}

static fy_status check_operands(const fy_command *command, const fy_word_vector *operands, fy_error *error) {
    const char *wanted = command->operands;
    size_t place = 0;
    for (; *wanted; place++) {
        int length = (int)strcspn(wanted, " .");
        if (place >= operands->count && *wanted != '[')
            return MISUSE(error, "%.*s is missing: ferry %s %s", length, wanted, command->name, command->operands);
        if (wanted[length] == '.')
            return FY_OK;
        wanted += length + (wanted[length] == ' ');
    }
    return operands->count > place ? MISUSE(error, "unexpected argument '%s'", operands->items[place]) : FY_OK;
}

static fy_options default_options(void) {
    return (fy_options){.threads = (int)fy_core_count(),
                        .seed = 1,
                        .memory = fy_default_memory(),
                        .depth = FY_NOT_GIVEN,
                        .port = FY_NOT_GIVEN};
}

/* `skipped` is the command's own name, if that is among the words. */
static fy_status parse_words(char *const *words, char *const *skipped, const char *command, fy_options *options,
                             fy_error *error) {
    bool only_operands = false;
    for (char *const *word = words; *word; word++) {
        if (!only_operands && strcmp(*word, "--") == 0)
            only_operands = true;
        else if (!only_operands && is_option(*word))
            FY_TRY(parse_option(&word, command, options, error));
        else if (word != skipped && !FY_PUSH(&options->operands, *word))
            return fy_out_of_memory(error);
        if (options->operands.count < 2)
            options->before_second = *word;
    }
    unsigned most = fy_most_threads();
    if ((unsigned)options->threads > most)
        options->threads = (int)most;
    return FY_OK;
}

fy_status fy_parse_options(char *const *words, const char *command, fy_options *options, fy_error *error) {
    return parse_words(words, NULL, command, options, error);
}

fy_status fy_parse_arguments(char *const *arguments, const fy_command **command, fy_options *options, fy_error *error) {
    *options = default_options();
    char *const *first = first_operand(arguments);
    const fy_command *named = *first ? fy_find_command(*first) : NULL;
    *command = named || !*first || !names_a_game(*first) ? named : fy_find_command("play");
    if (*first && !*command)
        return fy_refuse_command(*first, error);

    FY_TRY(parse_words(arguments, named ? first : NULL, *command ? (*command)->name : "ferry", options, error));
    return *command && !options->help && !options->version ? check_operands(*command, &options->operands, error)
                                                           : FY_OK;
}

void fy_options_free(fy_options *options) {
    free(options->operands.items);
    free(options->with.items);
    free(options->define.items);
    free(options->ignore.items);
    free(options->players.items);
}
