/* The requests that the text alone can answer, but for completion. */
#include "lsp/requests.h"

#include "format/format.h"
#include "syntax/names.h"
#include "syntax/operators.h"

#include <ctype.h>

enum { FUNCTION_SYMBOL = 12 };

static json_t *locations(const fy_lsp_request *request, bool definitions, bool uses) {
    json_t *list = json_array();
    for (size_t i = 0; request->subject && i < request->occurrences.count; i++) {
        const fy_occurrence *found = &request->occurrences.items[i];
        if (fy_same_name(found, request->subject) && (found->defines ? definitions : uses))
            list = fy_json_append(list, fy_document_location(found->document, found->span));
    }
    return list;
}

fy_status fy_lsp_definition(const fy_lsp_request *request, json_t **result, fy_error *error) {
    FY_NEED(*result = locations(request, true, false), error);
    return FY_OK;
}

fy_status fy_lsp_references(const fy_lsp_request *request, json_t **result, fy_error *error) {
    const json_t *context = json_object_get(request->parameters, "context");
    FY_NEED(*result = locations(request, !json_is_false(json_object_get(context, "includeDeclaration")), true), error);
    return FY_OK;
}

#define REFUSE(error, ...) fy_fail(error, FY_INVALID, FY_NOWHERE, __VA_ARGS__)

static bool spells_variable(const char *name, fy_syntax syntax) {
    if (syntax == FY_SYNTAX_KIF)
        return name[0] == '?' && name[1] != '\0' && !strpbrk(name, " \t\n();");
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_' && !(*at & 0x80))
            return false;
    return *name && strcmp(name, "_") != 0 && fy_names_variable(name, strlen(name));
}

static bool is_operator(const fy_document *document, const char *name, size_t arity) {
    const fy_term *atom = fy_atom(document->terms, name);
    return !atom || fy_map_find(&document->tree.operators, atom->id) ||
           fy_operator_find(document->tree.syntax, name, strlen(name), arity);
}

/* A rename must leave the same game, so it is refused wherever that is in doubt. */
static fy_status check_rename(const fy_lsp_request *request, const fy_occurrence *old, const char *name,
                              fy_error *error) {
    bool variable = old->kind == FY_NAMES_VARIABLE, defined = old->kind != FY_NAMES_RELATION;
    fy_syntax syntax = old->document->tree.syntax;
    if (variable ? !spells_variable(name, syntax) : !fy_spells_atom(name, syntax) || fy_starts_with_sign(name))
        return REFUSE(error, "%s is not the plain name of a %s", name, variable ? "variable" : "constant");
    for (size_t i = 0; i < request->project.files.count; i++) {
        const fy_document *file = request->project.files.items[i];
        if (file->has_errors)
            return REFUSE(error, "%s has a syntax error, so some uses of the name could be missed", file->path);
        if (is_operator(file, old->name, old->arity) || is_operator(file, name, old->arity))
            return REFUSE(error, "an operator cannot be renamed, nor a name made one");
    }
    if (old->kind == FY_NAMES_RELATION && (fy_keyword_meaning(old->name, syntax) || fy_keyword_meaning(name, syntax)))
        return REFUSE(error, "%s is a keyword", fy_keyword_meaning(name, syntax) ? name : old->name);
    fy_occurrence new = *old;
    new.name = name;
    for (size_t i = 0; i < request->occurrences.count; i++) {
        const fy_occurrence *found = &request->occurrences.items[i];
        if (fy_same_name(found, old))
            defined |= found->defines;
        else if (fy_same_name(found, &new))
            return REFUSE(error, "%s is already in use", name);
    }
    return defined ? FY_OK : REFUSE(error, "these rules do not define %s/%u", old->name, old->arity);
}

static json_t *json_edit(const fy_document *document, fy_span span, const char *text) {
    return json_pack("{so so}", "range", fy_document_range(document, span), "newText", fy_json_text(text));
}

fy_status fy_lsp_rename(const fy_lsp_request *request, json_t **result, fy_error *error) {
    const char *name = json_string_value(json_object_get(request->parameters, "newName"));
    if (!request->subject || !name)
        return REFUSE(error, "there is no name here to change");
    FY_TRY(check_rename(request, request->subject, name, error));
    json_t *changes = json_object();
    for (size_t i = 0; i < request->occurrences.count; i++) {
        const fy_occurrence *found = &request->occurrences.items[i];
        if (!fy_same_name(found, request->subject))
            continue;
        json_t *edits = json_object_get(changes, found->document->uri);
        edits =
            fy_json_append(edits ? json_incref(edits) : json_array(), json_edit(found->document, found->span, name));
        changes = fy_json_set(changes, found->document->uri, edits);
    }
    FY_NEED(*result = json_pack("{so}", "changes", changes), error);
    return FY_OK;
}

static bool is_head(const fy_occurrence *found, const fy_document *document) {
    return found->document == document && found->kind == FY_NAMES_RELATION && found->defines;
}

static json_t *json_symbol(const fy_occurrence *first, const fy_occurrence *last) {
    fy_span all = {first->sentence->span.start, last->sentence->span.end};
    return json_pack("{so si so so}", "name", json_sprintf("%s/%u", first->name, first->arity), "kind", FUNCTION_SYMBOL,
                     "range", fy_document_range(first->document, all), "selectionRange",
                     fy_document_range(first->document, first->span));
}

/* One for each run of a relation's rules. */
fy_status fy_lsp_symbols(const fy_lsp_request *request, json_t **result, fy_error *error) {
    json_t *symbols = json_array();
    const fy_occurrence *first = NULL, *last = NULL;
    for (size_t i = 0; i < request->occurrences.count; i++) {
        const fy_occurrence *found = &request->occurrences.items[i];
        if (!is_head(found, request->document) || (last && last->sentence == found->sentence))
            continue;
        if (first && !fy_same_name(first, found))
            symbols = fy_json_append(symbols, json_symbol(first, last));
        first = first && fy_same_name(first, found) ? first : found;
        last = found;
    }
    FY_NEED(*result = first ? fy_json_append(symbols, json_symbol(first, last)) : symbols, error);
    return FY_OK;
}

fy_status fy_lsp_format(const fy_lsp_request *request, json_t **result, fy_error *error) {
    const fy_document *document = request->document;
    fy_formatted formatted = {0};
    fy_diagnostics diagnostics = {0};
    fy_status status = document->has_errors ? REFUSE(error, "a text with a syntax error is left as it is")
                                            : fy_format(&document->source, document->text.bytes, document->text.length,
                                                        document->tree.syntax, &formatted, &diagnostics);
    for (size_t i = diagnostics.list.count; i-- > 0;)
        if (diagnostics.list.items[i].severity == FY_ERROR)
            *error = diagnostics.list.items[i].detail;
    if (status == FY_OK && formatted.changed) {
        json_t *edit = json_edit(document, (fy_span){0, UINT32_MAX}, formatted.saved.bytes);
        /* From the very start, which may be a character that the source lacks. */
        json_object_set_new(json_object_get(json_object_get(edit, "range"), "start"), "character", json_integer(0));
        *result = json_pack("[o]", edit);
    } else if (status == FY_OK) {
        *result = json_array();
    }
    fy_formatted_free(&formatted);
    fy_diagnostics_free(&diagnostics);
    return status == FY_MEMORY ? fy_out_of_memory(error) : status;
}
