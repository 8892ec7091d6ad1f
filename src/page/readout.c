/* Grounds view/3, move_label/2 and sees/2 as the circuit's own rules were: on a relaxed game whose inputs are the
 * circuit's facts and moves. So the gates are exact in every state that the circuit can hold. */
#include "page/forms.h"

#include "circuit/ground/wiring.h"

enum { LONGEST_LIST = 40 }; /* As for any guessed board. */

typedef struct {
    fy_readout *readout;
    const fy_circuit *circuit;
    fy_catalog *catalog;
    const fy_game *game;
    fy_eval *eval;
    fy_formula formula;
    fy_possibilities possible;
    fy_term_vector facts, movers, moves;
    fy_mark_vector marks;
} grounding;

static fy_status suppose_all(grounding *self, fy_error *error) {
    const fy_circuit *circuit = self->circuit;
    bool split = false;
    for (size_t i = 0; i < circuit->facts.count; i++) {
        FY_NEED(FY_PUSH(&self->facts, circuit->facts.items[i].term), error);
        split |= !circuit->facts.items[i].term->ground;
    }
    for (size_t i = 0; i < circuit->moves.count; i++)
        FY_NEED(FY_PUSH(&self->movers, self->game->roles.items[circuit->moves.items[i].role]) &&
                    FY_PUSH(&self->moves, circuit->moves.items[i].term),
                error);
    self->formula.inputs = circuit->facts.count + circuit->moves.count;
    FY_NEED(FY_RESIZE(&self->formula.nodes, 1 + self->formula.inputs), error);
    fy_eval_relax(self->eval, &self->formula);
    FY_TRY(fy_eval_set_state(self->eval, self->facts.items, self->facts.count, error));
    FY_TRY(fy_eval_set_moves(self->eval, self->movers.items, self->moves.items, self->moves.count, error));
    return split ? fy_eval_use_places(self->eval, error) : FY_OK;
}

static void add_output(grounding *self, fy_readout_output output, fy_condition when) {
    if (when != FY_NEVER)
        self->catalog->failed |= !FY_PUSH(&self->readout->outputs, output) || !FY_PUSH(&self->readout->wires, when);
}

static void add_mark(grounding *self, fy_mark mark, fy_condition when) {
    add_output(self, (fy_readout_output){FY_SHOWS_MARK, 0, fy_number_mark(self->catalog, mark)}, when);
}

static int compare_answers(const void *left, const void *right) {
    return fy_term_compare(((const fy_possibility *)left)->term, ((const fy_possibility *)right)->term);
}

/* Replaces each answer that refers to a place by its values, and sorts them. */
static fy_status settle_answers(grounding *self, fy_span blamed, fy_error *error) {
    fy_places *places = fy_eval_places(self->eval);
    if (places)
        FY_TRY(fy_split_answers(NULL, places, blamed, &self->possible, error));
    FY_SORT(&self->possible.answers, compare_answers);
    return FY_OK;
}

static fy_status ask(grounding *self, fy_keyword keyword, const fy_term *first, fy_error *error) {
    const fy_rule_vector *rules = &self->game->program.keywords[keyword]->rules;
    self->possible.answers.count = 0;
    if (rules->count == 0)
        return FY_OK;
    FY_TRY(fy_eval_possible(self->eval, keyword, first, NULL, &self->possible, error));
    return settle_answers(self, rules->items[0]->head_span, error);
}

/* Makes the values of a term the answers. */
static fy_status open_value(grounding *self, fy_possibility value, fy_error *error) {
    self->possible.answers.count = 0;
    FY_NEED(FY_PUSH(&self->possible.answers, value), error);
    fy_status status = settle_answers(self, FY_NOWHERE, error);
    if (status == FY_LIMIT) {
        fy_fail(error, FY_LIMIT, FY_NOWHERE, "one of its facts has too many values to list");
        fy_suggest(error, "say how a state is drawn, with view(Row, Column, Text)");
    }
    return status;
}

/* A board that is one list, cell by cell. In row 0 its items are the rows. */
static fy_status mark_list(grounding *self, fy_possibility list, int64_t row, int64_t column, fy_error *error) {
    if (fy_is_place(list.term)) {
        for (const fy_filling *each = fy_fillings_of(fy_eval_places(self->eval), list.term); each; each = each->next)
            FY_TRY(mark_list(self, (fy_possibility){each->symbol, fy_both(&self->formula, list.when, each->when)}, row,
                             column, error));
        return FY_OK;
    }
    if (!fy_term_is(list.term, FY_CONS_NAME, 2))
        return FY_OK;
    if (column > LONGEST_LIST)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "its board is a list that may have more than %d items",
                       LONGEST_LIST);
    fy_possibility item = {list.term->args[0], list.when};
    FY_TRY(row == 0 ? mark_list(self, item, column, 1, error) : open_value(self, item, error));
    const fy_board *board = fy_viewer_guess(self->catalog->viewer);
    for (size_t i = 0; row > 0 && i < self->possible.answers.count; i++) {
        fy_possibility value = self->possible.answers.items[i];
        add_mark(self, fy_board_list_mark(board, self->game->terms, row, column, value.term), value.when);
    }
    return mark_list(self, (fy_possibility){list.term->args[1], list.when}, row, column + 1, error);
}

static fy_status mark_fact(grounding *self, const fy_board *board, fy_possibility fact, fy_error *error) {
    const fy_term *example = board->layers[0].example;
    if (board->kind == FY_BOARD_LIST && !fact.term->ground && fy_kind_of(fact.term) == fy_kind_of(example)) {
        bool has_rows =
            fy_term_is(example->args[0], FY_CONS_NAME, 2) && fy_term_is(example->args[0]->args[0], FY_CONS_NAME, 2);
        return mark_list(self, (fy_possibility){fact.term->args[0], fact.when}, has_rows ? 0 : 1, 1, error);
    }
    FY_TRY(open_value(self, fact, error));
    for (size_t i = 0; i < self->possible.answers.count; i++) {
        fy_possibility value = self->possible.answers.items[i];
        self->marks.count = 0;
        if (fy_board_shows(board, value.term))
            FY_NEED(fy_board_marks(board, self->game->terms, value.term, &self->marks), error);
        else
            add_output(self, (fy_readout_output){FY_SHOWS_MARK, 0, fy_number_fact(self->catalog, value.term)},
                       value.when);
        for (size_t mark = 0; mark < self->marks.count; mark++)
            add_mark(self, self->marks.items[mark], value.when);
    }
    return FY_OK;
}

/* Notes when the latest question would raise an error. */
static void add_fault(grounding *self, bool in_sees) {
    add_output(self, (fy_readout_output){FY_SHOWS_FAULT, in_sees, 0}, self->possible.fault);
    self->possible.fault = FY_NEVER;
}

static fy_status ground_board(grounding *self, fy_error *error) {
    const fy_board *board = fy_viewer_guess(self->catalog->viewer);
    const fy_places *places = fy_eval_places(self->eval);
    for (size_t i = 0; board && i < self->facts.count; i++) {
        if (places && !places->rows.items[i])
            continue;
        const fy_term *fact = places ? places->rows.items[i]->args[0] : self->facts.items[i];
        FY_TRY(mark_fact(self, board, (fy_possibility){fact, fy_input(&self->formula, i)}, error));
    }
    FY_TRY(ask(self, FY_VIEW, NULL, error));
    for (size_t i = 0; i < self->possible.answers.count; i++) {
        const fy_term *const *args = self->possible.answers.items[i].term->args;
        add_mark(self, (fy_mark){args[0], args[1], args[2]}, self->possible.answers.items[i].when);
    }
    add_fault(self, false);
    return FY_OK;
}

static fy_status ground_words(grounding *self, fy_keyword keyword, const fy_term *first, size_t owner,
                              fy_error *error) {
    FY_TRY(ask(self, keyword, first, error));
    for (size_t i = 0; i < self->possible.answers.count; i++) {
        fy_possibility answer = self->possible.answers.items[i];
        fy_readout_output output =
            keyword == FY_SEES
                ? (fy_readout_output){FY_SHOWS_PERCEPT, (int)owner, fy_number_percept(self->catalog, answer.term)}
                : (fy_readout_output){FY_SHOWS_LABEL, (int)owner, fy_number_label(self->catalog, answer.term)};
        add_output(self, output, answer.when);
    }
    /* A label may well go wrong where its move is not legal. The move then goes by its own name. */
    if (keyword == FY_SEES)
        add_fault(self, true);
    self->possible.fault = FY_NEVER;
    return FY_OK;
}

static fy_status ground(grounding *self, fy_error *error) {
    const fy_game *game = self->game;
    FY_TRY(suppose_all(self, error));
    FY_TRY(ground_board(self, error));
    for (size_t move = 0; move < self->moves.count; move++)
        FY_TRY(ground_words(self, FY_MOVE_LABEL, self->moves.items[move], move, error));
    for (size_t role = 0; game->has_percepts && role < game->roles.count; role++)
        if (role != game->chance)
            FY_TRY(ground_words(self, FY_SEES, game->roles.items[role], role, error));
    FY_NEED(!self->formula.failed && !self->catalog->failed &&
                fy_translate_alone(&self->formula, self->facts.count, &self->readout->wires, &self->readout->gates),
            error);
    return FY_OK;
}

fy_status fy_readout_ground(fy_readout *readout, const fy_circuit *circuit, fy_catalog *catalog,
                            const fy_budget *budget, fy_error *error) {
    const fy_game *game = catalog->game;
    grounding self = {readout, circuit, catalog, game, .eval = fy_eval_new(&game->program, &game->statics)};
    FY_NEED(self.eval, error);
    fy_eval_set_budget(self.eval, budget);
    fy_status status = ground(&self, error);
    if (status == FY_LIMIT && fy_eval_overran(self.eval)) {
        fy_fail(error, FY_LIMIT, error->span, "this rule has too many instances for a circuit");
        fy_suggest(error, "let it show the parts of a state one by one, and not a text that is made of many");
    }
    fy_eval_free(self.eval);
    free(self.formula.nodes.items);
    free(self.possible.answers.items);
    free((void *)self.facts.items);
    free((void *)self.movers.items);
    free((void *)self.moves.items);
    free(self.marks.items);
    return status;
}

void fy_readout_free(fy_readout *readout) {
    fy_circuit_free(&readout->gates);
    free(readout->outputs.items);
    free(readout->wires.items);
}
