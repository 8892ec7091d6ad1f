/* Grows a domain from a sample. Each round wires it, and adds what play may come to from there. A counter would take
 * a round for each of its values, so the kinds of fact that grew are also relaxed, further each time. What that adds
 * in error is found impossible in the next round, and dropped. */
#include "circuit/ground/wiring.h"

enum {
    /* Relaxing is given up once it has found this many times more facts than play did. */
    MOST_EXCESS = 8,
    FEW_FACTS = 2048,
    LONG_SAMPLE = 512, /* States. */
    STRIDE_GROWTH = 4,
    LONGEST_REACH = 256, /* In moves beyond the sample. Relaxing a counter takes time by the square. */
    MODEST_GROWTH = 4,   /* From the first round. */
    /* A border may have this many facts and moves, and one for every few inside. Beyond that, play would soon leave. */
    SMALL_BORDER = 32,
    INSIDE_PER_BORDER = 3,
    MOST_LARGE_BORDERS = 3,
    HUGE_BORDER = 2048, /* Beyond this and twice the inside, no further round is tried. */
};

typedef struct {
    fy_domain *domain;
    const fy_sample *sample;
    fy_domain possible; /* Only its facts and moves are used. */
    fy_wiring wiring;
    fy_map growing; /* Kinds of fact. */
    size_t newcomers;
} guess;

static bool add_sample(fy_domain *domain, const fy_sample *sample) {
    bool room = true;
    for (size_t i = 0; room && i < sample->facts.count; i++)
        room = fy_domain_add_fact(domain, sample->facts.items[i]);
    for (size_t i = 0; room && i < sample->moves.count; i++)
        room = fy_domain_add_move(domain, sample->movers.items[i], sample->moves.items[i]);
    return room;
}

static bool copy_domain(fy_domain *to, const fy_domain *from) {
    fy_domain_clear(to);
    return add_sample(to, &(fy_sample){.facts = from->facts, .movers = from->movers, .moves = from->moves});
}

static void mark_possible(guess *self) {
    const fy_term_vector *roles = self->domain->request->roles;
    fy_atom_wirings *facts = &self->wiring.facts, *moves = &self->wiring.moves;
    for (size_t i = 0; i < facts->count; i++)
        facts->items[i].possible = fy_domain_has_fact(&self->possible, facts->items[i].term);
    for (size_t i = 0; i < moves->count; i++)
        moves->items[i].possible =
            fy_domain_has_move(&self->possible, roles->items[moves->items[i].role], moves->items[i].term);
}

/* Takes in what was found possible, and counts how much of that is outside the domain. */
static bool note_possible(guess *self) {
    const fy_term_vector *roles = self->domain->request->roles;
    bool room = true;
    self->newcomers = 0;
    fy_map_clear(&self->growing);
    for (size_t i = 0; room && i < self->wiring.facts.count; i++) {
        const fy_atom_wiring *fact = &self->wiring.facts.items[i];
        if (!fact->possible || !fy_splits_admit(&self->domain->splits, fact->term))
            continue;
        self->newcomers += fact->input == FY_NEVER;
        room = fy_domain_add_fact(&self->possible, fact->term) &&
               (fact->input != FY_NEVER || fy_map_insert(&self->growing, fy_kind_of(fact->term)));
    }
    for (size_t i = 0; room && i < self->wiring.moves.count; i++) {
        const fy_atom_wiring *move = &self->wiring.moves.items[i];
        self->newcomers += move->possible && move->input == FY_NEVER;
        room = !move->possible || fy_domain_add_move(&self->possible, roles->items[move->role], move->term);
    }
    return room;
}

static fy_status play_round(guess *self, uint32_t stride, fy_error *error) {
    fy_domain *domain = self->domain;
    fy_wiring_free(&self->wiring);
    if (!copy_domain(domain, &self->possible))
        return fy_out_of_memory(error);
    fy_relaxing how = {stride, .most_facts = 2 * domain->facts.count + 2 * (size_t)stride, .kinds = &self->growing};
    if (stride > 0)
        FY_TRY(fy_domain_relax(domain, how, error));
    FY_TRY(fy_wire_domain(domain, true, &self->wiring, error));
    mark_possible(self);
    FY_TRY(fy_find_possible(domain, self->sample, &self->wiring, error));
    return note_possible(self) ? FY_OK : fy_out_of_memory(error);
}

/* Sets *various if, even in the second half of a long sample, most states had a new fact. False when memory runs out.
 */
static bool is_too_various(guess *self, bool *various) {
    size_t half = self->sample->ends.count / 2;
    fy_sample first_half = {.facts = {self->sample->facts.items, half ? self->sample->ends.items[half - 1] : 0, 0}};
    bool room = add_sample(&self->possible, &first_half);
    size_t early = self->possible.facts.count;
    room = room && add_sample(&self->possible, self->sample);
    *various = 2 * half >= LONG_SAMPLE && 3 * (self->possible.facts.count - early) > 2 * half;
    return room;
}

/* Where relaxing comes to an end soon, there is nothing to guess. It may take a third of the steps. */
static fy_status begin(guess *self, fy_error *error) {
    fy_domain *domain = self->domain;
    bool various;
    FY_NEED(is_too_various(self, &various) && copy_domain(domain, &self->possible), error);
    size_t most = FEW_FACTS + MOST_EXCESS * domain->facts.count;
    for (size_t i = 0; i < domain->splits.kinds.count; i++) /* Any of a list's values may turn up in any place. */
        most += (size_t)domain->splits.kinds.items[i].deepest * domain->facts.count;
    uint64_t allowed = domain->allowed;
    domain->allowed /= 3;
    fy_status status = fy_domain_relax(domain, (fy_relaxing){FY_FIRST_HORIZON, most, .gives_up = true}, error);
    domain->allowed = allowed;
    if (status == FY_OK && !domain->cut_short)
        return copy_domain(&self->possible, domain) ? FY_OK : fy_out_of_memory(error);
    if (status != FY_OK && status != FY_LIMIT && status != FY_INVALID)
        return status;
    return various ? fy_domain_overflow(domain, error) : FY_OK;
}

/* The circuit is that of the round that closes the domain. Failing that, much of the growth is likely to be spurious,
 * so it is that of the latest round but the first whose border was small, and whose domain was modest if any was. */
static fy_status play_rounds(guess *self, fy_circuit *circuit, fy_error *border, fy_error *error) {
    uint32_t horizon = self->domain->request->horizon, covered = 0;
    uint32_t reach = FY_MIN(horizon, (uint32_t)LONGEST_REACH);
    unsigned large_borders = 0;
    size_t modest = (MODEST_GROWTH * self->possible.known.count + FY_FIRST_HORIZON) * (horizon / FY_FIRST_HORIZON);
    for (uint32_t stride = 0; large_borders < MOST_LARGE_BORDERS;
         stride = FY_MIN(stride ? STRIDE_GROWTH * stride : 1, reach - covered)) {
        FY_TRY(play_round(self, stride, error));
        size_t inside = self->possible.known.count - self->newcomers;
        if (self->newcomers > SMALL_BORDER + inside / INSIDE_PER_BORDER) {
            large_borders += self->newcomers > HUGE_BORDER + 2 * inside ? MOST_LARGE_BORDERS : 1;
        } else if (self->newcomers == 0 || (stride > 0 && (inside <= modest || circuit->gates.count == 0))) {
            fy_circuit_free(circuit);
            if (!fy_assemble(self->domain, &self->wiring, circuit, border))
                return fy_out_of_memory(error);
        }
        covered += stride;
        if (self->newcomers == 0 || covered == reach)
            break;
    }
    return circuit->gates.count > 0 ? FY_OK : fy_domain_overflow(self->domain, error);
}

fy_status fy_guess(fy_domain *domain, const fy_sample *sample, fy_circuit *circuit, fy_error *border, fy_error *error) {
    guess self = {.domain = domain, .sample = sample};
    fy_status status = begin(&self, error);
    if (status == FY_OK)
        status = play_rounds(&self, circuit, border, error);
    fy_domain_free(&self.possible);
    fy_wiring_free(&self.wiring);
    fy_map_free(&self.growing);
    return status == FY_LIMIT && circuit->gates.count > 0 ? FY_OK : status;
}
