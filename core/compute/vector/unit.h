/* The vector unit in the worker. calls.c lists what kernels give it, and unit.c runs the lists on DST. */
#pragma once
#include "core/compute/engine.h"
#include "core/compute/vector/repeats.h"

enum { TTG_REPLAY_WORDS = 32 };

/* A value with its marks. */
struct ttg_kept_vector {
    struct ttg_vu_vector value, marks;
};

/* One processor's side of the unit. */
struct ttg_vector_port {
    struct ttg_listed *entries;
    uint32_t count;
    uint32_t room;       /* for entries that need no other care; 0 before the first */
    uint32_t generation; /* the high half of this list's values */
    uint32_t capacity;
    uint32_t configured; /* a bit for each constant that the list's SFPI sets */

    /* From here on, zeros are what a kernel finds. */
    uint32_t site;
    uint32_t branches; /* levels of v_if that are open */
    uint32_t calls;    /* likewise, of ttk_vector_begin */
    struct ttg_vector_call call;

    struct ttg_repeat_key running;
    uint32_t faces;              /* calls of functions that might be repeated */
    uint32_t running_generation; /* of the list that it began in, or 0 if it does more than list */

    uint32_t argument_count;
    ttk_vector argument_names[TTG_VU_ARGUMENT_COUNT];
    uint32_t argument_entries[TTG_VU_ARGUMENT_COUNT];

    struct ttg_vu_addressing addressing;
    uint32_t offset, offset_section; /* it was set after so many commits, or releases */
    bool has_offset;

    struct ttg_listed replay[TTG_REPLAY_WORDS];
    uint32_t listable; /* a bit for each of those that needs nothing but listing */
    uint32_t recorded; /* likewise, that has been recorded */
    uint32_t next_recorded, left_to_record;
    bool runs_recorded;
    uint32_t last_recording; /* the word that began it */
    struct ttg_vector_call recorder;

    /* SFPI that an init has recorded. Nothing says which instructions it would be, so it is only played whole. */
    struct ttg_listed body[TTG_REPLAY_WORDS];
    uint32_t body_count, body_slots, body_replay;
    uint32_t body_generation; /* of the list that is to become the body, or 0 */

    struct ttg_kept_vector arguments[TTG_VU_ARGUMENT_COUNT]; /* last, since the reset stops here */
};

extern struct ttg_vector_port ttg_vector_ports[TTG_STREAMS];

void ttg_vector_reset(struct ttg_engine *engine);
void ttg_vector_end(struct ttg_engine *engine);

/* Runs the calling processor's list, if it has one, and empties it. */
void ttg_vector_run(struct ttg_engine *engine, bool function_has_ended);

/* Both empty a list without running it. The second takes the calling processor's. */
void ttg_vector_empty(struct ttg_vector_port *port);
void ttg_vector_drop(struct ttg_engine *engine);

void ttg_vector_set_offset(struct ttg_engine *engine, uint32_t rows);
/* The row that the calling processor's instructions count from, after the first of its section. */
uint32_t ttg_vector_row_in_section(const struct ttg_engine *engine);
void ttg_vector_seed(uint32_t seed);

/* A value of an earlier list, or NULL if it was not kept. */
const struct ttg_kept_vector *ttg_vector_recall(ttk_vector name);
