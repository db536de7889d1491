/* Which cores a message is about. */
#pragma once
#include "chip/arch.h"
#include "proto/wire/ttgrid.pb-c.h"

static inline bool ttg_ranges_contain(Ttg__CoreRange *const *ranges, size_t count, struct ttg_xy core)
{
    for (size_t i = 0; i < count; i++)
        if (core.x >= ranges[i]->x0 && core.x <= ranges[i]->x1 && core.y >= ranges[i]->y0 && core.y <= ranges[i]->y1)
            return true;
    return false;
}

/* For any message with the field core_ranges. */
#define TTG_IS_ON(message, chip, core)                                                                                 \
    ttg_ranges_contain((message)->core_ranges, (message)->n_core_ranges, ttg_core_logical(chip, core))
