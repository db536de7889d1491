/* The operations of the matrix unit, once their operands have been opened. Slots are of math's section. */
#pragma once
#include "core/compute/unpack/source.h"

/* HiFi3 is not one product of cut operands, which the shortcuts from L1 compute. */
static inline bool ttg_is_one_product(struct ttg_math_mode mode) { return mode.phases != 3; }

/* A tile on its way to DST, or within it if `source` is NULL. */
struct ttg_move {
    enum ttg_math_kind kind;
    const struct ttg_source *source;
    uint32_t dst;
    uint32_t transposes; /* flags for ttg_transpose_parts */
    enum ttg_broadcast broadcast;
    enum ttg_move_way way;
};

static inline void ttg_rearrange(struct ttg_engine *engine, const struct ttg_move *move, struct ttg_tile *tile)
{
    ttg_transpose_parts(engine, tile, move->transposes);
    if (move->broadcast != TTG_BROADCAST_NONE)
        engine->math.broadcast(tile, move->broadcast, 0);
}

/* What is left of DST's values once they have been moved to SrcB and read from there. On Wormhole the move takes its
 * width from SrcA's format. */
enum ttg_format ttg_format_through_srcb(const struct ttg_engine *engine, const struct ttg_format_info *srca,
                                        const struct ttg_format_info *srcb);

/* An elementwise operation. An operand that is NULL is the slot itself. */
struct ttg_binary {
    enum ttg_eltwise_op op;
    const struct ttg_source *a, *b;
    uint32_t dst;
    bool accumulate;
    uint32_t transposes;          /* of a */
    enum ttg_broadcast broadcast; /* of b */
    uint32_t row;
};

/* Fills SrcA and SrcB. */
void ttg_load_binary(struct ttg_engine *engine, const struct ttg_binary *binary, const struct ttg_tile *slot);

struct ttg_block_product {
    enum ttg_math_kind kind;
    const struct ttg_source *left, *right;
    uint32_t rows, columns, dst;
    bool transpose_right;
};

struct ttg_pooling {
    const struct ttg_source *data, *scaler;
    uint32_t dst;
    struct ttg_reduction reduction;
    uint32_t window_faces; /* 0 for a whole tile */
    bool as_product;
};

/* Fills SrcA and SrcB. */
void ttg_load_pooling(struct ttg_engine *engine, const struct ttg_pooling *pooling);
