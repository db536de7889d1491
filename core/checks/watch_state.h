/* What the checks remember of a compute kernel. It is a part of the engine's state, and is reset with it. */
#pragma once
#include "chip/finite.h"
#include "chip/math/tile_math.h"
#include "ttk/vector.h"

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

/* A call of an SFPU function or of its init. Instructions outside any have only a site. */
struct ttg_vector_call {
    const char *name, *file; /* as ttk_vector_begin takes them */
    ttk_own_init *own_init;
    uint32_t site;
    bool is_init;
    bool by_table; /* of the standalone headers, which run no instructions */
};

/* The parts of the vector unit's state. The registers come first, by their numbers. Each processor has its own address
 * modes and words of the replay buffer. */
enum { TTG_PART_LANES = 15, TTG_PART_MODES, TTG_PART_REPLAY = 24, TTG_VECTOR_PARTS = TTG_PART_REPLAY + 32 };
enum { TTG_CONSTANT_PARTS = 0x7000 };

struct ttg_vector_part {
    struct ttg_vector_call writer;
    const char *reader;    /* the name of the last */
    uint32_t doubted_site; /* of a reader whose own init loads another value, or 0 */
    uint32_t value;        /* of a register's first lane */
    bool spoiled;          /* on the chip, the writer has left a temporary there */
};

/* What all calls of one function, or from one site, have done so far. The sets have a bit for each part. */
enum { TTG_VECTOR_RECORDS = 96 };
struct ttg_vector_record {
    struct ttg_vector_call call;
    uint64_t written, unread;
    uint64_t relied_on; /* read, as its kin had left them */
    uint32_t values[TTG_VECTOR_PARTS];
    uint32_t trisc, time;
    bool rehearsed; /* it holds what the call's own init would write */
};

/* It says which of the parts and records in the storage are valid. */
struct ttg_vector_watch {
    uint64_t set[3];
    uint32_t record_count, time;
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
    struct ttg_slot_call vector_result; /* the last */
    bool only_packs_blank;
    bool packs_result;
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
    struct ttg_vector_part vector_parts[3][TTG_VECTOR_PARTS];
    struct ttg_vector_record vector_records[TTG_VECTOR_RECORDS];
};
