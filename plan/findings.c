#include "plan/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "proto/shared/futex.h"

/* Before folding, one finding may stand once for every core. Errors have room beyond the others. */
enum { MOST_WARNINGS = 4096, MOST_ERRORS = 8192 };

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

static struct ttg_found *find_known(const struct ttg_findings *findings, const struct ttg_finding *finding)
{
    for (uint32_t i = findings->count; i-- > 0;) {
        const struct ttg_finding *known = &findings->items[i].finding;
        if (known->code == finding->code && known->level == finding->level &&
            memcmp(&known->sites[0], &finding->sites[0], sizeof known->sites[0]) == 0 &&
            (known->sites[0].offset != 0 || strcmp(known->text, finding->text) == 0))
            return &findings->items[i];
    }
    return NULL;
}

static bool make_room(struct ttg_findings *findings, enum ttg_level level)
{
    if (findings->count >= (level == TTG_ERROR ? MOST_ERRORS : MOST_WARNINGS))
        return false;
    if (findings->count < findings->capacity)
        return true;
    uint32_t capacity = findings->capacity ? 2 * findings->capacity : 16;
    struct ttg_found *items = realloc(findings->items, capacity * sizeof *items);
    if (!items) {
        findings->lost |= level == TTG_ERROR;
        return false;
    }
    findings->items = items;
    findings->capacity = capacity;
    return true;
}

void ttg_findings_add(struct ttg_findings *findings, const struct ttg_finding *finding, char *details)
{
    pthread_mutex_lock(&findings->lock);
    struct ttg_found *known = find_known(findings, finding);
    /* A thread's own findings arrive last, and speak before the analysis does. */
    if (known && finding->time_ns != 0 && finding->time_ns < known->finding.time_ns)
        known->finding = *finding;
    if (!known && make_room(findings, finding->level)) {
        struct ttg_found *found = &findings->items[findings->count++];
        *found = (struct ttg_found){*finding, details};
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
