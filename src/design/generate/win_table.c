#include "design/generate/win_table.h"

#include "search/core/ambiguity.h"

static fy_status add_states(void *context, const fy_discovery *discovery, fy_error *error) {
    fy_win_table *table = context;
    FY_TRY(fy_refuse_ambiguous_in(table->exploration.engine, discovery->states, discovery->survey, error));
    FY_NEED(fy_wins_add_states(&table->wins, discovery), error);
    return FY_OK;
}

static fy_status add_links(void *context, const fy_links *links, fy_error *error) {
    fy_win_table *table = context;
    table->exploration.full = table->wins.children.count + links->count >= UINT32_MAX;
    if (table->exploration.full)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "the table of edges is full");
    FY_NEED(fy_wins_add_links(&table->wins, links), error);
    table->exploration.extra_bytes = fy_wins_bytes(&table->wins) + table->exploration.count * sizeof *table->lines;
    return FY_OK;
}

static fy_status explore(fy_win_table *table, const fy_generator *generator, const uint64_t *root, uint32_t depth,
                         const fy_budget *budget, fy_error *error) {
    const fy_generate_options *options = generator->options;
    fy_exploration *exploration = &table->exploration;
    fy_exploration_options exploring = {options->threads,
                                        budget,
                                        fy_relevance_filter(&generator->likeness.relevance),
                                        add_states,
                                        add_links,
                                        table,
                                        root};
    FY_TRY(fy_exploration_start(exploration, generator->engine, &exploring, error));
    while (exploration->depth < depth && !fy_exploration_complete(exploration)) {
        FY_TRY(fy_exploration_step(exploration, error));
        if (options->progress)
            options->progress(options->context, exploration->count);
    }
    FY_NEED(table->lines = FY_ALLOCATE(double, exploration->count), error);
    return fy_wins_measure(&table->wins, table->lines, options->engine.budget, error);
}

fy_status fy_win_table_build(fy_win_table *table, const fy_generator *generator, const fy_term_vector *root,
                             uint32_t depth, const fy_budget *budget, fy_error *error) {
    *table = (fy_win_table){0};
    uint64_t *state = FY_ALLOCATE(uint64_t, generator->engine->state_words);
    FY_NEED(state, error);
    fy_status status = fy_engine_pack(generator->engine, root->items, root->count, state, error);
    if (status == FY_OK)
        status = explore(table, generator, state, depth, budget, error);
    free(state);
    return status == FY_LIMIT && table->exploration.full ? FY_STOPPED : status;
}

void fy_win_table_free(fy_win_table *table) {
    fy_exploration_free(&table->exploration);
    fy_wins_free(&table->wins);
    free(table->lines);
}
