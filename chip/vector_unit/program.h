/* A stretch of the vector unit's work, ready to run as often as it is wanted.
 *
 * Nothing in the unit branches on data, so counters, addresses and the flag stack are settled when the instructions are
 * translated (builder.h). What is left is a graph of pure operations, whose like operations run together. */
#pragma once
#include <stdalign.h>

#include "chip/vector_unit/operations.h"

struct ttg_vu_vector {
    alignas(64) uint32_t lanes[TTG_VU_LANES];
};

/* The first cells of a machine are what lasts from one program to the next. L0 to L15 come first. */
enum {
    TTG_VU_WRITABLE = 8,
    TTG_VU_FIRST_PROGRAMMABLE = 11,
    TTG_VU_LANE_NUMBERS = 15,
    TTG_VU_REGISTERS = 16,
    TTG_VU_FLAGS = TTG_VU_REGISTERS,
    TTG_VU_RANDOM,
    TTG_VU_STACK,
    TTG_VU_STACK_DEPTH = 32, /* the chip has 8, but SFPI's compiler needs no level for a v_elseif */
    TTG_VU_ARGUMENTS = TTG_VU_STACK + TTG_VU_STACK_DEPTH, /* the caller's to fill */
    TTG_VU_ARGUMENT_COUNT = 32,
    TTG_VU_LASTING = TTG_VU_ARGUMENTS + TTG_VU_ARGUMENT_COUNT,
    TTG_VU_CELLS = 8192,
};

/* DST is 1024 rows of 16 cells of 16 bits. A row of 32-bit words takes two of those, eight apart. */
enum { TTG_VU_ROWS = 1024, TTG_VU_SLOT_ROWS = 64 };

/* How an access meets the words of struct ttg_tile. */
enum ttg_vu_view {
    TTG_VU_AS_STORED,
    TTG_VU_HALF_OF_WORD, /* 16 bits of a 32-bit DST */
    TTG_VU_HIGH_CELL,    /* 32 bits of a 16-bit DST are these two */
    TTG_VU_LOW_CELL,
    TTG_VU_VIEWS
};

/* The even or the odd columns of four rows. */
struct ttg_vu_place {
    uint16_t address; /* beyond the offset; bit 1 chooses the odd columns */
    uint8_t view;
    bool written;
    bool read; /* for a value that the program goes on to store */
};

/* The first of a place's rows, counted in rows of struct ttg_tile. `offset` is a multiple of 16. */
uint32_t ttg_vu_row(struct ttg_vu_place place, uint32_t offset, bool wide);

/* One operation on one vector, by cells. A constant's immediate is in b and c, a load's place in a and a store's in
 * `out`, which is never one of the operands. */
struct ttg_vu_task {
    uint16_t out, a, b, c;
};

/* So many tasks of one operation. */
struct ttg_vu_step {
    uint16_t operation, count;
};

struct ttg_vu_program {
    struct ttg_vu_step *steps;
    struct ttg_vu_task *tasks;
    struct ttg_vu_place *places;
    struct ttg_vu_task *updates; /* at the end, a lasting cell `out` takes the value of a */
    uint16_t *results;           /* the cells of the values that were asked for */
    uint32_t step_count, task_count, place_count, update_count;
};

enum { TTG_VU_PLACES = TTG_VU_ROWS / 2 * TTG_VU_VIEWS };

struct ttg_vu_machine {
    struct ttg_vu_vector cells[TTG_VU_CELLS];
    uint32_t *rows[TTG_VU_PLACES]; /* the caller's to set, for each place of the program */
    enum ttg_mad_kind kind;
};

/* There is one for each instruction set (ttg_tile_math.vector_steps), and all give the same bits. */
typedef void ttg_vu_steps_fn(struct ttg_vu_machine *machine, const struct ttg_vu_program *program);

/* Gives the lasting cells the values that a kernel finds. */
void ttg_vu_reset(struct ttg_vu_machine *machine, enum ttg_mad_kind kind);
void ttg_vu_seed(struct ttg_vu_machine *machine, uint32_t seed);

void ttg_vu_run(struct ttg_vu_machine *machine, const struct ttg_vu_program *program, ttg_vu_steps_fn *steps);

/* The same, while a second machine follows which lanes depend on a marked one. Its words are marks, and 0 is none. */
void ttg_vu_run_marked(struct ttg_vu_machine *machine, struct ttg_vu_machine *marks,
                       const struct ttg_vu_program *program, ttg_vu_steps_fn *steps);

void ttg_vu_program_free(struct ttg_vu_program *program);
