/* A tensor's values, to and from the mapped segments. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "chip/convert.h"
#include "client/lib/lossless.h"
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

/* In a block format a large pad would take over the exponent that it shares with real values, and wipe them out. So
 * there the last real value stands in for it, as other junk. */
static void protect_last_block(uint32_t *line, size_t step, uint32_t count, float pad)
{
    float largest = 0;
    for (uint32_t i = count - count % TTG_FACE_SIDE; i < count; i++)
        largest = fmaxf(largest, fabsf(ttg_bits_float(line[i * step])));
    if (isfinite(pad) && (largest == 0 || ilogbf(pad) <= ilogbf(largest)))
        return;
    for (uint32_t i = count; i % TTG_FACE_SIDE != 0; i++)
        line[i * step] = line[(i - 1) * step];
}

static void write_padded_tile(const struct ttgrid_tensor *tensor, struct window w, const uint8_t *values, uint32_t pad)
{
    const struct ttgrid_spec *spec = tensor->spec;
    uint32_t whole[TTG_TILE_VALUES];
    for (size_t i = 0; i < TTG_TILE_VALUES; i++)
        whole[i] = pad;
    for (size_t row = 0; row < w.rows; row++)
        memcpy(&whole[row * TTG_TILE_SIDE], values + row * tensor->geometry.width * VALUE_BYTES,
               (size_t)w.columns * VALUE_BYTES);
    const bool shares = ttg_format_info(spec->dtype)->kind == TTG_BLOCK_FLOAT;
    for (size_t row = 0; shares && !spec->tile.transposed && row < w.rows; row++)
        protect_last_block(&whole[row * TTG_TILE_SIDE], 1, w.columns, spec->pad);
    for (size_t column = 0; shares && spec->tile.transposed && column < w.columns; column++)
        protect_last_block(&whole[column], TTG_TILE_SIDE, w.rows, spec->pad);
    ttg_tilize_as((enum ttg_format)spec->dtype, spec->tile, w.page, whole, TTG_TILE_SIDE, spec->tile.height,
                  spec->tile.width);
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

static int64_t from_integer(enum ttgrid_dtype dtype, uint32_t bits)
{
    return dtype == TTGRID_INT32 || dtype == TTGRID_INT8 ? (int64_t)(int32_t)bits : (int64_t)bits;
}

static enum ttgrid_status write_values(const struct ttgrid_tensor *tensor, const void *values)
{
    const struct ttgrid_spec *spec = tensor->spec;
    enum ttg_format format = (enum ttg_format)spec->dtype;
    if (ttg_check_pad(spec->dtype, spec->pad) != TTGRID_OK)
        return TTGRID_INVALID;
    uint32_t pad = ttgrid_dtype_is_integer(spec->dtype) ? (uint32_t)(int64_t)spec->pad : ttg_float_bits(spec->pad);

    for (uint32_t page = 0, pages = ttgrid_tensor_page_count(tensor); page < pages; page++) {
        struct window w = window_at(tensor, page);
        const uint8_t *from = (const uint8_t *)values + w.first * VALUE_BYTES;
        if (spec->layout == TTGRID_ROW_MAJOR)
            ttg_encode_values(format, w.page, from, w.columns);
        else if (pad != 0 && (w.rows < spec->tile.height || w.columns < spec->tile.width))
            write_padded_tile(tensor, w, from, pad);
        else
            ttg_tilize_as(format, spec->tile, w.page, from, tensor->geometry.width, w.rows, w.columns);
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
            ttg_untilize_as(format, tensor->spec->tile, to, tensor->geometry.width, w.rows, w.columns, w.page);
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

/* From floats, or if that is NULL from ints, where one of the source and the dtype is of integers. */
static enum ttgrid_status write_exactly(const struct ttgrid_tensor *tensor, const float *floats, const int64_t *ints,
                                        size_t count)
{
    const enum ttgrid_dtype dtype = tensor->spec->dtype;
    const bool holds_integers = ttgrid_dtype_is_integer(dtype);
    void *values = calloc(count + 1, VALUE_BYTES);
    enum ttgrid_status status = values ? TTGRID_OK : ttg_no_memory();
    for (size_t i = 0; i < count && status == TTGRID_OK; i++) {
        double number = floats
                            ? floats[i]
                            : ttg_integer_as_double(ints[i] < 0 ? -(uint64_t)ints[i] : (uint64_t)ints[i], ints[i] < 0);
        status = ttg_check_element(dtype, number, TTG_FROM_INTEGERS, i);
        if (status == TTGRID_OK && holds_integers)
            ((uint32_t *)values)[i] = (uint32_t)(int64_t)number;
        else
            ((float *)values)[i] = (float)number;
    }
    if (status == TTGRID_OK)
        status = ttg_check_blocks(tensor->spec, values, TTG_FROM_INTEGERS);
    if (status == TTGRID_OK)
        status = write_values(tensor, values);
    free(values);
    return status;
}

static enum ttgrid_status check_floats(const struct ttgrid_spec *spec, const float *values, size_t count)
{
    enum ttgrid_status status = ttg_check_float_elements(spec->dtype, values, count, 0);
    return status == TTGRID_OK ? ttg_check_blocks(spec, values, TTG_FROM_FLOATS) : status;
}

enum ttgrid_status ttgrid_tensor_write(struct ttgrid_tensor *tensor, const float *values, size_t count)
{
    enum ttgrid_status status = check_count(tensor, count);
    if (status != TTGRID_OK || count == 0)
        return status;
    if (!values)
        return ttg_invalid("there are no values to write");
    if (ttgrid_dtype_is_integer(tensor->spec->dtype))
        return write_exactly(tensor, values, NULL, count);
    status = check_floats(tensor->spec, values, count);
    return status == TTGRID_OK ? write_values(tensor, values) : status;
}

enum ttgrid_status ttgrid_tensor_write_ints(struct ttgrid_tensor *tensor, const int64_t *values, size_t count)
{
    enum ttgrid_status status = check_count(tensor, count);
    if (status != TTGRID_OK || count == 0)
        return status;
    return values ? write_exactly(tensor, NULL, values, count) : ttg_invalid("there are no values to write");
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
    if ((status = check_floats(spec, values, count)) != TTGRID_OK)
        return status;
    for (struct ttg_spec_window window = {0}; ttg_next_window(spec, &window);)
        ttg_round_window(spec, &window, values, values + window.first, window.stride);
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
