/* Findings as the user reads them: with source lines, folded over cores, causes first. */
#pragma once
#include "analysis/core_set.h"
#include "analysis/source.h"
#include "plan/findings.h"

enum { TTG_LISTED_LINES = 6 };

struct ttg_digest_entry {
    enum ttg_code code;
    enum ttg_level level;
    uint64_t time_ns;
    const struct ttg_found *found; /* that of the first core, whose numbers the message gives */
    const char *details;           /* or NULL */
    char *message;
    struct ttg_core_set cores;
    uint32_t more_count, more_lines[TTG_LISTED_LINES]; /* the further lines of that file that have the same fault */
    uint32_t site_count;
    struct ttg_digest_site {
        struct ttg_place place;
        enum ttg_processor processor;
        const struct ttg_kernel_plan *kernel;
    } sites[TTG_FINDING_SITES];
};

/* It points into the findings and the sources. */
struct ttg_digest {
    uint32_t count;
    struct ttg_digest_entry *entries;
};

/* Returns false if memory is short. Free the digest either way. */
bool ttg_digest_make(struct ttg_digest *digest, const struct ttg_plan *plan, const struct ttg_findings *findings,
                     struct ttg_sources *sources);
void ttg_digest_free(struct ttg_digest *digest);

/* Makes notes of the findings that ttnn's own kernels are known to have. Returns false if memory is short. */
bool ttg_digest_excuse(struct ttg_digest *digest);

/* Drops the findings with this code that blame a file whose path ends in `file`, or any file if that is empty. */
void ttg_digest_suppress(struct ttg_digest *digest, enum ttg_code code, const char *file);
