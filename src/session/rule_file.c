#include "session/rule_file.h"

fy_status fy_rule_file_load(fy_rule_file *file, const fy_rule_input *input, const fy_budget *budget) {
    *file = (fy_rule_file){0};
    FY_TRY(input->path ? fy_source_read(&file->source, input->path, &file->diagnostics)
                       : fy_source_decode(&file->source, "<rules>", input->text, input->size, &file->diagnostics));
    FY_TRY(fy_game_load_within(&file->source, input->syntax, budget, &file->game, &file->diagnostics));
    return file->diagnostics.status;
}

void fy_rule_file_free(fy_rule_file *file) {
    fy_game_free(file->game);
    fy_diagnostics_free(&file->diagnostics);
    fy_source_free(&file->source);
    *file = (fy_rule_file){0};
}
