/* A circuit as straight-line code. The code is bit-sliced: a slot is one vector, and bit i of every slot belongs to the
 * game in lane i, so one operation advances a gate in all of them. */
#ifndef FY_KERNEL_CODE_H
#define FY_KERNEL_CODE_H

#include "base/budget.h"
#include "circuit/phases.h"
#include "circuit/report.h"
#include "kernel/function.h"
#include "kernel/isa.h"

typedef enum {
    FY_OP_LOGIC,  /* Writes `function` to `to`. */
    FY_OP_LOOP,   /* Marks where the next repeat goes back to. */
    FY_OP_REPEAT, /* Goes back if its one input is high in any lane. */
    FY_OP_END,    /* Of a routine. */
} fy_op_kind;

typedef struct {
    uint32_t kind : 2, to : 30;
    fy_function function;
} fy_op;

/* The slots that every game has. */
enum {
    FY_SLOT_ZERO = 1, /* So that 0 can mean no slot. */
    FY_SLOT_ONES,
    FY_SLOT_ENDING, /* The lanes whose games have just ended. */
    FY_SLOT_TERMINAL,
    FY_SLOT_ESCAPES, /* One for each cone. */
    FY_SLOT_GOALS = FY_SLOT_ESCAPES + FY_CONE_COUNT,
    FY_TEMPORARY = 1 << 27, /* Numbers from here on are values that have no slot yet. */
};

/* A move is chosen among blocks of rows, and then within one. Fewer rows than a block come in groups. */
enum { FY_BLOCK_ROWS = 16, FY_GROUP_ROWS = 4, FY_SCRATCH_PER_BLOCK = 5 };

/* Routines are known by their place in the code, in which they follow each other. */
typedef uint32_t fy_routine;

/* A role's choice of move. Each row says whether a move is legal, and each pick whether it is played. Past one block,
 * there is a pick for each place in a block and then one for each block: the move played is where two high ones meet.
 */
typedef struct {
    uint32_t first_row, first_pick;
    uint32_t rows; /* None, one, or whole groups; past one block, whole blocks. */
} fy_choice;

/* One step of random play, specialised for a phase. */
typedef struct {
    fy_routine survey;            /* From the facts: terminal, and the rows. */
    fy_routine park;              /* Sets aside, for the lanes that are ending, what their goals depend on. */
    fy_routine advance;           /* From the facts and picks: the next facts, in place. */
    fy_routine score;             /* From what was parked: the goals. */
    fy_choice *choices;           /* By role. */
    uint64_t *fixed, *fixed_high; /* As packed states: the facts that this phase fixes, and those that are true. */
} fy_phase_code;

typedef struct {
    const fy_circuit *circuit;
    fy_isa isa;
    bool interpreted; /* The processor or the system does not allow machine code. */
    /* The most inputs of an operation. With 2, every operation also gives 0 where all of its inputs are 0. */
    unsigned arity;
    FY_VECTOR(fy_op) ops;
    fy_u32_vector entries; /* By routine: its first operation or, once there is machine code, its first byte. */
    void *machine_code;
    size_t machine_code_bytes;

    /* The goals are followed by the rows, so that a survey's results lie together. */
    uint32_t first_row, first_fact, first_start, first_scratch, first_pick, first_temporary, slot_count;
    uint32_t temporaries;

    fy_routine survey;  /* From the facts: terminal, the goals, and a row for every move. */
    fy_routine advance; /* From the facts and a row for every move: the next facts, in place. */
    fy_phase_code phases[FY_MAX_PHASES];
    size_t phase_count;
    size_t step_cost, score_cost; /* Roughly, in operations. */
} fy_code;

/* `circuit` must outlive *code. Free *code whatever the result. */
fy_status fy_code_build(fy_code *code, const fy_circuit *circuit, const fy_phases *phases, fy_isa isa,
                        fy_circuit_report *report, const fy_budget *budget, fy_error *error);
void fy_code_free(fy_code *code);

/* The stages of building. Those that return a bool are false when memory runs out. */
bool fy_lower_general(fy_code *code);
/* `specialised` has had its moves split. `next_values` are the facts of the phase that follows. */
bool fy_lower_phase(fy_code *code, const fy_circuit *specialised, const fy_wire *next_values, fy_phase_code *phase);
bool fy_allocate_slots(fy_code *code);
bool fy_machine_code_allowed(fy_isa isa);
bool fy_emit_machine_code(fy_code *code);
void fy_release_machine_code(fy_code *code);

static inline size_t fy_words_for(size_t bits) {
    return bits ? (bits + 63) / 64 : 1;
}

static inline unsigned fy_bits_for(uint64_t number) {
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

#endif
