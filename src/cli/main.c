#include "cli/program.h"

static fy_exit run_command(const fy_command *command, const fy_options *options) {
    return command->run(options);
}

int main(int count, char **arguments) {
    return (int)fy_run_program(arguments + (count > 0), run_command);
}
