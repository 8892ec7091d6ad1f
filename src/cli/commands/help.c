#include "cli/commands/help.h"

#include "cli/options/arguments.h"

#include <string.h>

enum { PAGE_WIDTH = 80, SECOND_COLUMN = 24 };

/* Fills lines up to the page's width, starting in `margin`, where the cursor already is. */
static void print_wrapped(FILE *stream, const char *text, int margin) {
    fy_text lines = {0};
    for (int column = margin; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        if (column > margin && column + 1 + length > PAGE_WIDTH) {
            fy_text_format(&lines, "\n%*s", margin, "");
            column = margin;
        }
        fy_text_format(&lines, "%s%.*s", column > margin ? " " : "", length, text);
        column += (column > margin) + length;
        text += length;
    }
    fy_text_add_char(&lines, '\n');
    fy_print_text(stream, &lines);
}

void fy_print_paragraph(FILE *stream, const char *text) {
    print_wrapped(stream, text, 0);
}

static void print_second_column(FILE *stream, int column, const char *text) {
    if (column + 2 > SECOND_COLUMN) {
        fputc('\n', stream);
        column = 0;
    }
    fprintf(stream, "%*s", SECOND_COLUMN - column, "");
    print_wrapped(stream, text, SECOND_COLUMN);
}

/* A command's own options or, given NULL, the common ones. */
static void print_options(FILE *stream, const char *heading, const char *command) {
    for (const fy_option *option = fy_option_table; option->name; option++) {
        if (!fy_option_belongs(option, command))
            continue;
        fputs(heading, stream);
        heading = "";
        int column = option->letter ? fprintf(stream, "  -%c, ", option->letter) : fprintf(stream, "  ");
        column +=
            fprintf(stream, "--%s%s%s", option->name, option->value ? " " : "", option->value ? option->value : "");
        print_second_column(stream, column, option->help);
    }
}

static void print_overview(FILE *stream) {
    fputs("ferry plays, solves and checks games written in the Game Description Language.\n\n"
          "Usage: ferry COMMAND FILE [options]\n"
          "       ferry FILE                    the same as: ferry play FILE\n\n"
          "FILE is a path, - for standard input, or the name of a bundled game.\n\n"
          "Commands:\n",
          stream);
    for (const fy_command *command = fy_command_table; command->name; command++)
        print_second_column(stream, fprintf(stream, "  %s %s", command->name, command->operands), command->summary);
}

void fy_print_help(FILE *stream, const fy_command *command) {
    if (command) {
        fprintf(stream, "Usage: ferry %s %s%s[options]\n\n", command->name, command->operands,
                *command->operands ? " " : "");
        fy_print_paragraph(stream, command->details);
        print_options(stream, "\nOptions:\n", command->name);
    } else {
        print_overview(stream);
    }
    print_options(stream, "\nOptions of every command:\n", NULL);
    if (command)
        fprintf(stream, "\nExample:\n  %s\n", command->example);
    else
        fputs("\nExit status: 0 yes, 1 no, 2 wrong usage, 3 invalid input, 4 a limit was passed.\n"
              "Start with 'ferry solve wolf_goat_cabbage'; 'ferry help COMMAND' says more.\n",
              stream);
}

fy_exit fy_run_help(const fy_options *options) {
    const char *name = options->operands.count > 0 ? options->operands.items[0] : NULL;
    const fy_command *command = name ? fy_find_command(name) : NULL;
    if (name && !command) {
        fy_error error;
        fy_refuse_command(name, &error);
        return fy_usage_error(NULL, "%s", error.message);
    }
    if (options->man)
        fy_print_manual();
    else
        fy_print_help(stdout, command);
    return FY_EXIT_YES;
}
