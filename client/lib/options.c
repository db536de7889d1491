/* The one table of the options of a device and its runs. */
#include <stdlib.h>

#include "client/lib/settings.h"

static const struct ttgrid_field option_fields[] = {
    {.name = "socket", .type = TTGRID_TEXT, .help = "the daemon's socket ($TTGRID_SOCKET, else the user's default)"},
    {.name = "arch",
     .type = TTGRID_CHOICE,
     .choices = (const char *const[]){"wormhole", "blackhole", NULL},
     .help = "the architecture of a private daemon (wormhole)"},
    {.name = "device_grid",
     .type = TTGRID_PAIR,
     .min = 1,
     .help = "the grid of a private daemon (8x8, or 13x10 on blackhole)"},
    {.name = "math",
     .type = TTGRID_CHOICE,
     .choices = (const char *const[]){"exact", "fast", NULL},
     .help = "the chip's own arithmetic, or a faster model of it (exact)"},
    {.name = "check",
     .type = TTGRID_BOOL,
     .help = "look for races and undefined values (on for your kernels, off for built-in operations)"},
    {.name = "check_finite",
     .type = TTGRID_BOOL,
     .help = "name a program whose inputs are finite and whose output is not (off)"},
    {.name = "shuffle",
     .type = TTGRID_INT,
     .max = 0x1p63,
     .help = "delay and reorder transfers as far as the ordering rules allow, from this seed (off)"},
    {.name = "time", .type = TTGRID_BOOL, .help = "estimate device time (off)"},
    {.name = "trace", .type = TTGRID_BOOL, .help = "record a timeline; implies time (off)"},
    {.name = "report", .type = TTGRID_BOOL, .help = "make an HTML report; implies time (off)"},
    {.name = "timeout",
     .type = TTGRID_FLOAT,
     .min = 0.001,
     .max = 4e6,
     .help = "end a program after this many seconds (no limit)"},
    {.name = "verify",
     .type = TTGRID_BOOL,
     .help = "compare a built-in operation with a double-precision host reference (off)"},
    {.name = "strict",
     .type = TTGRID_BOOL,
     .help = "note where a kernel departs from the strict order of DST, CB and init calls (off)"},
    {.name = "suppress",
     .type = TTGRID_TEXT,
     .help = "findings to leave out, separated by commas or lines: CODE or CODE:FILE"},
    {.name = "debug_core", .type = TTGRID_PAIR, .help = "stop this core before its kernels start, for a debugger"},
    {.name = "skip_math", .type = TTGRID_BOOL, .help = "skip tile arithmetic, when only time or traffic matters (off)"},
    {.name = "noc_trace",
     .type = TTGRID_BOOL,
     .help = "record transfers in tt-metal's NoC trace format; implies time (off)"},
    {.name = "portable_math", .type = TTGRID_BOOL, .help = "leave the processor's vector instructions unused (off)"},
    {.name = "unrounded",
     .type = TTGRID_CHOICE,
     .choices = (const char *const[]){"fidelity", "dst", "all", NULL},
     .help = "leave out this rounding, as no chip can, to see what it costs (none)"},
    {.name = "dry_run", .type = TTGRID_BOOL, .help = "check everything and allocate outputs, but run nothing (off)"},
    {.name = "without_avx512", .type = TTGRID_BOOL, .help = "keep tile arithmetic to AVX2 at most (off)"},
    {.name = "release",
     .type = TTGRID_TEXT,
     .help =
         "the ttnn release whose API the kernels expect, such as 0.81 (that of $TT_METAL_HOME, or of the includes)"},
    {.name = "tt_metal_home",
     .type = TTGRID_TEXT,
     .help = "the tt-metal tree whose kernels and headers may be used ($TT_METAL_HOME)"},
    {0},
};

struct options {
    struct ttgrid_settings settings; /* first, so that both have one address */
    struct ttg_sticky error;
};

struct ttgrid_settings *ttgrid_options_new(void)
{
    struct options *options = calloc(1, sizeof *options);
    if (!options)
        return NULL;
    options->settings =
        (struct ttgrid_settings){.owner = "the table of options", .tables = {option_fields}, .error = &options->error};
    return &options->settings;
}

void ttgrid_options_free(struct ttgrid_settings *options)
{
    if (options)
        ttg_settings_clear(options);
    free(options);
}

enum ttgrid_status ttg_options_check(const struct ttgrid_settings *options)
{
    if (options && options->tables[0] != option_fields)
        return ttg_invalid("options must come from ttgrid_options_new()");
    return options ? ttg_sticky_check(options->error) : TTGRID_OK;
}
