/* Matmul calls that follow one another into the same slots, held back so that the tile math can run them as one. They
 * run at math's next call of any other kind, or when the unpacker hands their operands back. */
#pragma once
#include "core/compute/matrix/operations.h"

/* Returns false, with the earlier ones run, if the product is of a kind that the caller must work out itself. */
bool ttg_product_chain_add(struct ttg_engine *engine, const struct ttg_block_product *product);
