#include "noc/target.h"

#include <string.h>

static bool is_well_formed(const struct ttg_request *request)
{
    bool carries_word = request->kind == TTG_INCREMENT || request->flags & (TTG_CAPTURED | TTG_INLINE);
    bool odd_read = request->kind == TTG_READ && (carries_word || request->flags & TTG_MULTICAST);
    return request->kind < TTG_REQUEST_KINDS && request->noc < TTG_NOCS && request->transaction < TTG_TRANSACTION_IDS &&
           !odd_read && (!carries_word || request->bytes == 4);
}

static enum ttg_target_fault resolve_rectangle(const struct ttg_chip *chip, uint32_t issuer,
                                               const struct ttg_request *request, struct ttg_node end,
                                               struct ttg_target *target)
{
    struct ttg_node start = ttg_node_at(chip, ttg_noc_start(request->remote), request->noc);
    if (start.kind != TTG_NODE_CORE || end.kind != TTG_NODE_CORE || start.raw != end.raw)
        return TTG_TARGET_BAD_CORNER;
    /* NoC 1 flows the other way, so it meets the high corner first. */
    target->low = ttg_core_logical(chip, request->noc == 0 ? start.index : end.index);
    target->high = ttg_core_logical(chip, request->noc == 0 ? end.index : start.index);
    if (target->low.x > target->high.x || target->low.y > target->high.y)
        return TTG_TARGET_REVERSED;
    target->cores = (target->high.x - target->low.x + 1) * (target->high.y - target->low.y + 1);
    struct ttg_xy own = ttg_core_logical(chip, issuer);
    bool inside =
        own.x >= target->low.x && own.x <= target->high.x && own.y >= target->low.y && own.y <= target->high.y;
    if (inside && !(request->flags & TTG_LOOPBACK)) {
        target->skipped = issuer;
        target->cores--;
    }
    return TTG_TARGET_OK;
}

enum ttg_target_fault ttg_target_resolve(const struct ttg_chip *chip, uint32_t issuer,
                                         const struct ttg_request *request, struct ttg_target *target)
{
    if (!is_well_formed(request))
        return TTG_TARGET_MALFORMED;
    struct ttg_node node = ttg_node_at(chip, ttg_noc_target(request->remote), request->noc);
    *target = (struct ttg_target){.raw = node.raw && node.kind == TTG_NODE_CORE,
                                  .address = ttg_noc_local(request->remote),
                                  .physical = node.physical,
                                  .skipped = TTG_MAX_CORES};
    if (request->flags & TTG_MULTICAST)
        return resolve_rectangle(chip, issuer, request, node, target);
    if (node.kind == TTG_NODE_NONE)
        return TTG_TARGET_NO_NODE;
    if (node.kind == TTG_NODE_CORE) {
        target->low = target->high = ttg_core_logical(chip, node.index);
        target->cores = 1;
        return TTG_TARGET_OK;
    }
    const struct ttg_dram_place place = ttg_dram_place(chip->arch, node, target->address);
    target->dram = true;
    target->bank = place.bank;
    target->address = place.address;
    return TTG_TARGET_OK;
}

uint32_t ttg_target_core(const struct ttg_chip *chip, const struct ttg_target *target, uint32_t n)
{
    uint32_t width = target->high.x - target->low.x + 1;
    uint32_t core = ttg_core_index(chip, (struct ttg_xy){target->low.x + n % width, target->low.y + n / width});
    if (core < target->skipped)
        return core;
    n++;
    return ttg_core_index(chip, (struct ttg_xy){target->low.x + n % width, target->low.y + n / width});
}

bool ttg_same_channel(const struct ttg_request *a, const struct ttg_target *a_target, const struct ttg_request *b,
                      const struct ttg_target *b_target)
{
    if (a->noc != b->noc || a->vc != b->vc || a_target->dram != b_target->dram)
        return false;
    if (a_target->dram)
        return a_target->physical.x == b_target->physical.x && a_target->physical.y == b_target->physical.y;
    return memcmp(&a_target->low, &b_target->low, sizeof a_target->low) == 0 &&
           memcmp(&a_target->high, &b_target->high, sizeof a_target->high) == 0;
}
