/* What the checks remember of a compute kernel. It is a part of the engine's state, and is reset with it. */
#pragma once
#include "chip/finite.h"
#include "chip/math/tile_math.h"

/* Registers with marks are numbered by the slots of all of DST, and then these. What is unpacked to the last two enters
 * arithmetic. */
enum { TTG_SHADOW_SPARE = TTG_DST_SLOTS, TTG_SHADOW_SRCA, TTG_SHADOW_SRCB, TTG_SHADOW_REGISTERS };

/* One mark for each column. */
struct ttg_lane_marks {
    uint32_t marks[TTG_TILE_SIDE];
};

/* How often each line has met one kind of rounding. Lines beyond the first TTG_TALLY_SITES are not counted. */
enum { TTG_TALLY_SITES = 64 };
struct ttg_tally {
    struct ttg_tally_entry {
        uint32_t site, subject; /* a CB or an SFPU function */
        uint64_t tiles;
    } entries[TTG_TALLY_SITES];
};

/* The last pack over the byte at a multiple of TTG_PACK_SPACING. Even the smallest full tile covers one. */
enum { TTG_PACK_SPACING = 512, TTG_PACK_RECORDS = (2 << 20) / TTG_PACK_SPACING };
struct ttg_pack_record {
    uint32_t site;   /* 0 if there was none */
    uint32_t pushed; /* pages of its CB by then */
    uint8_t format, cb;
    bool unread_sum;
    bool unread_term; /* a plain pack, which may be the first term of a sum */
    bool product;     /* of a matmul */
};

/* A call of an SFPU function or of its init. Instructions outside any have no name. */
struct ttg_vector_call {
    uint32_t site;
    const char *name; /* as ttk_vector_begin takes it */
    bool is_init;
};

enum ttg_vector_variant { TTG_ANY_VARIANT, TTG_ACCURATE, TTG_APPROXIMATE, TTG_UNCLAMPED };
enum ttg_vector_state_kind { TTG_KEEPS_NOTHING, TTG_KEEPS_STATISTICS, TTG_KEEPS_CARRY };

/* What a call's name says. A function and its init share a stem, such as "exp". */
struct ttg_vector_identity {
    const char *name, *stem;
    int length; /* of the stem */
    enum ttg_vector_variant variant;
    enum ttg_vector_state_kind keeps; /* in registers, from call to call */
    const struct ttg_vector_function *known;
};

struct ttg_vector_register {
    struct ttg_vector_call writer;
    uint32_t value; /* of its first lane */
    bool scratch;   /* on the chip, the writer's code has left a temporary there */
    bool by_table;  /* the writer is an init of the standalone headers, which has loaded nothing */
};

struct ttg_vector_init {
    const char *name;
    uint32_t written, values[16];
};

enum { TTG_KNOWN_NAMES = 13, TTG_KNOWN_INITS = 16 };

/* Sets have a bit for each register, address mode or word of a replay buffer. Arrays of three are by processor. */
struct ttg_vector_watch {
    uint32_t set, families_loaded;
    struct ttg_vector_register registers[16];
    uint8_t modes_set[3];
    bool may_step; /* an init of the standalone headers has run that may stand for setting the stepping mode */
    uint32_t recorded[3], last_recorded[3];
    struct ttg_vector_call last_recorder[3];
    uint32_t init_count;
    struct ttg_vector_init inits[TTG_KNOWN_INITS];
    struct ttg_vector_identity identities[TTG_KNOWN_NAMES];
};

/* Of one section of DST, since it was last cleared. */
struct ttg_finite_watch {
    uint32_t site, changed;                 /* the latest call, and a mask of its slots that have not been looked at */
    uint32_t origins[TTG_NON_FINITE_KINDS]; /* the first call to leave such a value there, or 0 */
};

/* The first result that a section of DST has overwritten, and the first slot that it used although nothing wrote it. */
struct ttg_section_use {
    struct ttg_slot_call {
        uint32_t site, slot; /* site is 0 if there is none */
    } overwritten, blank;
    bool only_packs_blank;
};

struct ttg_watch_state {
    struct ttg_finite_watch finite[2];
    struct ttg_vector_watch vector;
    bool marked[TTG_SHADOW_REGISTERS];
    struct ttg_lane_marks statistics, anchor, carry; /* a mean and its variance share theirs */
    struct ttg_tally products, results, registers, approximations;
    bool fed;                               /* math has taken a feed for the call in progress */
    uint32_t unused_results[TTG_DST_SLOTS]; /* the sites that wrote them */
    struct ttg_section_use sections[2];
    uint32_t records_used;
    uint32_t product_slots; /* a mask of those that a matmul has written since their release */
    struct ttg_lost_term {
        uint32_t site, earlier_site, cb;
    } lost_term;                     /* the first, while the kernel has not shown that it accumulates */
    uint32_t first_sum, end_of_sums; /* the records outside hold none */
};

struct ttg_watch_storage {
    struct ttg_tile marks[TTG_SHADOW_REGISTERS];
    struct ttg_pack_record records[TTG_PACK_RECORDS];
};
