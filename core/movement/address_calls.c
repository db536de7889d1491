/* The NoC addresses of banks and pages. */
#include "chip/noc_address.h"
#include "core/movement/movement.h"
#include "ttk/dataflow.h"

static uint32_t bank_count(const struct ttg_chip *chip, bool dram)
{
    return dram ? chip->arch->dram_banks : chip->cores;
}

static uint64_t bank_address(struct ttg_thread *thread, bool dram, uint32_t bank, uint32_t noc)
{
    const struct ttg_chip *chip = thread->chip;
    if (bank >= bank_count(chip, dram))
        ttg_fault(thread, ttg_here(thread, TTG_NOC_BAD_TARGET), "{0} names %s bank %u, but there are only %u.",
                  dram ? "DRAM" : "L1", bank, bank_count(chip, dram));
    if (dram)
        return ttg_dram_bank_address(chip->arch, bank, noc % TTG_NOCS);
    return ttg_noc_address(ttg_core_virtual(chip, thread->view.block->core_of_l1_bank[bank] % chip->cores), 0);
}

uint64_t ttk_bank_address(bool dram, uint32_t bank, uint32_t noc) { return bank_address(TTG_ENTER(), dram, bank, noc); }

uint64_t ttk_interleaved_page(bool dram, uint32_t base, uint32_t stride, uint32_t page, uint32_t noc)
{
    struct ttg_thread *thread = TTG_ENTER();
    uint32_t banks = bank_count(thread->chip, dram);
    uint64_t address = bank_address(thread, dram, page % banks, noc) + (uint32_t)(base + page / banks * stride);
    ttg_noc_note_origin(address, base, stride);
    return address;
}

static _Noreturn void fail_empty_accessor(struct ttg_thread *thread)
{
    ttg_fault(thread, ttg_here(thread, TTG_ARG_MISMATCH),
              "{0} uses a sharded accessor whose arguments hold a size of 0.");
}

uint64_t ttk_sharded_page(const struct ttk_shards *shards, uint32_t base, uint32_t stride, uint32_t page, uint32_t noc)
{
    struct ttg_thread *thread = TTG_ENTER();
    uint32_t shard = 0, shards_inside = 1;
    uint32_t within = 0, shard_pages = 1;
    uint32_t rest = page;
    const uint32_t banks = shards->banks & ~TTK_CONTIGUOUS_SHARDS;
    if (banks == 0)
        fail_empty_accessor(thread);
    for (uint32_t dimension = shards->rank; dimension-- > 0;) {
        uint32_t size = shards->tensor_shape[dimension], side = shards->shard_shape[dimension];
        if (size == 0 || side == 0)
            fail_empty_accessor(thread);
        /* The outermost index is not wrapped, so a page past the last leaves the tensor, where the router sees it. */
        uint32_t index = dimension == 0 ? rest : rest % size;
        rest /= size;
        shard += index / side * shards_inside;
        within += index % side * shard_pages;
        shards_inside *= (uint32_t)ttg_divide_up(size, side);
        shard_pages *= side;
    }
    const uint32_t run = shards->banks & TTK_CONTIGUOUS_SHARDS && shards_inside > banks ? shards_inside / banks : 1;
    const uint32_t bank = shard / run % banks, place = shard / run / banks * run + shard % run;
    uint32_t packed = shards->coordinates[bank / 2] >> (bank % 2 * 16);
    struct ttg_xy node = {packed >> 8 & 0xFF, packed & 0xFF};
    uint64_t address = (shards->dram ? bank_address(thread, true, node.x, noc) : ttg_noc_address(node, 0)) +
                       (uint32_t)(base + (place * shard_pages + within) * stride);
    ttg_noc_note_origin(address, base, stride);
    return address;
}

void ttk_note_page(uint64_t page, uint32_t base, uint32_t stride) { ttg_noc_note_origin(page, base, stride); }

void ttk_page_outside(uint32_t base)
{
    struct ttg_thread *thread = TTG_ENTER();
    ttg_fault_unless_stock(
        thread, ttg_here(thread, TTG_BUFFER_OVERRUN),
        "{0} asks for a page past the last of the sharded tensor {sharded %u}. On a chip, the accessor "
        "gives another of its pages.",
        base);
}
