/* The manual page, written from the tables of commands and options. */
#include "cli/commands/help.h"

#include <ferry/ferry.h>

static const char opening[] =
    ".SH NAME\n"
    "ferry \\- play, solve and check games written in the Game Description Language\n"
    ".SH SYNOPSIS\n"
    ".B ferry\n.I COMMAND FILE\n.RI [ options ]\n.br\n"
    ".B ferry\n.I FILE\n"
    ".SH DESCRIPTION\n"
    "ferry reads the rules of a game in Prolog style, in KIF or in Stanford's infix syntax, and tells them apart by\n"
    "content. It plays them on a vector circuit where it can build one, and otherwise on its rule evaluator.\n"
    ".PP\n"
    ".I FILE\nis a path,\n.B \\-\nfor standard input, or the name of a bundled game.\n"
    ".BI ferry \" FILE\"\nis the same as\n.BI \"ferry play\" \" FILE\" \\fR.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nYes.\n"
    ".TP\n.B 1\nNo: there is no winning line, errors were found, or a test failed.\n"
    ".TP\n.B 2\nWrong usage.\n"
    ".TP\n.B 3\nThe input cannot be read or is invalid, or the output cannot be written.\n"
    ".TP\n.B 4\nA limit was passed, and there is no answer.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nIf set and not empty, turns colour off. Colour and progress appear only on a terminal.\n"
    ".SH SEE ALSO\n"
    "The full manual, with a tutorial and the language reference, is in\n"
    ".I share/doc/ferry\n"
    "under the installation's prefix.\n";

static void print_roff(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    for (; *text; text++) {
        if (*text == '\\')
            fputs("\\e", stdout);
        else
            printf("%s%c", *text == '-' ? "\\" : "", *text);
    }
    fputs(after, stdout);
}

static void print_options(const char *command) {
    for (const fy_option *option = fy_option_table; option->name; option++) {
        if (!fy_option_belongs(option, command))
            continue;
        fputs(".TP\n", stdout);
        if (option->letter)
            printf("\\fB\\-%c\\fR, ", option->letter);
        print_roff("\\fB\\-\\-", option->name, "\\fR");
        if (option->value)
            print_roff(" \\fI", option->value, "\\fR");
        print_roff("\n\\&", option->help, "\n");
    }
}

void fy_print_manual(void) {
    printf(".TH FERRY 1 \"\" \"ferry %s\" \"User Commands\"\n%s", ferry_version(), opening);
    for (const fy_command *command = fy_command_table; command->name; command++) {
        print_roff(".SS ", command->name, "");
        print_roff(" ", command->operands, "\n");
        print_roff("\\&", command->details, "\n");
        print_options(command->name);
        print_roff(".PP\nExample:\n\\fB", command->example, "\\fR\n");
    }
    puts(".SH OPTIONS\nEvery command takes these.");
    print_options(NULL);
    fputs(closing, stdout);
}
