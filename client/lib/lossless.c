#include "client/lib/lossless.h"

#include <math.h>
#include <stdio.h>

#include "chip/convert.h"

double ttg_integer_as_double(uint64_t magnitude, bool negative)
{
    const uint64_t lost = (1 << 11) - 1;
    if (magnitude >> 53 && (magnitude & lost))
        magnitude = (magnitude & ~lost) | (lost + 1);
    return negative ? -(double)magnitude : (double)magnitude;
}

struct integer_range {
    double lowest, highest;
};

static struct integer_range range_of(enum ttgrid_dtype dtype)
{
    double span = (double)(1ULL << 8 * ttg_format_info(dtype)->value_bytes);
    return dtype == TTGRID_INT32 || dtype == TTGRID_INT8 ? (struct integer_range){-span / 2, span / 2 - 1}
                                                         : (struct integer_range){0, span - 1};
}

static float rounded(enum ttgrid_dtype dtype, double value)
{
    if (dtype == TTGRID_FLOAT16)
        return ttg_fp16_to_float(ttg_float_to_fp16((float)value));
    return dtype == TTGRID_BFLOAT16 ? ttg_bf16_to_float(ttg_float_to_bf16((float)value)) : (float)value;
}

static bool survives(double value, float held, enum ttg_origin origin)
{
    return origin == TTG_FROM_INTEGERS ? held == value : isfinite(held) || !isfinite(value);
}

static bool fits(enum ttgrid_dtype dtype, double value, enum ttg_origin origin)
{
    if (!ttgrid_dtype_is_integer(dtype))
        return survives(value, rounded(dtype, value), origin);
    struct integer_range range = range_of(dtype);
    return value >= range.lowest && value <= range.highest && value == (double)(int64_t)value;
}

/* held is what a float dtype would make of the value. */
static enum ttgrid_status refuse(enum ttgrid_dtype dtype, const char *what, double value, float held,
                                 enum ttg_origin origin)
{
    char cause[160];
    snprintf(cause, sizeof cause, "%s cannot hold %s, which is %.*g", ttgrid_dtype_name(dtype), what,
             value == (float)value && value != trunc(value) ? 9 : 15, value);
    if (ttgrid_dtype_is_integer(dtype) && (value != trunc(value) || isinf(value)))
        return ttg_invalid("%s; round it to an integer first, or choose a float dtype", cause);
    if (ttgrid_dtype_is_integer(dtype))
        return ttg_invalid("%s; its range is %.0f to %.0f, so choose another dtype, or cast the values first", cause,
                           range_of(dtype).lowest, range_of(dtype).highest);
    if (origin == TTG_FROM_INTEGERS)
        return ttg_invalid("%s and would become %.15g; choose a dtype that holds these integers, such as int32, or "
                           "convert them to floats first to have them rounded",
                           cause, held);
    return ttg_invalid("%s and would become infinite; %sclip it, or write an infinity if you mean one", cause,
                       isfinite((float)value) ? "choose float32, " : "");
}

static enum ttgrid_status refuse_element(enum ttgrid_dtype dtype, size_t index, double value, float held,
                                         enum ttg_origin origin)
{
    char what[32];
    snprintf(what, sizeof what, "element %zu", index);
    return refuse(dtype, what, value, held, origin);
}

enum ttgrid_status ttg_check_element(enum ttgrid_dtype dtype, double value, enum ttg_origin origin, size_t index)
{
    return fits(dtype, value, origin) ? TTGRID_OK : refuse_element(dtype, index, value, rounded(dtype, value), origin);
}

enum ttgrid_status ttg_check_pad(enum ttgrid_dtype dtype, double pad)
{
    if (!fits(dtype, pad, TTG_FROM_FLOATS))
        return refuse(dtype, "the padding value", pad, rounded(dtype, pad), TTG_FROM_FLOATS);
    if (ttgrid_dtype_is_integer(dtype) && (float)pad != pad)
        return ttg_invalid("a padding value is kept as a float32, so %.15g would become %.15g; choose one within 2^24",
                           pad, (float)pad);
    return TTGRID_OK;
}

/* Every write of floats comes through here, so the inner loop has a fixed length, for the vectorizer. */
static bool has_unsafe_magnitude(const float *values, size_t count)
{
    enum { RUN = 64 };
    uint32_t found = 0;
    const uint32_t exponent = ttg_float_bits(INFINITY), unsafe = ttg_float_bits(TTG_SAFE_MAGNITUDE);
    for (; count >= RUN; count -= RUN, values += RUN)
        for (size_t i = 0; i < RUN; i++)
            found |= (ttg_float_bits(values[i]) & exponent) == unsafe;
    for (size_t i = 0; i < count; i++)
        found |= (ttg_float_bits(values[i]) & exponent) == unsafe;
    return found;
}

enum ttgrid_status ttg_check_float_elements(enum ttgrid_dtype dtype, const float *values, size_t count, size_t index)
{
    if (!ttgrid_dtype_is_integer(dtype) && dtype != TTGRID_FLOAT16 &&
        (dtype != TTGRID_BFLOAT16 || !has_unsafe_magnitude(values, count)))
        return TTGRID_OK;
    enum ttgrid_status status = TTGRID_OK;
    for (size_t i = 0; i < count && status == TTGRID_OK; i++)
        status = ttg_check_element(dtype, values[i], TTG_FROM_FLOATS, index + i);
    return status;
}

enum ttgrid_status ttg_check_blocks(const struct ttgrid_spec *spec, const float *values, enum ttg_origin origin)
{
    if (ttg_format_info(spec->dtype)->kind != TTG_BLOCK_FLOAT ||
        (origin == TTG_FROM_FLOATS && !has_unsafe_magnitude(values, ttgrid_spec_volume(spec))))
        return TTGRID_OK;
    float held[TTG_TILE_VALUES];
    for (struct ttg_spec_window window = {0}; ttg_next_window(spec, &window);) {
        ttg_round_window(spec, &window, values, held, window.columns);
        for (size_t i = 0; i < (size_t)window.rows * window.columns; i++) {
            const size_t index = window.first + i / window.columns * window.stride + i % window.columns;
            if (!survives(values[index], held[i], origin))
                return refuse_element(spec->dtype, index, values[index], held[i], origin);
        }
    }
    return TTGRID_OK;
}
