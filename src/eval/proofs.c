/* Lists the proofs of a recursive call for an aggregate, depth first as Prolog does. If a call comes back to itself
 * with the same inputs, Prolog would never end, and the aggregate counts the relation as a set instead. */
#include "eval/frame.h"

#include "rules/variables.h"

/* In place of a call's `unfinished`: its proofs have yet to be listed. That stays so on a relaxed game if it came back
 * to one of its callers, since its rows were cut short there, and are right only for that chain of callers. */
#define UNLISTED UINT32_MAX

enum { DEEPEST_LOOK = 8 }; /* Into a condition, which may be large or cyclic. */

static const fy_conjunction *conjunction_of(const fy_formula *formula, fy_condition condition) {
    return !fy_is_sketch(formula) && condition / 2 > formula->inputs ? &formula->nodes.items[condition / 2] : NULL;
}

static bool has_conjunct(const fy_formula *formula, fy_condition whole, fy_condition part, unsigned depth) {
    const fy_conjunction *node = whole % 2 == 0 && depth < DEEPEST_LOOK ? conjunction_of(formula, whole) : NULL;
    return whole == part || (node && (has_conjunct(formula, node->left, part, depth + 1) ||
                                      has_conjunct(formula, node->right, part, depth + 1)));
}

/* Whether `claim` plainly holds once the latest call has been reached, and `when` holds in it. */
static bool follows(const fy_eval *eval, fy_condition when, fy_condition claim, unsigned depth) {
    if (claim <= FY_ALWAYS)
        return claim == FY_ALWAYS;
    bool assumed = has_conjunct(eval->formula, when, claim, 0);
    for (size_t i = eval->floor.call; !assumed && i < eval->unfinished.count; i++)
        assumed = has_conjunct(eval->formula, eval->unfinished.items[i].when, claim, 0);
    const fy_conjunction *node = depth < DEEPEST_LOOK ? conjunction_of(eval->formula, claim) : NULL;
    if (assumed || !node)
        return assumed;
    if (claim % 2 == 0)
        return follows(eval, when, node->left, depth + 1) && follows(eval, when, node->right, depth + 1);
    return follows(eval, when, fy_unless(node->left), depth + 1) ||
           follows(eval, when, fy_unless(node->right), depth + 1);
}

/* On a relaxed board, the routes that might hold are too many to list. But a route needs no going on with if the facts
 * that it rests on also make a loop: whenever it holds, the aggregate will not use these proofs. */
static bool is_skipped(fy_frame *frame, const fy_step *step, fy_condition when) {
    fy_eval *eval = frame->eval;
    fy_unfinished *caller = &eval->unfinished.items[eval->unfinished.count - 1];
    if (caller->probing && step->urgent) /* Its proofs might have reached the cut. */
        frame->cut = fy_either(eval->formula, frame->cut, when);
    if (caller->probing || !follows(eval, when, caller->loop, 0))
        return caller->probing;
    caller->oldest_met = eval->floor.call;
    return true;
}

static fy_flow run_afresh(fy_eval *eval, uint32_t place, bool probing) {
    fy_unfinished *entry = &eval->unfinished.items[place - 1];
    entry->probing = probing;
    entry->loop = entry->call->endless;
    entry->call->first = entry->call->last = NULL;
    entry->call->condition = entry->call->endless = FY_NEVER;
    return fy_start_call(eval, place);
}

/* Runs the latest unfinished call from its beginning. It finishes, unless it has left a deeper one for later. */
static fy_flow attempt_latest(fy_eval *eval) {
    uint32_t place = (uint32_t)eval->unfinished.count;
    fy_row *call = eval->unfinished.items[place - 1].call;
    call->endless = FY_NEVER;
    fy_flow flow = eval->formula ? run_afresh(eval, place, true) : FY_MORE;
    if (flow == FY_MORE)
        flow = run_afresh(eval, place, false);
    if (flow == FY_FAILED || eval->unfinished.count > place)
        return flow;
    uint32_t oldest_met = eval->unfinished.items[--eval->unfinished.count].oldest_met;
    call->unfinished = oldest_met < place && eval->formula ? UNLISTED : 0;
    if (oldest_met < place)
        eval->unfinished.items[place - 2].oldest_met = FY_MIN(eval->unfinished.items[place - 2].oldest_met, oldest_met);
    return flow;
}

/* A deep recursion unwinds to the outermost call, which then finishes what is left, deepest first. */
static fy_flow list_proofs(fy_eval *eval, const fy_step *step, fy_row *call, fy_condition when) {
    uint32_t place = call->unfinished = (uint32_t)eval->unfinished.count + 1;
    if (!FY_PUSH(&eval->unfinished,
                 (fy_unfinished){.call = call, .procedure = step->callee, .oldest_met = place, .when = when}))
        return fy_no_memory(eval);
    bool outermost = step->otherwise != NULL;
    if (!outermost && fy_should_postpone(eval))
        return FY_MORE;
    if (eval->top - eval->slots > FY_STACK_SLOTS - 4 * FY_MAX_SLOTS)
        return fy_too_deep(eval, step);
    if (!outermost)
        return attempt_latest(eval);

    fy_floor outer_floor = eval->floor;
    eval->floor = (fy_floor){place, eval->depth};
    fy_flow flow = FY_MORE;
    while (flow == FY_MORE && eval->unfinished.count >= place)
        flow = attempt_latest(eval);
    eval->floor = outer_floor;
    return flow;
}

static fy_flow note_endless(fy_frame *frame, fy_condition when) {
    fy_formula *formula = frame->eval->formula;
    frame->call->endless = fy_either(formula, frame->call->endless, fy_both(formula, when, fy_unless(frame->cut)));
    return frame->call->endless == FY_ALWAYS ? FY_ENOUGH : FY_MORE;
}

static fy_flow pass_on(fy_frame *frame, const fy_step *step, const fy_row *call, fy_condition when) {
    fy_formula *formula = frame->eval->formula;
    const fy_row *proof = call->first;
    fy_condition endless = fy_both(formula, when, call->endless);
    if (call->condition != FY_NEVER)
        fy_note_fault(frame, fy_both(formula, when, call->condition));
    when = fy_both(formula, when, fy_unless(call->endless));

    fy_flow flow = step->otherwise ? fy_run(frame, step->otherwise, endless) : note_endless(frame, endless);
    for (; proof && flow == FY_MORE && when != FY_NEVER; proof = proof->next)
        flow = fy_run(frame, step->next, fy_take_answer(frame, step, proof, when));
    return flow;
}

fy_flow fy_prove(fy_frame *frame, const fy_step *step, fy_condition when) {
    fy_eval *eval = frame->eval;
    const fy_term **inputs = fy_values(frame, step);
    bool is_new;
    fy_row *call =
        inputs ? fy_table_insert(&eval->tables[step->callee->scope], step->callee, inputs, step->term_count, &is_new)
               : NULL;
    if (!call)
        return fy_no_memory(eval);
    if (is_new)
        call->unfinished = UNLISTED;
    if (call->unfinished == UNLISTED) {
        if (!step->otherwise && is_skipped(frame, step, when))
            return FY_MORE;
        size_t under_way = eval->unfinished.count;
        if (fy_check_growth(eval, step, inputs) == FY_FAILED || list_proofs(eval, step, call, when) == FY_FAILED)
            return FY_FAILED;
        if (eval->unfinished.count > under_way) /* The caller will be run again, once this call has finished. */
            return FY_ENOUGH;
    } else if (call->unfinished) {
        fy_unfinished *caller = &eval->unfinished.items[eval->unfinished.count - 1];
        caller->oldest_met = FY_MIN(caller->oldest_met, call->unfinished);
        return note_endless(frame, when);
    }
    return pass_on(frame, step, call, when);
}
