#include "chip/finite.h"

#include "chip/convert.h"

uint32_t ttg_non_finite_among(const uint32_t *values, size_t count)
{
    const uint32_t exponent = 0x7F800000, minus_infinity = 0xFF800000;
    uint32_t minus = 0, others = 0;
    for (size_t i = 0; i < count; i++) {
        minus |= values[i] == minus_infinity;
        others |= (values[i] != minus_infinity) & ((values[i] & exponent) == exponent);
    }
    return minus << TTG_MINUS_INFINITY | others << TTG_INFINITY_OR_NAN;
}

uint32_t ttg_non_finite_in_tile(const struct ttg_format_info *format, struct ttg_tile_shape shape, const void *tile)
{
    if (format->kind == TTG_INTEGER)
        return 0;
    uint32_t values[TTG_TILE_VALUES];
    ttg_untilize_as(format->format, shape, values, shape.width, shape.height, shape.width, tile);
    return ttg_non_finite_among(values, (size_t)shape.height * shape.width);
}
