/* A chart in Graphviz's language. Nodes are named by number, and whatever comes from a rule file is escaped inside a
 * label, so no name can be taken for part of the graph. */
#include "view/chart.h"

#include "game/winner.h"
#include "syntax/print.h"
#include "syntax/unicode.h"

#include <math.h>

enum { LONGEST_TEXT = 120, LINE_WIDTH = 30, LARGE_GRAPH = 400 };

static const char preamble[] =
    "digraph game {\n"
    "  graph [fontname=\"Helvetica\", fontsize=13, fontcolor=gray30, labelloc=t, nodesep=0.3, ranksep=0.2, pad=0.2];\n"
    "  node [fontname=\"Helvetica\", fontsize=12, shape=box, style=\"rounded,filled\", color=slategray,\n"
    "        fillcolor=aliceblue, height=0.36, margin=\"0.1,0.05\"];\n"
    "  edge [fontname=\"Helvetica\", fontsize=11, fontcolor=gray15, color=slategray, arrowsize=0.65];\n";

/* Straight edges and fewer rounds of untangling. */
static const char haste[] = "  graph [splines=line, nslimit=2, nslimit1=2, mclimit=0.2, remincross=false];\n";

/* Each differs from the others in its outline too, for print and for those who do not see the colours. */
static const char frontier_style[] = ", style=\"rounded,filled,dashed\", fillcolor=white";
static const char lost_style[] = ", style=\"filled,diagonals\", color=darkorange3, fillcolor=\"#ffe2b8\"";
static const char stuck_style[] = ", style=\"filled,diagonals\", color=red3, fillcolor=mistyrose";
static const char *const ending_styles[] = {
    [FY_RESULT_WIN] = ", peripheries=2, color=green4, fillcolor=\"#d5f2d5\"",
    [FY_RESULT_DRAW] = ", style=\"rounded,filled,dotted\", penwidth=2, color=gray25, fillcolor=gray88",
    [FY_RESULT_LOSS] = ", style=filled, penwidth=2, color=red3, fillcolor=mistyrose",
};

typedef struct {
    fy_chart *chart;
    const fy_round *round;
    fy_text *out;
    fy_text words;
} writer;

/* Graphviz reads entities in either kind of label, and then backslashes. */
static void add_escaped(fy_text *out, const char *text) {
    size_t length = strlen(text), count = 0;
    for (size_t at = 0; at < length && count < LONGEST_TEXT; count++) {
        fy_character character = fy_utf8_next(text + at, length - at);
        if (character.code == '\\')
            fy_text_add(out, "\\\\");
        else if (character.code < 0x80 && strchr("&<>\"[]", (int)character.code))
            fy_text_format(out, "&#%u;", character.code);
        else if (character.code == 0xFFFE || character.code == 0xFFFF) /* XML forbids them. */
            fy_text_add_char(out, '?');
        else
            fy_text_add_bytes(out, text + at, character.length);
        at += character.length;
        if (count + 1 == LONGEST_TEXT && at < length)
            fy_text_add(out, "...");
    }
}

/* A font element may not be empty. */
static void add_small(fy_text *out, const char *text) {
    fy_text_add(out, "<FONT POINT-SIZE=\"9\" COLOR=\"gray40\">");
    add_escaped(out, *text ? text : " ");
    fy_text_add(out, "</FONT>");
}

/* A node is too small to tell a piece from a tile, so either fills its cell. */
static void add_cell(fy_text *out, const char *text, fy_colour colour, const char *attributes, const char *otherwise) {
    bool coloured = colour.use != FY_UNCOLOURED && *text;
    if (coloured)
        fy_text_format(out, "<TD %s BGCOLOR=\"#%06x\"><FONT COLOR=\"#%06x\">", attributes, colour.rgb,
                       fy_ink_on(colour.rgb));
    else
        fy_text_format(out, "<TD %s%s>", attributes, otherwise);
    add_escaped(out, text);
    fy_text_add(out, coloured ? "</FONT></TD>" : "</TD>");
}

static void add_board(fy_text *out, const fy_view *view) {
    fy_text_add(out, "<TR><TD COLSPAN=\"2\"><TABLE BORDER=\"0\" CELLBORDER=\"1\" CELLSPACING=\"0\" CELLPADDING=\"2\" "
                     "COLOR=\"gray75\">");
    for (size_t row = 0; row < view->rows; row++) {
        fy_text_add(out, "<TR>");
        if (view->named_rows) {
            fy_text_add(out, "<TD BORDER=\"0\" ALIGN=\"RIGHT\">");
            add_small(out, view->row_names[row]);
            fy_text_add(out, "</TD>");
        }
        for (size_t cell = row * view->columns; cell < (row + 1) * view->columns; cell++)
            add_cell(out, view->cells[cell] ? view->cells[cell] : "", view->colours[cell], "WIDTH=\"20\" HEIGHT=\"20\"",
                     " BGCOLOR=\"white\"");
        fy_text_add(out, "</TR>");
    }
    fy_text_add(out, "</TABLE></TD></TR>");
}

static const char *words_for(writer *self, const fy_term *const *terms, size_t count, fy_syntax syntax) {
    fy_text_truncate(&self->words, 0);
    for (size_t i = 0; i < count; i++) {
        fy_text_add(&self->words, i > 0 ? ":" : "");
        fy_print_term(&self->words, terms[i], syntax, NULL);
    }
    return fy_text_string(&self->words);
}

/* A row for each relation, with its name and then the arguments of its facts. */
static void add_rest(writer *self, const fy_view *view) {
    const fy_term *const *facts = view->rest.items;
    for (size_t i = 0; i < view->rest.count;) {
        const fy_term *name = fy_functor(facts[i]);
        fy_text_add(self->out, "<TR>");
        if (facts[i]->arity > 0) {
            fy_text_add(self->out, "<TD ALIGN=\"RIGHT\">");
            add_small(self->out, words_for(self, &name, 1, view->syntax));
            fy_text_add(self->out, "</TD>");
        }
        fy_text_format(self->out, "<TD ALIGN=\"LEFT\" BALIGN=\"LEFT\"%s>", facts[i]->arity > 0 ? "" : " COLSPAN=\"2\"");
        size_t used = 0;
        for (uint32_t arity = facts[i]->arity;
             i < view->rest.count && fy_functor(facts[i]) == name && facts[i]->arity == arity; i++) {
            const char *words = words_for(self, arity > 0 ? facts[i]->args : &name, FY_MAX(arity, 1), view->syntax);
            bool wraps = used > 0 && used + self->words.length > LINE_WIDTH;
            fy_text_add(self->out, wraps ? "<BR/>" : used > 0 ? " " : "");
            add_escaped(self->out, words);
            used = (wraps ? 0 : used) + self->words.length + 1;
        }
        fy_text_add(self->out, "</TD></TR>");
    }
}

/* Who has won at the end of a game, as "white wins 100:0". */
static void add_result(writer *self, size_t node) {
    const fy_game *game = self->chart->engine->game;
    const int *goals = &self->chart->graph.goals.items[node * game->roles.count];
    size_t winner = fy_winner(game, goals);
    if (winner != FY_NO_ROLE)
        add_escaped(self->out, words_for(self, &game->roles.items[winner], 1, game->program.syntax));
    fy_text_add(self->out, winner == FY_NO_ROLE ? "draw" : " wins");
    for (size_t player = 0; player < fy_player_count(game); player++)
        fy_text_format(self->out, "%c%d", player == 0 ? ' ' : ':', goals[fy_player_role(game, player)]);
}

static bool has_colour(const fy_view *view) {
    for (size_t cell = 0; cell < view->rows * view->columns; cell++)
        if (view->colours[cell].use != FY_UNCOLOURED)
            return true;
    return false;
}

/* One row, which reads as its plain label does. */
static void add_strip(fy_text *out, const fy_view *view) {
    fy_text_add(out, "<TR><TD COLSPAN=\"2\"><TABLE BORDER=\"0\" CELLSPACING=\"1\" CELLPADDING=\"1\"><TR>");
    for (size_t cell = 0; cell < view->columns; cell++)
        add_cell(out, view->cells[cell] ? view->cells[cell] : "_", view->colours[cell], "HEIGHT=\"18\"", "");
    fy_text_add(out, "</TR></TABLE></TD></TR>");
}

static bool fits_a_line(const fy_view *view) {
    return view->rows <= 1 && view->rest.count == 0;
}

static void add_table(writer *self, size_t node, const fy_view *view, bool captioned) {
    fy_text_add(self->out, "<<TABLE BORDER=\"0\" CELLSPACING=\"0\" CELLPADDING=\"2\">");
    if (view->rows > 0)
        (fits_a_line(view) ? add_strip : add_board)(self->out, view);
    add_rest(self, view);
    if (captioned) {
        fy_text_add(self->out, "<TR><TD COLSPAN=\"2\"><B>");
        add_result(self, node);
        fy_text_add(self->out, "</B></TD></TR>");
    }
    fy_text_add(self->out, "</TABLE>>");
}

static fy_status add_label(writer *self, size_t node, fy_error *error) {
    const fy_term_vector *facts = &self->chart->facts.items[node];
    bool captioned = self->chart->graph.nodes.items[node].terminal && fy_player_count(self->chart->engine->game) > 1;
    const fy_view *view = NULL;
    FY_TRY(fy_view_state(self->chart->viewer, facts, &view, error));
    if (!fits_a_line(view)) {
        add_table(self, node, view, captioned);
        return FY_OK;
    }
    const char *font = view->narrow ? ", fontname=\"monospace\", fontsize=13" : "";
    if (has_colour(view)) { /* Only a table can be coloured. The plain label stays, to be searched for. */
        add_table(self, node, view, captioned);
        fy_text_add(self->out, ", tooltip=");
    }
    fy_text_truncate(&self->words, 0);
    FY_TRY(fy_label_state(self->chart->viewer, facts, &self->words, error));
    fy_text_add_char(self->out, '"');
    add_escaped(self->out, fy_text_string(&self->words));
    if (captioned) {
        fy_text_add(self->out, "\\n");
        add_result(self, node);
    }
    fy_text_format(self->out, "\"%s", font);
    return FY_OK;
}

/* An ending is drawn as the first player sees it. */
static const char *node_style(const writer *self, size_t node) {
    const fy_chart *chart = self->chart;
    const fy_game *game = chart->engine->game;
    const int *goals = &chart->graph.goals.items[node * game->roles.count];
    if (chart->graph.nodes.items[node].terminal)
        return ending_styles[fy_player_count(game) > 0 ? fy_result_for(game, goals, fy_player_role(game, 0))
                                                       : FY_RESULT_DRAW];
    if (chart->graph.nodes.items[node].stuck)
        return stuck_style;
    if (node >= self->round->expanded)
        return frontier_style;
    return self->round->lost[node] && !chart->options.without_solution ? lost_style : "";
}

/* A node that is not there yet keeps its style, on which its size may depend. */
static fy_status add_node(writer *self, size_t node, fy_error *error) {
    fy_text_format(self->out, "    n%zu [label=", node);
    FY_TRY(add_label(self, node, error));
    fy_text_format(self->out, "%s%s];\n", node_style(self, node), node < self->round->nodes ? "" : ", style=invis");
    return FY_OK;
}

/* A row of the picture for each depth. */
static fy_status add_nodes(writer *self, fy_error *error) {
    const fy_exploration *exploration = &self->chart->graph.exploration;
    for (uint32_t node = 0; node < exploration->count;) {
        fy_text_add(self->out, "  {\n    rank=same;\n");
        for (uint32_t depth = fy_exploration_depth_of(exploration, node);
             node < exploration->count && fy_exploration_depth_of(exploration, node) == depth; node++)
            FY_TRY(add_node(self, node, error));
        fy_text_add(self->out, "  }\n");
    }
    return FY_OK;
}

static void add_value(writer *self, const fy_edge_value *value) {
    fy_text_truncate(&self->words, 0);
    if (value && !value->worth.exact)
        fy_text_format(&self->words, "%.10g?", value->worth.utility);
    else if (value && value->worth.outcome == FY_ENDLESS)
        fy_text_format(&self->words, "%.10g, no end", value->worth.utility);
    else if (value)
        fy_text_format(&self->words, "%.10g in %u", value->worth.utility, value->worth.distance);
    add_small(self->out, fy_text_string(&self->words));
}

static void add_odds(writer *self, const fy_edge_odds *odds) {
    fy_text_truncate(&self->words, 0);
    if (odds->rolls > 1)
        fy_text_format(&self->words, "1/%u%s", odds->rolls, isnan(odds->utility) ? "" : ": ");
    if (!isnan(odds->utility))
        fy_text_format(&self->words, "%.10g", round(100 * odds->utility) / 100);
    add_small(self->out, fy_text_string(&self->words));
}

/* The cell has room for any value, so that the label's size is the same in every round. */
static void add_worth(writer *self, size_t edge, const fy_edge_value *value) {
    fy_text_add(self->out, "<TR><TD WIDTH=\"56\">");
    if (self->chart->odds)
        add_odds(self, &self->chart->odds[edge]);
    else
        add_value(self, value);
    fy_text_add(self->out, "</TD></TR>");
}

static fy_status add_edge(writer *self, size_t index, fy_error *error) {
    const fy_graph *graph = &self->chart->graph;
    const fy_graph_edge *edge = &graph->edges.items[index];
    const fy_edge_value *value = index < self->round->edges ? &self->round->values[index] : NULL;
    bool back = fy_exploration_depth_of(&graph->exploration, edge->child) <=
                fy_exploration_depth_of(&graph->exploration, edge->parent);
    fy_text_truncate(&self->words, 0);
    FY_TRY(fy_chart_label_edge(self->chart, index, &self->words, error));
    fy_text_format(self->out, "  n%u -> n%u [label=<<TABLE BORDER=\"0\" CELLSPACING=\"0\" CELLPADDING=\"0\"><TR><TD> ",
                   edge->parent, edge->child);
    add_escaped(self->out, fy_text_string(&self->words));
    fy_text_add(self->out, " </TD></TR>");
    if (!self->chart->options.without_utilities)
        add_worth(self, index, value);
    fy_text_add(self->out, "</TABLE>>");
    if (!value)
        fy_text_add(self->out, ", style=invis");
    else if (value->on_line && !self->chart->options.without_solution)
        fy_text_add(self->out, ", style=bold, penwidth=2.6, color=black");
    else if (back)
        fy_text_add(self->out, ", color=gray72, fontcolor=gray45");
    fy_text_add(self->out, "];\n");
    return FY_OK;
}

static fy_status add_graph(writer *self, fy_error *error) {
    const fy_graph *graph = &self->chart->graph;
    fy_text_add(self->out, preamble);
    if (graph->edges.count > LARGE_GRAPH)
        fy_text_add(self->out, haste);
    if (self->chart->options.every_round)
        fy_text_format(self->out, "  label=<<TABLE BORDER=\"0\"><TR><TD WIDTH=\"80\">depth %u</TD></TR></TABLE>>;\n",
                       self->round->depth);
    FY_TRY(add_nodes(self, error));
    for (size_t edge = 0; edge < graph->edges.count; edge++)
        FY_TRY(add_edge(self, edge, error));
    fy_text_add(self->out, "}\n");
    return self->out->failed || self->words.failed ? fy_out_of_memory(error) : FY_OK;
}

fy_status fy_chart_dot(fy_chart *chart, size_t round, fy_text *out, fy_error *error) {
    writer self = {chart, &chart->rounds.items[round], out, {0}};
    fy_status status = add_graph(&self, error);
    fy_text_free(&self.words);
    return status;
}
