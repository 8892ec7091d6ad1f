#include "net/respell.h"

#include "syntax/parse.h"
#include "syntax/print.h"

enum { NO_PLACE = 0 };

/* The arguments of keywords that hold the same terms. */
static const struct {
    const char *name;
    uint32_t arity, index;
    enum { ROLES = 1, MOVES, FACTS } place;
} keyword_places[] = {
    {"role", 1, 0, ROLES}, {"legal", 2, 0, ROLES}, {"does", 2, 0, ROLES}, {"goal", 2, 0, ROLES}, {"legal", 2, 1, MOVES},
    {"does", 2, 1, MOVES}, {"init", 1, 0, FACTS},  {"true", 1, 0, FACTS}, {"next", 1, 0, FACTS},
};

/* Numbers too large for their bits share a key, which at worst picks another spelling of the same name. */
static uint64_t key_of(const fy_term *name, uint32_t arity, uint32_t number) {
    return ((uint64_t)name->id + 1) << 32 | (uint64_t)(arity & 0xFF) << 24 | (number & 0xFFFFFF);
}

static uint32_t root_of(const fy_respeller *self, uint32_t place) {
    while (self->parents.items[place] != place)
        place = self->parents.items[place];
    return place;
}

static void join_places(fy_respeller *self, uint32_t left, uint32_t right) {
    uint32_t root = FY_MIN(root_of(self, left), root_of(self, right)), starts[] = {left, right};
    for (size_t i = 0; i < FY_COUNT(starts); i++)
        for (uint32_t place = starts[i], parent; place != root; place = parent) {
            parent = self->parents.items[place];
            self->parents.items[place] = root;
        }
}

static uint32_t find_place(const fy_respeller *self, const fy_term *name, uint32_t arity, uint32_t index) {
    const fy_map_entry *entry = fy_map_find(&self->places, key_of(name, arity, index));
    return entry ? (uint32_t)entry->index : NO_PLACE;
}

static uint32_t make_place(fy_respeller *self, const fy_node *parent, uint32_t index) {
    fy_map_entry *entry = fy_map_insert(&self->places, key_of(parent->symbol, parent->count, index));
    uint32_t fresh = (uint32_t)self->parents.count;
    if (entry && entry->index == NO_PLACE && FY_PUSH(&self->parents, fresh))
        entry->index = fresh;
    self->failed |= !entry || entry->index == NO_PLACE;
    return entry ? (uint32_t)entry->index : NO_PLACE;
}

static void link_arguments(fy_respeller *self, const fy_node *node) {
    for (uint32_t i = 0; i < node->count; i++) {
        const fy_node *child = node->children[i];
        uint32_t place = make_place(self, node, i);
        link_arguments(self, child);
        if (child->kind != FY_NODE_VARIABLE)
            continue;
        fy_map_entry *first = fy_map_insert(&self->variables, FY_KEY(child->symbol));
        self->failed |= !first;
        if (first && first->index == NO_PLACE)
            first->index = place;
        else if (first)
            join_places(self, (uint32_t)first->index, place);
    }
}

static fy_slice text_of(const fy_respeller *self, const fy_node *node) {
    return (fy_slice){self->game->source->text + node->span.start, node->span.end - node->span.start};
}

static void note_arguments(fy_respeller *self, const fy_node *node) {
    for (uint32_t i = 0; i < node->count; i++) {
        const fy_node *child = node->children[i];
        uint32_t set = root_of(self, find_place(self, node->symbol, node->count, i));
        fy_map_entry *first = fy_map_insert(&self->first_in_set, key_of(child->symbol, child->count, set));
        if (first && !first->pointer)
            first->pointer = (void *)child;
        bool bracketed =
            child->kind == FY_NODE_CONSTANT && child->symbol->kind == FY_ATOM && fy_item_is_list(text_of(self, child));
        self->failed |= !first || (bracketed && !fy_map_insert(&self->bracketed, FY_KEY(child->symbol)));
        note_arguments(self, child);
    }
}

typedef void atom_visitor(fy_respeller *self, const fy_node *atom);

/* No value flows through distinct. */
static void visit_atoms(fy_respeller *self, const fy_node *node, atom_visitor *visit) {
    bool connective = fy_node_named(node, "<=") || fy_node_named(node, "or") || fy_node_named(node, "and") ||
                      fy_node_named(node, "not");
    for (uint32_t i = 0; connective && i < node->count; i++)
        visit_atoms(self, node->children[i], visit);
    if (!connective && !fy_node_named(node, "distinct"))
        visit(self, node);
}

static void visit_sentences(fy_respeller *self, atom_visitor *visit) {
    for (size_t i = 0; i < self->tree.sentences.count && !self->failed; i++) {
        visit_atoms(self, self->tree.sentences.items[i], visit);
        fy_map_free(&self->variables);
    }
}

bool fy_respeller_open(fy_respeller *respeller, const fy_game *game) {
    *respeller = (fy_respeller){.game = game};
    if (game->program.syntax != FY_SYNTAX_KIF)
        return true;
    fy_diagnostics repeats = {0}; /* Of what loading has said. */
    respeller->failed = fy_parse_rules(game->source, FY_SYNTAX_KIF, game->terms, &respeller->tree, &repeats) != FY_OK;
    fy_diagnostics_free(&repeats);
    for (uint32_t place = NO_PLACE; place <= FACTS; place++)
        respeller->failed |= !FY_PUSH(&respeller->parents, place);
    for (size_t i = 0; i < FY_COUNT(keyword_places); i++) {
        const fy_term *name = fy_atom(game->terms, keyword_places[i].name);
        fy_map_entry *entry =
            name ? fy_map_insert(&respeller->places, key_of(name, keyword_places[i].arity, keyword_places[i].index))
                 : NULL;
        respeller->failed |= !entry;
        if (entry)
            entry->index = keyword_places[i].place;
    }
    visit_sentences(respeller, link_arguments);
    visit_sentences(respeller, note_arguments);
    return !respeller->failed;
}

void fy_respeller_free(fy_respeller *respeller) {
    fy_tree_free(&respeller->tree);
    fy_map_free(&respeller->places);
    fy_map_free(&respeller->first_in_set);
    fy_map_free(&respeller->bracketed);
    free(respeller->parents.items);
}

static bool fits(const fy_node *node, const fy_term *term) {
    if (node->kind == FY_NODE_VARIABLE)
        return true;
    bool same = node->symbol == fy_functor(term) && node->count == term->arity;
    for (uint32_t i = 0; same && i < term->arity; i++)
        same = fits(node->children[i], term->args[i]);
    return same;
}

static size_t symbols_in(const fy_node *node) {
    size_t count = node->kind != FY_NODE_VARIABLE;
    for (uint32_t i = 0; i < node->count; i++)
        count += symbols_in(node->children[i]);
    return count;
}

/* Of the heads that fit, the one that spells out most of the move. NULL if there is none. */
static const fy_node *written_move(const fy_respeller *self, const fy_term *role, const fy_term *move) {
    const fy_node *best = NULL;
    for (size_t i = 0; i < self->tree.sentences.count; i++) {
        const fy_node *head = self->tree.sentences.items[i];
        head = fy_node_named(head, "<=") && head->count > 0 ? head->children[0] : head;
        if (head->count == 2 && fy_node_named(head, "legal") && fits(head->children[0], role) &&
            fits(head->children[1], move) && (!best || symbols_in(head->children[1]) > symbols_in(best)))
            best = head->children[1];
    }
    return best;
}

/* `written` fits the term, or is NULL. */
static void write_term(const fy_respeller *self, const fy_term *term, const fy_node *written, uint32_t place,
                       fy_text *out) {
    const fy_term *name = fy_functor(term);
    written = written && written->kind != FY_NODE_VARIABLE ? written : NULL;
    const fy_map_entry *first = fy_map_find(&self->first_in_set, key_of(name, term->arity, root_of(self, place)));
    const fy_node *model = written ? written : first ? first->pointer : NULL;
    fy_slice symbol = model ? text_of(self, model) : (fy_slice){0};
    bool bracketed = term->arity > 0 || (model && fy_item_is_list(symbol));
    if (model && bracketed)
        fy_next_item(&(fy_slice){symbol.bytes + 1, symbol.length - 1}, &symbol);
    fy_text_add(out, bracketed ? "(" : "");
    if (model)
        fy_text_add_bytes(out, symbol.bytes, symbol.length);
    else
        fy_print_prefix(out, name, FY_SYNTAX_KIF);
    for (uint32_t i = 0; i < term->arity; i++) {
        fy_text_add_char(out, ' ');
        write_term(self, term->args[i], written ? written->children[i] : NULL, find_place(self, name, term->arity, i),
                   out);
    }
    fy_text_add(out, bracketed ? ")" : "");
}

void fy_respell_move(const fy_respeller *respeller, const fy_term *role, const fy_term *move, fy_text *out) {
    write_term(respeller, move, written_move(respeller, role, move), MOVES, out);
}

void fy_restore_brackets(const fy_respeller *respeller, fy_slice plain, fy_text *out) {
    const char *end = plain.bytes + plain.length;
    for (const char *at = plain.bytes, *start = at; at < end; start = at) {
        while (at < end && !strchr("() ", *at))
            at++;
        bool is_argument = at > start && (start == plain.bytes || start[-1] != '(') && respeller->bracketed.count > 0;
        const fy_term *atom = is_argument ? fy_atom_sized(respeller->game->terms, start, (size_t)(at - start)) : NULL;
        bool bracketed = atom && fy_map_find(&respeller->bracketed, FY_KEY(atom));
        at += at == start;
        out->failed |= is_argument && !atom;
        fy_text_format(out, bracketed ? "(%.*s)" : "%.*s", (int)(at - start), start);
    }
}
