#include "eval/fact_index.h"

#include "syntax/pattern.h"

/* Where facts never recur, as when one holds a whole board, the index starts afresh while it still fits the cache. */
enum { MOST_BYTES = 2 << 20 };

/* An answer that a fact gives. It is linked to its call, once however many facts give it, while it holds always. */
typedef struct membership {
    fy_row *call, *answer;
    struct membership *next;
} membership;

typedef struct fy_seen_fact {
    const fy_term *row; /* true(Fact). */
    membership *memberships;
    size_t tried; /* How many of the procedures it has been matched with. */
} seen_fact;

static void link_answer(const membership *member) {
    if (member->answer->condition == FY_ALWAYS)
        return;
    member->answer->condition = FY_ALWAYS;
    member->answer->next = NULL;
    fy_row_adopt(member->call, member->answer);
}

static void unlink_all(fy_fact_index *index) {
    for (size_t i = 0; i < index->current.count; i++) {
        for (const membership *member = index->current.items[i]->memberships; member; member = member->next) {
            member->call->first = member->call->last = NULL;
            member->answer->condition = FY_NEVER;
        }
    }
    index->current.count = 0;
}

static bool try_procedure(fy_fact_index *index, seen_fact *fact, const fy_procedure *procedure,
                          const fy_term **values) {
    const fy_term **picked = values + procedure->slot_count;
    memset((void *)values, 0, procedure->slot_count * sizeof(const fy_term *));
    if (!fy_match(procedure->pattern, fact->row, values))
        return true;
    bool is_new;
    for (uint32_t i = 0; i < procedure->input_count; i++)
        picked[i] = values[procedure->inputs[i]];
    fy_row *call = fy_table_insert(&index->table, procedure, picked, procedure->input_count, &is_new), *answer = NULL;
    for (uint32_t i = 0; i < procedure->output_count; i++)
        picked[i] = values[procedure->outputs[i]];
    if (call && procedure->input_count + procedure->output_count < procedure->slot_count) /* Others may give it too. */
        answer = fy_table_insert(&index->table, call, picked, procedure->output_count, &is_new);
    else if (call)
        answer = fy_table_loose_row(&index->table, picked, procedure->output_count);
    membership *member = answer ? fy_arena_take(&index->table.arena, sizeof *member) : NULL;
    if (!member)
        return false;
    *member = (membership){call, answer, fact->memberships};
    link_answer(fact->memberships = member);
    return true;
}

static bool catch_up(fy_fact_index *index, seen_fact *fact, const fy_term **scratch) {
    for (; fact->tried < index->procedures.count; fact->tried++)
        if (!try_procedure(index, fact, index->procedures.items[fact->tried], scratch))
            return false;
    return true;
}

static seen_fact *see(fy_fact_index *index, const fy_program *program, const fy_term *term) {
    fy_map_entry *entry = fy_map_find(&index->seen, FY_KEY(term));
    if (entry)
        return entry->pointer;
    seen_fact *fact = FY_NEW(&index->table.arena, seen_fact, 1);
    if (!fact || !(fact->row = fy_compound(program->terms, program->keywords[FY_TRUE]->name, 1, &term)) ||
        !(entry = fy_map_insert(&index->seen, FY_KEY(term))))
        return NULL;
    return entry->pointer = fact;
}

bool fy_fact_index_set(fy_fact_index *index, const fy_program *program, const fy_term *const *facts, size_t count,
                       fy_term_vector *rows, const fy_term **scratch) {
    unlink_all(index);
    if (index->table.arena.bytes > MOST_BYTES + 1024 * count) {
        fy_table_clear(&index->table);
        fy_map_clear(&index->seen);
    }
    rows->count = 0;
    if (!FY_RESERVE(rows, count) || !FY_RESERVE(&index->current, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        seen_fact *fact = see(index, program, facts[i]);
        if (fact) {
            index->current.items[index->current.count++] = fact;
            rows->items[i] = fact->row;
            for (const membership *member = fact->memberships; member; member = member->next)
                link_answer(member);
        }
        if (!fact || !catch_up(index, fact, scratch)) {
            unlink_all(index);
            return false;
        }
    }
    rows->count = count;
    return true;
}

bool fy_fact_index_serve(fy_fact_index *index, fy_procedure *procedure, const fy_term **scratch) {
    size_t place = 0; /* It is there already if memory ran out the last time. */
    while (place < index->procedures.count && index->procedures.items[place] != procedure)
        place++;
    if (place == index->procedures.count && !FY_PUSH(&index->procedures, procedure))
        return false;
    for (size_t i = 0; i < index->current.count; i++)
        if (!catch_up(index, index->current.items[i], scratch))
            return false;
    procedure->indexed_at = FY_ALWAYS_INDEXED;
    return true;
}

size_t fy_fact_index_bytes(const fy_fact_index *index) {
    return fy_table_bytes(&index->table) + index->seen.capacity * sizeof(fy_map_entry);
}

void fy_fact_index_free(fy_fact_index *index) {
    fy_table_free(&index->table);
    fy_map_free(&index->seen);
    free((void *)index->procedures.items);
    free((void *)index->current.items);
    *index = (fy_fact_index){0};
}
