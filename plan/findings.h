/* The findings of one program, as the daemon gathers them. Any thread may add one. */
#pragma once
#include <pthread.h>
#include <stdbool.h>

#include "proto/shared/finding.h"

enum { TTG_FINDING_CHAINS = 4096 };

struct ttg_findings {
    pthread_mutex_t lock;
    struct ttg_found {
        struct ttg_finding finding;
        char *details;    /* further lines, or NULL */
        uint32_t earlier; /* in its chain */
    } * items;
    uint32_t count;
    uint32_t chains[TTG_FINDING_CHAINS]; /* by first site: one more than the index of the latest, or 0 */
    bool lost;                           /* there were more than it can hold, and the job must fail */
};

#define TTG_FINDINGS_INIT                                                                                              \
    {                                                                                                                  \
        .lock = PTHREAD_MUTEX_INITIALIZER                                                                              \
    }

void ttg_findings_free(struct ttg_findings *findings);

/* Not while others are adding. */
bool ttg_findings_has_error(const struct ttg_findings *findings);

/* Keeps one finding for each code, level and first site. It takes details, which may be NULL. A time of 0 is now. */
void ttg_findings_add(struct ttg_findings *findings, const struct ttg_finding *finding, char *details);

/* Who a finding names. Sites after the first with an offset of 0 are left out. */
struct ttg_parties {
    struct ttg_site sites[TTG_FINDING_SITES];
};

struct ttg_finding ttg_finding_make(enum ttg_code code, enum ttg_level level, struct ttg_parties parties,
                                    const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Both of the above, with no details. */
void ttg_findings_report(struct ttg_findings *findings, enum ttg_code code, enum ttg_level level,
                         struct ttg_parties parties, const char *format, ...) __attribute__((format(printf, 5, 6)));

static inline struct ttg_site ttg_site_of(uint32_t core, uint32_t processor, uint32_t offset)
{
    return (struct ttg_site){(uint16_t)core, (uint16_t)processor, offset};
}
