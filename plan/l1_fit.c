#include "plan/l1_fit.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static char *describe_l1(const struct ttg_plan *plan, uint32_t core)
{
    const struct ttg_arch *arch = plan->chip->arch;
    const struct ttg_buffers *buffers = &plan->memory->l1_buffers;
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fprintf(out, "L1 of %s, %u KiB:\n  0x%06x %9.1f KiB  firmware\n", ttg_core_phrase(plan, core).text,
            arch->l1_bytes / 1024, 0, arch->l1_first_free / 1024.0);
    for (uint32_t cb = 0; cb < arch->cbs; cb++) {
        const struct ttg_cb_config *config = &plan->cores[core].cbs[cb];
        if (config->pages != 0 && !config->on_tensor)
            fprintf(out, "  0x%06x %9.1f KiB  CB %u, %u pages of %u bytes\n", config->address, config->bytes / 1024.0,
                    cb, config->pages, config->page_bytes);
    }
    for (uint32_t i = 0; i < buffers->count; i++)
        if (ttg_has_bank(&buffers->items[i]->map, core))
            fprintf(out, "  0x%06x %9.1f KiB  tensor %s\n", buffers->items[i]->address,
                    buffers->items[i]->bank_bytes / 1024.0, buffers->items[i]->name);
    fclose(out);
    return text;
}

struct l1_user {
    uint32_t bytes;
    char name[TTG_NAME_BYTES + 8];
};

enum { NAMED_USERS = 3 };

static void rank_user(struct l1_user largest[NAMED_USERS], struct l1_user user)
{
    for (uint32_t i = 0; i < NAMED_USERS; i++) {
        if (user.bytes > largest[i].bytes) {
            memmove(&largest[i + 1], &largest[i], (NAMED_USERS - 1 - i) * sizeof user);
            largest[i] = user;
            return;
        }
    }
}

static void name_largest_users(const struct ttg_plan *plan, uint32_t core, struct ttg_finding *finding)
{
    const struct ttg_cb_config *cbs = plan->cores[core].cbs;
    const struct ttg_buffers *buffers = &plan->memory->l1_buffers;
    struct l1_user largest[NAMED_USERS] = {0}, user;
    for (uint32_t cb = 0; cb < plan->chip->arch->cbs; cb++) {
        bool first_view = ttg_plan_cb_at(plan, core, cbs[cb].address) == cb;
        user.bytes = first_view && !cbs[cb].on_tensor ? cbs[cb].bytes : 0;
        snprintf(user.name, sizeof user.name, "CB %u", cb);
        rank_user(largest, user);
    }
    for (uint32_t i = 0; i < buffers->count; i++) {
        user.bytes = ttg_has_bank(&buffers->items[i]->map, core) ? buffers->items[i]->bank_bytes : 0;
        snprintf(user.name, sizeof user.name, "tensor %s", buffers->items[i]->name);
        rank_user(largest, user);
    }
    for (uint32_t i = 0; i < NAMED_USERS && largest[i].bytes > 0; i++) {
        size_t length = strlen(finding->text);
        bool last = i + 1 == NAMED_USERS || largest[i + 1].bytes == 0;
        const char *opening = last ? " The largest user is" : " The largest users are";
        snprintf(finding->text + length, sizeof finding->text - length, "%s %s (%" PRIu64 " KiB)%s",
                 i == 0 ? opening : (last ? " and" : ","), largest[i].name, ttg_divide_up(largest[i].bytes, 1024),
                 last ? "." : "");
    }
}

bool ttg_l1_fits(const struct ttg_plan *plan, uint32_t core, uint64_t cbs_end, struct ttg_findings *findings)
{
    const struct ttg_arch *arch = plan->chip->arch;
    const struct ttg_buffers *buffers = &plan->memory->l1_buffers;
    uint32_t ceiling = arch->l1_bytes;
    for (uint32_t i = buffers->count; i-- > 0;)
        if (ttg_has_bank(&buffers->items[i]->map, core))
            ceiling = buffers->items[i]->address;
    if (cbs_end <= ceiling)
        return true;
    struct ttg_finding finding =
        ttg_finding_make(TTG_L1_OVERFLOW, TTG_ERROR, (struct ttg_parties){{ttg_site_of(core, TTG_PROCESSORS, 0)}},
                         "The program needs %" PRIu64 " KiB more L1 than a core has: its circular buffers take %" PRIu64
                         " KiB, and the firmware and tensors leave %u KiB.",
                         ttg_divide_up(cbs_end - ceiling, 1024), ttg_divide_up(cbs_end - arch->l1_first_free, 1024),
                         (ceiling - arch->l1_first_free) / 1024);
    name_largest_users(plan, core, &finding);
    ttg_findings_add(findings, &finding, describe_l1(plan, core));
    return false;
}
