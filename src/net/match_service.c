#include "net/match_service.h"

#include <pthread.h>

/* Loading rules cannot be interrupted, so a match that has ended may hold its thread for a while. */
enum { MAX_MATCHES = 8 };

/* A match whose manager has been silent for this long, beyond its clocks, gives way to a new one. */
static const double patience = 60;

typedef struct {
    fy_match_worker *worker; /* NULL in a free slot. */
    fy_text id;
    double clocks, expiry;
    size_t askers;
} match;

struct fy_match_service {
    fy_match_worker_options options;
    pthread_mutex_t lock; /* Guards the rest. It is never held while waiting. */
    match matches[MAX_MATCHES];
    bool closed;
};

fy_match_service *fy_match_service_new(const fy_match_worker_options *options) {
    fy_match_service *self = malloc(sizeof *self);
    if (self)
        *self = (fy_match_service){.options = *options, .lock = PTHREAD_MUTEX_INITIALIZER};
    return self;
}

static void release(match *slot) {
    if (slot->worker)
        fy_match_worker_free(slot->worker);
    fy_text_free(&slot->id);
    *slot = (match){0};
}

static match *current_match(fy_match_service *self) {
    for (match *each = self->matches; each < self->matches + MAX_MATCHES; each++)
        if (each->worker && !fy_match_worker_ended(each->worker))
            return each;
    return NULL;
}

void fy_match_service_close(fy_match_service *service) {
    pthread_mutex_lock(&service->lock);
    service->closed = true;
    match *current = current_match(service);
    if (current)
        fy_match_worker_end(current->worker);
    pthread_mutex_unlock(&service->lock);
}

void fy_match_service_free(fy_match_service *service) {
    if (!service)
        return;
    fy_match_service_close(service);
    for (size_t i = 0; i < MAX_MATCHES; i++)
        release(&service->matches[i]);
    pthread_mutex_destroy(&service->lock);
    free(service);
}

/* The slot for a new match, or NULL if it is busy. */
static match *vacancy(fy_match_service *self) {
    const match *current = current_match(self);
    if (self->closed || (current && fy_wall_seconds() < current->expiry))
        return NULL;
    match *vacant = NULL;
    for (match *each = self->matches; each < self->matches + MAX_MATCHES; each++) {
        if (each->worker && each->askers == 0 && fy_match_worker_exited(each->worker))
            release(each);
        if (!each->worker)
            vacant = each;
    }
    return vacant;
}

/* Called with the lock held, which it gives up while it waits. */
static fy_status ask(fy_match_service *self, match *asked, const fy_message *message, double received, fy_text *reply,
                     fy_error *error) {
    asked->expiry = received + asked->clocks + patience;
    asked->askers++;
    pthread_mutex_unlock(&self->lock);
    fy_status status = fy_match_worker_ask(asked->worker, message, received, reply, error);
    pthread_mutex_lock(&self->lock);
    asked->askers--;
    return status;
}

static int shown(fy_slice slice) {
    return (int)FY_MIN(slice.length, (size_t)80);
}

static fy_status start(fy_match_service *self, match *slot, const fy_message *message, double received, fy_text *reply,
                       fy_error *error) {
    match *forsaken = current_match(self);
    if (forsaken)
        fy_match_worker_end(forsaken->worker);
    fy_text_add_bytes(&slot->id, message->id.bytes, message->id.length);
    slot->clocks = message->start_clock + 2 * message->play_clock;
    slot->worker = slot->id.failed ? NULL : fy_match_worker_start(message, &self->options);
    if (!slot->worker) {
        release(slot);
        return fy_out_of_memory(error);
    }
    fy_match_worker_log(&self->options, "match %.*s: playing %.*s, with %g s to start and %g s a move",
                        shown(message->id), message->id.bytes, shown(message->role), message->role.bytes,
                        message->start_clock, message->play_clock);
    FY_TRY(ask(self, slot, message, received, reply, error));
    fy_text_add(reply, "ready");
    return FY_OK;
}

static fy_status continue_match(fy_match_service *self, match *current, const fy_message *message, double received,
                                fy_text *reply, fy_error *error) {
    if (message->kind == FY_PLAY)
        return ask(self, current, message, received, reply, error);
    /* The manager's word ends a match, even if the last moves make no sense. */
    if (message->kind == FY_STOP && ask(self, current, message, received, reply, error) != FY_OK)
        fy_match_worker_log(&self->options, "stopped, though %s", error->message);
    if (message->kind == FY_ABORT)
        fy_match_worker_log(&self->options, "aborted");
    fy_match_worker_end(current->worker);
    fy_text_add(reply, message->kind == FY_STOP ? "done" : "aborted");
    return FY_OK;
}

static fy_status dispatch(fy_match_service *self, const fy_message *message, double received, fy_text *reply,
                          fy_error *error) {
    static const struct {
        const char *available, *busy;
    } statuses[] = {
        [FY_INFO] = {"((name ferry) (status available))", "((name ferry) (status busy))"},
        [FY_PING] = {"ready", "nil"},
        [FY_PREVIEW] = {"ready", "busy"},
    };
    match *vacant = vacancy(self), *current = current_match(self);
    if (message->kind < FY_COUNT(statuses))
        fy_text_add(reply, vacant ? statuses[message->kind].available : statuses[message->kind].busy);
    else if (message->kind == FY_START && vacant)
        return start(self, vacant, message, received, reply, error);
    else if (message->kind != FY_START && current && fy_slice_equals(fy_slice_of(&current->id), message->id))
        return continue_match(self, current, message, received, reply, error);
    else
        fy_text_add(reply, "busy");
    return FY_OK;
}

static void write_error(fy_text *reply, const fy_error *error) {
    fy_text_truncate(reply, 0);
    fy_text_add(reply, "(error \"");
    for (const char *at = error->message; *at; at++)
        fy_text_add_char(reply, (char)(*at == '"' ? '\'' : *at >= ' ' && *at <= '~' ? *at : '?'));
    fy_text_add(reply, "\")");
}

fy_status fy_match_service_answer(fy_match_service *service, fy_slice text, double received, fy_text *reply) {
    fy_message message;
    fy_error error;
    fy_status status = fy_message_read(text, &message, &error);
    if (status == FY_OK) {
        pthread_mutex_lock(&service->lock);
        status = dispatch(service, &message, received, reply, &error);
        pthread_mutex_unlock(&service->lock);
    }
    if (status != FY_OK) {
        fy_match_worker_log(&service->options, "refused a message: %s", error.message);
        write_error(reply, &error);
    }
    return status;
}
