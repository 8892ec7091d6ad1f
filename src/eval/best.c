/* Moded tables, such as `:- table cost(_, _, min)`. A call's last output is its value, and the others are the key. An
 * answer is passed on only if its key has no better one, which is why a cycle ends. */
#include "eval/frame.h"

/* On a relaxed game the better answers only might hold, and a cycle would make worse ones for ever. A recursion
 * therefore drops an answer that has this many ahead of it, and is at fault if none of those holds. */
enum { MOST_CANDIDATES = 64 };

static bool is_better(const fy_relation *relation, const fy_term *value, const fy_term *than) {
    int order = fy_term_compare(value, than);
    return relation->tabling == FY_TABLE_MIN ? order < 0 : order > 0;
}

/* Whether a value that the key does not have yet can be left out. */
static bool is_beaten(fy_frame *frame, const fy_row *key, const fy_term *value, fy_condition when) {
    fy_eval *eval = frame->eval;
    const fy_relation *relation = frame->procedure->relation;
    if (!eval->formula)
        return key->last && is_better(relation, key->last->terms[0], value);
    size_t ahead = 0;
    for (const fy_row *rival = key->first; rival; rival = rival->next, eval->steps++) {
        if (!is_better(relation, rival->terms[0], value))
            continue;
        if (rival->condition == FY_ALWAYS)
            return true;
        ahead++;
    }
    if (ahead < MOST_CANDIDATES || !eval->unfinished.items[frame->call->unfinished - 1].waiters)
        return false;
    for (const fy_row *rival = key->first; rival; rival = rival->next)
        if (is_better(relation, rival->terms[0], value))
            when = fy_both(eval->formula, when, fy_unless(rival->condition));
    fy_note_fault(frame, when);
    return true;
}

bool fy_offer_best(fy_frame *frame, const fy_term *const *outputs, fy_condition when) {
    fy_formula *formula = frame->eval->formula;
    size_t width = frame->procedure->output_count;
    const fy_term *const *value = &outputs[width - 1];
    bool is_new;
    fy_row *key = fy_table_insert(frame->table, frame->call, outputs, width - 1, &is_new);
    if (!key)
        return false;
    if (!fy_table_find(frame->table, key, value, 1) && is_beaten(frame, key, *value, when))
        return true;
    fy_row *row = fy_table_insert(frame->table, key, value, 1, &is_new);
    if (!row)
        return false;
    fy_add_way(formula, &row->condition, when);
    if (is_new)
        fy_row_adopt(key, row);
    return !is_new || fy_table_add(frame->table, formula, frame->call, outputs, width, false, row->condition);
}

typedef struct {
    fy_row *row;
    const fy_procedure *procedure;
} candidate;

static int compare_keys(const candidate *left, const candidate *right) {
    int order = 0;
    for (uint32_t i = 0; order == 0 && i + 1 < left->procedure->output_count; i++)
        order = fy_term_compare(left->row->terms[i], right->row->terms[i]);
    return order;
}

/* By key, and then the best first. */
static int compare_candidates(const void *left_item, const void *right_item) {
    const candidate *left = left_item, *right = right_item;
    int order = compare_keys(left, right);
    if (order != 0)
        return order;
    uint32_t last = left->procedure->output_count - 1;
    order = fy_term_compare(left->row->terms[last], right->row->terms[last]);
    return left->procedure->relation->tabling == FY_TABLE_MIN ? order : -order;
}

bool fy_keep_best(fy_eval *eval, const fy_procedure *procedure, fy_row *call) {
    FY_VECTOR(candidate) candidates = {0};
    for (fy_row *row = call->first; row; row = row->next) {
        if (!FY_PUSH(&candidates, (candidate){row, procedure})) {
            free(candidates.items);
            return false;
        }
    }
    FY_SORT(&candidates, compare_candidates);
    call->first = call->last = NULL;
    fy_condition none_better = FY_ALWAYS;
    for (size_t i = 0; i < candidates.count; i++) {
        fy_row *row = candidates.items[i].row;
        if (i > 0 && compare_keys(&candidates.items[i - 1], &candidates.items[i]) != 0)
            none_better = FY_ALWAYS;
        fy_condition holds = row->condition;
        row->condition = fy_both(eval->formula, none_better, holds);
        none_better = fy_both(eval->formula, none_better, fy_unless(holds));
        row->next = NULL;
        if (row->condition != FY_NEVER)
            fy_row_adopt(call, row);
    }
    free(candidates.items);
    return true;
}
