/* Findings that are true of ttnn's own kernels. While the code is as ttnn ships it, they are not the user's to fix.
 * docs/stock-findings.md has the case for each. */
#pragma once
#include "plan/plan.h"

struct ttg_known_finding {
    const char *kernel; /* a pattern for its path */
    enum ttg_code code;
    uint32_t parties; /* how many of the finding's first sites make the fault, and so must be unchanged */
    const char *reason;
    bool only_reads; /* the same kernel writing past the end would be news */
};

/* Both end with a null pointer. The second has patterns for the other files where those sites lie. */
extern const struct ttg_known_finding ttg_known_findings[];
extern const char *const ttg_known_helpers[];

/* Returns NULL if the list has nothing for that kernel, code and message. */
const struct ttg_known_finding *ttg_known_finding(const char *kernel, enum ttg_code code, const char *message);

/* Of a file's contents, or 0 if it cannot be read. */
uint64_t ttg_file_digest(const char *path);

/* Whether the file is one of the list's, as some release has it. */
bool ttg_is_known_file(const char *path);
