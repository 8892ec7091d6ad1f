/* The directives that make SWI-Prolog read rules as GDL means them. */
#include "convert/converter.h"

#include "syntax/print.h"

typedef bool relation_test(const fy_program *program, const fy_relation *relation);

static bool is_supplied(const fy_program *program, const fy_relation *relation) {
    return relation == program->keywords[FY_TRUE] || relation == program->keywords[FY_DOES];
}

/* Calling it must fail, rather than raise an error or run a library predicate. */
static bool is_undefined(const fy_program *program, const fy_relation *relation) {
    for (int i = FY_UTILITY; i < FY_KEYWORD_COUNT; i++)
        if (relation == program->keywords[i])
            return false;
    return relation->rules.count == 0 && !is_supplied(program, relation);
}

static bool is_scattered(const fy_program *program, const fy_relation *relation) {
    (void)program;
    const fy_rule_vector *rules = &relation->rules;
    return rules->count > 0 && rules->items[rules->count - 1]->index - rules->items[0]->index >= rules->count;
}

static bool has_lasting_table(const fy_program *program, const fy_relation *relation) {
    (void)program;
    return relation->recursive && relation->scope == FY_STATIC;
}

static bool has_changing_table(const fy_program *program, const fy_relation *relation) {
    (void)program;
    return relation->recursive && relation->scope != FY_STATIC;
}

static bool any(const fy_program *program, relation_test *test) {
    for (size_t i = 0; i < program->relations.count; i++)
        if (test(program, program->relations.items[i]))
            return true;
    return false;
}

static void declare(const fy_converter *converter, const char *directive, relation_test *test, bool incremental) {
    enum { WRAP_AT = 80 };
    const fy_program *program = converter->program;
    fy_text *out = converter->out;
    if (!any(program, test))
        return;
    size_t line_start = out->length;
    fy_text_format(out, ":- %s %s", directive, incremental ? "(" : "");
    for (size_t i = 0, written = 0; i < program->relations.count; i++) {
        const fy_relation *relation = program->relations.items[i];
        if (!test(program, relation))
            continue;
        if (written++ > 0) {
            bool full = out->length - line_start > WRAP_AT;
            line_start = full ? out->length : line_start;
            fy_text_add(out, full ? ",\n    " : ", ");
        }
        const fy_term *parts[] = {fy_relation_name(converter, relation), fy_integer(program->terms, relation->arity)};
        const fy_term *indicator = fy_compound(program->terms, fy_atom(program->terms, "/"), 2, parts);
        if (indicator)
            fy_print_term(out, indicator, FY_SYNTAX_PROLOG, NULL);
        out->failed |= !indicator;
    }
    fy_text_add(out, incremental ? ") as incremental.\n" : ".\n");
}

static bool is_ascii(const fy_source *source) {
    for (size_t i = 0; i < source->size; i++)
        if ((unsigned char)source->text[i] >= 0x80)
            return false;
    return true;
}

void fy_write_declarations(const fy_converter *converter) {
    if (!is_ascii(converter->source))
        fy_text_add(converter->out, ":- encoding(utf8).\n");
    fy_text_add(converter->out, ":- style_check(-singleton).\n"); /* It warns of a variable in one branch of an or. */
    declare(converter, "dynamic", is_supplied, any(converter->program, has_changing_table));
    declare(converter, "dynamic", is_undefined, false);
    declare(converter, "discontiguous", is_scattered, false);
    declare(converter, "table", has_lasting_table, false);
    declare(converter, "table", has_changing_table, true);
}
