/* Infinities and NaNs, as the host would read them. */
#pragma once
#include <stddef.h>

#include "chip/format.h"

/* Masks are made of -inf on purpose, so it is told from the rest. */
enum ttg_non_finite { TTG_MINUS_INFINITY, TTG_INFINITY_OR_NAN, TTG_NON_FINITE_KINDS };

/* These give a mask of the kinds that are there. The first takes the bits of floats. */
uint32_t ttg_non_finite_among(const uint32_t *values, size_t count);
uint32_t ttg_non_finite_in_tile(const struct ttg_format_info *format, struct ttg_tile_shape shape, const void *tile);
