#include "analysis/divisions.h"

/* A data mover may well push a constant on every core. */
static bool has_worked(const struct ttg_plan *plan, uint32_t core, uint32_t processor)
{
    const struct ttg_core_block *block = ttg_plan_core(plan, core).block;
    return atomic_load(processor == TTG_COMPUTE ? &block->threads[processor].progress
                                                : &block->rings[processor].issued) != 0;
}

/* A kernel that works on no core may do its work through pointers. */
static bool is_idle(const struct ttg_plan *plan, struct ttg_site site)
{
    if (site.core >= plan->chip->cores || site.processor >= TTG_PROCESSORS ||
        has_worked(plan, site.core, site.processor))
        return false;
    const uint16_t kernel = plan->cores[site.core].kernels[site.processor];
    for (uint32_t core = 0; core < plan->chip->cores; core++)
        if (plan->cores[core].kernels[site.processor] == kernel && has_worked(plan, core, site.processor))
            return true;
    return false;
}

void ttg_excuse_idle_divisions(const struct ttg_plan *plan, struct ttg_findings *findings)
{
    for (uint32_t i = 0; i < findings->count; i++) {
        struct ttg_finding *finding = &findings->items[i].finding;
        if (finding->code == TTG_DIVISION_BY_ZERO && is_idle(plan, finding->sites[0]))
            finding->level = TTG_NOTE;
    }
}
