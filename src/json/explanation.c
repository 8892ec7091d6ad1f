#include "json/reports.h"

static json_t *json_reasons(const fy_source *source, const fy_reason *reason) {
    json_t *reasons = json_array();
    for (; reason; reason = reason->next) {
        fy_location place = fy_source_locate(source, reason->rule);
        uint32_t line = place.line;
        json_t *holds = reason->is_goal ? json_boolean(reason->holds) : json_null();
        json_t *same_as = reason->same_as ? json_integer((json_int_t)reason->same_as->number) : json_null();
        reasons = fy_json_append(reasons,
                                 json_pack("{sI ss so ss? so so so sb so}", "id", (json_int_t)reason->number, "text",
                                           reason->text, "holds", holds, "remark", reason->remark, "file",
                                           line ? fy_json_text(place.file) : json_null(), "line",
                                           line ? json_integer(line) : json_null(), "same_as", same_as, "unfinished",
                                           reason->unfinished, "reasons", json_reasons(source, reason->first_child)));
    }
    return reasons;
}

json_t *fy_json_explanation(const fy_game *game, const fy_explanation *explanation) {
    return json_reasons(game->source, explanation->first);
}
