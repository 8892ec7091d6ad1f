/* Tries the forms in turn. */
#include "page/forms.h"

enum { FEW_EDGES = 60000, MOST_EDGES = 300000 }; /* A table takes about 25 bytes an edge. */

/* Unless the caller sets a time limit. A game that fits neither form would otherwise take minutes to be refused. */
static const double TABLE_SECONDS = 10, CIRCUIT_SECONDS = 20;

/* A table brings the value of every move, so it comes first where it is small. */
static const struct {
    fy_engine_job *write;
    size_t most_edges;
    fy_engine_kind form;
    bool whole_facts;
} ways[] = {
    {fy_write_table, .form = FY_ENGINE_RULES, .most_edges = FEW_EDGES},
    {fy_write_circuit, .form = FY_ENGINE_CIRCUIT, .whole_facts = false},
    {fy_write_circuit, .form = FY_ENGINE_CIRCUIT, .whole_facts = true}, /* For a view that needs a list in one piece. */
    {fy_write_table, .form = FY_ENGINE_RULES, .most_edges = MOST_EDGES},
};

fy_budget fy_budget_within(const fy_budget *budget, double seconds) {
    fy_budget part = fy_budget_share(budget, 0.5);
    if (part.deadline == 0)
        part.deadline = fy_wall_seconds() + seconds;
    return part;
}

static bool has_pieces(const fy_engine *engine) {
    for (size_t i = 0; engine && engine->circuit && i < engine->circuit->facts.count; i++)
        if (!engine->circuit->facts.items[i].term->ground)
            return true;
    return false;
}

/* *split says whether there was a circuit that held some fact piece by piece. */
static fy_status try_way(fy_page *page, size_t way, bool *split, fy_error *error) {
    const fy_page_options *options = page->options;
    bool table = ways[way].form == FY_ENGINE_RULES;
    page->budget = fy_budget_within(options->budget, table ? TABLE_SECONDS : CIRCUIT_SECONDS);
    fy_engine_options opening = {.kind = table && options->form == FY_ENGINE_AUTO ? FY_ENGINE_AUTO : ways[way].form,
                                 .gradual = true,
                                 .whole_facts = ways[way].whole_facts,
                                 .budget = &page->budget};
    json_object_clear(page->data);
    page->most_edges = ways[way].most_edges;
    fy_engine *engine = NULL;
    fy_status status = fy_engine_open(page->catalog.game, &opening, &engine, error);
    if (status == FY_OK)
        status = fy_engine_run(&engine, ways[way].write, page, &page->budget, error);
    *split = !table && has_pieces(engine);
    fy_engine_free(engine);
    FY_TRY(status);
    return fy_catalog_write(&page->catalog, page->data, error);
}

/* What stood in the circuit's way is the likelier to be mended, so the message points there. */
static fy_status refuse(const fy_error *table, const fy_error *circuit, fy_error *error) {
    bool both = table->status != FY_OK && circuit->status != FY_OK && strcmp(table->message, circuit->message) != 0;
    const fy_error *blamed = circuit->status != FY_OK ? circuit : table;
    fy_fail(error, FY_LIMIT, blamed->span, "this game cannot be put in a page: %s%s%s", both ? table->message : "",
            both ? ", and " : "", blamed->message);
    fy_suggest(error, "%s", blamed->help);
    return FY_LIMIT;
}

static fy_status try_ways(fy_page *page, fy_error *error) {
    const fy_page_options *options = page->options;
    fy_error table = {0}, circuit = {0};
    bool split = false, slow_table = false;
    for (size_t way = 0; way < FY_COUNT(ways); way++) {
        bool is_table = ways[way].form == FY_ENGINE_RULES;
        bool wanted = options->form == FY_ENGINE_AUTO || options->form == ways[way].form;
        if (!wanted || (ways[way].whole_facts && !split) || (is_table && slow_table))
            continue;
        fy_status status = try_way(page, way, &split, error);
        if (status == FY_STOPPED && !fy_budget_spent(options->budget)) {
            slow_table |= is_table;
            status = fy_fail(error, FY_LIMIT, FY_NOWHERE, "%s takes too much time or memory",
                             is_table ? "listing its states" : "building its circuit");
            fy_suggest(error, "a large --seconds or --memory allows more");
        }
        if (status != FY_LIMIT)
            return status;
        if (!ways[way].whole_facts)
            *(is_table ? &table : &circuit) = *error;
    }
    return refuse(&table, &circuit, error);
}

fy_status fy_write_page(const fy_game *game, const fy_page_options *options, fy_text *out, fy_page_report *report,
                        fy_error *error) {
    if (fy_player_count(game) == 0)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "this game cannot be put in a page: it has no role but chance");
    fy_page page = {options, {.game = game, .viewer = fy_viewer_new(game)}, json_object(), .report = report};
    fy_status status = page.catalog.viewer && page.data ? try_ways(&page, error) : fy_out_of_memory(error);
    if (status == FY_OK)
        status = fy_write_html(game, options, page.data, out, error);
    json_decref(page.data);
    fy_catalog_clear(&page.catalog);
    fy_viewer_free(page.catalog.viewer);
    return status;
}
