/* The values in a copy of a tensor's pages, which outlives the tensor and its device. */
#include <sys/param.h>

#include "chip/convert.h"
#include "chip/pages.h"
#include "client/lib/spec.h"

/* A band is a row of pages. */
struct band {
    enum ttg_format format;
    bool tiled;
    struct ttg_tile_shape tile;
    size_t width, page_width, page_bytes;
};

static void decode_band(const struct band *band, const uint8_t *page, uint32_t rows, uint32_t *values)
{
    for (size_t column = 0; column < band->width; column += band->page_width, page += band->page_bytes) {
        const uint32_t columns = (uint32_t)MIN(band->page_width, band->width - column);
        if (band->tiled)
            ttg_untilize_as(band->format, band->tile, values + column, band->width, rows, columns, page);
        else
            ttg_decode_values(band->format, values + column, page, columns);
    }
}

enum ttgrid_status ttgrid_spec_decode(const struct ttgrid_spec *spec, const void *pages, size_t size, void *values,
                                      size_t count)
{
    enum ttgrid_status status = ttg_spec_check(spec);
    if (status != TTGRID_OK)
        return status;
    if (count != ttgrid_spec_volume(spec))
        return ttg_invalid("the tensor has %zu elements, not %zu", ttgrid_spec_volume(spec), count);
    if (count == 0)
        return TTGRID_OK;

    const struct ttg_format_info *format = ttg_format_info(spec->dtype);
    struct band band = {.format = format->format, .tiled = spec->layout == TTGRID_TILE, .tile = spec->tile};
    if (!band.tiled && format->kind == TTG_BLOCK_FLOAT)
        return ttg_invalid("%s has no pages in the ROW_MAJOR layout", format->name);
    band.width = spec->rank >= 1 ? spec->shape[spec->rank - 1] : 1;
    band.page_width = band.tiled ? band.tile.width : spec->ranges ? spec->shard_width : band.width;
    band.page_bytes = band.tiled ? ttg_tile_bytes(format, band.tile) : band.page_width * format->value_bytes;
    const size_t band_bytes = ttg_divide_up(band.width, band.page_width) * band.page_bytes;
    const size_t band_height = band.tiled ? band.tile.height : 1;
    const size_t height = spec->rank >= 2 ? spec->shape[spec->rank - 2] : 1, all_rows = count / band.width;
    const size_t total = all_rows / height * ttg_divide_up(height, band_height) * band_bytes;
    if (size != total)
        return ttg_invalid("the tensor's pages take %zu bytes, not %zu", total, size);

    const uint8_t *page = pages;
    for (size_t row = 0, rows; row < all_rows; row += rows, page += band_bytes) {
        rows = MIN(band_height, height - row % height);
        decode_band(&band, page, (uint32_t)rows, (uint32_t *)values + row * band.width);
    }
    return TTGRID_OK;
}
