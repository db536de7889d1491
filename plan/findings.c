#include "plan/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "chip/arch.h"
#include "chip/array.h"
#include "proto/shared/futex.h"

/* Before folding, one finding may stand once for every core. */
enum { MOST_FINDINGS = 1 << 18 };

void ttg_findings_free(struct ttg_findings *findings)
{
    for (uint32_t i = 0; i < findings->count; i++)
        free(findings->items[i].details);
    free(findings->items);
    *findings = (struct ttg_findings)TTG_FINDINGS_INIT;
}

bool ttg_findings_has_error(const struct ttg_findings *findings)
{
    for (uint32_t i = 0; i < findings->count; i++)
        if (findings->items[i].finding.level == TTG_ERROR)
            return true;
    return false;
}

static uint32_t *chain_of(struct ttg_findings *findings, const struct ttg_finding *finding)
{
    const struct ttg_site site = finding->sites[0];
    return &findings->chains[((site.offset * TTG_MAX_CORES + site.core) * 0x9E3779B1U >> 16) % TTG_FINDING_CHAINS];
}

static struct ttg_found *find_known(struct ttg_findings *findings, const struct ttg_finding *finding)
{
    for (uint32_t link = *chain_of(findings, finding); link != 0; link = findings->items[link - 1].earlier) {
        const struct ttg_finding *known = &findings->items[link - 1].finding;
        if (known->code == finding->code && known->level == finding->level &&
            memcmp(&known->sites[0], &finding->sites[0], sizeof known->sites[0]) == 0 &&
            (known->sites[0].offset != 0 || strcmp(known->text, finding->text) == 0))
            return &findings->items[link - 1];
    }
    return NULL;
}

static bool make_room(struct ttg_findings *findings)
{
    findings->lost |= findings->count == MOST_FINDINGS || !TTG_GROW(findings->items, findings->count, 1);
    return !findings->lost;
}

void ttg_findings_add(struct ttg_findings *findings, const struct ttg_finding *finding, char *details)
{
    pthread_mutex_lock(&findings->lock);
    struct ttg_found *known = find_known(findings, finding);
    /* A thread's own findings arrive last, and speak before the analysis does. */
    if (known && finding->time_ns != 0 && finding->time_ns < known->finding.time_ns)
        known->finding = *finding;
    if (!known && make_room(findings)) {
        struct ttg_found *found = &findings->items[findings->count++];
        uint32_t *chain = chain_of(findings, finding);
        *found = (struct ttg_found){*finding, details, *chain};
        *chain = findings->count;
        if (finding->time_ns == 0)
            found->finding.time_ns = ttg_now_ns();
    } else {
        free(details);
    }
    pthread_mutex_unlock(&findings->lock);
}

static struct ttg_finding make(enum ttg_code code, enum ttg_level level, struct ttg_parties parties, const char *format,
                               va_list arguments)
{
    struct ttg_finding finding = {.code = code, .level = level, .site_count = 1};
    memcpy(finding.sites, parties.sites, sizeof finding.sites);
    for (uint32_t i = 1; i < TTG_FINDING_SITES; i++)
        if (parties.sites[i].offset != 0)
            finding.site_count = i + 1;
    vsnprintf(finding.text, sizeof finding.text, format, arguments);
    return finding;
}

struct ttg_finding ttg_finding_make(enum ttg_code code, enum ttg_level level, struct ttg_parties parties,
                                    const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct ttg_finding finding = make(code, level, parties, format, arguments);
    va_end(arguments);
    return finding;
}

void ttg_findings_report(struct ttg_findings *findings, enum ttg_code code, enum ttg_level level,
                         struct ttg_parties parties, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct ttg_finding finding = make(code, level, parties, format, arguments);
    va_end(arguments);
    ttg_findings_add(findings, &finding, NULL);
}
