/* The instructions and SFPI operations that a processor has given the vector unit, and that have yet to run. */
#pragma once
#include "chip/vector_unit/builder.h"
#include "ttk/vector.h"

/* What an entry may be, besides a ttk_sfpi_operation. */
enum {
    TTG_LISTED_WORD = TTK_SFPI_OPERATIONS,
    TTG_LISTED_ASSIGNMENT, /* of b to a variable that held a */
    TTG_LISTED_ARGUMENT,   /* the result of an earlier list, in that cell of the machine */
};

/* The bit of a code which says that operand 0 is an entry's number, and not a word. Those of 1 and 2 follow. */
enum { TTG_LISTED_REFERENCE = 1 << 24 };

struct ttg_listed {
    uint32_t code; /* as ttk_sfpi takes it */
    uint32_t operands[3];
};

/* All that a translation depends on. */
struct ttg_vector_source {
    struct ttg_vu_state state;
    bool whole; /* its function has returned, so that few of its values can still be wanted */
    uint32_t count;
    struct ttg_listed *entries;
};

enum { TTG_MOST_RESULTS = 144 };

struct ttg_translation {
    struct ttg_vu_program program;
    struct ttg_vu_state state; /* afterwards */
    struct ttg_vu_summary summary;
    /* The entries whose values are kept, in case a variable still holds one. */
    uint32_t result_count, results[TTG_MOST_RESULTS];
    /* SFPI's vectors at their most, without constants and with them, and the registers that it names for itself. */
    uint32_t most_alive, most_registers, named_registers;
};

/* Compiles a list as the chip's compiler would. Returns 0, what ttg_vu_schedule does, or -ENOTSUP with `*refusal`
 * naming what is not modelled. */
int ttg_vector_translate(const struct ttg_vector_source *source, struct ttg_translation *translation,
                         const char **refusal);

/* The same, from a cache that lasts as long as the worker. The result is good until the next call. */
int ttg_vector_find(const struct ttg_vector_source *source, const struct ttg_translation **translation,
                    const char **refusal);
