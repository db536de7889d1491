/* Prepared matmul operands. A block matmul uses each tile many times, and preparing one costs a good part of a product.
 *
 * An entry keeps a copy of the bytes that it was made from, and serves only while L1 still holds the same. So nothing
 * that writes L1, on this core or another, has to invalidate it. */
#pragma once
#include "core/compute/unpack.h"

enum ttg_operand_kind { TTG_LEFT, TTG_RIGHT, TTG_RIGHT_TRANSPOSED };

/* Forgets every entry, and gives back the memory of all but a few. */
void ttg_operand_cache_reset(void);

/* Prepares the `count` tiles of a source, which are pages first, first + step and so on after the read pointer. The
 * results last until the next call for that side. count is at most TTG_DST_SLOTS. */
void ttg_prepare_operands(struct ttg_engine *engine, enum ttg_operand_kind kind, const struct ttg_source *source,
                          uint32_t first, uint32_t step, uint32_t count, const struct ttg_matmul_operand **out);
