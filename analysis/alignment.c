#include "analysis/alignment.h"

#include <dwarf.h>

enum { WORD_BYTES = 4 };

/* 0 for a scalar. */
static Dwarf_Word aggregate_bytes(Dwarf_Die *variable)
{
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    Dwarf_Word bytes;
    if (!dwarf_formref_die(dwarf_attr_integrate(variable, DW_AT_type, &attribute), &type) ||
        dwarf_peel_type(&type, &type) != 0)
        return 0;
    return dwarf_tag(&type) != DW_TAG_base_type && dwarf_aggregate_size(&type, &bytes) == 0 ? bytes : 0;
}

/* Its address in the module or its offset in its frame, whose base is aligned. For one that is elsewhere it is 0. */
static Dwarf_Addr place_of(Dwarf_Die *variable, bool local)
{
    Dwarf_Attribute attribute, entry;
    Dwarf_Addr base, start, end, address;
    Dwarf_Op *steps;
    size_t count;
    if (!dwarf_attr(variable, DW_AT_location, &attribute) ||
        dwarf_getlocations(&attribute, 0, &base, &start, &end, &steps, &count) <= 0 || count != 1)
        return 0;
    if (local)
        return steps->atom == DW_OP_fbreg || (steps->atom >= DW_OP_breg0 && steps->atom <= DW_OP_breg31) ? steps->number
                                                                                                         : 0;
    if (steps->atom == DW_OP_addrx)
        return dwarf_getlocation_attr(&attribute, steps, &entry) == 0 && dwarf_formaddr(&entry, &address) == 0 ? address
                                                                                                               : 0;
    return steps->atom == DW_OP_addr ? steps->number : 0;
}

static bool has_misplaced_variable(Dwarf_Die *parent, struct ttg_unaligned_variable access)
{
    Dwarf_Die child;
    for (int more = dwarf_child(parent, &child); more == 0; more = dwarf_siblingof(&child, &child)) {
        const bool is_variable = dwarf_tag(&child) == DW_TAG_variable && dwarf_hasattr_integrate(&child, DW_AT_name);
        if (is_variable ? place_of(&child, access.local) % WORD_BYTES != 0 && aggregate_bytes(&child) >= access.bytes
                        : has_misplaced_variable(&child, access))
            return true;
    }
    return false;
}

void ttg_review_alignment(const struct ttg_plan *plan, struct ttg_sources *sources, struct ttg_findings *findings)
{
    for (uint32_t core = 0; core < plan->chip->cores; core++) {
        for (uint32_t stream = 0; stream < TTG_STREAMS; stream++) {
            const enum ttg_processor processor = ttg_stream_processor(stream);
            if (!ttg_runs(plan, core, processor))
                continue;
            const struct ttg_unaligned_variable access = ttg_plan_core(plan, core).block->unaligned[stream];
            const uint32_t kernel = plan->cores[core].kernels[processor];
            Dwarf *dwarf = access.site && !plan->kernels[kernel].stock ? ttg_kernel_dwarf(sources, kernel) : NULL;
            Dwarf_Die unit;
            if (dwarf && ttg_find_unit(dwarf, access.site, &unit) && !has_misplaced_variable(&unit, access))
                ttg_findings_report(
                    findings, TTG_UNALIGNED_ACCESS, TTG_ERROR,
                    (struct ttg_parties){{ttg_site_of(core, processor, access.site)}},
                    "{0} %s %u bytes of a %s variable, at %u past a multiple of %u. The processor would "
                    "round the address down.",
                    access.store ? "stores" : "loads", access.bytes, access.local ? "local" : "global", access.surplus,
                    access.bytes < WORD_BYTES ? access.bytes : WORD_BYTES);
        }
    }
}
