/* Tells which rule an edit has changed. A rule is known by hashes that do not depend on the order of its goals or on
 * the names of its variables, since a conversion keeps neither. */
#include "base/hash.h"
#include "design/compare/cause.h"
#include "syntax/pattern.h"

typedef struct {
    fy_common_names *names;
    size_t side;
    uint64_t places[FY_MAX_VARIABLES]; /* By variable: a hash of where it occurs. */
    fy_u64_vector literals;            /* A hash of each, in which all variables are alike. */
    uint64_t whole;
    bool failed;
} sketch;

/* A sum over the term's symbols, each with the path to it. */
static uint64_t hash_term(sketch *self, const fy_term *term, uint64_t path) {
    for (uint64_t sum = 0;; term = term->args[term->arity - 1]) {
        if (term->kind == FY_VARIABLE) {
            self->places[term->variable] += path;
            return sum;
        }
        const fy_term *name = fy_common_name(self->names, self->side, fy_functor(term));
        self->failed |= !name;
        path = fy_hash_mix(path, name ? name->hash : 0);
        sum += path;
        if (term->arity == 0)
            return sum;
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            sum += hash_term(self, term->args[i], fy_hash_mix(path, i));
    }
}

static void hash_goal(sketch *self, const fy_goal *goal, uint64_t path) {
    path = goal->kind == FY_GOAL_AND ? path : fy_hash_mix(path, goal->kind);
    bool is_test = goal->kind == FY_GOAL_UNIFY || goal->kind == FY_GOAL_DISTINCT; /* Each syntax has its own sign. */
    uint64_t hash = path;
    if (goal->term)
        hash += is_test ? hash_term(self, goal->term->args[0], path) + hash_term(self, goal->term->args[1], path)
                        : hash_term(self, goal->term, path);
    if (goal->kind != FY_GOAL_AND)
        self->failed |= !FY_PUSH(&self->literals, hash);
    for (size_t i = 0; i < goal->part_count; i++)
        hash_goal(self, goal->parts[i], path);
}

static void draw(sketch *self, size_t side, const fy_rule *rule) {
    self->side = side;
    self->whole = self->literals.count = 0;
    memset(self->places, 0, rule->variable_count * sizeof *self->places);
    uint64_t head = hash_term(self, rule->head, 0);
    self->failed |= !FY_PUSH(&self->literals, head);
    if (rule->body)
        hash_goal(self, rule->body, 1);
    for (size_t i = 0; i < self->literals.count; i++)
        self->whole += fy_hash_mix(0, self->literals.items[i]);
    for (uint32_t i = 0; i < rule->variable_count; i++)
        self->whole += fy_hash_mix(1, self->places[i]);
    self->whole |= 1;
}

static size_t shared_literals(const sketch *one, const sketch *other) {
    size_t count = 0;
    for (size_t i = 0; i < one->literals.count; i++) {
        size_t j = 0;
        while (j < other->literals.count && other->literals.items[j] != one->literals.items[i])
            j++;
        count += j < other->literals.count;
    }
    return count;
}

/* Best is a changed rule whose head fits, the more like `rule` the better. Next comes `rule` itself unchanged, which
 * something else must have stopped, and last any other changed rule. */
fy_status fy_find_counterpart(fy_common_names *names, size_t side, const fy_rule *rule, const fy_relation *relation,
                              const fy_term *literal, const fy_rule **found, fy_error *error) {
    enum { CHANGED = 1, UNCHANGED = 1 << 20, CHANGED_AND_FITTING = 2 << 20 };
    sketch model = {.names = names}, each = {.names = names};
    fy_map unchanged = {0};
    for (size_t i = 0; i < rule->relation->rules.count; i++) {
        draw(&each, side, rule->relation->rules.items[i]);
        each.failed |= !fy_map_insert(&unchanged, each.whole);
    }
    draw(&model, side, rule);
    *found = NULL;
    for (size_t i = 0, best = 0; i < relation->rules.count; i++) {
        const fy_rule *candidate = relation->rules.items[i];
        draw(&each, !side, candidate);
        size_t score = each.whole == model.whole ? UNCHANGED : 0;
        if (!fy_map_find(&unchanged, each.whole))
            score = (fy_may_unify(candidate->head, literal) ? CHANGED_AND_FITTING : CHANGED) +
                    shared_literals(&model, &each);
        if (score > best) {
            best = score;
            *found = candidate;
        }
    }
    fy_map_free(&unchanged);
    free(model.literals.items);
    free(each.literals.items);
    return model.failed || each.failed ? fy_out_of_memory(error) : FY_OK;
}
