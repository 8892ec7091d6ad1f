/* Games are the same if play runs the same rules from the same start. That settles an edit of comments, layout, views
 * or the names of variables, however large the game is and whether or not it has a circuit. */
#include "design/compare/comparer.h"

typedef struct {
    fy_common_names *names;
    const fy_relation **partners;           /* By relation of the old game. */
    FY_VECTOR(const fy_relation *) pending; /* Of those that have one. */
    bool failed;
} reader;

static bool same_term(reader *self, const fy_term *older, const fy_term *newer) {
    if (!older || !newer)
        return older == newer;
    const fy_term *one = fy_common_name(self->names, FY_OLD_SIDE, older);
    const fy_term *other = fy_common_name(self->names, FY_NEW_SIDE, newer);
    self->failed |= !one || !other;
    return one == other;
}

/* Their rules are compared later. */
static bool pair_relations(reader *self, const fy_relation *older, const fy_relation *newer) {
    if (!self->partners[older->index]) {
        self->partners[older->index] = newer;
        self->failed |= !FY_PUSH(&self->pending, older);
    }
    return self->partners[older->index] == newer;
}

static bool same_goal(reader *self, const fy_goal *older, const fy_goal *newer) {
    if (!older || !newer)
        return older == newer;
    bool same = older->kind == newer->kind && older->part_count == newer->part_count &&
                same_term(self, older->term, newer->term) &&
                (older->kind != FY_GOAL_CALL || pair_relations(self, older->relation, newer->relation)) &&
                (older->kind != FY_GOAL_BUILTIN || older->builtin == newer->builtin) &&
                (older->kind != FY_GOAL_AGGREGATE || older->aggregate == newer->aggregate) &&
                (older->kind != FY_GOAL_NOT || older->strict == newer->strict);
    for (size_t i = 0; same && i < older->part_count; i++)
        same = same_goal(self, older->parts[i], newer->parts[i]);
    return same;
}

static bool same_relation(reader *self, const fy_relation *older, const fy_relation *newer) {
    bool same = older->scope == newer->scope && older->tabling == newer->tabling &&
                older->moded_argument == newer->moded_argument && older->rules.count == newer->rules.count;
    for (size_t i = 0; same && i < older->rules.count; i++)
        same = same_term(self, older->rules.items[i]->head, newer->rules.items[i]->head) &&
               same_goal(self, older->rules.items[i]->body, newer->rules.items[i]->body);
    return same;
}

/* They are no part of any rule, but a rule that writes a term depends on them. */
static bool declares_operators(const fy_game *game) {
    for (uint32_t id = 0, count = fy_terms_now(game->terms).count; id < count; id++) {
        const fy_term *term = fy_term_by_id(game->terms, id);
        if (term->kind == FY_ATOM && fy_atom_operators(term))
            return true;
    }
    return false;
}

static bool same_rules(reader *self, const fy_game *older, const fy_game *newer) {
    static const fy_keyword played[] = {FY_ROLE, FY_LEGAL, FY_NEXT, FY_TERMINAL, FY_GOAL, FY_SEES};
    bool same = older->program.syntax == newer->program.syntax && older->has_percepts == newer->has_percepts &&
                older->program.operator_style == newer->program.operator_style;
    for (size_t i = 0; same && i < FY_COUNT(played); i++)
        same = pair_relations(self, older->program.keywords[played[i]], newer->program.keywords[played[i]]);
    while (same && self->pending.count > 0) {
        const fy_relation *relation = self->pending.items[--self->pending.count];
        same = same_relation(self, relation, self->partners[relation->index]);
    }
    return same && !declares_operators(older) && !declares_operators(newer);
}

fy_status fy_read_rules(fy_comparer *comparer, uint64_t effort, fy_error *error) {
    (void)effort;
    const fy_game *const *games = comparer->options->games;
    fy_term_vector starts[] = {*fy_engine_origin(comparer->engines[FY_OLD_SIDE]),
                               *fy_engine_origin(comparer->engines[FY_NEW_SIDE])};
    fy_unpaired unpaired;
    FY_TRY(fy_pair_terms(&comparer->names, starts, FY_OLD_SIDE, NULL, &unpaired, error));
    reader self = {&comparer->names,
                   .partners = FY_ALLOCATE(const fy_relation *, games[FY_OLD_SIDE]->program.relations.count)};
    FY_NEED(self.partners, error);
    bool same = !unpaired.term && same_rules(&self, games[FY_OLD_SIDE], games[FY_NEW_SIDE]);
    free((void *)self.partners);
    free((void *)self.pending.items);
    FY_NEED(!self.failed, error);
    if (same)
        fy_give_verdict(comparer, FY_GAMES_SAME, FY_BY_READING);
    return FY_OK;
}
