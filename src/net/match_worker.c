#include "net/match_worker.h"

#include "base/parallel.h"
#include "net/match_state.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { MAX_WAITING = 1024 };

static const double shortest_clock = 0.2, stop_clock = 0.5;

/* Whichever of the asker and the worker finishes with it last frees it. */
typedef struct request {
    struct request *next;
    fy_message_kind kind;
    fy_text own_move, moves;
    double think_until;

    fy_text reply; /* The best so far. */
    fy_error error;
    bool answered, abandoned;
} request;

struct fy_match_worker {
    const fy_match_worker_options *options;
    fy_text role, rules;
    double start_clock, play_clock;
    pthread_t thread;
    atomic_bool ended, exited;
    atomic_size_t waiting;

    pthread_mutex_t lock; /* Guards the queue, and the results in any request. */
    pthread_cond_t changed;
    request *first, **last;

    /* The thread's own. */
    fy_budget lifetime;
    fy_match_state match;
};

void fy_match_worker_log(const fy_match_worker_options *options, const char *format, ...) {
    if (!options->log)
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    options->log(options->context, line);
}

static void free_request(request *asked) {
    fy_text_free(&asked->own_move);
    fy_text_free(&asked->moves);
    fy_text_free(&asked->reply);
    free(asked);
}

static bool has_ended(void *context) {
    return fy_match_worker_ended(context);
}

static bool is_wanted(void *context) {
    const fy_match_worker *self = context;
    return self->ended || self->waiting > 0;
}

static fy_budget budget_until(fy_match_worker *self, double deadline, bool (*cancelled)(void *)) {
    if (self->options->seconds > 0)
        deadline = FY_MIN(deadline, fy_wall_seconds() + self->options->seconds);
    return (fy_budget){deadline, self->options->memory, cancelled, self, self->options->cap};
}

/* A failure here is met again, and reported, when there is a move to choose. */
static void ponder(fy_match_worker *self, double deadline) {
    fy_match_state *match = &self->match;
    fy_budget budget = budget_until(self, deadline, is_wanted);
    fy_error ignored;
    if (match->broken.status == FY_OK && !fy_budget_spent(&budget))
        fy_match_state_ponder(match, &budget, &ignored);
}

static void offer(fy_match_worker *self, request *asked, const fy_term *move) {
    fy_text text = {0};
    fy_match_state_write_move(&self->match, move, &text);
    pthread_mutex_lock(&self->lock);
    fy_text older = asked->reply;
    if (!text.failed && !asked->abandoned) {
        self->match.sent = move;
        asked->reply = text;
        text = older;
    }
    pthread_mutex_unlock(&self->lock);
    fy_text_free(&text);
}

/* Puts the place of an error in the rules into its message, since the asker has no source to find it in. */
static void locate(const fy_match_state *match, fy_error *error) {
    if (error->span.end == 0)
        return;
    fy_location place = fy_source_locate(&match->source, error->span);
    fy_error cause = *error;
    fy_fail(error, cause.status, FY_NOWHERE, "rules:%u:%u: %s", place.line, place.column, cause.message);
}

static fy_status begin(fy_match_worker *self, request *asked, fy_error *error) {
    fy_message start = {.role = fy_slice_of(&self->role), .rules = fy_slice_of(&self->rules)};
    FY_TRY(fy_match_state_start(&self->match, &start, &self->options->player, &self->lifetime, error));
    ponder(self, asked->think_until);
    return FY_OK;
}

static fy_status play(fy_match_worker *self, request *asked, fy_error *error) {
    fy_match_state *match = &self->match;
    FY_TRY(fy_match_state_advance(match, fy_slice_of(&asked->own_move), fy_slice_of(&asked->moves), error));
    if (!match->blind) {
        FY_TRY(fy_position_require_move(&match->position, match->role, error));
        offer(self, asked, match->position.legal[match->role].items[0]);
    }
    fy_budget budget = budget_until(self, asked->think_until, has_ended);
    fy_decision choice;
    fy_status status = fy_match_state_choose(match, &budget, &choice, error);
    if (status != FY_OK && match->blind)
        return status;
    if (status != FY_OK) {
        locate(match, error);
        fy_match_worker_log(self->options, "ply %zu: the search failed, so any move must do: %s", match->ply,
                            error->message);
        return FY_OK;
    }
    offer(self, asked, choice.best.move);
    if (match->blind ? fy_agent_advice(match->agent)->moves.count > 1 : match->position.legal[match->role].count > 1)
        fy_match_worker_log(self->options, "ply %zu: %s, %s %.0f, work %llu", match->ply, fy_text_string(&asked->reply),
                            choice.best.value.proven ? "proven" : "expecting", choice.best.value.utility,
                            (unsigned long long)choice.work);
    return FY_OK;
}

static fy_status stop(fy_match_worker *self, request *asked, fy_error *error) {
    int goal;
    FY_TRY(fy_match_state_advance(&self->match, fy_slice_of(&asked->own_move), fy_slice_of(&asked->moves), error));
    if (self->match.blind) {
        fy_match_worker_log(self->options, "ply %zu: stopped", self->match.ply);
        return FY_OK;
    }
    FY_TRY(fy_position_goal(&self->match.position, self->match.role, &goal, error));
    fy_match_worker_log(self->options, "ply %zu: stopped, with the goal %d", self->match.ply, goal);
    return FY_OK;
}

/* NULL once the match has ended and the queue is empty. */
static request *take_request(fy_match_worker *self) {
    pthread_mutex_lock(&self->lock);
    while (!self->first && !self->ended)
        pthread_cond_wait(&self->changed, &self->lock);
    request *asked = self->first;
    if (asked) {
        self->first = asked->next;
        self->last = self->first ? self->last : &self->first;
        self->waiting--;
    }
    pthread_mutex_unlock(&self->lock);
    return asked;
}

static void answer(fy_match_worker *self, request *asked) {
    fy_error error = {0};
    if (self->options->seconds > 0) /* For loading the rules and following the moves. */
        self->lifetime.deadline = fy_wall_seconds() + self->options->seconds + FY_GRACE_SECONDS;
    bool idle = self->ended || (asked->kind != FY_START && !self->match.player && !self->match.agent);
    fy_status status = idle                      ? fy_fail(&error, FY_STOPPED, FY_NOWHERE, "the match is not in play")
                       : asked->kind == FY_START ? begin(self, asked, &error)
                       : asked->kind == FY_PLAY  ? play(self, asked, &error)
                                                 : stop(self, asked, &error);
    if (status != FY_OK)
        locate(&self->match, &error);
    error.status = status;
    pthread_mutex_lock(&self->lock);
    if (status != FY_OK && asked->kind == FY_START)
        self->ended = true;
    asked->error = error;
    asked->answered = true;
    bool abandoned = asked->abandoned;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    if (abandoned)
        free_request(asked);
    if (abandoned && status != FY_OK && status != FY_STOPPED)
        fy_match_worker_log(self->options, "found too late to reply: %s", error.message);
}

static void *run(void *context) {
    fy_match_worker *self = context;
    for (request *asked; (asked = take_request(self));) {
        answer(self, asked);
        /* The others have a clock's time to move, and a manager that has vanished is not worth more. */
        if (!self->ended && (self->match.player || self->match.agent))
            ponder(self, fy_wall_seconds() + 2 * self->play_clock);
    }
    fy_match_state_free(&self->match);
    fy_text_free(&self->rules);
#ifdef __GLIBC__
    malloc_trim(0); /* Otherwise each thread's heap stays as large as the largest match that it has seen. */
#endif
    self->exited = true;
    return NULL;
}

static bool start_condition(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return false;
    bool started =
        pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0 && pthread_cond_init(condition, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    return started;
}

static void release(fy_match_worker *self) {
    fy_text_free(&self->role);
    fy_text_free(&self->rules);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

fy_match_worker *fy_match_worker_start(const fy_message *start, const fy_match_worker_options *options) {
    fy_match_worker *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (fy_match_worker){
        .options = options,
        .start_clock = FY_MAX(start->start_clock, shortest_clock),
        .play_clock = FY_MAX(start->play_clock, shortest_clock),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .last = &self->first,
        .lifetime = {.memory = options->memory, .cancelled = has_ended, .context = self, .cap = options->cap}};
    if (!start_condition(&self->changed)) {
        free(self);
        return NULL;
    }
    fy_text_add_bytes(&self->role, start->role.bytes, start->role.length);
    fy_text_add_bytes(&self->rules, start->rules.bytes, start->rules.length);
    if (!self->role.failed && !self->rules.failed && fy_thread_start(&self->thread, run, self))
        return self;
    release(self);
    return NULL;
}

void fy_match_worker_free(fy_match_worker *worker) {
    pthread_join(worker->thread, NULL);
    release(worker);
}

void fy_match_worker_end(fy_match_worker *worker) {
    pthread_mutex_lock(&worker->lock);
    worker->ended = true;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
}

bool fy_match_worker_ended(const fy_match_worker *worker) {
    return worker->ended;
}

bool fy_match_worker_exited(const fy_match_worker *worker) {
    return worker->exited;
}

/* Called with the lock held. */
static fy_status await(fy_match_worker *self, request *asked, double deadline, fy_text *reply, fy_error *error) {
    time_t whole = (time_t)deadline;
    struct timespec until = {whole, (long)((deadline - (double)whole) * 1e9)};
    while (!asked->answered && !self->ended)
        if (pthread_cond_timedwait(&self->changed, &self->lock, &until) == ETIMEDOUT)
            break;
    asked->abandoned = !asked->answered;
    *error = asked->error;
    fy_text_add(reply, fy_text_string(&asked->reply));
    if (error->status == FY_OK && asked->kind == FY_PLAY && asked->reply.length == 0)
        return fy_fail(error, FY_STOPPED, FY_NOWHERE, "the legal moves are not known yet");
    return error->status;
}

fy_status fy_match_worker_ask(fy_match_worker *worker, const fy_message *message, double received, fy_text *reply,
                              fy_error *error) {
    double clock = message->kind == FY_START  ? worker->start_clock
                   : message->kind == FY_PLAY ? worker->play_clock
                                              : stop_clock;
    /* The search ends a margin before the clock does. The first half is for it to return, the rest for the network. */
    double margin = FY_MIN(0.05 + clock / 25, 2.0);
    request *asked = FY_ALLOCATE(request, 1);
    FY_NEED(asked, error);
    *asked = (request){.kind = message->kind, .think_until = received + clock - margin};
    if (message->kind != FY_START) {
        fy_text_add_bytes(&asked->own_move, message->own_move.bytes, message->own_move.length);
        fy_text_add_bytes(&asked->moves, message->moves.bytes, message->moves.length);
    }

    pthread_mutex_lock(&worker->lock);
    fy_status status;
    if (asked->own_move.failed || asked->moves.failed) {
        status = fy_out_of_memory(error);
    } else if (worker->ended || worker->waiting >= MAX_WAITING) {
        status = fy_fail(error, FY_LIMIT, FY_NOWHERE, "the match can take no more messages");
    } else {
        *worker->last = asked;
        worker->last = &asked->next;
        worker->waiting++;
        pthread_cond_broadcast(&worker->changed);
        status = await(worker, asked, received + clock - margin / 2, reply, error);
    }
    bool abandoned = asked->abandoned;
    pthread_mutex_unlock(&worker->lock);
    if (!abandoned)
        free_request(asked);
    return status;
}
