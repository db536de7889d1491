/* Two processors on one NoC. The NoC counts the requests of each kind for the whole core, and outside the dynamic mode
 * a barrier compares that with its own processor's count. That count starts right only on the kernel's own NoC. */
#include "noc/transfer.h"

static const char *const doings[TTG_REQUEST_KINDS] = {"reads", "writes", "increments"};

void ttg_sharing_note(struct ttg_router *router, const struct ttg_transfer *transfer)
{
    const struct ttg_request *request = &transfer->request;
    uint32_t *site = &router->issuers[transfer->core].uses[request->noc][transfer->processor].sites[request->kind];
    if (*site == 0)
        *site = request->site;
}

/* The first kind that both have used, or TTG_REQUEST_KINDS. */
static uint32_t common_kind(const struct ttg_noc_use *a, const struct ttg_noc_use *b)
{
    uint32_t kind = 0;
    while (kind < TTG_REQUEST_KINDS && !(a->sites[kind] && b->sites[kind]))
        kind++;
    return kind;
}

void ttg_sharing_judge(struct ttg_router *router, uint32_t core, uint32_t noc)
{
    const struct ttg_noc_use *uses = router->issuers[core].uses[noc];
    const struct ttg_kernel_plan *kernels[TTG_DATA_MOVERS];
    uint32_t kinds[TTG_DATA_MOVERS];
    const uint32_t shared = common_kind(&uses[0], &uses[1]);
    for (uint32_t i = 0; i < TTG_DATA_MOVERS; i++) {
        kinds[i] = shared < TTG_REQUEST_KINDS ? shared : common_kind(&uses[i], &uses[i]);
        if (kinds[i] == TTG_REQUEST_KINDS)
            return;
        kernels[i] = &router->plan->kernels[router->plan->cores[core].kernels[i]];
    }
    if (kernels[0]->dynamic_noc && kernels[1]->dynamic_noc)
        return;
    /* RISCV_0 is usually the writer, on NoC 1. */
    const uint32_t usual = noc == 0 ? TTG_RISCV_1 : TTG_RISCV_0;
    const uint32_t owner = kernels[usual]->noc == noc || kernels[!usual]->noc != noc ? usual : !usual, guest = !owner;
    const bool by_argument = kernels[guest]->noc != noc, clash = shared < TTG_REQUEST_KINDS;
    ttg_findings_report(
        router->findings, TTG_NOC_SHARED, clash || by_argument ? TTG_ERROR : TTG_WARNING,
        (struct ttg_parties){{ttg_site_of(core, guest, uses[guest].sites[kinds[guest]]),
                              ttg_site_of(core, owner, uses[owner].sites[kinds[owner]])}},
        "{0} %s over NoC %u, which %s, and %s %s over it at {1}. %s", doings[kinds[guest]], noc,
        by_argument ? "is not its kernel's own" : "both kernels were given", ttg_processor_names[owner],
        doings[kinds[owner]],
        clash ? "Each counts only its own requests against the NoC's one counter, so a barrier hangs or "
                "returns early."
        : by_argument
            ? "Its count for that NoC is not set up, so after other programs a barrier hangs or returns early."
            : "That works only while they make no request of the same kind, and trips the watcher.");
}
