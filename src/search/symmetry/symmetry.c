/* A graph of the rules suggests symmetries, and each is proven before it is kept. Interchangeable pieces are taken out
 * first, since they make most of a large group. What is left is listed. */
#include "search/symmetry/finder.h"

#include "search/symmetry/diagrams.h"
#include "search/symmetry/graph.h"

fy_status fy_try_symmetry(fy_symmetry_finder *finder, const uint32_t *permutation, bool *proven, fy_error *error) {
    FY_TRY(fy_budget_check(finder->options->budget, error));
    if (!finder->screen.columns)
        FY_TRY(fy_screen_start(&finder->screen, finder->symmetry->engine, finder->options, error));
    *proven = false;
    if (!fy_screen_passes(&finder->screen, permutation))
        return FY_OK;
    FY_NEED(finder->miter || (finder->miter = fy_miter_new(finder->circuit, finder->options)), error);
    return fy_prove_symmetry(finder->miter, permutation, proven, error);
}

size_t fy_facts_moved(const fy_symmetry_finder *finder, const uint32_t *permutation) {
    size_t moved = 0;
    for (size_t fact = 0; fact < finder->facts; fact++)
        moved += permutation[fact] != fact;
    return moved;
}

static fy_status find(fy_symmetry_finder *self, fy_rule_graph *graph, fy_permutations *candidates, fy_error *error) {
    const fy_budget *budget = self->options->budget;
    FY_NEED(self->ranks = FY_NEW(&self->arena, uint32_t, self->atoms), error);
    FY_TRY(fy_find_uneven_pieces(self, error));
    FY_NEED(fy_rule_graph_build(graph, self->circuit, self->options->mask), error);
    FY_TRY(fy_find_automorphisms(graph, self->ranks, budget, &self->arena, candidates, error));
    size_t kinds = self->symmetry->kinds.count;
    FY_TRY(fy_find_pieces(self, candidates, error));
    if (self->symmetry->kinds.count > kinds) {
        candidates->count = 0;
        FY_TRY(fy_find_automorphisms(graph, self->ranks, budget, &self->arena, candidates, error));
    }
    return fy_find_images(self, candidates, error);
}

static double order_of(const fy_symmetry *symmetry) {
    double order = (double)symmetry->images.count;
    for (size_t i = 0; i < symmetry->kinds.count; i++)
        for (size_t rows = symmetry->kinds.items[i].facts.count / symmetry->kinds.items[i].width; rows > 1; rows--)
            order *= (double)rows;
    return order;
}

/* Where the evaluator answers for a cone, the gates do not show the rules. */
static bool is_suitable(const fy_circuit *circuit) {
    bool suitable = circuit && circuit->facts.count > 1 && fy_atom_count(circuit) <= FY_MOST_ATOMS;
    for (size_t cone = 0; suitable && cone < FY_CONE_COUNT; cone++)
        suitable = circuit->escapes[cone] != FY_HIGH;
    return suitable;
}

fy_status fy_symmetry_find(fy_symmetry *symmetry, const fy_engine *engine, const fy_symmetry_options *options,
                           fy_error *error) {
    const fy_circuit *circuit = engine->as_grounded;
    *symmetry = (fy_symmetry){engine, .order = 1};
    if (!is_suitable(circuit))
        return FY_OK;
    fy_symmetry_finder self = {symmetry, circuit, options, circuit->facts.count, .atoms = fy_atom_count(circuit)};
    fy_rule_graph graph = {0};
    fy_permutations candidates = {0};
    fy_status status = find(&self, &graph, &candidates, error);
    for (size_t i = 0; status == FY_OK && i < symmetry->images.count; i++) {
        uint32_t **image = &symmetry->images.items[i];
        if (!(*image = fy_arena_copy(&symmetry->arena, *image, self.atoms, sizeof **image)))
            status = fy_out_of_memory(error);
    }
    if (status == FY_OK)
        symmetry->order = order_of(symmetry);
    else
        fy_symmetry_free(symmetry);
    fy_rule_graph_free(&graph);
    free((void *)candidates.items);
    fy_screen_free(&self.screen);
    fy_miter_free(self.miter);
    fy_arena_free(&self.arena);
    return status;
}

void fy_symmetry_free(fy_symmetry *symmetry) {
    for (size_t i = 0; i < symmetry->kinds.count; i++)
        free(symmetry->kinds.items[i].facts.items);
    free(symmetry->kinds.items);
    free((void *)symmetry->images.items);
    fy_arena_free(&symmetry->arena);
    *symmetry = (fy_symmetry){symmetry->engine, .order = 1};
}
