/* What each kind of finding is called, and what it means. */
#pragma once
#include <stdbool.h>

#include "proto/shared/finding.h"

struct ttg_code_info {
    const char *name;     /* "cb-starved"; never renamed or reused */
    enum ttg_level level; /* the usual one; a finding that is less sure has a lower one */
    /* Of findings at one level, the lower depth comes first. The analysis runs behind the kernels, so time alone cannot
     * put a cause before its consequences. A bad CB can cause any other fault, a misused call a race, a race stale
     * values, and any of them a crash or a hang. */
    int depth;
    const char *summary;
    const char *on_silicon;
    const char *fix;
    const char *legal; /* what looks similar and is not reported */
};

extern const struct ttg_code_info ttg_codes[TTG_CODES];
extern const char *const ttg_level_names[TTG_LEVELS];

/* Whether findings of the code come in the order of their causes. A race is found whenever its second half runs. */
bool ttg_has_telling_time(enum ttg_code code);

/* The code's likely fix, or NULL if the message has advice of its own or is of a case that the fix does not fit. */
const char *ttg_usual_fix(enum ttg_code code, const char *message);

/* Returns TTG_CODES for an unknown name. */
enum ttg_code ttg_code_find(const char *name);
