/* Rounds of random products, elementwise operations and other calls. The argument is the seed. */
#include "ttgrid/compute.h"

#include "steps.h"

enum { SLOTS = 4 };

static uint32_t state;

static uint32_t below(uint32_t limit)
{
    state = state * 1664525 + 1013904223;
    return (state >> 16) % limit;
}

/* Some runs are longer than a chain can be, and some change their slots or shape half way. */
static void multiply(void)
{
    const bool transpose = below(6) == 0;
    for (uint32_t runs = 1 + below(3); runs > 0; runs--) {
        const uint32_t rows = 1 + below(2), columns = 1 + below(2), stride = 1 + below(2);
        const uint32_t dst = below(SLOTS + 1 - rows * columns);
        mm_block_init_short(CB_A, CB_B, transpose, columns, rows, stride);
        for (uint32_t steps = below(4) ? 1 + below(3) : 19; steps > 0; steps--)
            matmul_block(CB_A, CB_B, below(INPUT_PAGES - 2), below(INPUT_PAGES - 1), dst, transpose, columns, rows,
                         stride);
    }
}

/* The page that the product has read is overwritten before anything looks at DST. */
static void multiply_a_page_that_is_then_reused(void)
{
    relay(CB_A, CB_ONE_PAGE);
    cb_wait_front(CB_ONE_PAGE, 1);
    copy_tile_init(CB_B);
    tile_regs_acquire();
    copy_tile(CB_B, 1, 0);
    push_slots(CB_ONE_PAGE, 1); /* the packer waits for the pop below */
    mm_block_init_short(CB_ONE_PAGE, CB_B, false, 1, 1, 1);
    tile_regs_acquire();
    matmul_block(CB_ONE_PAGE, CB_B, 0, 0, 0, false, 1, 1, 1);
    cb_pop_front(CB_ONE_PAGE, 1);
    push_slots(CB_OUT, 1);
    relay(CB_ONE_PAGE, CB_OUT);
}

/* No call comes between a product and the change of its operand. */
static void multiply_a_page_that_is_then_changed(void)
{
    __attribute__((unused)) uint16_t *values = l1_pointer(get_tile_address(CB_B, 0));
    mm_block_init_short(CB_A, CB_B, false, 1, 1, 1);
    tile_regs_acquire();
    matmul_block(CB_A, CB_B, 0, 0, 0, false, 1, 1, 1);
    UNPACK(for (uint32_t i = 1; i < TILE_HW; i += 2) values[i] ^= 0x8000;)
    push_slots(CB_OUT, 1);
}

static void combine(void)
{
    const enum ttk_binary_op op = below(3);
    const enum ttk_broadcast broadcast = below(4);
    bcast_init_short(op, broadcast, CB_A, CB_B);
    any_tiles_bcast(op, broadcast, CB_A, CB_B, below(INPUT_PAGES), below(INPUT_PAGES), below(SLOTS));
}

void kernel_main(void)
{
    state = ttk_arg(false, 0);
    binary_op_init_common(CB_A, CB_B, CB_OUT);
    wait_for_inputs(INPUT_PAGES, INPUT_PAGES);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        tile_regs_acquire();
        for (uint32_t calls = 1 + below(4); calls > 0; calls--) {
            const uint32_t choice = below(5);
            if (choice < 2) {
                multiply();
            } else if (choice < 4) {
                combine();
            } else {
                negative_tile_init();
                negative_tile(below(SLOTS));
            }
        }
        push_slots(CB_OUT, SLOTS);
    }
    multiply_a_page_that_is_then_reused();
    multiply_a_page_that_is_then_changed();
}
