#include "cli/repl/arguments.h"
#include "base/spelling.h"
#include "cli/options/arguments.h"
#include "cli/repl/commands.h"
#include "syntax/parse.h"

#include <histedit.h>
#include <string.h>

bool fy_repl_take_word(fy_repl *repl, const char *word) {
    size_t length = strcspn(repl->argument, " \t");
    if (length != strlen(word) || strncmp(repl->argument, word, length) != 0)
        return false;
    repl->argument += length + strspn(repl->argument + length, " \t");
    return true;
}

static fy_status read_ground_terms(fy_repl *repl, size_t length, fy_source *typed, fy_tree *tree, fy_term_vector *terms,
                                   fy_diagnostics *diagnostics) {
    FY_TRY(fy_source_decode(typed, repl->input_name, repl->argument, length, diagnostics));
    FY_TRY(fy_parse_phrases(typed, repl->game->program.syntax, repl->game->terms, tree, diagnostics));
    if (tree->sentences.count == 0)
        return fy_report(diagnostics, &(fy_error){.status = FY_INVALID, .message = "expected a term"});
    for (size_t i = 0; i < tree->sentences.count; i++) {
        const fy_term *term;
        fy_error error;
        if (fy_node_ground_term(tree->sentences.items[i], repl->game->terms, &term, &error) != FY_OK)
            return fy_report(diagnostics, &error);
        if (!FY_PUSH(terms, term))
            return fy_report_out_of_memory(diagnostics);
    }
    return FY_OK;
}

fy_status fy_repl_append_terms(fy_repl *repl, size_t length, fy_term_vector *terms) {
    fy_source typed;
    fy_tree tree = {0};
    fy_diagnostics diagnostics = {0};
    fy_status status = read_ground_terms(repl, length, &typed, &tree, terms, &diagnostics);
    if (status != FY_OK)
        fy_repl_reject(repl, &diagnostics);
    fy_diagnostics_free(&diagnostics);
    fy_tree_free(&tree);
    fy_source_free(&typed);
    return status == FY_OK ? FY_OK : FY_INVALID;
}

fy_status fy_repl_read_terms(fy_repl *repl, fy_term_vector *terms) {
    return *repl->argument ? fy_repl_append_terms(repl, strlen(repl->argument), terms) : FY_OK;
}

fy_status fy_repl_find_role(fy_repl *repl, const char *name, size_t *role) {
    return fy_find_role(repl->game, name, role, &repl->error);
}

void fy_repl_resolve_path(const fy_repl *repl, const char *name, size_t length, fy_text *path) {
    const char *home = getenv("HOME");
    const char *slash = strrchr(repl->input_name, '/');
    if (home && strncmp(name, "~/", 2) == 0) {
        fy_text_format(path, "%s%.*s", home, (int)length - 1, name + 1);
        return;
    }
    if (repl->mode == FY_FROM_SCRIPT && slash && name[0] != '/')
        fy_text_add_bytes(path, repl->input_name, (size_t)(slash - repl->input_name) + 1);
    fy_text_add_bytes(path, name, length);
}

static const char *unquoted(const fy_repl *repl, size_t *length) {
    const char *name = repl->argument;
    if (*length <= 2 || !strchr("'\"", name[0]) || name[*length - 1] != name[0])
        return name;
    *length -= 2;
    return name + 1;
}

fy_status fy_repl_read_path(fy_repl *repl, size_t length, fy_text *path) {
    const char *name = unquoted(repl, &length);
    fy_repl_resolve_path(repl, name, length, path);
    return path->failed ? fy_out_of_memory(&repl->error) : FY_OK;
}

bool fy_repl_suggest_term(fy_repl *repl, const char *typed, const fy_term_vector *terms) {
    fy_spelling spelling = {.typed = typed};
    const fy_term *nearest = NULL;
    for (size_t i = 0; i < terms->count; i++)
        if (fy_spelling_consider(&spelling, fy_repl_brief(repl, terms->items[i]).text))
            nearest = terms->items[i];
    if (nearest)
        fy_suggest(&repl->error, "did you mean %s?", fy_repl_brief(repl, nearest).text);
    return nearest != NULL;
}

void fy_repl_notice_unknown(fy_repl *repl, const fy_term *term) {
    const fy_term *unknown = fy_names_unknown(&repl->rules->names, term);
    if (!unknown)
        return;
    const fy_term *nearest = fy_names_nearest(&repl->rules->names, unknown);
    fy_text_format(&repl->out, "The rules never mention %s.", fy_repl_brief(repl, unknown).text);
    if (nearest)
        fy_text_format(&repl->out, " Did you mean %s?", fy_repl_brief(repl, nearest).text);
    fy_text_add_char(&repl->out, '\n');
}

static fy_status parse_words(fy_repl *repl, Tokenizer *tokenizer, const char *text, size_t most_operands,
                             fy_options *options) {
    int count = 0;
    const char **words = NULL;
    if (tok_str(tokenizer, text, &count, &words) != 0)
        return FY_REFUSE(repl, "a quotation mark is not closed");
    FY_TRY(fy_parse_options((char *const *)words, repl->command->name, options, &repl->error));
    if (options->help || options->version)
        return FY_REFUSE(repl, "try 'help %s'", repl->command->name);
    if (options->operands.count > most_operands)
        return FY_REFUSE(repl, "unexpected argument '%s'", options->operands.items[most_operands]);
    if (repl->command->run != fy_repl_load && (options->with.count > 0 || options->define.count > 0 || options->start))
        return FY_REFUSE(repl, "--with, --define and --start are options of 'load'");
    return FY_OK;
}

fy_status fy_repl_with_options(fy_repl *repl, const char *text, size_t most_operands, fy_repl_option_user *use) {
    fy_options options = *repl->options;
    options.operands = options.with = options.define = (fy_word_vector){0};
    options.start = NULL;
    options.json = false;
    Tokenizer *tokenizer = tok_init(NULL);
    FY_NEED(tokenizer, &repl->error);
    fy_status status = parse_words(repl, tokenizer, text, most_operands, &options);
    repl->session.settings = fy_settings_from(&options);
    if (status == FY_OK)
        status = use(repl, &options);
    else if (status == FY_INVALID)
        repl->verdict = FY_EXIT_USAGE;
    fy_options_free(&options);
    tok_end(tokenizer);
    return status;
}
