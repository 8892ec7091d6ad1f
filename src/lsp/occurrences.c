#include "lsp/occurrences.h"

#include "syntax/names.h"

#include <ctype.h>
#include <strings.h>

/* How an argument is used: as a goal that is given so many more arguments, or in one of these ways. */
enum { DATA = -1, GRAMMAR = -2, INDICATOR = -3, MADE = -4 };

typedef struct {
    const char *name;
    uint32_t arity; /* 0 for any, and then a closure is given the other arguments. */
    uint32_t argument;
    int use;
} goal_argument;

static const goal_argument standard[] = {
    {"once", 1, 0, 0},
    {"ignore", 1, 0, 0},
    {"forall", 2, 0, 0},
    {"forall", 2, 1, 0},
    {"findall", 3, 1, 0},
    {"findall", 4, 1, 0},
    {"bagof", 3, 1, 0},
    {"setof", 3, 1, 0},
    {"aggregate", 3, 1, 0},
    {"aggregate_all", 3, 1, 0},
    {"aggregate_all", 4, 2, 0},
    {"countofall", 3, 1, 0},
    {"^", 2, 1, 0},
    {"call", 0, 0, 0},
    {"maplist", 0, 0, 0},
    {"foldl", 0, 0, 0},
    {"scanl", 0, 0, 0},
    {"convlist", 3, 0, 2},
    {"include", 3, 0, 1},
    {"exclude", 3, 0, 1},
    {"partition", 4, 0, 1},
    {"partition", 6, 0, 2},
    {"predsort", 3, 0, 3},
    {"max_member", 3, 0, 2},
    {"min_member", 3, 0, 2},
    {"map_list_to_pairs", 3, 0, 2},
    {"phrase", 2, 0, GRAMMAR},
    {"phrase", 3, 0, GRAMMAR},
};

static const char *const connectives[] = {",", ";", "|", "&", "->", "*->", "\\+", "~", "not", "or", "and", "==>"};
static const char *const declarations[] = {"table", "dynamic", "discontiguous", "multifile", "module", "use_module"};
static const char *const makers[] = {"role", "init", "legal", "next", "sees"};

typedef struct {
    fy_occurrences *found;
    FY_VECTOR(goal_argument) own; /* The game's helpers that call an argument. */
    const fy_document *document;
    const fy_node *sentence, *head;
    uint32_t head_arity;
    size_t first;        /* Of the sentence's occurrences. */
    bool operator_style; /* There, the facts of the state and the moves are written as relations are. */
    fy_error *error;
} indexer;

static bool is_one_of(const fy_node *node, const char *const *names, size_t count) {
    while (count-- > 0)
        if (fy_node_named(node, names[count]))
            return true;
    return false;
}

#define IS_ONE_OF(node, names) is_one_of(node, names, FY_COUNT(names))

/* A name is before the arguments, or after the first if it is an operator. Empty if it is not found there. */
static fy_span name_span(const fy_document *document, const fy_node *node) {
    const char *text = document->source.text, *name = node->symbol->name;
    size_t length = strlen(name);
    for (uint32_t gap = 0; gap <= FY_MIN(node->count, 1U); gap++) {
        uint32_t at = gap == 0 ? node->span.start : node->children[0]->span.end;
        uint32_t end = gap < node->count ? node->children[gap]->span.start : node->span.end;
        const char comment = document->tree.syntax == FY_SYNTAX_KIF ? ';' : '%';
        while (at < end && (isspace((unsigned char)text[at]) || strchr("()", text[at]) || text[at] == comment))
            at += text[at] == comment ? (uint32_t)strcspn(text + at, "\n") : 1;
        if (at < end && text[at] == '\'' && document->tree.syntax == FY_SYNTAX_PROLOG) {
            while (text[--end] != '\'')
                ;
            return (fy_span){at, end + 1};
        }
        if (at + length <= end && (document->tree.syntax == FY_SYNTAX_KIF || memcmp(text + at, name, length) == 0))
            return (fy_span){at, at + (uint32_t)length};
    }
    return FY_NOWHERE;
}

static fy_status note(indexer *self, const fy_node *node, fy_name_kind kind, uint32_t arity, bool defines) {
    if (node->kind == FY_NODE_LIST || node->symbol->kind != FY_ATOM || fy_is_nil(node->symbol))
        return FY_OK;
    kind = kind == FY_NAMES_TERM && self->operator_style ? FY_NAMES_RELATION : kind;
    fy_occurrence found = {self->document, self->sentence, name_span(self->document, node), node->symbol->name, arity,
                           kind,           defines};
    for (size_t i = self->first; kind == FY_NAMES_VARIABLE && i < self->found->count; i++)
        found.defines &= !fy_same_name(&found, &self->found->items[i]);
    FY_NEED(found.span.end == 0 || FY_PUSH(self->found, found), self->error);
    return FY_OK;
}

static int use_in(const goal_argument *rows, size_t count, const fy_node *goal, uint32_t arity, uint32_t argument) {
    for (size_t i = 0; i < count; i++)
        if (rows[i].argument == argument && fy_node_named(goal, rows[i].name) &&
            (rows[i].arity == arity || rows[i].arity == 0))
            return rows[i].arity == 0 ? (int)arity - 1 : rows[i].use;
    return DATA;
}

static int use_of(const indexer *self, const fy_node *goal, uint32_t arity, uint32_t argument) {
    int use = use_in(self->own.items, self->own.count, goal, arity, argument);
    if (use != DATA || self->document->tree.syntax == FY_SYNTAX_KIF)
        return use;
    return use_in(standard, FY_COUNT(standard), goal, arity, argument);
}

/* A variable that is called shows what the helper's callers pass for it. */
static fy_status note_called_variable(indexer *self, const fy_node *variable, int use) {
    const fy_node *head = self->head;
    for (uint32_t i = 0; head && head->kind == FY_NODE_COMPOUND && i < head->count; i++)
        if (head->children[i]->kind == FY_NODE_VARIABLE && head->children[i]->symbol == variable->symbol &&
            use_of(self, head, self->head_arity, i) == DATA)
            FY_NEED(FY_PUSH(&self->own, (goal_argument){head->symbol->name, self->head_arity, i, use}), self->error);
    return FY_OK;
}

static fy_status visit(indexer *self, const fy_node *node, int use);

static fy_status visit_children(indexer *self, const fy_node *node, int use) {
    for (uint32_t i = 0; i < node->count; i++)
        FY_TRY(visit(self, node->children[i], use));
    return FY_OK;
}

/* name/2, name//2 or the modes of a table, alone or in a list. */
static fy_status visit_indicator(indexer *self, const fy_node *node) {
    if (node->kind == FY_NODE_LIST || fy_node_named(node, ","))
        return visit_children(self, node, INDICATOR);
    bool grammar = fy_node_has_form(node, "//", 2);
    if (!grammar && !fy_node_has_form(node, "/", 2))
        return node->count > 0 ? note(self, node, FY_NAMES_RELATION, node->count, false) : FY_OK;
    const fy_node *arity = node->children[1];
    if (arity->kind != FY_NODE_CONSTANT || arity->symbol->kind != FY_INTEGER)
        return FY_OK;
    return note(self, node->children[0], FY_NAMES_RELATION, (uint32_t)arity->symbol->value + 2 * grammar, false);
}

static fy_status visit_goal(indexer *self, const fy_node *goal, int use) {
    if (goal->count > 0 && IS_ONE_OF(goal, connectives))
        return visit_children(self, goal, use);
    if (use == GRAMMAR && fy_node_has_form(goal, "{}", 1))
        return visit(self, goal->children[0], 0);
    uint32_t more = use == GRAMMAR ? 2 : (uint32_t)use;
    if (fy_node_has_form(goal, ">>", 2)) {
        const fy_node *list = goal->children[0];
        list = fy_node_has_form(list, "/", 2) ? list->children[1] : list;
        uint32_t taken = list->kind == FY_NODE_LIST ? FY_MIN(list->count - 1, more) : 0;
        FY_TRY(visit(self, goal->children[0], DATA));
        return visit(self, goal->children[1], (int)(more - taken));
    }
    FY_TRY(note(self, goal, FY_NAMES_RELATION, goal->count + more, false));
    for (uint32_t i = 0; i < goal->count; i++)
        FY_TRY(visit(self, goal->children[i], use_of(self, goal, goal->count + more, i)));
    return FY_OK;
}

static fy_status visit(indexer *self, const fy_node *node, int use) {
    if (node->kind == FY_NODE_VARIABLE) {
        if (use >= 0 || use == GRAMMAR)
            FY_TRY(note_called_variable(self, node, use));
        return strcmp(node->symbol->name, "_") == 0 ? FY_OK : note(self, node, FY_NAMES_VARIABLE, 0, true);
    }
    if (use == INDICATOR)
        return visit_indicator(self, node);
    if (node->kind != FY_NODE_LIST && use != DATA && use != MADE)
        return visit_goal(self, node, use);
    FY_TRY(note(self, node, FY_NAMES_TERM, node->count, use == MADE));
    return visit_children(self, node, DATA);
}

static fy_status visit_head(indexer *self, const fy_node *head, uint32_t more) {
    if (head->kind == FY_NODE_VARIABLE || head->kind == FY_NODE_LIST)
        return visit(self, head, DATA);
    if (fy_node_named(head, ",") && head->count > 1) { /* A guard, or what a grammar rule pushes back. */
        for (uint32_t i = 1; i < head->count; i++)
            FY_TRY(visit(self, head->children[i], 0));
        head = head->children[0];
    }
    self->head = head;
    self->head_arity = head->count + more;
    FY_TRY(note(self, head, FY_NAMES_RELATION, self->head_arity, true));
    for (uint32_t i = 0; i < head->count; i++)
        FY_TRY(visit(self, head->children[i], i + 1 == head->count && IS_ONE_OF(head, makers) ? MADE : DATA));
    return FY_OK;
}

static fy_status visit_directive(indexer *self, const fy_node *directive) {
    for (uint32_t i = 0; fy_node_named(directive, ",") && i < directive->count; i++)
        FY_TRY(visit_directive(self, directive->children[i]));
    bool names_file = fy_node_has_form(directive, "use_module", 1);
    if (directive->count == 0 || names_file || !IS_ONE_OF(directive, declarations))
        return FY_OK;
    return visit(self, directive->children[directive->count - 1], INDICATOR);
}

static fy_status visit_sentence(indexer *self, const fy_node *sentence) {
    self->sentence = sentence;
    self->head = NULL;
    self->first = self->found->count;
    if (fy_node_has_form(sentence, ":-", 1))
        return visit_directive(self, sentence->children[0]);
    bool grammar = fy_node_has_form(sentence, "-->", 2);
    if (sentence->count == 0 || !(grammar || IS_ONE_OF(sentence, ((const char *const[]){":-", "<=", "=>", "::"}))))
        return visit_head(self, sentence, 0);
    FY_TRY(visit_head(self, sentence->children[0], grammar ? 2 : 0));
    for (uint32_t i = 1; i < sentence->count; i++)
        FY_TRY(visit(self, sentence->children[i], grammar ? GRAMMAR : 0));
    return FY_OK;
}

static fy_status visit_files(indexer *self, const fy_documents *files) {
    self->found->count = 0;
    for (size_t i = 0; i < files->count; i++) {
        const fy_tree *tree = &(self->document = files->items[i])->tree;
        self->operator_style = false;
        for (size_t k = 0; tree->syntax == FY_SYNTAX_INFIX && k < tree->sentences.count; k++)
            self->operator_style |= fy_node_has_form(tree->sentences.items[k], "::", 2);
        for (size_t k = 0; k < tree->sentences.count; k++)
            FY_TRY(visit_sentence(self, tree->sentences.items[k]));
    }
    return FY_OK;
}

fy_status fy_find_occurrences(const fy_project *project, fy_occurrences *occurrences, fy_error *error) {
    indexer self = {.found = occurrences, .error = error};
    fy_status status;
    size_t known;
    do { /* A helper that calls its argument may be found after its callers. */
        known = self.own.count;
        status = visit_files(&self, &project->files);
    } while (status == FY_OK && self.own.count > known);
    free(self.own.items);
    return status;
}

bool fy_same_name(const fy_occurrence *left, const fy_occurrence *right) {
    if (left->kind != right->kind || left->arity != right->arity)
        return false;
    if (left->kind == FY_NAMES_VARIABLE)
        return left->sentence == right->sentence &&
               (left->document->tree.syntax == FY_SYNTAX_KIF ? strcasecmp : strcmp)(left->name, right->name) == 0;
    return strcmp(left->name, right->name) == 0;
}

static bool in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (byte & 0x80);
}

const fy_occurrence *fy_occurrence_at(const fy_occurrences *occurrences, const fy_document *document, uint32_t offset) {
    const fy_occurrence *touched = NULL;
    for (size_t i = 0; i < occurrences->count; i++) {
        const fy_occurrence *found = &occurrences->items[i];
        if (found->document == document && found->span.start <= offset && offset <= found->span.end &&
            (!touched || offset < found->span.end))
            touched = found;
    }
    if (touched || !document->has_errors || !document->source.text)
        return touched;
    const char *start = document->source.text + offset, *end = start;
    while (start > document->source.text && in_word(start[-1]))
        start--;
    while (in_word(*end))
        end++;
    for (size_t i = 0; i < occurrences->count; i++) {
        const fy_occurrence *found = &occurrences->items[i];
        if (found->kind == FY_NAMES_RELATION && strlen(found->name) == (size_t)(end - start) &&
            memcmp(found->name, start, (size_t)(end - start)) == 0)
            return found;
    }
    return NULL;
}
