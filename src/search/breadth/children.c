/* Encoded states go straight through the kernel, so that only a few words of each are transposed. Whatever is out of
 * the ordinary there, such as an ending, is put to the engine's machine, as is every state that is not encoded. */
#include "search/breadth/children.h"

#include "game/backend.h"
#include "search/breadth/visited.h"
#include "search/core/ambiguity.h"

#define MET_MARK ((uint64_t)1 << 63) /* On an arrival. */

void fy_tally_add(fy_tally *tally, const fy_tally *next) {
    if (next->best > 0 && (tally->best == 0 || next->goal > tally->goal)) {
        tally->best = tally->states + next->best;
        tally->goal = next->goal;
        tally->arrival = next->arrival;
    }
    if (next->met > 0 && tally->met == 0) {
        tally->met = tally->states + next->met;
        tally->meeting = next->meeting;
    }
    tally->edges += next->edges;
    tally->states += next->states;
    tally->open += next->open;
    tally->lost += next->lost;
    tally->ambiguous |= next->ambiguous;
}

void fy_children_free(fy_children *children) {
    fy_machine_free(children->expander.machine);
    fy_expander_free(&children->expander);
    fy_lanes_close(&children->lanes);
    fy_reducer_free(children->reducer);
    fy_lost_judge_free(&children->judge);
    free(children->states.items);
    free(children->arrivals.items);
    free(children->places.items);
    free(children->keys.items);
    free(children->whole.items);
    free(children->rows.items);
    free(children->open.items);
}

size_t fy_child_bytes(const fy_space *space) {
    return (space->state_words + 2 * space->key_words + 3) * sizeof(uint64_t);
}

static fy_status check_budget(const fy_children *self, fy_error *error) {
    size_t bytes = self->count * fy_child_bytes(self->space) + fy_engine_bytes(self->space->engine);
    FY_TRY(fy_budget_check(self->budget, error));
    return fy_budget_check_memory(self->budget, bytes, error);
}

/* The fields, and in between the reducer's work, lie beyond the slots of the engine's own code. */
static uint32_t first_field_slot(const fy_children *self) {
    return fy_engine_code(self->space->engine)->slot_count;
}

static bool open_lanes(fy_children *self) {
    const fy_space *space = self->space;
    self->code = *fy_engine_code(space->engine);
    self->code.slot_count +=
        FY_MAX(FY_MAX(space->states.bits, space->keys.bits) + 1, (uint32_t)fy_reducer_slots(&space->symmetry));
    if (!fy_lanes_open(&self->lanes, &self->code, 0))
        return false;
    return space->symmetry.order <= 1 ||
           (self->reducer = fy_reducer_within(&space->symmetry, &self->lanes, first_field_slot(self)));
}

static fy_status prepare(fy_children *self, fy_error *error) {
    self->count = 0;
    self->tally = (fy_tally){0};
    if (self->expander.machine)
        return FY_OK;
    self->expander.engine = self->space->engine;
    FY_NEED(!self->space->encoded || open_lanes(self), error);
    FY_NEED(self->expander.machine = fy_machine_new(self->space->engine, 0, self->budget), error);
    return FY_OK;
}

static bool make_room(fy_children *self, size_t count) {
    const fy_space *space = self->space;
    return FY_RESIZE(&self->states, count * space->state_words) && FY_RESIZE(&self->arrivals, count) &&
           (!fy_space_merges(space) || FY_RESIZE(&self->keys, count * space->key_words));
}

/* Adds children that are as the engine packs them, but not their arrivals. */
static fy_status add_plain(fy_children *self, const uint64_t *states, size_t count, fy_error *error) {
    const fy_space *space = self->space;
    size_t first = self->count * space->state_words;
    FY_NEED(make_room(self, self->count += count), error);
    if (count == 0)
        return FY_OK;
    memcpy(self->states.items + first, states, count * space->state_words * sizeof *states);
    return fy_space_merges(space) ? fy_merged_keys(&space->relevant, states, count, self->keys.items + first, error)
                                  : FY_OK;
}

static fy_status play_on_machine(fy_children *self, const uint64_t *parents, size_t count, size_t first,
                                 fy_error *error) {
    fy_expander *expander = &self->expander;
    FY_TRY(fy_expander_begin(expander, parents, count, error));
    while (!fy_expander_done(expander)) {
        size_t edge = self->count;
        FY_TRY(check_budget(self, error));
        FY_TRY(fy_expander_next(expander, error));
        FY_TRY(add_plain(self, expander->children.items, expander->count, error));
        for (size_t i = 0; i < expander->count; i++)
            self->arrivals.items[edge++] = fy_arrival_by(first + expander->parents.items[i], expander->moves.items[i]);
    }
    return FY_OK;
}

static size_t in_lanes(const fy_children *self, size_t count) {
    return FY_MIN(count, self->lanes.kernel->lanes);
}

static fy_packing whole_states(const fy_children *self, size_t count) {
    const fy_engine *engine = self->space->engine;
    return (fy_packing){engine->state_words, count, self->code.first_fact, (uint32_t)engine->circuit->facts.count};
}

static fy_packing encoded_states(const fy_children *self, const fy_encoding *encoding, size_t count) {
    return (fy_packing){fy_words_for(encoding->bits), count, first_field_slot(self), encoding->bits};
}

static void load_states(const fy_children *self, const uint64_t *states, const uint32_t *picks, size_t count) {
    const fy_lanes *lanes = &self->lanes;
    lanes->kernel->load(lanes, encoded_states(self, &self->space->states, count), states, picks);
    lanes->kernel->decode(lanes, &self->space->states.fields, first_field_slot(self));
}

/* Replaces `whole` by some of the states, as the engine packs them. */
static bool decode_states(fy_children *self, const uint64_t *states, const uint32_t *picks, size_t count) {
    size_t words = self->space->engine->state_words;
    if (!FY_RESIZE(&self->whole, (count + 1) * words))
        return false;
    for (size_t done = 0, batch; (batch = in_lanes(self, count - done)) > 0; done += batch) {
        load_states(self, states, picks + done, batch);
        self->lanes.kernel->store(&self->lanes, whole_states(self, batch), self->whole.items + done * words);
    }
    return true;
}

/* The first lane in which a slot is high, or `count` if there is none before that. */
static size_t first_high(const fy_children *self, size_t slot, size_t count) {
    const uint64_t *words = fy_slot_words(&self->lanes, slot);
    for (size_t word = 0; 64 * word < count; word++)
        if (words[word])
            return FY_MIN(64 * word + (size_t)__builtin_ctzll(words[word]), count);
    return count;
}

static fy_status store_encoded(fy_children *self, const fy_encoding *encoding, size_t count, uint64_t *records,
                               fy_error *error) {
    const fy_lanes *lanes = &self->lanes;
    lanes->kernel->encode(lanes, &encoding->fields, first_field_slot(self));
    lanes->kernel->store(lanes, encoded_states(self, encoding, count), records);
    size_t lane = first_high(self, first_field_slot(self) + encoding->bits, count);
    if (lane == count)
        return FY_OK;
    fy_packing whole = whole_states(self, lane + 1);
    FY_NEED(FY_RESIZE(&self->whole, whole.count * whole.words), error);
    lanes->kernel->store(lanes, whole, self->whole.items);
    memmove(self->whole.items, self->whole.items + lane * whole.words, whole.words * sizeof(uint64_t));
    self->misfit = true;
    return fy_escaped(error);
}

/* Takes children from the lanes, with their keys. */
static fy_status store_children(fy_children *self, size_t first, size_t count, fy_error *error) {
    const fy_space *space = self->space;
    FY_TRY(store_encoded(self, &space->states, count, self->states.items + first * space->state_words, error));
    if (!fy_space_merges(space))
        return FY_OK;
    if (self->reducer)
        fy_reduce_lanes(self->reducer);
    return store_encoded(self, &space->keys, count, self->keys.items + first * space->key_words, error);
}

/* Fills `arrivals`, and `places` with the parents. */
static fy_status list_edges(fy_children *self, const uint64_t *parents, size_t count, size_t first, fy_error *error) {
    const fy_lanes *lanes = &self->lanes;
    uint32_t moves = (uint32_t)self->code.circuit->moves.count;
    fy_packing rows = {fy_words_for(moves), 0, self->code.first_row, moves};
    FY_NEED(FY_RESERVE(&self->rows, rows.words * lanes->kernel->lanes), error);
    for (size_t done = 0; (rows.count = in_lanes(self, count - done)) > 0; done += rows.count) {
        load_states(self, parents + done * self->space->state_words, NULL, rows.count);
        lanes->kernel->run(lanes, self->code.survey);
        lanes->kernel->store(lanes, rows, self->rows.items);
        size_t edge = self->count;
        for (size_t lane = 0; lane < rows.count; lane++) {
            FY_NEED(FY_RESERVE(&self->places, edge + moves) && FY_RESERVE(&self->arrivals, edge + moves), error);
            for (uint32_t word = 0; word < rows.words; word++)
                for (uint64_t rest = self->rows.items[lane * rows.words + word]; rest; rest &= rest - 1, edge++) {
                    fy_move move = 64 * word + (fy_move)__builtin_ctzll(rest);
                    self->places.items[edge] = (uint32_t)(done + lane);
                    self->arrivals.items[edge] = fy_arrival_by(first + done + lane, move);
                }
        }
        self->count = edge;
        FY_TRY(check_budget(self, error));
    }
    return FY_OK;
}

/* The machine knows whether it was a rule's error or the horizon. */
static fy_status explain_escape(fy_children *self, const uint64_t *parents, size_t edge, fy_error *error) {
    FY_NEED(decode_states(self, parents, self->places.items + edge, 1), error);
    fy_move move = (fy_move)self->arrivals.items[edge];
    uint64_t *child = self->whole.items + self->space->engine->state_words;
    FY_TRY(fy_machine_advance(self->expander.machine, self->whole.items, &move, 1, child, error));
    return fy_escaped(error);
}

static fy_status play_in_lanes(fy_children *self, const uint64_t *parents, fy_error *error) {
    const fy_lanes *lanes = &self->lanes;
    size_t row_words = lanes->kernel->lanes / 64;
    uint64_t *rows = fy_slot_words(lanes, self->code.first_row);
    FY_NEED(make_room(self, self->count), error);
    for (size_t done = 0, batch; (batch = in_lanes(self, self->count - done)) > 0; done += batch) {
        const uint64_t *arrivals = self->arrivals.items + done;
        memset(rows, 0, self->code.circuit->moves.count * row_words * sizeof *rows);
        for (size_t lane = 0; lane < batch; lane++)
            fy_set_bit(rows + (fy_move)arrivals[lane] * row_words, lane);
        load_states(self, parents, self->places.items + done, batch);
        lanes->kernel->run(lanes, self->code.advance);
        size_t escaped = first_high(self, FY_SLOT_ESCAPES + FY_CONE_NEXT, batch);
        if (escaped < batch)
            return explain_escape(self, parents, done + escaped, error);
        FY_TRY(store_children(self, done, batch, error));
    }
    return FY_OK;
}

fy_status fy_children_of(fy_children *children, const uint64_t *parents, size_t count, size_t first, fy_error *error) {
    FY_TRY(prepare(children, error));
    if (children->space->encoded) {
        FY_TRY(list_edges(children, parents, count, first, error));
        FY_TRY(play_in_lanes(children, parents, error));
    } else {
        FY_TRY(play_on_machine(children, parents, count, first, error));
    }
    children->tally.edges = children->count;
    return FY_OK;
}

fy_status fy_children_begin(fy_children *children, const uint64_t *roots, size_t count, fy_error *error) {
    FY_TRY(prepare(children, error));
    FY_NEED(make_room(children, count), error);
    for (size_t i = 0; i < count; i++)
        children->arrivals.items[i] = fy_arrival_by(i, 0);
    if (!children->space->encoded)
        return add_plain(children, roots, count, error);
    children->count = count;
    for (size_t done = 0, batch; (batch = in_lanes(children, count - done)) > 0; done += batch) {
        fy_packing whole = whole_states(children, batch);
        children->lanes.kernel->load(&children->lanes, whole, roots + done * whole.words, NULL);
        FY_TRY(store_children(children, done, batch, error));
    }
    return FY_OK;
}

fy_status fy_children_copy(fy_children *children, const uint64_t *states, size_t count, fy_error *error) {
    FY_TRY(prepare(children, error));
    FY_NEED(make_room(children, children->count = count), error);
    for (size_t done = 0, batch; (batch = in_lanes(children, count - done)) > 0; done += batch) {
        load_states(children, states + done * children->space->state_words, NULL, batch);
        FY_TRY(store_children(children, done, batch, error));
    }
    return fy_budget_check(children->budget, error);
}

static void keep_only(fy_children *self, const uint8_t *wanted) {
    size_t words = self->space->state_words, count = self->count, kept = 0;
    uint64_t *states = self->states.items, *arrivals = self->arrivals.items;
    for (size_t i = 0; i < count;
         kept += wanted[i++] & 1) { /* Copying all is cheaper than a branch that may go wrong. */
        for (size_t word = 0; word < words; word++)
            states[kept * words + word] = states[i * words + word];
        arrivals[kept] = arrivals[i];
    }
    self->count = kept;
}

/* After a survey: says which of the children in the lanes are open, and adds to `places` those that are unusual. */
static bool read_survey(fy_children *self, size_t first, size_t count) {
    const fy_lanes *lanes = &self->lanes;
    const uint64_t *rows = fy_slot_words(lanes, self->code.first_row);
    size_t row_words = lanes->kernel->lanes / 64, moves = self->code.circuit->moves.count;
    for (size_t word = 0; 64 * word < count; word++) {
        uint64_t has_move = 0, unusual = fy_slot_words(lanes, FY_SLOT_TERMINAL)[word] |
                                         fy_slot_words(lanes, FY_SLOT_ESCAPES + FY_CONE_LEGAL)[word];
        for (size_t move = 0; move < moves; move++)
            has_move |= rows[move * row_words + word];
        bool *open = self->open.items + first + 64 * word;
        for (size_t lane = 0, end = FY_MIN(count - 64 * word, 64); lane < end; lane++) {
            open[lane] = (has_move & ~unusual) >> lane & 1;
            if (unusual >> lane & 1 && !FY_PUSH(&self->places, (uint32_t)(first + 64 * word + lane)))
                return false;
        }
    }
    return true;
}

static bool close_lost(fy_children *self, const fy_lost *lost, size_t first, size_t count) {
    fy_packing whole = whole_states(self, count);
    if (!FY_RESIZE(&self->whole, count * whole.words))
        return false;
    self->lanes.kernel->store(&self->lanes, whole, self->whole.items);
    bool *open = self->open.items + first;
    for (size_t lane = 0; lane < count; lane++)
        self->tally.lost += open[lane];
    if (!fy_close_lost(lost, &self->judge, self->whole.items, count, open))
        return false;
    for (size_t lane = 0; lane < count; lane++)
        self->tally.lost -= open[lane];
    return true;
}

/* Leaves in `places` and `whole` the children that the machine must look at. */
static bool survey_in_lanes(fy_children *self, const fy_lost *lost) {
    for (size_t done = 0, batch; (batch = in_lanes(self, self->count - done)) > 0; done += batch) {
        load_states(self, self->states.items + done * self->space->state_words, NULL, batch);
        self->lanes.kernel->run(&self->lanes, self->code.survey);
        if (!read_survey(self, done, batch) || (lost && !close_lost(self, lost, done, batch)))
            return false;
    }
    return decode_states(self, self->states.items, self->places.items, self->places.count);
}

/* `whole` has the children that `places` lists. */
static fy_status survey_on_machine(fy_children *self, const uint64_t *whole, fy_error *error) {
    fy_survey *survey = &self->expander.survey;
    fy_tally *tally = &self->tally;
    FY_TRY(fy_machine_survey(self->expander.machine, whole, self->places.count, survey, error));
    if (!self->tolerant)
        FY_TRY(fy_refuse_ambiguous_in(self->space->engine, whole, survey, error));
    tally->ambiguous = fy_has_ambiguous(survey);
    for (size_t i = 0; i < self->places.count; i++) {
        uint32_t child = self->places.items[i];
        self->open.items[child] = survey->first_move.items[i] < survey->first_move.items[i + 1];
        if (survey->terminal.items[i] && (tally->best == 0 || survey->goals.items[i] > tally->goal)) {
            tally->best = child + 1;
            tally->goal = survey->goals.items[i];
            tally->arrival = self->arrivals.items[child];
        }
    }
    return FY_OK;
}

static bool mark_meetings(fy_children *self, const uint8_t *verdicts) {
    bool any = memchr(verdicts, FY_KEY_MET, self->count);
    for (size_t i = 0; any && i < self->count; i++)
        self->arrivals.items[i] |= verdicts[i] == FY_KEY_MET ? MET_MARK : 0;
    return any;
}

/* Both sides may come to one ending, but no line goes on from there. */
static void find_meeting(fy_children *self) {
    self->tally.arrival &= ~MET_MARK;
    for (size_t i = self->count; i-- > 0;)
        if (self->open.items[i] && self->arrivals.items[i] & MET_MARK) {
            self->tally.met = i + 1;
            self->tally.meeting = self->arrivals.items[i] & ~MET_MARK;
        }
}

fy_status fy_children_sift(fy_children *children, const uint8_t *verdicts, const fy_lost *lost, fy_error *error) {
    bool encoded = children->space->encoded, meets = verdicts && mark_meetings(children, verdicts);
    if (verdicts)
        keep_only(children, verdicts);
    children->tally.states = children->count;
    children->places.count = 0;
    FY_NEED(FY_RESIZE(&children->open, children->count), error);
    FY_NEED(!encoded || survey_in_lanes(children, lost), error);
    while (!encoded && children->places.count < children->count)
        FY_NEED(FY_PUSH(&children->places, (uint32_t)children->places.count), error);
    if (children->places.count > 0)
        FY_TRY(survey_on_machine(children, encoded ? children->whole.items : children->states.items, error));
    if (meets)
        find_meeting(children);
    if (memchr(children->open.items, false, children->count))
        keep_only(children, (const uint8_t *)children->open.items);
    children->tally.open = children->count;
    return FY_OK;
}
