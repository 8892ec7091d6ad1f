/* Loading games, and their terms. */
#include "api/objects.h"
#include "syntax/parse.h"
#include "syntax/print.h"
#include "json/match.h"

static const fy_syntax syntaxes[] = {
    [FERRY_SYNTAX_DETECT] = FY_SYNTAX_DETECT,
    [FERRY_SYNTAX_PROLOG] = FY_SYNTAX_PROLOG,
    [FERRY_SYNTAX_KIF] = FY_SYNTAX_KIF,
    [FERRY_SYNTAX_INFIX] = FY_SYNTAX_INFIX,
};

static fy_text_input input_of(const ferry_input *input) {
    return (fy_text_input){input->path, input->text, input->size};
}

static fy_status load(fy_rule_file *file, const ferry_input *rules, size_t count, const ferry_input *start,
                      ferry_syntax syntax) {
    if ((size_t)syntax >= FY_COUNT(syntaxes))
        return fy_report_error(&file->diagnostics, FY_NOWHERE, "there is no syntax %d", (int)syntax)->status;
    if (count == 0)
        return fy_report_error(&file->diagnostics, FY_NOWHERE, "there are no rules to load")->status;
    fy_text_input *inputs = FY_ALLOCATE(fy_text_input, count + 1);
    if (!inputs)
        return fy_report_out_of_memory(&file->diagnostics);
    for (size_t i = 0; i < count; i++)
        inputs[i] = input_of(&rules[i]);
    fy_status status = fy_rule_file_load(file, &(fy_rule_input){inputs, count, .syntax = syntaxes[syntax]}, NULL);
    if (status == FY_OK && start) {
        inputs[count] = input_of(start);
        status = fy_record_start(file, &inputs[count], NULL);
    }
    free(inputs);
    return status;
}

ferry_status ferry_game_load_inputs(const ferry_input *rules, size_t count, const ferry_input *start,
                                    ferry_syntax syntax, ferry_game **game, ferry_report **report, ferry_error *error) {
    fy_error cause;
    if (report)
        *report = NULL;
    *game = FY_ALLOCATE(ferry_game, 1);
    if (!*game)
        return fy_api_result(NULL, fy_out_of_memory(&cause), &cause, error);

    fy_rule_file *file = &(*game)->file;
    fy_status status =
        load(file, rules, count, start, syntax) == FY_OK ? FY_OK : fy_api_first_error(&file->diagnostics, &cause);
    (*game)->rules = file->game;
    if (report && status != FY_MEMORY) {
        *report = fy_api_report(&file->source, &file->diagnostics);
        status = *report ? status : fy_out_of_memory(&cause);
    }
    ferry_status result = fy_api_result(&file->source, status, &cause, error);
    if (result != FERRY_OK) {
        ferry_game_free(*game);
        *game = NULL;
    }
    return result;
}

ferry_status ferry_game_load(const char *text, size_t size, ferry_syntax syntax, ferry_game **game,
                             ferry_report **report, ferry_error *error) {
    return ferry_game_load_inputs(&(ferry_input){.text = text, .size = size}, 1, NULL, syntax, game, report, error);
}

ferry_status ferry_game_load_file(const char *path, ferry_syntax syntax, ferry_game **game, ferry_report **report,
                                  ferry_error *error) {
    return ferry_game_load_inputs(&(ferry_input){.path = path}, 1, NULL, syntax, game, report, error);
}

void ferry_game_free(ferry_game *game) {
    if (!game)
        return;
    fy_rule_file_free(&game->file);
    free(game);
}

ferry_terms ferry_game_roles(const ferry_game *game) {
    return (ferry_terms){game->rules->roles.items, game->rules->roles.count};
}

const char *ferry_term_text(const ferry_game *game, const ferry_term *term) {
    fy_text text = {0};
    fy_print_prefix(&text, term, game->rules->program.syntax);
    /* As an atom's name, the text is stored once, safely between threads, for as long as the game lives. */
    const fy_term *atom = text.failed ? NULL : fy_atom(game->rules->terms, fy_text_string(&text));
    fy_text_free(&text);
    return atom ? atom->name : NULL;
}

ferry_status ferry_term_parse(const ferry_game *game, const char *text, const ferry_term **term, ferry_error *error) {
    fy_error cause;
    fy_status status =
        fy_parse_prefix(text, strlen(text), game->rules->program.syntax, game->rules->terms, term, &cause);
    cause.span = FY_NOWHERE; /* It is not in the rules. */
    return fy_api_result(NULL, status, &cause, error);
}

const char *ferry_term_name(const ferry_term *term) {
    return term->kind == FY_INTEGER ? NULL : fy_functor(term)->name;
}

ferry_terms ferry_term_arguments(const ferry_term *term) {
    return (ferry_terms){term->args, term->arity};
}

int64_t ferry_term_integer(const ferry_term *term) {
    return term->kind == FY_INTEGER ? term->value : 0;
}
