/* How a kernel's source names one that comes with ttgrid, already built. */
#pragma once
#include <stdbool.h>
#include <string.h>

#include "proto/wire/ttgrid.pb-c.h"

#define TTG_BUILTIN_PREFIX "builtin:"

static inline bool ttg_is_builtin(const char *source)
{
    return strncmp(source, TTG_BUILTIN_PREFIX, strlen(TTG_BUILTIN_PREFIX)) == 0;
}

static inline bool ttg_compiles_any(const Ttg__Build *build)
{
    for (size_t i = 0; i < build->n_sources; i++)
        if (build->sources[i]->kernel && !ttg_is_builtin(build->sources[i]->kernel->source))
            return true;
    return false;
}
