/* What the router checks before it moves anything. A request is any 40 bytes that a kernel left in its ring. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "noc/transfer.h"
#include "plan/known.h"

enum { LARGEST_ALIGNMENT = 64 };

struct check {
    struct ttg_router *router;
    const struct ttg_plan *plan;
    const struct ttg_transfer *transfer;
    const struct ttg_request *request;
    const struct ttg_target *target;
    bool harmless; /* a chip would carry the transfer out */
    bool muted;
};

static const struct ttg_kernel_plan *kernel_of(const struct check *check)
{
    const uint32_t kernel = check->plan->cores[check->transfer->core].kernels[check->transfer->processor];
    return kernel != TTG_NO_KERNEL ? &check->plan->kernels[kernel] : NULL;
}

static bool is_stock(const struct check *check) { return kernel_of(check) && kernel_of(check)->stock; }

/* In a source checkout no kernel is stock, and a finding that ended the program could not become a note. */
static bool is_forgiven(const struct check *check, enum ttg_code code, const char *text)
{
    const struct ttg_kernel_plan *kernel = kernel_of(check);
    return check->harmless && kernel &&
           (kernel->stock || (ttg_known_finding(kernel->source, code, text) && ttg_is_known_file(kernel->source)));
}

/* The sentence begins with the call's site. Returns whether the transfer may go on, which for an error it may not. */
__attribute__((format(printf, 4, 5))) static bool report(const struct check *check, enum ttg_code code,
                                                         enum ttg_level level, const char *format, ...)
{
    if (check->muted)
        return true;
    char text[TTG_FINDING_TEXT - 8];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ttg_findings_report(check->router->findings, code, level,
                        (struct ttg_parties){{ttg_transfer_site(check->transfer)}}, "{0} %s", text);
    return level != TTG_ERROR || is_forgiven(check, code, text);
}

/* For what a chip carries out, whether or not it was meant. A stock kernel is not stopped for that, and unless the run
 * is checked nothing is said of what it reads. */
static struct check of_intent(const struct check *check, bool store)
{
    struct check lenient = *check;
    lenient.harmless = true;
    lenient.muted = is_stock(check) && !store && !check->plan->options.check;
    return lenient;
}

static const char *verb(const struct ttg_request *request)
{
    if (request->kind == TTG_WRITE)
        return request->flags & TTG_MULTICAST ? "multicasts to" : "writes to";
    return request->kind == TTG_READ ? "reads from" : "increments";
}

static struct ttg_phrase logical_hint(const struct check *check)
{
    struct ttg_phrase hint = {""};
    const struct ttg_chip *chip = check->plan->chip;
    struct ttg_xy at = ttg_noc_target(check->request->remote);
    if (at.x < chip->grid.x && at.y < chip->grid.y)
        snprintf(hint.text, sizeof hint.text, " If logical core (%u,%u) was meant, its NoC coordinates are (%u,%u).",
                 at.x, at.y, chip->arch->virtual_x[at.x], chip->arch->virtual_y[at.y]);
    return hint;
}

static bool report_bad_target(const struct check *check, enum ttg_target_fault fault)
{
    const struct ttg_request *request = check->request;
    struct ttg_xy start = ttg_noc_start(request->remote), end = ttg_noc_target(request->remote);
    if (fault == TTG_TARGET_MALFORMED)
        return report(check, TTG_KERNEL_CRASH, TTG_ERROR, "left a damaged request in its core's control block.");
    if (fault == TTG_TARGET_NO_NODE)
        return report(check, TTG_NOC_BAD_TARGET, TTG_ERROR,
                      "%s NoC node (%u,%u), which is neither a core of this grid nor DRAM.%s", verb(request), end.x,
                      end.y, logical_hint(check).text);
    if (fault == TTG_TARGET_BAD_CORNER)
        return report(check, TTG_NOC_BAD_TARGET, TTG_ERROR,
                      "multicasts to (%u,%u)-(%u,%u), whose corners are not both cores of this grid.%s", start.x,
                      start.y, end.x, end.y, logical_hint(check).text);
    return report(check, TTG_NOC_BAD_TARGET, TTG_ERROR,
                  "multicasts from corner (%u,%u) to corner (%u,%u), but on NoC %u the %s corner comes first.", start.x,
                  start.y, end.x, end.y, request->noc, request->noc == 0 ? "low" : "high");
}

static bool check_destinations(const struct check *check)
{
    const struct ttg_target *target = check->target;
    uint32_t given = check->request->destinations;
    if (!(check->request->flags & TTG_MULTICAST))
        return true;
    if (target->cores == 0)
        return report(check, TTG_MCAST_DEST_COUNT, TTG_ERROR,
                      "multicasts to a rectangle that holds only the sender, so nobody receives it.");
    if (given != target->cores)
        return report(check, TTG_MCAST_DEST_COUNT, TTG_ERROR,
                      "passes num_dests %u, but cores (%u,%u)-(%u,%u) have %u receiver%s%s.", given, target->low.x,
                      target->low.y, target->high.x, target->high.y, target->cores, ttg_plural(target->cores),
                      target->skipped == TTG_MAX_CORES
                          ? ""
                          : ", because the sender is among them and this is not the loopback call");
    if (target->cores == 1 && ttg_target_core(check->plan->chip, target, 0) == check->transfer->core)
        return report(check, TTG_MCAST_DEST_COUNT, TTG_WARNING,
                      "multicasts to the sender alone, which may hang a chip. Use a plain write.");
    return true;
}

static void check_link(const struct check *check)
{
    const struct ttg_request *request = check->request;
    struct ttg_linked_multicast *link = &check->router->issuers[check->transfer->core].links[request->noc];
    if (link->open && !ttg_same_channel(&link->opener.request, &link->opener.target, request, check->target))
        ttg_findings_report(
            check->router->findings, TTG_NOC_LINKED_OPEN, TTG_ERROR,
            (struct ttg_parties){{ttg_transfer_site(check->transfer), ttg_transfer_site(&link->opener)}},
            "{0} %s somewhere else on NoC %u while the linked multicast from {1} is open. Close it first with an "
            "unlinked multicast to the same cores.",
            verb(request), request->noc);
    link->open = request->flags & TTG_LINKED;
    if (link->open)
        link->opener = *check->transfer;
}

static bool has_local_end(const struct ttg_request *request)
{
    return request->kind != TTG_INCREMENT && !(request->flags & TTG_INLINE);
}

static bool check_alignment(const struct check *check)
{
    const struct ttg_request *request = check->request;
    const struct ttg_arch *arch = check->plan->chip->arch;
    uint64_t remote = check->target->address;
    if (!has_local_end(request))
        return remote % 4 == 0 ||
               report(check, TTG_NOC_MISALIGNED, TTG_ERROR, "%s address 0x%" PRIx64 ", which is not a multiple of 4.",
                      verb(request), remote);
    uint32_t unit = request->kind == TTG_READ && check->target->dram ? arch->dram_alignment : TTG_L1_ALIGNMENT;
    if (remote % unit == request->local % unit)
        return true;
    return report(check, TTG_NOC_MISALIGNED, TTG_ERROR,
                  "%s %s 0x%" PRIx64
                  " with local address 0x%x. On %s these must agree modulo %u, and the remainders are %" PRIu64
                  " and %u.",
                  verb(request), check->target->dram ? "DRAM" : "L1", remote, request->local, arch->title, unit,
                  remote % unit, request->local % unit);
}

/* The range starts in the buffer, or just before. What a read fetches from just past the end is usually dropped. */
static bool check_buffer_end(const struct check *check, const struct ttg_buffer *buffer, uint32_t bank,
                             uint64_t address, bool store, enum ttg_level level)
{
    const struct ttg_chip *chip = check->plan->chip;
    uint32_t pages = ttg_page_count(&buffer->map);
    uint64_t offset = address > buffer->address ? address - buffer->address : 0;
    uint64_t last = address + check->request->bytes - 1 - buffer->address;
    /* Only the last slot of an interleaved bank can lack a page. */
    bool near_end =
        !ttg_is_sharded(buffer->map.memory) && last + ttg_page_stride(chip, &buffer->map) >= buffer->bank_bytes;
    if (last < buffer->bank_bytes &&
        (!near_end || ttg_page_at(chip, &buffer->map, (struct ttg_page_place){bank, last}) < pages))
        return true;
    uint64_t page = ttg_page_at(chip, &buffer->map, (struct ttg_page_place){bank, offset});
    if (page >= pages && page != TTG_SHARD_FILLER && !buffer->opaque)
        return report(check, TTG_BUFFER_OVERRUN, level, "%s page %" PRIu64 " of tensor %s, which has %u page%s.",
                      store ? "writes" : "reads", page, buffer->name, pages, ttg_plural(pages));
    bool slight = !store && last < (uint64_t)buffer->bank_bytes + buffer->map.page_bytes + LARGEST_ALIGNMENT;
    return report(check, TTG_BUFFER_OVERRUN, slight ? TTG_WARNING : level,
                  "%s %u bytes that run past the end of tensor %s, whose pages have %u bytes.",
                  store ? "writes" : "reads", check->request->bytes, buffer->name, buffer->map.page_bytes);
}

/* An address from an accessor must stay in the tensor that the accessor was made for. */
static bool check_origin(const struct check *check, const struct ttg_buffer *landed_in, uint32_t bank)
{
    const struct ttg_request *request = check->request;
    const struct ttg_memory_view *memory = check->plan->memory;
    bool dram = check->target->dram;
    if (request->origin_stride == 0)
        return true;
    const struct ttg_buffer *origin = dram ? NULL : ttg_l1_buffer_at(check->plan, bank, request->origin);
    if (!origin)
        origin = ttg_buffer_at(dram ? &memory->dram_buffers : &memory->l1_buffers, request->origin);
    if (origin ? origin->opaque : check->plan->raw_memory && !(dram && memory->dram_is_all_noted))
        return true;
    if (!origin) {
        bool in_other_memory = ttg_buffer_at(dram ? &memory->l1_buffers : &memory->dram_buffers, request->origin);
        if (!dram && !in_other_memory && request->origin >= check->plan->chip->arch->l1_first_free &&
            request->origin < check->plan->chip->arch->l1_bytes)
            return true; /* an accessor over L1 that the kernel manages itself */
        return report(check, TTG_ARG_MISMATCH, TTG_ERROR,
                      "uses an accessor for %s with base address 0x%x, where no tensor lies%s.", dram ? "DRAM" : "L1",
                      request->origin, in_other_memory ? "; one in the other memory does" : "");
    }
    uint64_t stride = ttg_page_stride(check->plan->chip, &origin->map);
    if (origin->tiled && (request->origin - origin->address) % stride != 0 && request->bytes == stride)
        return report(check, TTG_ARG_MISMATCH, TTG_ERROR,
                      "uses an accessor with base address 0x%x, which is in the middle of a tile of tensor %s.",
                      request->origin, origin->name);
    if (request->origin_stride != stride) {
        /* In each bank's first slot the stride plays no part, and a part of a page may be all that is wanted. */
        bool matters = check->target->address - origin->address >= request->origin_stride;
        bool wrong = landed_in != origin || (origin->tiled && (matters || request->bytes == request->origin_stride));
        if ((wrong || matters || origin->tiled) &&
            !report(check, TTG_ARG_MISMATCH, wrong ? TTG_ERROR : TTG_WARNING,
                    "uses an accessor with pages of %u bytes for tensor %s, whose pages have %u.",
                    request->origin_stride, origin->name, origin->map.page_bytes))
            return false;
    }
    if (landed_in == origin)
        return true;
    uint64_t page = ttg_page_at(check->plan->chip, &origin->map,
                                (struct ttg_page_place){bank, check->target->address - origin->address});
    char number[32] = "past the last page";
    if (page != TTG_SHARD_FILLER && check->target->address > origin->address)
        snprintf(number, sizeof number, "page %" PRIu64, page);
    uint32_t pages = ttg_page_count(&origin->map);
    return report(check, TTG_BUFFER_OVERRUN, TTG_ERROR, "%s %s of tensor %s, which has %u page%s.%s%s%s",
                  request->kind == TTG_READ ? "reads" : "writes", number, origin->name, pages, ttg_plural(pages),
                  landed_in ? " That lies in tensor " : "", landed_in ? landed_in->name : "", landed_in ? "." : "");
}

static bool is_in_logical_grid(const struct check *check)
{
    struct ttg_xy at = ttg_noc_target(check->request->remote);
    return at.x < check->plan->chip->grid.x && at.y < check->plan->chip->grid.y;
}

/* Whether the address makes sense as one in the L1 of the logical core with these coordinates. */
static bool suits_logical_core(const struct check *check)
{
    const struct ttg_plan *plan = check->plan;
    uint64_t address = check->target->address;
    if (check->request->origin_stride != 0 || !is_in_logical_grid(check))
        return false;
    uint32_t core = ttg_core_index(plan->chip, ttg_noc_target(check->request->remote));
    return ttg_plan_cb_at(plan, core, address) < TTG_MAX_CBS || ttg_l1_buffer_at(plan, core, address) ||
           ttg_plan_semaphore_at(plan, address) < TTG_SEMAPHORES;
}

/* A bank answers at several nodes, and the calls that make DRAM addresses use only one for each NoC. */
static bool is_usual_dram_node(const struct check *check)
{
    struct ttg_xy at = ttg_noc_target(check->request->remote);
    for (uint32_t noc = 0; noc < TTG_NOCS; noc++) {
        struct ttg_xy usual = ttg_noc_target(ttg_dram_bank_address(check->plan->chip->arch, check->target->bank, noc));
        if (at.x == usual.x && at.y == usual.y)
            return true;
    }
    return false;
}

/* Kernels for both chips round a read down to the larger alignment, and so may start just before their tensor. */
static const struct ttg_buffer *dram_buffer_reached(const struct check *check)
{
    const struct ttg_buffers *buffers = &check->plan->memory->dram_buffers;
    uint64_t address = check->target->address, unit = check->plan->chip->arch->dram_alignment;
    const struct ttg_buffer *buffer = ttg_buffer_in_bank(buffers, check->target->bank, address);
    bool rounded = check->request->kind == TTG_READ && address % LARGEST_ALIGNMENT == 0 && unit < LARGEST_ALIGNMENT;
    const struct ttg_buffer *next = rounded && check->request->bytes > unit
                                        ? ttg_buffer_in_bank(buffers, check->target->bank, address + unit)
                                        : NULL;
    /* Where there are no gaps, that is in the tensor below, and only an accessor tells it from an overrun of that. */
    const bool meant_below = buffer && check->request->origin - buffer->address < buffer->bank_bytes;
    return next && (!buffer || (next->adopted && !meant_below)) ? next : buffer;
}

/* Adopted buffers have no gaps between them, so an address just above one was probably meant for it. One further off
 * may be memory that the program looks after itself. */
static bool report_vacant_dram(const struct check *check, bool store)
{
    const struct ttg_target *target = check->target;
    const struct ttg_buffers *buffers = &check->plan->memory->dram_buffers;
    const uint32_t below = ttg_buffers_up_to(buffers, target->address);
    const struct ttg_buffer *buffer = below ? buffers->items[below - 1] : NULL;
    if (buffer && ttg_has_bank(&buffer->map, target->bank) &&
        target->address - buffer->address < 2 * (uint64_t)buffer->bank_bytes)
        return check_buffer_end(check, buffer, target->bank, target->address, store, store ? TTG_ERROR : TTG_WARNING);
    return report(check, TTG_BUFFER_OVERRUN, TTG_WARNING,
                  "%s address 0x%" PRIx64 " of DRAM bank %u, where no tensor lies.", verb(check->request),
                  target->address, target->bank);
}

static bool check_dram(const struct check *check)
{
    const struct ttg_request *request = check->request;
    const struct ttg_target *target = check->target;
    if (!has_local_end(request))
        return report(check, TTG_NOC_BAD_TARGET, TTG_ERROR,
                      "aims an increment or inline write at DRAM, and those work only on L1.%s",
                      logical_hint(check).text);
    const struct ttg_buffer *buffer = dram_buffer_reached(check);
    const bool store = request->kind != TTG_READ;
    const struct check lenient = of_intent(check, store);
    if (!check_origin(&lenient, buffer, target->bank))
        return false;
    struct ttg_xy at = ttg_noc_target(request->remote);
    bool meant_for_core = request->origin_stride == 0 && (suits_logical_core(check) || !is_usual_dram_node(check));
    bool taken_for_core = !is_stock(check) && suits_logical_core(check) && !is_usual_dram_node(check);
    if (buffer && taken_for_core)
        return report(check, TTG_NOC_BAD_TARGET, TTG_ERROR,
                      "%s NoC node (%u,%u), which is DRAM, where tensor %s lies.%s", verb(request), at.x, at.y,
                      buffer->name, logical_hint(check).text);
    if (target->address + request->bytes > check->plan->chip->arch->dram_bank_bytes)
        return report(check, TTG_BUFFER_OVERRUN, TTG_ERROR, "%s beyond the end of DRAM bank %u.", verb(request),
                      target->bank);
    if (buffer)
        return check_buffer_end(&lenient, buffer, target->bank, target->address, store, TTG_ERROR);
    if (check->plan->raw_memory && !taken_for_core)
        return !check->plan->memory->dram_is_all_noted || report_vacant_dram(&lenient, store);
    /* The allocator leaves a gap after each tensor, so an address there was meant for that tensor. */
    const struct ttg_buffers *buffers = &check->plan->memory->dram_buffers;
    for (uint32_t i = 0; i < buffers->count && !meant_for_core; i++)
        if (target->address - buffers->items[i]->address < 2 * (uint64_t)buffers->items[i]->bank_bytes)
            return check_buffer_end(check, buffers->items[i], target->bank, target->address, request->kind != TTG_READ,
                                    TTG_ERROR);
    return report(check, TTG_NOC_BAD_TARGET, TTG_ERROR,
                  "%s NoC node (%u,%u), which is DRAM, at address 0x%" PRIx64 ", where no tensor lies.%s",
                  verb(request), at.x, at.y, target->address, logical_hint(check).text);
}

static bool check_l1_owner(const struct check *check, uint32_t core, uint64_t address, bool store)
{
    const struct ttg_plan *plan = check->plan;
    uint64_t end = address + check->request->bytes;
    const char *does = store ? "writes" : "reads";
    const struct ttg_buffer *buffer = ttg_l1_buffer_at(plan, core, address);
    bool local_end = core == check->transfer->core && address == check->request->local;
    /* An interleaved tensor takes the same room on every core, and kernels use it as scratch where it has no page. On
     * another core, that looks just like an overrun whose accessor is not known. */
    bool may_be_scratch =
        buffer && (local_end || check->request->origin_stride == 0) && end <= buffer->address + buffer->bank_bytes;
    if (may_be_scratch && core == check->transfer->core)
        return true;
    if (buffer)
        return check_buffer_end(check, buffer, core, address, store, may_be_scratch ? TTG_WARNING : TTG_ERROR);
    const struct ttg_region *scratch = ttg_plan_scratch_at(plan, core, address);
    if (scratch)
        return end <= scratch->address + scratch->bytes ||
               report(check, TTG_BUFFER_OVERRUN, store ? TTG_ERROR : TTG_WARNING,
                      "%s %" PRIu64 " bytes past the end of the scratch memory at 0x%x on %s.", does,
                      end - scratch->address - scratch->bytes, scratch->address, ttg_core_phrase(plan, core).text);
    /* A worker checks its own CBs, since it knows what it has reserved. */
    uint32_t cb = local_end ? TTG_MAX_CBS : ttg_plan_cb_at(plan, core, address);
    if (cb == TTG_MAX_CBS)
        return true;
    const struct ttg_cb_config *config = &plan->cores[core].cbs[cb];
    uint64_t cb_end = ttg_round_up(config->address + config->bytes, plan->chip->arch->dram_alignment);
    return end <= cb_end || report(check, TTG_BUFFER_OVERRUN, store ? TTG_ERROR : TTG_WARNING,
                                   "%s %" PRIu64 " bytes past the end of CB %u on %s.", does, end - cb_end, cb,
                                   ttg_core_phrase(plan, core).text);
}

static bool check_l1(const struct check *check, uint32_t core, uint64_t address, bool store)
{
    const struct ttg_plan *plan = check->plan;
    uint64_t end = address + check->request->bytes;
    const char *does = store ? "writes" : "reads";
    bool kernel_code = address >= TTG_L1_FIRMWARE_END && address < plan->chip->arch->l1_first_free;
    if (address < (store ? TTG_L1_SEMAPHORES : TTG_L1_MAPPED_FROM) || (store && kernel_code))
        return report(check, TTG_NOC_BAD_TARGET, TTG_ERROR,
                      "%s address 0x%" PRIx64 " of %s, which belongs to the firmware.", does, address,
                      ttg_core_phrase(plan, core).text);
    if (end > plan->chip->arch->l1_bytes)
        return report(check, TTG_BUFFER_OVERRUN, TTG_ERROR,
                      "%s %u bytes at address 0x%" PRIx64 " of %s, whose L1 ends at 0x%x.", does, check->request->bytes,
                      address, ttg_core_phrase(plan, core).text, plan->chip->arch->l1_bytes);
    const struct check lenient = of_intent(check, store);
    return check_l1_owner(&lenient, core, address, store);
}

/* Kernels use a CB's local address as its remote one, which holds only if both cores lay their CBs out alike. */
static void check_layout(const struct check *check, uint32_t core)
{
    const struct ttg_plan *plan = check->plan;
    uint32_t issuer = check->transfer->core, address = check->request->local;
    uint32_t cb = check->target->address == address ? ttg_plan_cb_at(plan, issuer, address) : TTG_MAX_CBS;
    if (cb == TTG_MAX_CBS)
        return;
    const struct ttg_cb_config *ours = &plan->cores[issuer].cbs[cb], *theirs = &plan->cores[core].cbs[cb];
    if (theirs->pages != 0 && theirs->address != ours->address)
        report(check, TTG_CB_BAD_CONFIG, TTG_WARNING,
               "%s the address that CB %u has here, 0x%x, but on %s that CB is at 0x%x, so the transfer reaches %s. "
               "Declare the CB once for both cores.",
               verb(check->request), cb, ours->address, ttg_core_phrase(plan, core).text, theirs->address,
               ttg_l1_phrase(plan, core, address).text);
}

static bool check_cores(const struct check *check)
{
    const struct ttg_target *target = check->target;
    if (target->raw &&
        !report(check, TTG_NOC_BAD_TARGET, is_in_logical_grid(check) ? TTG_ERROR : TTG_WARNING,
                "uses untranslated coordinates, which reach %s here and depend on a chip's harvesting.%s",
                ttg_core_phrase(check->plan, ttg_target_core(check->plan->chip, target, 0)).text,
                logical_hint(check).text))
        return false;
    const struct check lenient = of_intent(check, check->request->kind != TTG_READ);
    for (uint32_t n = 0; n < target->cores; n++) {
        uint32_t core = ttg_target_core(check->plan->chip, target, n);
        check_layout(check, core);
        if (!check_origin(&lenient, ttg_l1_buffer_at(check->plan, core, target->address), core) ||
            !check_l1(check, core, target->address, check->request->kind != TTG_READ))
            return false;
    }
    return true;
}

static bool is_in_memory(const struct check *check)
{
    const struct ttg_arch *arch = check->plan->chip->arch;
    return check->request->local < arch->l1_bytes &&
           check->target->address < (check->target->dram ? arch->dram_bank_bytes : arch->l1_bytes);
}

bool ttg_transfer_check(struct ttg_router *router, struct ttg_transfer *transfer)
{
    const struct ttg_request *request = &transfer->request;
    struct check check = {router, router->plan, transfer, request, &transfer->target, false, false};
    enum ttg_target_fault fault = ttg_target_resolve(router->plan->chip, transfer->core, request, &transfer->target);
    if (fault != TTG_TARGET_OK)
        return report_bad_target(&check, fault);
    check_link(&check);
    const struct check lenient = of_intent(&check, true);
    if (request->bytes == 0)
        return report(&lenient, TTG_NOC_BAD_TARGET, TTG_ERROR,
                      "issues a transfer of 0 bytes, which a chip does not allow.") &&
               is_in_memory(&check);
    return check_destinations(&lenient) && (transfer->target.dram ? check_dram(&check) : check_cores(&check)) &&
           (!has_local_end(request) || check_l1(&check, transfer->core, request->local, request->kind == TTG_READ)) &&
           check_alignment(has_local_end(request) ? &lenient : &check);
}
