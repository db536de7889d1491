/* The options of a run, as the daemon takes them. */
#pragma once
#include "client/lib/settings.h"
#include "proto/wire/ttgrid.pb-c.h"

enum { TTG_MAX_SUPPRESSIONS = 256 };

/* The message, and what it points to. */
struct ttg_run_options {
    Ttg__Options message;
    Ttg__CoreRange debug_core;
    Ttg__Options__Suppression suppressions[TTG_MAX_SUPPRESSIONS], *suppression_list[TTG_MAX_SUPPRESSIONS];
    char *suppression_text; /* for the caller to free, whatever the result */
};

enum ttgrid_status ttg_run_options_read(struct ttg_run_options *request, const struct ttgrid_settings *given,
                                        bool has_user_kernel);
