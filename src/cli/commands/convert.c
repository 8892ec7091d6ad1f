/* ferry convert: the same rules in another syntax. */
#include "cli/commands/commands.h"

#include "cli/load.h"
#include "convert/convert.h"
#include "syntax/parse.h"
#include "json/values.h"

static fy_exit print_rules(const fy_options *options, fy_text *rules) {
    if (!options->json)
        return fy_print_text(stdout, rules);
    const char *syntax = fy_syntax_name((fy_syntax)options->to);
    return fy_json_print(json_pack("{ss ss}", "syntax", syntax, "rules", fy_text_string(rules)), FY_EXIT_YES);
}

static fy_exit convert(fy_session *session, const fy_options *options) {
    fy_text rules = {0};
    fy_diagnostics diagnostics = {0};
    fy_convert(session->game, (fy_syntax)options->to, &rules, &diagnostics);
    fy_exit exit = fy_show_diagnostics(session->game->source, &diagnostics);
    if (exit == FY_EXIT_YES)
        exit = print_rules(options, &rules);
    fy_diagnostics_free(&diagnostics);
    fy_text_free(&rules);
    return exit;
}

fy_exit fy_run_convert(const fy_options *options) {
    if (options->to == FY_SYNTAX_DETECT)
        return fy_usage_error("convert", "say which syntax to write: --to prolog, --to kif or --to infix");
    return fy_with_session(options, FY_SHOW_WARNINGS, convert);
}
