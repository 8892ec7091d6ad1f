#include "syntax/parser/expression.h"

#include "syntax/parser/faults.h"

enum { POWER_PRIORITY = 200 };

static void wait_for_operand(fy_reader *reader, fy_waiting_operator waiting) {
    if (!FY_PUSH(&reader->waiting, waiting))
        fy_reader_out_of_memory(reader);
}

static fy_waiting_operator *innermost(const fy_reader *reader) {
    return &reader->waiting.items[reader->waiting.count - 1];
}

static bool is_connective(fy_operator_use use) {
    const char *name = use.operation->name;
    return use.operation->fixity == FY_XFY && strchr(",;|", name[0]) && name[1] == '\0';
}

static void reduce(fy_reader *reader) {
    fy_waiting_operator waiting = reader->waiting.items[--reader->waiting.count];
    fy_span span = {waiting.start, reader->operand_span.end};
    fy_reader_push(reader, reader->operand);
    fy_node *whole = fy_reader_compound(reader, waiting.use.node, waiting.mark, span);
    whole->chain = is_connective(waiting.use);
    fy_expression_operand(reader, whole, span);
}

void fy_expression_start(fy_reader *reader) {
    wait_for_operand(reader, (fy_waiting_operator){0});
}

void fy_expression_operand(fy_reader *reader, fy_node *operand, fy_span span) {
    reader->operand = operand;
    reader->operand_span = span;
}

/* Its priority may be above what the operator before it allows, as in `X = \+ a`, since that has only one reading. */
void fy_expression_prefix(fy_reader *reader, fy_operator_use use) {
    wait_for_operand(reader, (fy_waiting_operator){use, reader->pending.count, use.node->span.start});
}

bool fy_expression_continue(fy_reader *reader, fy_operator_use use) {
    const fy_operator *next = use.operation;
    unsigned left_limit = next->priority - (next->fixity != FY_YFX && next->fixity != FY_YF);
    while (innermost(reader)->use.node && innermost(reader)->use.operation->priority <= left_limit)
        reduce(reader);
    fy_operator_use before = innermost(reader)->use;
    if (before.node && before.operation->priority == next->priority && next->priority != POWER_PRIORITY &&
        before.operation->fixity != FY_XFY && before.operation->fixity != FY_FY) {
        fy_fault_unexpected(reader);
        return false;
    }
    fy_span span = {reader->operand_span.start, use.node->span.end};
    size_t mark = fy_reader_push(reader, reader->operand);
    if (next->fixity == FY_XF || next->fixity == FY_YF)
        fy_expression_operand(reader, fy_reader_compound(reader, use.node, mark, span), span);
    else if (before.operation != next || !is_connective(use)) /* Otherwise the operand lengthens a chain. */
        wait_for_operand(reader, (fy_waiting_operator){use, mark, span.start});
    return true;
}

fy_node *fy_expression_end(fy_reader *reader) {
    while (innermost(reader)->use.node)
        reduce(reader);
    reader->waiting.count--;
    return reader->operand;
}
