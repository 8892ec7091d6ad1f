#include "session/rule_file.h"

fy_status fy_rule_file_load(fy_rule_file *file, const fy_rule_input *input, const fy_budget *budget) {
    *file = (fy_rule_file){0};
    const fy_text_input *first = input->rules;
    FY_TRY(fy_source_open(&file->source, first, "<rules>", input->unsaved, &file->diagnostics));
    /* A file that is given twice is read once, or its facts would count double. */
    for (const fy_text_input *more = first + 1; more < first + input->count; more++)
        if (!more->path || !fy_source_has_file(&file->source, fy_identify_file(more->path)))
            FY_TRY(fy_source_add(&file->source, more, "<define>", FY_PART_GIVEN, FY_NOWHERE, &file->diagnostics));
    FY_TRY(fy_game_load_within(&file->source, input->syntax, budget, &file->game, &file->diagnostics));
    return file->diagnostics.status;
}

void fy_rule_file_free(fy_rule_file *file) {
    fy_game_free(file->game);
    fy_diagnostics_free(&file->diagnostics);
    fy_source_free(&file->source);
    *file = (fy_rule_file){0};
}
