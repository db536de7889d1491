#include "core/compute/matrix/product_chain.h"

#include "core/compute/dst.h"

_Static_assert((int)TTG_DST_SLOTS <= TTG_CHAIN_TILES, "any block that fits DST can be chained");

void ttg_compute_finish_products(struct ttg_thread *thread)
{
    struct ttg_product_chain *chain = &ttg_engine.fpu.chain;
    thread->products_pending = false;
    if (chain->steps > 0)
        ttg_engine.math.from_l1.matmul_chain(ttg_engine.fpu.chain_target, chain, ttg_engine.mode);
    chain->steps = 0;
}

static bool can_be_chained(const struct ttg_engine *engine, const struct ttg_block_product *product)
{
    return engine->math.from_l1.matmul_chain && ttg_is_one_product(engine->mode) && !product->transpose_right &&
           product->left->format->format == TTG_BFLOAT16 && product->right->format->format == TTG_BFLOAT16;
}

static bool continues_chain(const struct ttg_engine *engine, const struct ttg_block_product *product)
{
    const struct ttg_product_chain *chain = &engine->fpu.chain;
    return chain->steps > 0 && chain->steps < TTG_CHAIN_STEPS && product->dst == engine->fpu.chain_slot &&
           product->rows == chain->rows && product->columns == chain->columns &&
           product->left->stride == chain->left_stride && product->right->stride == chain->right_stride;
}

/* The results most likely go where the last ones went, and the next partial sums come from just behind that. */
static void guess_upcoming(struct ttg_engine *engine)
{
    struct ttg_product_chain *chain = &engine->fpu.chain;
    const struct ttg_cb_config *config = &engine->thread->cbs[engine->packer.last_cb];
    const uint32_t address = ttg_packer_pointers(engine, engine->packer.last_cb)->fifo_wr_ptr
                             << engine->thread->cb_pointer_shift;
    chain->upcoming = address;
    chain->upcoming_bytes = 2 * chain->rows * chain->columns * config->page_bytes;
}

static void start_chain(struct ttg_engine *engine, const struct ttg_block_product *product)
{
    struct ttg_product_chain *chain = &engine->fpu.chain;
    const uint32_t slots = product->rows * product->columns;
    const uintptr_t advance = (uintptr_t)product->left->bytes - (uintptr_t)chain->left[0];
    chain->follows_on = advance == 0 || advance == (uintptr_t)chain->rows * chain->left_stride;
    chain->rows = product->rows;
    chain->columns = product->columns;
    chain->left_stride = product->left->stride;
    chain->right_stride = product->right->stride;
    engine->fpu.chain_slot = product->dst;
    engine->fpu.chain_target = ttg_dst_claim_cleared(engine, product->dst, slots);
    chain->from_zero = engine->fpu.chain_target != NULL;
    if (!engine->fpu.chain_target)
        engine->fpu.chain_target = ttg_dst_update(engine, product->dst, slots);
    guess_upcoming(engine);
}

bool ttg_product_chain_add(struct ttg_engine *engine, const struct ttg_block_product *product)
{
    struct ttg_product_chain *chain = &engine->fpu.chain;
    const bool chained = can_be_chained(engine, product);
    if (!chained || !continues_chain(engine, product))
        ttg_compute_finish_products(engine->thread);
    if (!chained)
        return false;
    if (chain->steps == 0)
        start_chain(engine, product);
    chain->left[chain->steps] = product->left->bytes;
    chain->right[chain->steps++] = product->right->bytes;
    engine->thread->products_pending = true;
    return true;
}
