#include "syntax/parser/reader.h"

#include "syntax/names.h"
#include "syntax/parser/faults.h"

#include <string.h>

_Noreturn void fy_reader_out_of_memory(fy_reader *reader) {
    fy_report_out_of_memory(reader->diagnostics);
    reader->failed = true;
    longjmp(reader->abandon, 1);
}

_Noreturn void fy_reader_too_deep(fy_reader *reader, fy_span span) {
    fy_error error;
    fy_fail(&error, FY_LIMIT, span, "this is nested more than %d levels deep, which is the limit", FY_MAX_NESTING);
    fy_suggest(&error, "brackets and operators both count; a flat list may be of any length");
    fy_report(reader->diagnostics, &error);
    reader->failed = true;
    longjmp(reader->abandon, 1);
}

static void require(fy_reader *reader, bool allocated) {
    if (!allocated)
        fy_reader_out_of_memory(reader);
}

void *fy_reader_allocate(fy_reader *reader, void *old, size_t size) {
    uint64_t *block = FY_NEW(&reader->scratch, uint64_t, size / sizeof(uint64_t) + 2);
    require(reader, block);
    *block++ = size;
    if (old)
        memcpy(block, old, FY_MIN(size, ((const uint64_t *)old)[-1]));
    return block;
}

size_t fy_reader_feed(fy_reader *reader, char *buffer, size_t room) {
    size_t count = FY_MIN(room, fy_source_get(reader->source, reader->part).span.end - reader->fed);
    memcpy(buffer, reader->source->text + reader->fed, count);
    reader->fed += (uint32_t)count;
    return count;
}

int fy_reader_next(fy_reader *reader, fy_token_value *value, fy_span *span) {
    int kind = reader->grammar->scan(reader->scanner);
    value->use = (fy_operator_use){reader->token.node, reader->operation};
    *span = reader->token.span;
    return kind;
}

static fy_token_role close_bracket(fy_reader *reader) {
    size_t open = reader->brackets.count;
    if (open == 0 || fy_closer_of(reader, reader->brackets.items[open - 1]) != *fy_reader_text(reader, reader->match))
        return FY_TOKEN_STRAY_CLOSE;
    reader->brackets.count--;
    return FY_TOKEN_CLOSE;
}

int fy_reader_token(fy_reader *reader, fy_token_role role, fy_node *node, int kind) {
    if (role == FY_TOKEN_END)
        reader->match = (fy_span){reader->match.end, reader->match.end};
    if (role == FY_TOKEN_OPEN && reader->brackets.count == FY_MAX_NESTING && !reader->skipping)
        fy_reader_too_deep(reader, reader->match);
    if (role == FY_TOKEN_OPEN)
        require(reader, FY_PUSH(&reader->brackets, reader->match));
    if (role == FY_TOKEN_CLOSE)
        role = close_bracket(reader);
    if (!reader->started) {
        uint32_t indentation = fy_indentation(reader->source, reader->match.start);
        reader->margin = indentation == FY_MID_LINE ? 0 : indentation;
    }
    reader->started = true;
    reader->uses_stops |= role == FY_TOKEN_STOP;
    reader->previous = reader->token;
    reader->token = (fy_token){role, reader->match, node};
    require(reader, !reader->tokens || FY_PUSH(reader->tokens, reader->token));
    return kind;
}

void fy_reader_comment(fy_reader *reader) {
    require(reader, FY_PUSH(&reader->tree->comments, reader->match));
}

bool fy_reader_after_operand(const fy_reader *reader) {
    return reader->token.role == FY_TOKEN_OPERAND || reader->token.role == FY_TOKEN_CLOSE;
}

static fy_node *new_node(fy_reader *reader, fy_node_kind kind, const fy_term *symbol, fy_span span) {
    fy_node *node = fy_arena_take(&reader->tree->arena, sizeof *node);
    require(reader, node && symbol);
    *node = (fy_node){.kind = kind, .span = span, .symbol = symbol};
    return node;
}

fy_node *fy_reader_leaf(fy_reader *reader, fy_node_kind kind, const fy_term *symbol) {
    return new_node(reader, kind, symbol, reader->match);
}

fy_node *fy_reader_name(fy_reader *reader, fy_node_kind kind, const char *name, size_t length) {
    require(reader, !reader->spelling.failed);
    return fy_reader_leaf(reader, kind, fy_atom_sized(reader->terms, name, length));
}

fy_node *fy_reader_constant(fy_reader *reader, const char *name, size_t length) {
    int64_t value;
    if (fy_canonical_integer(name, length, &value))
        return fy_reader_leaf(reader, FY_NODE_CONSTANT, fy_integer(reader->terms, value));
    return fy_reader_name(reader, FY_NODE_CONSTANT, name, length);
}

size_t fy_reader_push(fy_reader *reader, fy_node *node) {
    require(reader, FY_PUSH(&reader->pending, node));
    return reader->pending.count - 1;
}

/* Makes the sequence at `mark` the children of `node`. */
static fy_node *adopt(fy_reader *reader, fy_node *node, size_t mark) {
    node->count = (uint32_t)(reader->pending.count - mark);
    node->children =
        (fy_node **)fy_arena_copy(&reader->tree->arena, (void *)&reader->pending.items[mark], node->count, sizeof node);
    require(reader, node->children);
    reader->pending.count = mark;
    for (uint32_t i = 0; i < node->count; i++)
        node->depth = (uint16_t)FY_MAX(node->depth, node->children[i]->depth + 1);
    if (node->depth > FY_MAX_NESTING)
        fy_reader_too_deep(reader, node->span);
    return node;
}

fy_node *fy_reader_compound(fy_reader *reader, fy_node *functor, size_t mark, fy_span span) {
    fy_span name = functor->span;
    functor->span = span;
    if (mark == reader->pending.count)
        return functor;
    if (functor->symbol->kind == FY_INTEGER) /* KIF and infix allow (1 a), but a functor is an atom. */
        functor->symbol = fy_atom_sized(reader->terms, fy_reader_text(reader, name), fy_span_length(name));
    require(reader, functor->symbol);
    functor->kind = FY_NODE_COMPOUND;
    return adopt(reader, functor, mark);
}

fy_node *fy_reader_chain(fy_reader *reader, const char *connective, size_t mark, fy_span span) {
    if (mark + 1 == reader->pending.count)
        return reader->pending.items[--reader->pending.count];
    fy_node *chain = new_node(reader, FY_NODE_COMPOUND, fy_atom(reader->terms, connective), span);
    chain->chain = true;
    return adopt(reader, chain, mark);
}

fy_node *fy_reader_list(fy_reader *reader, size_t mark, fy_node *tail, fy_span span) {
    bool empty = mark == reader->pending.count;
    if (!tail)
        tail =
            new_node(reader, FY_NODE_CONSTANT, fy_nil(reader->terms), empty ? span : (fy_span){span.end - 1, span.end});
    if (empty)
        return tail;
    fy_reader_push(reader, tail);
    return adopt(reader, new_node(reader, FY_NODE_LIST, fy_atom(reader->terms, FY_CONS_NAME), span), mark);
}

fy_node *fy_reader_operation(fy_reader *reader, fy_node *functor, fy_node *left, fy_node *right, fy_span span) {
    size_t mark = fy_reader_push(reader, left);
    if (right)
        fy_reader_push(reader, right);
    return fy_reader_compound(reader, functor, mark, span);
}

void fy_reader_sentence(fy_reader *reader, fy_node *sentence) {
    require(reader, FY_PUSH(&reader->tree->sentences, sentence));
}
