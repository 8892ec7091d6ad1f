/* What relations, variables and constants are called in the target syntax. */
#include "convert/converter.h"

#include "syntax/names.h"
#include "syntax/operators.h"
#include "syntax/print.h"
#include "syntax/unicode.h"

#include <stdio.h>
#include <string.h>

/* Each is a name and an arity, or a name that is reserved at every arity. Prolog's are those that SWI-Prolog will not
 * let a program define, compiles in line, or calls as hooks. Infix's are Epilog's built-ins. */
static const char *const reserved_names[] = {
    [FY_SYNTAX_PROLOG] =
        " abolish/1 acyclic_term/1 aggregate_all/4 arg/3 asserta/1 assertz/1 at_end_of_stream atom/1 atom_chars/2"
        " atom_codes/2 atom_concat/3 atom_length/2 atomic/1 bagof/3 call callable/1 catch/3 char_code/2"
        " char_conversion/2 clause/2 close/1 close/2 compare/3 compound/1 copy_term/2 current_char_conversion/2"
        " current_input/1 current_op/3 current_output/1 current_predicate/1 current_prolog_flag/2 end_of_file/0"
        " exception/3 fail/0 false/0 findall/3 float/1 flush_output functor/3 get_byte get_char get_code goal_expansion"
        " ground/1 halt integer/1 keysort/2 length/2 nl/0 nl/1 nonvar/1 not/1 number/1 number_chars/2 number_codes/2"
        " numbervars/3 once/1 op/3 open/3 open/4 otherwise/0 peek_byte peek_char peek_code phrase portray/1"
        " predicate_property/2 public put_byte put_char put_code rational/1 read/1 read/2 read_term repeat/0 resource"
        " retract/1 retractall/1 set_input/1 set_output/1 set_prolog_flag/2 set_stream_position/2 setof/3 sort/2"
        " stream_property/2 string/1 sub_atom/5 subsumes_term/2 term_expansion term_variables/2 throw/1 tnot true/0"
        " unify_with_occurs_check/2 var/1 volatile write/1 write/2 write_canonical write_term writeq ! | [] [|] {} ",
    [FY_SYNTAX_KIF] = " <= and distinct not or ",
    [FY_SYNTAX_INFIX] = " and countofall distinct evaluate false/0 leq/2 member/2 minus/3 mutex not or plus rule same/2"
                        " setofall symleq/2 true/0 [] ",
};

static bool is_listed(const char *list, const char *name, size_t arity) {
    char bare[48], with_arity[64];
    if (strchr(name, ' ') || snprintf(bare, sizeof bare, " %s ", name) >= (int)sizeof bare)
        return false;
    snprintf(with_arity, sizeof with_arity, " %s/%zu ", name, arity);
    return strstr(list, bare) || strstr(list, with_arity);
}

static const fy_term *atom_of(fy_converter *converter, fy_text *name) {
    const fy_term *atom = name->failed ? NULL : fy_atom(converter->program->terms, fy_text_string(name));
    fy_text_free(name);
    return fy_checked(converter, atom);
}

static const fy_term *lower_case(fy_converter *converter, const fy_term *atom) {
    fy_text name = {0};
    fy_add_lower_case(&name, atom->name, strlen(atom->name));
    return atom_of(converter, &name);
}

/* The spelling that first had this name in `known`, where case is ignored. NULL when memory runs out. */
static const fy_term *claim(fy_converter *converter, fy_map *known, const fy_term *atom) {
    const fy_term *key = atom ? lower_case(converter, atom) : NULL;
    fy_map_entry *entry = key ? fy_map_insert(known, FY_KEY(key)) : NULL;
    if (entry && !entry->pointer)
        entry->pointer = (void *)atom;
    return fy_checked(converter, entry ? entry->pointer : NULL);
}

const fy_term *fy_fresh_name(fy_converter *converter, const char *stem) {
    for (size_t attempt = 1; !converter->out_of_memory; attempt++) {
        fy_text name = {0};
        fy_text_format(&name, attempt == 1 ? "%s" : "%s_%zu", stem, attempt);
        const fy_term *atom = atom_of(converter, &name);
        size_t before = converter->taken.count;
        if (claim(converter, &converter->taken, atom) && converter->taken.count > before)
            return atom;
    }
    return NULL;
}

const fy_term *fy_helper_name(fy_converter *converter, const char *purpose) {
    char stem[48];
    snprintf(stem, sizeof stem, "%s_%zu", purpose, ++converter->helper_count);
    return fy_fresh_name(converter, stem);
}

/* Whether the target can write the name. KIF ignores case, and like infix it lets a numeral be a functor. */
static bool can_spell(fy_converter *converter, const fy_term *atom, bool is_functor) {
    int64_t value;
    if (converter->target == FY_SYNTAX_PROLOG ||
        (is_functor && fy_canonical_integer(atom->name, strlen(atom->name), &value)))
        return true;
    if (converter->target == FY_SYNTAX_INFIX && is_functor && strcmp(atom->name, "[]") == 0)
        return false;
    if (converter->target == FY_SYNTAX_KIF)
        atom = lower_case(converter, atom);
    return atom && fy_spells_atom(atom->name, converter->target);
}

static bool is_letter(char byte) {
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

/* Appends `name` in small letters, digits and underscores, with words for the commoner signs. */
static void add_plain(fy_text *out, const char *name) {
    static const char signs[] = "<>=+*/";
    static const char *const words[] = {"less", "greater", "equal", "plus", "times", "over"};
    size_t start = out->length;
    for (const char *at = name; *at != '\0'; at++) {
        const char *sign = strchr(signs, *at);
        bool apart = out->length == start || out->bytes[out->length - 1] == '_';
        if (is_letter(*at) || (*at >= '0' && *at <= '9'))
            fy_text_add_char(out, (char)fy_lower_case((unsigned char)*at));
        else if (sign || (*at == '-' && (apart || at[1] == '\0' || at[1] == '-')))
            fy_text_format(out, "%s%s", apart ? "" : "_", sign ? words[sign - signs] : "minus");
        else if (!apart && at[1] != '\0')
            fy_text_add_char(out, '_');
    }
}

/* An operator-style game's own legal/1 or next/1 must not pass for the keyword, and its goal/2 gains a default. */
static bool mimics_keyword(const fy_program *program, const fy_relation *relation) {
    for (int i = 0; program->operator_style && i < FY_KEYWORD_COUNT; i++)
        if (program->keywords[i]->name == relation->name)
            return program->keywords[i] != relation || i == FY_GOAL;
    return false;
}

static bool calls(const fy_goal *goal, const fy_relation *relation) {
    for (size_t i = 0; goal && i < goal->part_count; i++)
        if (calls(goal->parts[i], relation))
            return true;
    return goal && goal->kind == FY_GOAL_CALL && goal->relation == relation;
}

const fy_rule *fy_first_caller(const fy_program *program, const fy_relation *relation) {
    for (size_t i = 0; i < program->rules.count; i++)
        if (calls(program->rules.items[i]->body, relation))
            return program->rules.items[i];
    return NULL;
}

bool fy_needs_stand_in(const fy_converter *converter, const fy_relation *relation) {
    const fy_program *program = converter->program;
    const fy_relation *const *keywords = program->keywords;
    bool only_in_heads = relation == keywords[FY_INIT] || relation == keywords[FY_NEXT] ||
                         relation == keywords[FY_BASE] || relation == keywords[FY_INPUT];
    return only_in_heads && converter->target == FY_SYNTAX_KIF && fy_first_caller(program, relation);
}

/* Other engines know a keyword by its name alone, so they would take role/2 for a role. */
static bool has_keyword_name(const fy_program *program, const fy_relation *relation) {
    for (int i = 0; i <= FY_INPUT; i++)
        if (i != FY_UTILITY && program->keywords[i]->name == relation->name)
            return program->keywords[i] != relation;
    return false;
}

static bool needs_new_name(fy_converter *converter, const fy_relation *relation) {
    if (converter->target == FY_SYNTAX_KIF &&
        (has_keyword_name(converter->program, relation) || fy_needs_stand_in(converter, relation)))
        return true;
    const fy_term *name = converter->target == FY_SYNTAX_KIF ? lower_case(converter, relation->name) : relation->name;
    if (!name || converter->target == converter->program->syntax)
        return false;
    size_t length = strlen(name->name);
    bool hides_plus = converter->program->syntax == FY_SYNTAX_INFIX && converter->target == FY_SYNTAX_PROLOG &&
                      strcmp(name->name, "plus") == 0; /* Infix's minus becomes Prolog's plus. */
    bool swallows_stop =
        converter->target == FY_SYNTAX_PROLOG && relation->arity == 0 && fy_starts_with_sign(name->name);
    return hides_plus || swallows_stop || mimics_keyword(converter->program, relation) ||
           !can_spell(converter, name, true) ||
           is_listed(reserved_names[converter->target], name->name, relation->arity) ||
           fy_operator_find(converter->target, name->name, length, 1) ||
           fy_operator_find(converter->target, name->name, length, 2) ||
           (converter->target == FY_SYNTAX_KIF && name != relation->name);
}

static void rename_relation(fy_converter *converter, const fy_relation *relation) {
    fy_text plain = {0}, stem = {0};
    add_plain(&plain, relation->name->name);
    const char *word = fy_text_string(&plain);
    bool clashes = strcmp(word, relation->name->name) == 0 || !is_letter(word[0]) ||
                   is_listed(reserved_names[converter->target], word, relation->arity);
    fy_text_format(&stem, "%s%s", clashes ? "game_" : "", word);
    const fy_term *name = plain.failed || stem.failed ? NULL : fy_fresh_name(converter, fy_text_string(&stem));
    fy_map_entry *entry = name ? fy_map_insert(&converter->names, FY_KEY(relation)) : NULL;
    if (entry)
        entry->pointer = (void *)name;
    converter->out_of_memory |= !entry;
    fy_text_free(&plain);
    fy_text_free(&stem);
}

void fy_name_relations(fy_converter *converter) {
    const fy_program *program = converter->program;
    for (size_t i = 0; i < program->relations.count; i++)
        if (!needs_new_name(converter, program->relations.items[i]))
            claim(converter, &converter->taken, program->relations.items[i]->name);
    for (size_t i = 0; i < program->relations.count; i++)
        if (needs_new_name(converter, program->relations.items[i]))
            rename_relation(converter, program->relations.items[i]);
    for (size_t i = 0; i < program->relations.count; i++)
        if (program->relations.items[i]->recursive)
            converter->out_of_memory |=
                !fy_map_insert(&converter->recursive, FY_KEY(fy_relation_name(converter, program->relations.items[i])));
}

const fy_term *fy_relation_name(const fy_converter *converter, const fy_relation *relation) {
    const fy_map_entry *entry = fy_map_find(&converter->names, FY_KEY(relation));
    return entry ? entry->pointer : relation->name;
}

static const fy_term *variable_name(fy_converter *converter, const char *old, bool used_once, size_t attempt) {
    fy_text plain = {0}, name = {0};
    add_plain(&plain, old + strspn(old, "?_"));
    const char *word = fy_text_string(&plain);
    bool anonymous = plain.length == 0;
    if (converter->target == FY_SYNTAX_KIF)
        fy_text_format(&name, "?%s", anonymous ? "any" : word);
    else if (is_letter(word[0]))
        fy_text_format(&name, "%s%c%s", used_once && converter->target == FY_SYNTAX_PROLOG ? "_" : "", word[0] & ~0x20,
                       word + 1);
    else
        fy_text_format(&name, used_once ? "_" : "V%s", word);
    if (attempt > 1)
        fy_text_format(&name, "_%zu", attempt);
    name.failed |= plain.failed;
    fy_text_free(&plain);
    return atom_of(converter, &name);
}

static bool in_use(const fy_converter *converter, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count && strcmp(name, "_") != 0; i++)
        if (converter->variable_names[i] == name)
            return true;
    return false;
}

void fy_name_variables(fy_converter *converter, const fy_rule *rule, fy_clause clause) {
    fy_variables seen = {0}, repeated = {0};
    fy_tally_variables(clause.head, &seen, &repeated);
    if (clause.body)
        fy_tally_variables(clause.body, &seen, &repeated);
    for (uint32_t i = 0; i < rule->variable_count; i++) {
        converter->variable_names[i] = rule->variable_names[i];
        if (converter->target == converter->program->syntax)
            continue;
        const char *name = NULL;
        for (size_t attempt = 1; !converter->out_of_memory && (!name || in_use(converter, i, name)); attempt++) {
            const fy_term *atom = variable_name(converter, rule->variable_names[i], !fy_has(&repeated, i), attempt);
            name = atom ? atom->name : NULL;
        }
        converter->variable_names[i] = name;
    }
}

static void check_constant(fy_converter *converter, const fy_term *atom, bool is_functor, fy_span span) {
    fy_syntax syntax = converter->program->syntax;
    if (!can_spell(converter, atom, is_functor)) {
        fy_cannot_express(converter, span, "give it a plainer name", "the name %s", fy_brief(atom, syntax).text);
        return;
    }
    const fy_term *first = converter->target == FY_SYNTAX_KIF ? claim(converter, &converter->constants, atom) : atom;
    if (first && first != atom)
        fy_cannot_express(converter, span, "KIF ignores case, so rename one of them", "both %s and %s",
                          fy_brief(first, syntax).text, fy_brief(atom, syntax).text);
}

/* In the other syntaxes, a string is the name that includes its quotes. */
static void check_string(fy_converter *converter, const fy_term *string, fy_span span) {
    fy_text printed = {0};
    fy_print_term(&printed, string, FY_SYNTAX_PROLOG, NULL);
    const fy_term *name = atom_of(converter, &printed);
    if (name && !can_spell(converter, name, false))
        fy_cannot_express(converter, span, "write a plainer text", "the string %s",
                          fy_brief(string, FY_SYNTAX_PROLOG).text);
    else if (name)
        check_constant(converter, name, false, span);
}

static void check_term(fy_converter *converter, const fy_term *term, fy_span span) {
    for (; fy_term_is(term, FY_CONS_NAME, 2); term = term->args[1]) {
        if (converter->target == FY_SYNTAX_KIF)
            fy_cannot_express(converter, span, "use nested terms, or a fact for each element", "a list");
        check_term(converter, term->args[0], span);
    }
    if (term->kind == FY_STRING)
        check_string(converter, term, span);
    if (term->kind == FY_ATOM || term->kind == FY_COMPOUND)
        check_constant(converter, fy_functor(term), term->kind == FY_COMPOUND, span);
    fy_check_arguments(converter, term, span);
}

void fy_check_arguments(fy_converter *converter, const fy_term *literal, fy_span span) {
    for (uint32_t i = 0; converter->target != converter->program->syntax && i < literal->arity; i++)
        check_term(converter, literal->args[i], span);
}
