/* What unpack, math and pack can do only as three processors, and how they can fall out of step. A comment with a
 * scenario's name marks the line that its finding must blame. */
#include "ttgrid/compute.h"

#include "steps.h"

enum { PACK_DONE = 4 };

static uint32_t calls;

/* Each counts to 1 in a variable of its own, and math fills the tile with what it knows. */
static void private_variables(void)
{
    calls++;
    UNPACK(calls += 10);
    PACK(calls += 100);
    tile_regs_acquire();
    fill_tile_init();
    fill_tile(0, (float)(calls + TTK_TRISC - TTK_UNPACK));
    push_slots(CB_OUT, 1);
}

/* Math reads the packer's word before the source has sent it. */
static void words_by_mail(void)
{
    uint32_t sum = 0;
    MATH(sum = ttk_mail_receive(TTK_PACK));
    PACK(ttk_mail_send(TTK_MATH, ttk_mail_receive(TTK_UNPACK) + 2));
    UNPACK(ttk_mail_send(TTK_PACK, 5));
    tile_regs_acquire();
    fill_tile_init();
    fill_tile(0, (float)sum);
    push_slots(CB_OUT, 1);
}

static void more_mail_than_fits(void)
{
    uint32_t in_order = 0;
    for (uint32_t word = 0; word < 3000; word++)
        in_order += ttk_share_word(word) == word;
    tile_regs_acquire();
    fill_tile_init();
    const uint32_t thousands = in_order / 1000;
    fill_tile(0, (float)thousands);
    push_slots(CB_OUT, 1);
}

/* The unpack processor runs ahead of its unit, so its pops do not hold back the word that math needs first. */
static void mail_behind_a_pop(void)
{
    MATH(ttk_mail_receive(TTK_UNPACK));
    for (uint32_t round = 0; round < ROUNDS; round++)
        relay(CB_A, CB_OUT);
    UNPACK(ttk_mail_send(TTK_MATH, 0));
}

static void add_in_place(void)
{
    tile_regs_acquire();
    add_tiles(CB_ONE_PAGE, CB_A, 0, 0, 0);
    tile_regs_commit();
    cb_pop_front(CB_A, 1);
    tile_regs_wait();
    pack_tile_at(0, CB_ONE_PAGE, 0); /* read_before_the_pack */
    tile_regs_release();
}

static void sum_in_place(void (*order)(void))
{
    relay(CB_A, CB_ONE_PAGE);
    cb_wait_front(CB_ONE_PAGE, 1);
    add_tiles_init(CB_ONE_PAGE, CB_A);
    for (uint32_t round = 1; round < ROUNDS; round++) {
        cb_wait_front(CB_A, 1);
        add_in_place();
        order();
    }
    relay(CB_ONE_PAGE, CB_OUT);
}

static void by_semaphore(void)
{
    PACK(ttk_trisc_semaphore(TTK_SEM_POST, PACK_DONE));
    UNPACK(ttk_trisc_semaphore(TTK_SEM_WAIT_WHILE_ZERO, PACK_DONE), ttk_trisc_semaphore(TTK_SEM_GET, PACK_DONE));
}

static void by_nothing(void) {}

/* Math cannot begin on the second of these before the packer has released the sum, nor the unpacker go on before. */
static void by_two_more_sections(void)
{
    for (uint32_t section = 0; section < 2; section++) {
        acquire_dst();
        add_tiles(CB_B, CB_B, 0, 0, 0);
        release_dst();
    }
}

static void pack_orders_unpack(void) { sum_in_place(by_semaphore); }
static void read_before_the_pack(void) { sum_in_place(by_nothing); }

static void read_behind_the_banks(void)
{
    cb_wait_front(CB_B, 1);
    sum_in_place(by_two_more_sections);
}

/* The loop makes no call, and what ends it needs math and the packer. */
static void spin_on_the_packer(void)
{
    __attribute__((unused)) uint32_t *flag = l1_pointer(get_tile_address(CB_INT32, 0));
    UNPACK(*flag = 0);
    load_slots(1);
    push_slots(CB_OUT, 1);
    PACK(__atomic_store_n(flag, 1, __ATOMIC_RELEASE));
    UNPACK(while (__atomic_load_n(flag, __ATOMIC_ACQUIRE) == 0) continue);
    cb_pop_front(CB_A, 1);
}

/* In the source, math acquires a third section before the first is released. */
static void three_sections_ahead(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        load_slots(1);
        cb_pop_front(CB_A, 1);
        tile_regs_commit();
    }
    for (uint32_t round = 0; round < ROUNDS; round++) {
        tile_regs_wait();
        cb_reserve_back(CB_OUT, 1);
        pack_tile(0, CB_OUT);
        cb_push_back(CB_OUT, 1);
        tile_regs_release();
    }
}

static void fidelity_of_the_init(void)
{
    wait_for_inputs(1, 1);
    tile_regs_acquire();
    ttk_init(TTK_INIT_BINARY, ELWMUL, BCAST_NONE, 1 * TTK_PHASES);
    mul_tiles(CB_A, CB_B, 0, 0, 0);
    mul_tiles_init(CB_A, CB_B);
    mul_tiles(CB_A, CB_B, 0, 0, 1);
    push_slots(CB_OUT, 2);
}

static void unpack_alone(void)
{
    load_slots(1);
    UNPACK(copy_tile(CB_A, 0, 1)); /* unpack_alone */
    push_slots(CB_OUT, 1);
}

static void math_alone(void)
{
    load_slots(1);
    MATH(copy_tile(CB_A, 0, 1)); /* math_alone */
    push_slots(CB_OUT, 1);
}

static void math_of_another_kind(void)
{
    load_slots(1);
    UNPACK(copy_tile(CB_A, 0, 1));
    MATH(add_tiles_init(CB_A, CB_A), add_tiles(CB_A, CB_A, 0, 0, 1)); /* math_of_another_kind */
}

static void call_on_the_wrong_processor(void) { MATH(ttk_pack_push(CB_OUT, 1)); /* call_on_the_wrong_processor */ }

static void semaphore_never_posted(void)
{
    UNPACK(ttk_trisc_semaphore(TTK_SEM_WAIT_WHILE_ZERO, PACK_DONE)); /* semaphore_never_posted */
    relay(CB_A, CB_OUT);
    PACK(ttk_trisc_semaphore(TTK_SEM_POST, PACK_DONE));
}

static void mail_never_sent(void) { MATH(ttk_mail_receive(TTK_PACK)); /* mail_never_sent */ }

static void full_init_before_the_pack(void)
{
    relay(CB_A, CB_OUT);
    load_slots(1);
    tile_regs_commit();
    unary_op_init_common(CB_A, CB_OUT);
    tile_regs_wait();
    pack_tile(0, CB_ONE_PAGE); /* full_init_before_the_pack */
    tile_regs_release();
}

void kernel_main(void)
{
    unary_op_init_common(CB_A, CB_OUT);
    RUN_SCENARIO(PROCESSORS)
}
