/* Prints a DST slot, for debugging. */
#include <stdio.h>

#include "chip/math/words.h"
#include "core/compute/dst.h"

static double value_of(const struct ttg_engine *engine, uint32_t word, const struct ttg_format_info *format)
{
    if (!format || format->kind != TTG_INTEGER)
        return ttg_bits_float(word);
    if (format->format == TTG_INT8)
        return ttg_from_sign_magnitude(word);
    if (format->format == TTG_UINT16 && !ttg_dst_is_wide(engine->mode.dst_format))
        return ttg_cell_of_word(word);
    return format->format == TTG_INT32 ? (double)(int32_t)word : (double)word;
}

void ttk_math_print(uint32_t dst)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    const struct ttg_tile *tile = ttg_dst_read(engine, dst);
    /* DST does not know its type, so it is taken from what math last expected. */
    const struct ttg_format_info *format = engine->fpu.srca_format;
    const bool integers = format && format->kind == TTG_INTEGER;
    char text[32];
    ttg_print(engine->thread, text, (uint32_t)snprintf(text, sizeof text, "Tile ID = %u\n", dst));
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++) {
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
            const double value = value_of(engine, tile->bits[ttg_tile_position(row, column)], format);
            const int length = snprintf(text, sizeof text, "%.*g%c", integers ? 10 : 6, value,
                                        column + 1 < TTG_TILE_SIDE ? ' ' : '\n');
            ttg_print(engine->thread, text, (uint32_t)length);
        }
    }
}
