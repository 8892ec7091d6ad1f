#include "syntax/parser/notation.h"

#include "syntax/parse.h"
#include "syntax/parser/faults.h"

/* The position of the atom `node` among `names`, or `count`. */
static size_t position_of(const fy_node *node, const char *const *names, size_t count) {
    size_t position = 0;
    while (position < count && !fy_node_has_form(node, names[position], 0))
        position++;
    return position;
}

static void declare(fy_reader *reader, const fy_node *name, fy_operator operation) {
    static const char *const fixed[] = {",", "|", "{}"};
    if (name->kind == FY_NODE_LIST) {
        for (uint32_t i = 0; i < name->count; i++)
            declare(reader, name->children[i], operation);
    } else if (fy_node_has_form(name, ":", 2)) {
        declare(reader, name->children[1], operation);
    } else if (name->kind != FY_NODE_CONSTANT || name->symbol->kind != FY_ATOM ||
               position_of(name, fixed, FY_COUNT(fixed)) < FY_COUNT(fixed)) {
        fy_fault(reader, name->span, "name an atom, or a list of them", "this cannot be made an operator");
    } else if (!fy_is_nil(name->symbol)) {
        fy_map_entry *entry = fy_map_insert(&reader->tree->operators, name->symbol->id);
        if (entry && !entry->pointer)
            entry->pointer = FY_NEW(&reader->tree->arena, fy_operator_set, 1);
        if (!entry || !entry->pointer)
            fy_reader_out_of_memory(reader);
        operation.name = name->symbol->name;
        ((fy_operator_set *)entry->pointer)->placed[fy_placement_of(operation.fixity)] = operation;
    }
}

static void read_operator(fy_reader *reader, const fy_node *goal) {
    static const char *const fixities[] = {[FY_XFX] = "xfx", [FY_XFY] = "xfy", [FY_YFX] = "yfx", [FY_FX] = "fx",
                                           [FY_FY] = "fy",   [FY_XF] = "xf",   [FY_YF] = "yf"};
    const fy_term *priority = goal->children[0]->symbol;
    size_t fixity = position_of(goal->children[1], fixities, FY_COUNT(fixities));
    if (priority->kind != FY_INTEGER || priority->value < 0 || priority->value > FY_CLAUSE_PRIORITY)
        fy_fault(reader, goal->children[0]->span, NULL, "an operator's priority is a number from 0 to 1200");
    else if (fixity == FY_COUNT(fixities))
        fy_fault(reader, goal->children[1]->span, "write xfx, xfy, yfx, fx, fy, xf or yf", "unknown type of operator");
    else
        declare(reader, goal->children[2], (fy_operator){NULL, (uint16_t)priority->value, (fy_fixity)fixity});
}

static void read_quoting(fy_reader *reader, const fy_node *value) {
    static const char *const quotings[] = {
        [FY_AS_STRING] = "string", [FY_AS_CODES] = "codes", [FY_AS_CHARS] = "chars", [FY_AS_ATOM] = "atom"};
    size_t quoting = position_of(value, quotings, FY_COUNT(quotings));
    if (quoting == FY_COUNT(quotings))
        fy_fault(reader, value->span, "write string, codes, chars or atom", "double quotes cannot mean this");
    else
        reader->tree->quoting = (fy_quoting)quoting;
}

static void read_directive(fy_reader *reader, const fy_node *goal) {
    if (fy_node_has_form(goal, "op", 3))
        read_operator(reader, goal);
    else if (fy_node_has_form(goal, "set_prolog_flag", 2) && fy_node_has_form(goal->children[0], "double_quotes", 0))
        read_quoting(reader, goal->children[1]);
    else if (fy_node_has_form(goal, "module", 2))
        read_directive(reader, goal->children[1]);
    else if (goal->kind == FY_NODE_LIST || fy_node_named(goal, ","))
        for (uint32_t i = 0; i < goal->count; i++)
            read_directive(reader, goal->children[i]);
}

void fy_read_notation(fy_reader *reader, const fy_node *sentence) {
    if (fy_node_has_form(sentence, ":-", 1) || fy_node_has_form(sentence, "?-", 1))
        read_directive(reader, sentence->children[0]);
}

/* A file is read with what it has declared so far, and a prompt with what the game's file left in force. */
const fy_operator *fy_reader_operator(const fy_reader *reader, const fy_term *atom, fy_placement placement) {
    const fy_map_entry *entry = fy_is_nil(atom) ? NULL : fy_map_find(&reader->tree->operators, atom->id);
    const fy_operator_set *declared = reader->phrases ? fy_atom_operators(atom) : entry ? entry->pointer : NULL;
    return fy_operator_among(declared, FY_SYNTAX_PROLOG, atom->name, placement);
}

fy_quoting fy_reader_quoting(const fy_reader *reader) {
    return reader->phrases ? fy_terms_quoting(reader->terms) : reader->tree->quoting;
}

bool fy_adopt_notation(fy_terms *terms, const fy_tree *tree) {
    fy_terms_set_quoting(terms, tree->quoting);
    for (size_t i = 0; i < tree->operators.capacity; i++) {
        const fy_map_entry *entry = &tree->operators.entries[i];
        if (entry->key && !fy_atom_set_operators(terms, fy_term_by_id(terms, (uint32_t)entry->key), entry->pointer,
                                                 sizeof(fy_operator_set)))
            return false;
    }
    return true;
}
