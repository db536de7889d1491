#include "client/job/npy_values.h"

#include <errno.h>
#include <math.h>
#include <sys/param.h>

#include "chip/array.h"
#include "chip/convert.h"

enum { PART_BYTES = 64 << 10 };

enum ttg_origin ttg_npy_origin(const struct ttg_npy *array)
{
    return array->kind == TTG_NPY_FLOAT || array->kind == TTG_NPY_BFLOAT16 ? TTG_FROM_FLOATS : TTG_FROM_INTEGERS;
}

static float float_from_half(uint32_t half)
{
    uint32_t sign = (half & 0x8000) << 16, exponent = half >> 10 & 31, fraction = half & 1023;
    if (exponent == 0)
        return (sign ? -0x1p-24f : 0x1p-24f) * (float)fraction;
    return ttg_bits_float(sign | (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13);
}

static double value_at(const struct ttg_npy *array, const uint8_t *at)
{
    uint32_t unused_bits = 64 - 8 * array->value_bytes;
    uint64_t bits = 0;
    switch (array->value_bytes) { /* constant sizes, so that each copy is one load */
    case 1:
        bits = *at;
        break;
    case 2:
        memcpy(&bits, at, 2);
        break;
    case 4:
        memcpy(&bits, at, 4);
        break;
    default:
        memcpy(&bits, at, 8);
    }
    if (array->big_endian)
        bits = __builtin_bswap64(bits) >> unused_bits;

    switch (array->kind) {
    case TTG_NPY_BOOL:
        return bits != 0;
    case TTG_NPY_UNSIGNED:
        return ttg_integer_as_double(bits, false);
    case TTG_NPY_SIGNED: {
        int64_t value = (int64_t)(bits << unused_bits) >> unused_bits;
        return ttg_integer_as_double(value < 0 ? -(uint64_t)value : bits, value < 0);
    }
    case TTG_NPY_BFLOAT16:
        return ttg_bits_float((uint32_t)bits << 16);
    case TTG_NPY_FLOAT:
        break;
    }
    if (array->value_bytes < 8)
        return array->value_bytes == 2 ? float_from_half((uint32_t)bits) : ttg_bits_float((uint32_t)bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Gives the place in C order of each value in turn, whichever order the file keeps them in. */
struct walk {
    size_t place;
    size_t index[TTG_MAX_NPY_RANK], stride[TTG_MAX_NPY_RANK];
};

static struct walk start_walk(const struct ttg_npy *array)
{
    struct walk walk = {0};
    for (size_t i = array->rank, stride = 1; i-- > 0; stride *= array->shape[i])
        walk.stride[i] = stride;
    return walk;
}

static size_t next_place(const struct ttg_npy *array, struct walk *walk)
{
    if (!array->fortran_order)
        return walk->place++;
    size_t place = walk->place;
    for (uint32_t i = 0; i < array->rank; i++) {
        walk->place += walk->stride[i];
        if (++walk->index[i] < array->shape[i])
            break;
        walk->place -= walk->stride[i] * array->shape[i];
        walk->index[i] = 0;
    }
    return place;
}

static enum ttgrid_status keep_from_pipe(struct ttg_npy *array, size_t wanted)
{
    while (array->kept_bytes < wanted) {
        size_t size = MIN(PART_BYTES, wanted - array->kept_bytes);
        if (!TTG_GROW(array->kept, array->kept_bytes, size))
            return ttg_no_memory();
        size_t given = fread(array->kept + array->kept_bytes, 1, size, array->pipe);
        array->kept_bytes += given;
        if (given < size)
            return ttg_npy_cut_short(array, array->pipe, array->kept_bytes);
    }
    return TTGRID_OK;
}

enum ttgrid_status ttg_npy_drain(struct ttg_npy *array)
{
    return array->pipe ? keep_from_pipe(array, array->count * array->value_bytes) : TTGRID_OK;
}

struct reading {
    struct ttg_npy *array;
    FILE *file; /* NULL for a pipe */
    struct walk walk;
    enum { AS_FLOATS, AS_INTEGERS, AS_DOUBLES } form;
    enum ttgrid_dtype dtype;
    void *values;
};

static enum ttgrid_status reopen(struct reading *reading)
{
    const struct ttg_npy *array = reading->array;
    struct stat now;
    reading->file = fopen(array->path, "re");
    if (!reading->file || fstat(fileno(reading->file), &now) != 0 ||
        fseek(reading->file, array->header_bytes, SEEK_SET) != 0)
        return ttg_fail_errno(errno, "read", array->path);
    if (now.st_ino != array->as_opened.st_ino || now.st_size != array->as_opened.st_size ||
        memcmp(&now.st_mtim, &array->as_opened.st_mtim, sizeof now.st_mtim) != 0)
        return ttg_invalid("%s changed while the job was running", array->path);
    return TTGRID_OK;
}

static enum ttgrid_status take_values(struct reading *reading, const uint8_t *bytes, size_t count)
{
    const struct ttg_npy *array = reading->array;
    /* The commonest case, and the one in which a NaN keeps its bits. */
    if (reading->form == AS_FLOATS && array->kind == TTG_NPY_FLOAT && array->value_bytes == sizeof(float) &&
        !array->big_endian && !array->fortran_order) {
        size_t first = reading->walk.place;
        reading->walk.place += count;
        const float *floats = memcpy((float *)reading->values + first, bytes, count * sizeof(float));
        return ttg_check_float_elements(reading->dtype, floats, count, first);
    }
    const enum ttg_origin origin = reading->form == AS_DOUBLES ? TTG_FROM_FLOATS : ttg_npy_origin(array);
    const bool only_rounds =
        origin == TTG_FROM_FLOATS && reading->form != AS_INTEGERS && reading->dtype != TTGRID_FLOAT16;
    for (size_t i = 0; i < count; i++) {
        double value = value_at(array, bytes + i * array->value_bytes);
        size_t place = next_place(array, &reading->walk);
        if (!(only_rounds && fabs(value) < TTG_SAFE_MAGNITUDE) &&
            ttg_check_element(reading->dtype, value, origin, place) != TTGRID_OK)
            return TTGRID_INVALID;
        if (reading->form == AS_FLOATS)
            ((float *)reading->values)[place] = (float)value;
        else if (reading->form == AS_INTEGERS)
            ((int64_t *)reading->values)[place] = (int64_t)value;
        else if (reading->values)
            ((double *)reading->values)[place] = value;
    }
    return TTGRID_OK;
}

static enum ttgrid_status read_part(struct reading *reading, size_t offset, size_t size)
{
    struct ttg_npy *array = reading->array;
    uint8_t buffer[PART_BYTES];
    enum ttgrid_status status = TTGRID_OK;
    size_t given;
    if (!reading->file)
        status = keep_from_pipe(array, offset + size);
    else if ((given = fread(buffer, 1, size, reading->file)) < size)
        status = ttg_npy_cut_short(array, reading->file, offset + given);
    if (status != TTGRID_OK)
        return status;
    status = take_values(reading, reading->file ? buffer : array->kept + offset, size / array->value_bytes);
    return status == TTGRID_OK ? status : ttg_fail(status, "%s: %s", array->path, ttgrid_error());
}

static enum ttgrid_status read_parts(struct reading reading)
{
    const size_t total = reading.array->count * reading.array->value_bytes;
    reading.walk = start_walk(reading.array);
    enum ttgrid_status status = reading.array->pipe ? TTGRID_OK : reopen(&reading);
    for (size_t offset = 0; offset < total && status == TTGRID_OK; offset += PART_BYTES)
        status = read_part(&reading, offset, MIN(PART_BYTES, total - offset));
    if (reading.file)
        fclose(reading.file);
    return status;
}

enum ttgrid_status ttg_npy_read_for(struct ttg_npy *array, enum ttgrid_dtype dtype, void *values)
{
    return read_parts((struct reading){.array = array,
                                       .form = ttgrid_dtype_is_integer(dtype) ? AS_INTEGERS : AS_FLOATS,
                                       .dtype = dtype,
                                       .values = values});
}

enum ttgrid_status ttg_npy_read_doubles(struct ttg_npy *array, double *values)
{
    return read_parts((struct reading){.array = array, .form = AS_DOUBLES, .dtype = TTGRID_FLOAT32, .values = values});
}
