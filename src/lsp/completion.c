/* Every name that could be typed. The editor narrows them down. */
#include "lsp/requests.h"

enum { FUNCTION_ITEM = 3, VARIABLE_ITEM = 6, KEYWORD_ITEM = 14, CONSTANT_ITEM = 21 };

static const struct {
    const char *name, *meaning;
} keywords[] = {
    {"role", "role(Role): a player."},
    {"init", "init(Fact): a fact of the first state."},
    {"true", "true(Fact): a fact of the current state."},
    {"legal", "legal(Role, Move): a move that the role may make now."},
    {"does", "does(Role, Move): the move that the role is making."},
    {"next", "next(Fact): a fact of the state after the moves."},
    {"sees", "sees(Role, Percept): what the role learns from the moves."},
    {"terminal", "terminal: the game is over."},
    {"goal", "goal(Role, Score): the role's score at the end, from 0 to 100."},
    {"utility", "utility(Role, Value): an estimate of the score, where a search stops short."},
    {"base", "base(Fact): a fact that may be true."},
    {"input", "input(Role, Move): a move that may be legal."},
    {"view", "view(Row, Column, Text): what a cell of the drawn board shows."},
    {"view_colour", "view_colour(Text, Colour): the colour of a text on the drawn board."},
    {"move_label", "move_label(Move, Text): a move's name in drawings."},
    {"cycles_intended", "cycles_intended: play is meant to be able to go round, so check does not warn of it."},
    {"distinct", "distinct(A, B): the two differ."},
    {"not", "not Goal: the goal cannot be derived."},
};

const char *fy_keyword_meaning(const char *name, fy_syntax syntax) {
    if (syntax == FY_SYNTAX_KIF && (strcmp(name, "or") == 0 || strcmp(name, "and") == 0))
        return name[0] == 'o' ? "One of the goals holds." : "All of the goals hold.";
    for (size_t i = 0; i < FY_COUNT(keywords); i++)
        if (strcmp(keywords[i].name, name) == 0)
            return keywords[i].meaning;
    return NULL;
}

void fy_add_modes(fy_text *out, const fy_builtin *builtin, const char *separator) {
    for (size_t mode = 0; mode == 0 || (mode < FY_COUNT(builtin->modes) && builtin->modes[mode]); mode++) {
        fy_text_format(out, "%s%s", mode > 0 ? separator : "", builtin->name);
        for (unsigned i = 0; i < builtin->arity; i++)
            fy_text_format(out, "%s%c", i == 0 ? "(" : ", ", builtin->modes[mode] >> i & 1 ? '+' : '?');
        fy_text_add(out, builtin->arity > 0 ? ")" : "");
    }
}

/* `items` is keyed by label, so the first to offer a name keeps it. */
static json_t *offer(json_t *items, const char *name, size_t length, int kind, json_t *detail) {
    bool word = length > 0 && (name[0] == '?' || name[0] == '_' || (name[0] & 0x80) ||
                               ((name[0] | 0x20) >= 'a' && (name[0] | 0x20) <= 'z'));
    if (!word || memchr(name, ' ', length) || json_object_getn(items, name, length)) {
        json_decref(detail);
        return items;
    }
    json_t *item = json_pack("{ss% si so*}", "label", name, length, "kind", kind, "detail", detail);
    if (json_object_setn_new(items, name, length, item) == 0)
        return items;
    json_decref(items);
    return NULL;
}

static json_t *offer_written(json_t *items, const fy_lsp_request *request) {
    static const int kinds[] = {
        [FY_NAMES_RELATION] = FUNCTION_ITEM, [FY_NAMES_TERM] = CONSTANT_ITEM, [FY_NAMES_VARIABLE] = VARIABLE_ITEM};
    uint32_t offset = fy_document_offset(request->document, json_object_get(request->parameters, "position"));
    for (size_t i = 0; i < request->occurrences.count; i++) {
        const fy_occurrence *found = &request->occurrences.items[i];
        fy_span sentence = found->sentence->span;
        bool here = found->document == request->document, variable = found->kind == FY_NAMES_VARIABLE;
        bool being_typed = here && found->span.start <= offset && offset <= found->span.end;
        bool wanted = variable ? here && sentence.start <= offset && offset <= sentence.end
                               : found->defines || found->kind == FY_NAMES_TERM;
        if (wanted && !being_typed)
            items = offer(items, found->name, strlen(found->name), kinds[found->kind],
                          variable ? NULL : json_sprintf("%s/%u", found->name, found->arity));
    }
    return items;
}

static json_t *offer_library(json_t *items, fy_syntax syntax) {
    fy_text modes = {0};
    const fy_builtin *builtin;
    for (size_t i = 0; (builtin = fy_builtin_at(syntax, i)); i++) {
        fy_text_truncate(&modes, 0);
        fy_add_modes(&modes, builtin, " or ");
        items = offer(items, builtin->name, strlen(builtin->name), FUNCTION_ITEM, json_string(fy_text_string(&modes)));
    }
    fy_text_free(&modes);
    const char *paragraph;
    for (size_t i = 0; syntax == FY_SYNTAX_PROLOG && (paragraph = fy_prelude_at(i)); i++)
        items = offer(items, paragraph, strcspn(paragraph, "("), FUNCTION_ITEM, NULL);
    static const char *const controls[] = {"findall", "bagof", "setof", "aggregate_all",
                                           "forall",  "once",  "call",  "phrase"};
    for (size_t i = 0; syntax == FY_SYNTAX_PROLOG && i < FY_COUNT(controls); i++)
        items = offer(items, controls[i], strlen(controls[i]), KEYWORD_ITEM, NULL);
    return items;
}

fy_status fy_lsp_complete(const fy_lsp_request *request, json_t **result, fy_error *error) {
    json_t *items = json_object(), *item;
    for (size_t i = 0; i < FY_COUNT(keywords); i++)
        items =
            offer(items, keywords[i].name, strlen(keywords[i].name), KEYWORD_ITEM, json_string(keywords[i].meaning));
    items = offer_library(offer_written(items, request), request->document->tree.syntax);
    FY_NEED(items, error);
    *result = json_array();
    const char *label;
    json_object_foreach(items, label, item) *result = fy_json_append(*result, json_incref(item));
    json_decref(items);
    FY_NEED(*result, error);
    return FY_OK;
}
