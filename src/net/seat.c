#include "net/seat.h"

#include "net/protocol.h"
#include "syntax/parse.h"
#include "syntax/print.h"

#include <string.h>

/* In seconds: what is allowed beyond a clock, for the network and the scheduler, and for STOP or ABORT. */
static const double grace = 0.25, farewell = 2;
static const double preparation = 5; /* What an agent may take in place of a start clock. */

static bool is_remote(const char *spec) {
    return strstr(spec, "://");
}

fy_status fy_seat_open(fy_seat *seat, const char *spec, const fy_game *game, const fy_player_options *options,
                       fy_error *error) {
    *seat = (fy_seat){.spec = spec, .random = {options->seed}};
    if (is_remote(spec))
        return fy_respeller_open(&seat->respeller, game) ? fy_remote_open(spec, &seat->remote, error)
                                                         : fy_out_of_memory(error);
    fy_player_options own = *options;
    if (!fy_player_named(spec, &own.kind))
        return fy_fail(error, FY_INVALID, FY_NOWHERE,
                       "there is no player '%.200s': choose random, deepening, mcts, auto or http://HOST:PORT", spec);
    if (!fy_has_chance_or_secrets(game))
        FY_NEED(seat->player = fy_player_new(game, &own), error);
    else if (own.kind != FY_PLAYER_RANDOM) /* A role's legal moves are no secret from it. */
        FY_NEED(seat->agent = fy_agent_new(game, &own), error);
    return FY_OK;
}

void fy_seat_free(fy_seat *seat) {
    fy_player_free(seat->player);
    fy_agent_free(seat->agent);
    free(seat->knowledge.items);
    fy_remote_free(seat->remote);
    fy_respeller_free(&seat->respeller);
    fy_text_free(&seat->message);
    fy_text_free(&seat->reply);
}

static fy_budget within(const fy_budget *whole, double seconds) {
    fy_budget budget = *whole;
    double deadline = fy_wall_seconds() + seconds;
    if (seconds > 0 && (whole->deadline == 0 || deadline < whole->deadline))
        budget.deadline = deadline;
    return budget;
}

static void add_term(fy_seat *self, const fy_term *term) {
    fy_text kif = {0}, plain = {0};
    fy_print_term(&kif, term, FY_SYNTAX_KIF, NULL);
    fy_write_plain(&plain, fy_slice_of(&kif));
    fy_restore_brackets(&self->respeller, fy_slice_of(&plain), &self->message);
    self->message.failed |= kif.failed || plain.failed;
    fy_text_free(&plain);
    fy_text_free(&kif);
}

static void begin_message(fy_seat *self, const char *name, const fy_match_view *view) {
    fy_text_truncate(&self->message, 0);
    fy_text_format(&self->message, "(%s %s", name, view->id);
}

static void add_percepts(fy_seat *self, fy_percept_form form) {
    size_t turn = self->knowledge.count;
    if (turn == 0) {
        fy_text_add(&self->message, form == FY_LONG_FORM ? " 0 NIL NIL" : " NIL");
        return;
    }
    const fy_observation *last = &self->knowledge.items[turn - 1];
    if (form == FY_LONG_FORM) {
        fy_text_format(&self->message, " %zu ", turn);
        add_term(self, last->move);
    }
    fy_text_add(&self->message, " (");
    for (const fy_term *rest = last->percepts; rest->kind == FY_COMPOUND; rest = rest->args[1]) {
        add_term(self, rest->args[0]);
        fy_text_add_char(&self->message, ' ');
    }
    fy_text_add_char(&self->message, ')');
}

static void add_last_move(fy_seat *self, const fy_match_view *view) {
    const fy_game *game = view->position->game;
    if (game->has_percepts) {
        add_percepts(self, view->form);
        return;
    }
    for (size_t role = 0; view->last_move && role < game->roles.count; role++) {
        fy_text_add(&self->message, role == 0 ? " (" : " ");
        add_term(self, view->last_move[role]);
    }
    fy_text_add(&self->message, view->last_move ? ")" : " NIL");
}

static fy_status send_message(fy_seat *self, const fy_budget *whole, double seconds, fy_error *error) {
    fy_text_add_char(&self->message, ')');
    fy_budget budget = within(whole, seconds + grace);
    fy_status status = fy_remote_send(self->remote, &self->message, &budget, &self->reply, &self->complaint);
    self->fault = status == FY_OK ? FY_NO_FAULT : status == FY_STOPPED ? FY_LATE : FY_UNREACHABLE;
    return status == FY_MEMORY ? fy_out_of_memory(error) : FY_OK;
}

static void blame_reply(fy_seat *self, const char *what) {
    self->fault = FY_ILLEGAL;
    fy_fail(&self->complaint, FY_INVALID, FY_NOWHERE, "the reply '%.200s' is %s", fy_text_string(&self->reply), what);
}

/* The reply's only item, or an empty slice. */
static fy_slice reply_item(const fy_seat *self) {
    fy_slice rest = fy_slice_of(&self->reply), item, more;
    return fy_next_item(&rest, &item) && !fy_next_item(&rest, &more) ? item : (fy_slice){"", 0};
}

fy_status fy_seat_start(fy_seat *seat, const fy_match_view *view, size_t role, fy_error *error) {
    const fy_position *position = view->position;
    fy_clocks clocks = view->clocks;
    seat->fault = FY_NO_FAULT;
    seat->knowledge.count = 0;
    if (!seat->remote) {
        fy_budget budget = within(view->budget, clocks.start);
        if (!seat->player) {
            /* Without a start clock, only a player that has no clock at all may take as long as it likes. */
            budget = within(view->budget, clocks.start > 0 ? clocks.start : clocks.play > 0 ? preparation : 0);
            budget.deadline = clocks.start > 0 || clocks.play > 0 ? budget.deadline : 0;
            return seat->agent ? fy_agent_prepare(seat->agent, &budget, error) : FY_OK;
        }
        return clocks.start > 0 ? fy_player_ponder(seat->player, &position->facts, role, &budget, error)
                                : fy_player_prepare(seat->player, &budget, error);
    }
    begin_message(seat, "START", view);
    fy_text_add_char(&seat->message, ' ');
    add_term(seat, position->game->roles.items[role]);
    fy_text_add(&seat->message, " (");
    fy_restore_brackets(&seat->respeller, fy_slice_of(view->rules), &seat->message);
    fy_text_format(&seat->message, ") %.0f %.0f", clocks.start, clocks.play);
    FY_TRY(send_message(seat, view->budget, clocks.start, error));
    if (!seat->fault && !fy_slice_equals(reply_item(seat), (fy_slice){"ready", strlen("ready")}))
        blame_reply(seat, "not 'ready'");
    return FY_OK;
}

/* NULL if it is not a ground term. */
static fy_status read_kif(const fy_game *game, fy_slice text, const fy_term **term, fy_error *error) {
    fy_status status = fy_parse_prefix(text.bytes, text.length, FY_SYNTAX_KIF, game->terms, term, error);
    if (status != FY_OK)
        *term = NULL;
    return status == FY_MEMORY ? status : FY_OK;
}

/* The game may be in another syntax, so the reply is compared with each legal move as that would be sent. */
static fy_status recognise_move(fy_seat *self, const fy_position *position, size_t role, fy_error *error) {
    const fy_term_vector *legal = &position->legal[role];
    const fy_term *replied, *sent;
    FY_TRY(read_kif(position->game, reply_item(self), &replied, error));
    for (size_t i = 0; replied && !self->move && i < legal->count; i++) {
        fy_text_truncate(&self->message, 0);
        add_term(self, legal->items[i]);
        FY_TRY(read_kif(position->game, fy_slice_of(&self->message), &sent, error));
        self->move = sent == replied ? legal->items[i] : NULL;
    }
    if (!self->move)
        blame_reply(self, "not a legal move");
    return self->message.failed ? fy_out_of_memory(error) : FY_OK;
}

static fy_status think(fy_seat *self, const fy_position *position, size_t role, const fy_budget *budget,
                       fy_decision *choice, fy_error *error) {
    const fy_term_vector *legal = &position->legal[role];
    if (self->player)
        return fy_player_choose(self->player, &position->facts, role, budget, choice, error);
    if (!self->agent || legal->count == 1) {
        choice->best.move = legal->items[fy_random_below(&self->random, (uint32_t)legal->count)];
        return FY_OK;
    }
    return position->game->has_percepts
               ? fy_agent_choose(self->agent, role, &self->knowledge, budget, choice, error)
               : fy_agent_choose_openly(self->agent, role, &position->facts, budget, choice, error);
}

static fy_status play_built_in(fy_seat *self, const fy_match_view *view, size_t role, fy_error *error) {
    double clock = view->clocks.play, asked = fy_wall_seconds();
    fy_budget budget = within(view->budget, clock);
    if (clock == 0)
        budget.deadline = 0; /* Otherwise it would spend the whole match's time on one move. */
    fy_decision choice = {0};
    fy_status status = think(self, view->position, role, &budget, &choice, error);
    double taken = fy_wall_seconds() - asked;
    self->fault = clock > 0 && taken > clock + grace ? FY_LATE : FY_NO_FAULT;
    if (status != FY_OK && !(status == FY_STOPPED && self->agent && self->fault))
        return status;
    if (self->fault) {
        fy_fail(&self->complaint, FY_STOPPED, FY_NOWHERE, "it took %.2f s", taken);
    } else if (!fy_position_allows(view->position, role, choice.best.move)) {
        self->fault = FY_ILLEGAL;
        fy_fail(&self->complaint, FY_INVALID, FY_NOWHERE, "it could not tell its legal moves from what it had seen");
    } else {
        self->move = choice.best.move;
    }
    return FY_OK;
}

fy_status fy_seat_play(fy_seat *seat, const fy_match_view *view, size_t role, fy_error *error) {
    seat->move = NULL;
    if (!seat->remote)
        return play_built_in(seat, view, role, error);
    begin_message(seat, "PLAY", view);
    add_last_move(seat, view);
    FY_TRY(send_message(seat, view->budget, view->clocks.play, error));
    return seat->fault ? FY_OK : recognise_move(seat, view->position, role, error);
}

fy_status fy_seat_finish(fy_seat *seat, const fy_match_view *view, size_t role, fy_error *error) {
    (void)role;
    if (!seat->remote)
        return FY_OK;
    begin_message(seat, view->position->terminal ? "STOP" : "ABORT", view);
    if (view->position->terminal)
        add_last_move(seat, view);
    /* Even when the budget is spent, or the player would be left busy. */
    return send_message(seat, &(fy_budget){.deadline = fy_budget_with_grace(view->budget).deadline}, farewell, error);
}
