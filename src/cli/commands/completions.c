/* ferry completions: scripts for bash and zsh, written from the tables of commands and options. */
#include "cli/commands/commands.h"

#define GAME_NAMES "$(\"$program\" games 2>/dev/null | cut -d' ' -f1)"

static bool takes_game(const fy_command *command) {
    return strncmp(command->operands, "FILE", 4) == 0;
}

static bool takes_choice(const fy_command *command) {
    return strchr(command->operands, '|') != NULL;
}

static bool takes_path(const fy_option *option) {
    return option->kind == FY_OPTION_PATH || option->kind == FY_OPTION_PATHS;
}

/* "one|two" as "one two". */
static void print_choices(const char *choices) {
    for (; *choices; choices++)
        putchar(*choices == '|' ? ' ' : *choices);
}

static void print_command_names(void) {
    for (const fy_command *command = fy_command_table; command->name; command++)
        printf("%s%s", command > fy_command_table ? " " : "", command->name);
}

static void print_bash_values(void) {
    puts("    case $previous in");
    for (const fy_option *option = fy_option_table; option->name; option++) {
        if (!option->value)
            continue;
        printf("    --%s", option->name);
        if (option->letter)
            printf(" | -%c", option->letter);
        printf(") words='");
        print_choices(option->kind == FY_OPTION_CHOICE ? option->value : "");
        printf("' files=%s options= ;;\n", takes_path(option) ? "yes" : "");
    }
    puts("    esac");
}

static void print_bash_command(const fy_command *command) {
    printf("    %s)\n        options='", command->name);
    for (const fy_option *option = fy_option_table; option->name; option++)
        if (fy_option_applies(option, command->name))
            printf("--%s ", option->name);
    printf("'\n        words=\"%s", takes_game(command) ? GAME_NAMES : "");
    if (takes_choice(command))
        print_choices(command->operands);
    if (strstr(command->operands, "COMMAND"))
        print_command_names();
    printf("\" files=%s ;;\n", takes_game(command) || strstr(command->operands, "SCRIPT") ? "yes" : "");
}

static void print_bash(void) {
    puts("# Completion of ferry for bash, from `ferry completions bash`.\n"
         "_ferry() {\n"
         "    local program=$1 current=$2 previous=$3 command= prefix= options words files\n"
         "    # The program's path is as typed: expand ~, variables and quotes, but run no command in it.\n"
         "    [[ -x $program || $program == *[\\(\\`]* ]] || program=$(compgen -W \"$program\")\n"
         "    # --name=value is one word or three, as COMP_WORDBREAKS has it.\n"
         "    if [[ $current == --*=* ]]; then\n"
         "        previous=${current%%=*} prefix=${current%%=*}= current=${current#*=}\n"
         "    elif [[ $current == = ]]; then\n"
         "        current=\n"
         "    elif [[ $previous == = ]]; then\n"
         "        previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    fi\n"
         "    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}\n"
         "    case $command in");
    for (const fy_command *command = fy_command_table; command->name; command++)
        print_bash_command(command);
    printf("    *) options='--help --version' files=yes words=\"");
    print_command_names();
    printf(" %s\" ;;\n    esac\n", GAME_NAMES);
    print_bash_values();
    puts("    [[ $current == -* ]] && words=$options files=\n"
         "    mapfile -t COMPREPLY < <(compgen -P \"$prefix\" -W \"$words\" -- \"$current\"\n"
         "        [[ $files ]] && compgen -P \"$prefix\" -f -- \"$current\")\n"
         "}\n"
         "complete -o filenames -F _ferry ferry");
}

/* Within single quotes, in a description for _arguments. */
static void print_zsh_text(const char *text) {
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\'", stdout);
        else if (strchr("[]:", *text))
            putchar('\\');
        putchar(*text);
    }
}

static void print_zsh_option(const fy_option *option) {
    printf(" \\\n            '%s--%s%s[", option->kind == FY_OPTION_WORDS || option->kind == FY_OPTION_PATHS ? "*" : "",
           option->name, option->value ? "=" : "");
    print_zsh_text(option->help);
    putchar(']');
    if (option->value && option->kind == FY_OPTION_CHOICE) {
        printf(":%s:(", option->name);
        print_choices(option->value);
        putchar(')');
    } else if (option->value) {
        printf(":%s:%s", option->name, takes_path(option) ? "_files" : " ");
    }
    putchar('\'');
}

static void print_zsh_command(const fy_command *command) {
    printf("    %s)\n        _arguments", command->name);
    for (const fy_option *option = fy_option_table; option->name; option++)
        if (fy_option_applies(option, command->name))
            print_zsh_option(option);
    if (takes_choice(command)) {
        printf(" \\\n            ':choice:(");
        print_choices(command->operands);
        printf(")'");
    } else if (strstr(command->operands, "COMMAND")) {
        printf(" \\\n            ':command:_ferry_commands'");
    } else if (*command->operands) {
        printf(" \\\n            '*:file:%s'", takes_game(command) ? "_ferry_games" : "_files");
    }
    puts(" ;;");
}

static void print_zsh(void) {
    puts("#compdef ferry\n"
         "# Completion of ferry for zsh, from `ferry completions zsh`.\n"
         "_ferry_games() {\n"
         "    compadd -- " GAME_NAMES "\n"
         "    _files\n"
         "}\n"
         "_ferry_commands() {\n"
         "    local -a names=(");
    for (const fy_command *command = fy_command_table; command->name; command++) {
        printf("        '%s:", command->name);
        print_zsh_text(command->summary);
        puts("'");
    }
    puts("    )\n"
         "    _describe command names\n"
         "}\n"
         "_ferry() {\n"
         "    local program=${${(Q)words[1]}/#\\~\\//$HOME/}\n"
         "    if ((CURRENT == 2)); then\n"
         "        _ferry_commands\n"
         "        _ferry_games\n"
         "        return\n"
         "    fi\n"
         "    shift words\n"
         "    ((CURRENT--))\n"
         "    case $words[1] in");
    for (const fy_command *command = fy_command_table; command->name; command++)
        print_zsh_command(command);
    puts("    esac\n"
         "}\n"
         "if [[ $funcstack[1] == _ferry ]]; then _ferry \"$@\"; else compdef _ferry ferry; fi");
}

fy_exit fy_run_completions(const fy_options *options) {
    const char *shell = options->operands.items[0];
    if (strcmp(shell, "bash") == 0)
        print_bash();
    else if (strcmp(shell, "zsh") == 0)
        print_zsh();
    else
        return fy_usage_error("completions", "there are completions for bash and zsh, but not for '%s'", shell);
    return FY_EXIT_YES;
}
