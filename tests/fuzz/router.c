/* Any bytes in the cores' rings. The first byte picks the chip and the options; then each request has a byte that
 * picks its thread. */
#include <string.h>
#include <sys/mman.h>

#include "chip/format.h"
#include "daemon/memory/memory.h"
#include "noc/router.h"
#include "tests/fuzz/fuzz.h"

enum { ARCHS = 2, TILE = 2048 };

static struct bench {
    struct ttg_chip chip;
    struct ttg_client_memory *memory;
    struct ttg_shm control;
    struct ttg_plan plan;
} benches[ARCHS];

static void set_up(struct bench *bench, const struct ttg_arch *arch)
{
    struct ttg_failure failure = {0};
    REQUIRE(ttg_chip_init(&bench->chip, arch, (struct ttg_xy){2, 2}));
    bench->memory = ttg_memory_create(&bench->chip, &failure);
    REQUIRE(bench->memory && ttg_shm_create(&bench->control, ttg_block_offset(bench->chip.cores)) == 0);
    Ttg__Buffer buffer = TTG__BUFFER__INIT;
    buffer.page_bytes = TILE;
    buffer.pages_high = buffer.pages_wide = 4;
    for (buffer.memory = 0; buffer.memory <= TTG_L1_INTERLEAVED; buffer.memory++)
        REQUIRE(ttg_memory_allocate(bench->memory, &buffer, &failure));

    struct ttg_plan *plan = &bench->plan;
    *plan = (struct ttg_plan){.chip = &bench->chip,
                              .memory = &bench->memory->view,
                              .control = bench->control.base,
                              .kernel_count = 1,
                              .kernels = {{.source = "kernel.c"}}};
    for (uint32_t core = 0; core < bench->chip.cores; core++)
        plan->cores[core] = (struct ttg_core_plan){.kernels = {0, 0, TTG_NO_KERNEL},
                                                   .cbs_end = arch->l1_first_free + 4 * TILE,
                                                   .cbs = {{.address = arch->l1_first_free,
                                                            .bytes = 4 * TILE,
                                                            .page_bytes = TILE,
                                                            .pages = 4,
                                                            .format = TTG_BFLOAT16}}};
}

/* The sanitizer does not watch mapped memory. A stray access would land in the shadow plane, so that is locked while
 * the run has no business there. */
static void allow_shadow(const struct ttg_shm *segment, bool allowed)
{
    REQUIRE(mprotect(segment->base + segment->size / 2, segment->size / 2,
                     allowed ? PROT_READ | PROT_WRITE : PROT_NONE) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    struct bench *bench = &benches[data[0] % ARCHS];
    if (!bench->memory)
        set_up(bench, ttg_archs[data[0] % ARCHS]);
    struct ttg_plan *plan = &bench->plan;
    plan->options =
        (struct ttg_launch_options){.shuffle = data[0] >> 1 & 1, .check = data[0] >> 2 & 1, .strict = data[0] >> 3 & 1};
    plan->shuffle_seed = data[0] >> 4;
    allow_shadow(&bench->memory->l1, plan->options.check);
    allow_shadow(&bench->memory->dram, plan->options.check);
    for (uint32_t core = 0; core < bench->chip.cores; core++)
        for (uint32_t processor = 0; processor < TTG_DATA_MOVERS; processor++)
            memset(&ttg_plan_core(plan, core).block->rings[processor], 0, offsetof(struct ttg_ring, slots));

    struct ttg_findings findings = TTG_FINDINGS_INIT;
    struct ttg_router *router = ttg_router_create(plan, 1, &findings);
    for (size_t at = 1; at + 1 + sizeof(struct ttg_request) <= size; at += 1 + sizeof(struct ttg_request)) {
        struct ttg_ring *ring = &ttg_plan_core(plan, data[at] / TTG_DATA_MOVERS % bench->chip.cores)
                                     .block->rings[data[at] % TTG_DATA_MOVERS];
        memcpy(&ring->slots[ring->issued++ % TTG_RING_SLOTS], data + at + 1, sizeof(struct ttg_request));
        if (data[at] & 0x80)
            ttg_router_serve(router, 0, true);
    }
    ttg_router_serve(router, 0, true);
    ttg_router_finish(router);
    REQUIRE(ttg_router_has_stopped(router) || ttg_router_has_faulted(router) ? findings.count > 0
                                                                             : ttg_router_is_idle(router));
    ttg_router_destroy(router);
    ttg_findings_free(&findings);
    return 0;
}
