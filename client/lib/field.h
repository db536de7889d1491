/* A row of a table of settings. A table ends with a row whose name is NULL. */
#pragma once
#include "client/include/ttgrid.h"

struct ttgrid_field {
    const char *name;
    enum ttgrid_type type;
    const char *help;           /* a phrase for --help, ending with the default: "tiles of K in a block (chosen)" */
    const char *const *choices; /* of a TTGRID_CHOICE, ending with NULL */
    double min, max;            /* of each number; both 0 for no bounds, max alone 0 for up to UINT32_MAX */
};
