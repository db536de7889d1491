/* A tensor's values, to and from the mapped segments. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "chip/convert.h"
#include "client/lib/tensor.h"
#include "proto/shared/segments.h"

/* A float, or an integer's bits: what chip/convert.h calls a value. */
enum { VALUE_BYTES = 4 };

/* The part of a tensor's row-major values that one page holds. */
struct window {
    uint8_t *page;
    size_t first;
    uint32_t rows, columns;
};

static uint8_t *page_at(const struct ttgrid_tensor *tensor, uint32_t page)
{
    const struct ttgrid_device *device = ttg_tensor_device(tensor);
    struct ttg_page_place place = ttg_page_place(&device->chip, &tensor->geometry.map, page);
    uint8_t *bank = tensor->buffer->in_l1 ? device->l1 + ttg_l1_offset(&device->chip, place.bank)
                                          : device->dram + ttg_dram_offset(&device->chip, place.bank);
    return bank + tensor->buffer->address + place.offset;
}

static struct window window_at(const struct ttgrid_tensor *tensor, uint32_t page)
{
    const struct ttg_geometry *g = &tensor->geometry;
    uint32_t pages_per_entry = (uint32_t)ttg_divide_up(g->height, g->page_height), page_row = page / g->map.pages_wide;
    uint32_t row = page_row % pages_per_entry * g->page_height, column = page % g->map.pages_wide * g->page_width;
    return (struct window){
        .page = page_at(tensor, page),
        .first = ((size_t)(page_row / pages_per_entry) * g->height + row) * g->width + column,
        .rows = MIN(g->page_height, g->height - row),
        .columns = MIN(g->page_width, g->width - column),
    };
}

static void write_padded_tile(const struct ttgrid_tensor *tensor, struct window w, const uint8_t *values, uint32_t pad)
{
    /* In a block format an infinite or NaN pad would take over the exponent that it shares with real values, and wipe
     * them out. So there the last real value stands in for it, as other junk. */
    bool spoils = ttg_format_info(tensor->spec->dtype)->kind == TTG_BLOCK_FLOAT && !isfinite(tensor->spec->pad);
    uint32_t whole[TTG_TILE_SIDE][TTG_TILE_SIDE];
    for (size_t row = 0; row < TTG_TILE_SIDE; row++) {
        for (size_t column = 0; column < TTG_TILE_SIDE; column++)
            whole[row][column] = pad;
        if (row < w.rows)
            memcpy(whole[row], values + row * tensor->geometry.width * VALUE_BYTES, (size_t)w.columns * VALUE_BYTES);
        for (size_t column = w.columns; spoils && row < w.rows && column % TTG_FACE_SIDE != 0; column++)
            whole[row][column] = whole[row][column - 1];
    }
    ttg_tilize((enum ttg_format)tensor->spec->dtype, w.page, whole, TTG_TILE_SIDE, TTG_TILE_SIDE, TTG_TILE_SIDE);
}

static enum ttgrid_status announce_write(const struct ttgrid_tensor *tensor)
{
    if (tensor->buffer->id == 0)
        return TTGRID_OK;
    Ttg__HostWrite write = TTG__HOST_WRITE__INIT;
    write.id = tensor->buffer->id;
    write.padding_is_junk = ttgrid_spec_has(tensor->spec, TTGRID_PAD) &&
                            tensor->geometry.height == tensor->buffer->height &&
                            tensor->geometry.width == tensor->buffer->width;
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_HOST_WRITE;
    request.host_write = &write;
    return ttg_device_ask(ttg_tensor_device(tensor), &request, TTG__REPLY__BODY_DONE, NULL);
}

/* Drops the fraction, as a cast does. Returns false if the dtype cannot hold the number. */
static bool to_integer(enum ttgrid_dtype dtype, double number, uint32_t *bits)
{
    double span = (double)(1ULL << 8 * ttg_format_info(dtype)->value_bytes),
           lowest = dtype == TTGRID_INT32 ? -span / 2 : 0;
    if (!(number > lowest - 1 && number < lowest + span))
        return false;
    *bits = (uint32_t)(int64_t)number;
    return true;
}

static int64_t from_integer(enum ttgrid_dtype dtype, uint32_t bits)
{
    return dtype == TTGRID_INT32 ? (int64_t)(int32_t)bits : (int64_t)bits;
}

static enum ttgrid_status write_values(const struct ttgrid_tensor *tensor, const void *values)
{
    const struct ttgrid_spec *spec = tensor->spec;
    enum ttg_format format = (enum ttg_format)spec->dtype;
    uint32_t pad = ttg_float_bits(spec->pad);
    if (ttgrid_dtype_is_integer(spec->dtype) && !to_integer(spec->dtype, spec->pad, &pad))
        return ttg_invalid("%s cannot hold the padding value %g", ttgrid_dtype_name(spec->dtype), spec->pad);

    for (uint32_t page = 0, pages = ttgrid_tensor_page_count(tensor); page < pages; page++) {
        struct window w = window_at(tensor, page);
        const uint8_t *from = (const uint8_t *)values + w.first * VALUE_BYTES;
        if (spec->layout == TTGRID_ROW_MAJOR)
            ttg_encode_values(format, w.page, from, w.columns);
        else if (pad != 0 && w.rows * w.columns < TTG_TILE_VALUES)
            write_padded_tile(tensor, w, from, pad);
        else
            ttg_tilize(format, w.page, from, tensor->geometry.width, w.rows, w.columns);
    }
    return announce_write(tensor);
}

static void read_values(const struct ttgrid_tensor *tensor, void *values)
{
    enum ttg_format format = (enum ttg_format)tensor->spec->dtype;
    for (uint32_t page = 0, pages = ttgrid_tensor_page_count(tensor); page < pages; page++) {
        struct window w = window_at(tensor, page);
        uint8_t *to = (uint8_t *)values + w.first * VALUE_BYTES;
        if (tensor->spec->layout == TTGRID_ROW_MAJOR)
            ttg_decode_values(format, to, w.page, w.columns);
        else
            ttg_untilize(format, to, tensor->geometry.width, w.rows, w.columns, w.page);
    }
}

static enum ttgrid_status check_count(const struct ttgrid_tensor *tensor, size_t count)
{
    if (count != ttgrid_spec_volume(tensor->spec))
        return ttg_invalid("the tensor has %zu elements, not %zu", ttgrid_spec_volume(tensor->spec), count);
    return ttg_device_check(ttg_tensor_device(tensor));
}

static enum ttgrid_status check_ints(const struct ttgrid_tensor *tensor, size_t count)
{
    if (!ttgrid_dtype_is_integer(tensor->spec->dtype))
        return ttg_invalid("the tensor holds %s, not integers", ttgrid_dtype_name(tensor->spec->dtype));
    return check_count(tensor, count);
}

/* From floats, or if that is NULL from ints. A value out of range leaves the tensor as it was. */
static enum ttgrid_status write_integers(const struct ttgrid_tensor *tensor, const float *floats, const int64_t *ints,
                                         size_t count)
{
    uint32_t *bits = calloc(count + 1, sizeof *bits);
    enum ttgrid_status status = bits ? TTGRID_OK : ttg_no_memory();
    for (size_t i = 0; i < count && status == TTGRID_OK; i++) {
        double number = floats ? floats[i] : (double)ints[i];
        if (!to_integer(tensor->spec->dtype, number, &bits[i]))
            status = ttg_invalid("%s cannot hold element %zu, which is %.17g", ttgrid_dtype_name(tensor->spec->dtype),
                                 i, number);
    }
    if (status == TTGRID_OK)
        status = write_values(tensor, bits);
    free(bits);
    return status;
}

enum ttgrid_status ttgrid_tensor_write(struct ttgrid_tensor *tensor, const float *values, size_t count)
{
    enum ttgrid_status status = check_count(tensor, count);
    if (status != TTGRID_OK || count == 0)
        return status;
    if (values && ttgrid_dtype_is_integer(tensor->spec->dtype))
        return write_integers(tensor, values, NULL, count);
    return values ? write_values(tensor, values) : ttg_invalid("there are no values to write");
}

enum ttgrid_status ttgrid_tensor_write_ints(struct ttgrid_tensor *tensor, const int64_t *values, size_t count)
{
    enum ttgrid_status status = check_ints(tensor, count);
    return status == TTGRID_OK ? write_integers(tensor, NULL, values, count) : status;
}

enum ttgrid_status ttgrid_tensor_read(const struct ttgrid_tensor *tensor, float *values, size_t count)
{
    enum ttgrid_status status = check_count(tensor, count);
    if (status != TTGRID_OK)
        return status;
    read_values(tensor, values);
    if (ttgrid_dtype_is_integer(tensor->spec->dtype))
        for (size_t i = 0; i < count; i++) {
            uint32_t bits;
            memcpy(&bits, &values[i], sizeof bits);
            values[i] = (float)from_integer(tensor->spec->dtype, bits);
        }
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_tensor_read_ints(const struct ttgrid_tensor *tensor, int64_t *values, size_t count)
{
    enum ttgrid_status status = check_ints(tensor, count);
    if (status != TTGRID_OK)
        return status;
    /* The narrow values fill the first half, and are widened from the end so that none is overwritten unread. */
    read_values(tensor, values);
    for (size_t i = count; i-- > 0;) {
        uint32_t bits;
        memcpy(&bits, (const uint8_t *)values + i * VALUE_BYTES, sizeof bits);
        values[i] = from_integer(tensor->spec->dtype, bits);
    }
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_spec_round(const struct ttgrid_spec *spec, float *values, size_t count)
{
    enum ttgrid_status status = ttg_spec_check(spec);
    if (status != TTGRID_OK)
        return status;
    if (ttgrid_dtype_is_integer(spec->dtype) || count != ttgrid_spec_volume(spec))
        return ttg_invalid("rounding takes a float dtype and all %zu values", ttgrid_spec_volume(spec));
    /* Values share an exponent only along a row, so rows can be taken in any groups. */
    size_t width = spec->rank > 0 ? spec->shape[spec->rank - 1] : 1, height = count > 0 ? count / width : 0;
    uint32_t tile[TTG_TILE_VALUES];
    for (size_t row = 0; row < height; row += TTG_TILE_SIDE)
        for (size_t column = 0; column < width; column += TTG_TILE_SIDE) {
            uint32_t rows = (uint32_t)MIN(TTG_TILE_SIDE, height - row);
            uint32_t columns = (uint32_t)MIN(TTG_TILE_SIDE, width - column);
            float *window = values + row * width + column;
            ttg_tilize((enum ttg_format)spec->dtype, tile, window, width, rows, columns);
            ttg_untilize((enum ttg_format)spec->dtype, window, width, rows, columns, tile);
        }
    return TTGRID_OK;
}

static enum ttgrid_status check_size(const struct ttgrid_tensor *tensor, size_t size)
{
    size_t total = (size_t)ttgrid_tensor_page_count(tensor) * ttgrid_tensor_page_bytes(tensor);
    if (size != total)
        return ttg_invalid("the tensor's pages take %zu bytes, not %zu", total, size);
    return ttg_device_check(ttg_tensor_device(tensor));
}

enum ttgrid_status ttgrid_tensor_write_pages(struct ttgrid_tensor *tensor, const void *bytes, size_t size)
{
    enum ttgrid_status status = check_size(tensor, size);
    if (status != TTGRID_OK)
        return status;
    size_t page_bytes = ttgrid_tensor_page_bytes(tensor);
    for (uint32_t page = 0; page < ttgrid_tensor_page_count(tensor); page++)
        memcpy(page_at(tensor, page), (const uint8_t *)bytes + page * page_bytes, page_bytes);
    return announce_write(tensor);
}

enum ttgrid_status ttgrid_tensor_read_pages(const struct ttgrid_tensor *tensor, void *bytes, size_t size)
{
    enum ttgrid_status status = check_size(tensor, size);
    size_t page_bytes = ttgrid_tensor_page_bytes(tensor);
    for (uint32_t page = 0; status == TTGRID_OK && page < ttgrid_tensor_page_count(tensor); page++)
        memcpy((uint8_t *)bytes + page * page_bytes, page_at(tensor, page), page_bytes);
    return status;
}
