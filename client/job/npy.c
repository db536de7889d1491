#include "client/job/npy.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "like the chip, the host must be little-endian");

static const char magic[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof magic - 1, MAX_WORD = 32 };

/* The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), } */
struct cursor {
    const char *at, *end;
};

static int peek(struct cursor *c)
{
    while (c->at < c->end && isspace((unsigned char)*c->at))
        c->at++;
    return c->at < c->end ? (unsigned char)*c->at : EOF;
}

static bool take(struct cursor *c, const char *token)
{
    size_t length = strlen(token);
    if (peek(c) == EOF || (size_t)(c->end - c->at) < length || memcmp(c->at, token, length) != 0)
        return false;
    c->at += length;
    return true;
}

static bool take_string(struct cursor *c, char word[MAX_WORD])
{
    take(c, "u");
    int quote = peek(c);
    if (quote != '\'' && quote != '"')
        return false;
    size_t length = 0;
    for (c->at++; c->at < c->end && *c->at != quote; c->at++) {
        if (length == MAX_WORD - 1 || !isprint((unsigned char)*c->at))
            return false;
        word[length++] = *c->at;
    }
    word[length] = '\0';
    return take(c, quote == '"' ? "\"" : "'");
}

static bool take_shape(struct cursor *c, struct ttg_npy *array)
{
    if (!take(c, "("))
        return false;
    for (array->rank = 0; !take(c, ")");) {
        if (array->rank == TTG_MAX_NPY_RANK || !isdigit(peek(c)))
            return false;
        uint64_t extent = 0;
        for (; c->at < c->end && isdigit((unsigned char)*c->at); c->at++)
            if (__builtin_mul_overflow(extent, 10, &extent) || __builtin_add_overflow(extent, *c->at - '0', &extent))
                return false;
        array->shape[array->rank++] = extent;
        take(c, "L"); /* Python 2 */
        if (!take(c, ",") && peek(c) != ')')
            return false;
    }
    return true;
}

static bool set_type(struct ttg_npy *array, const char *descr, struct ttg_problem *problem)
{
    /* numpy has no bfloat16 of its own, so it saves ml_dtypes' as two opaque bytes. */
    static const struct {
        const char *code;
        enum ttg_npy_kind kind;
        uint32_t bytes;
    } types[] = {
        {"f2", TTG_NPY_FLOAT, 2},    {"f4", TTG_NPY_FLOAT, 4},          {"f8", TTG_NPY_FLOAT, 8},
        {"V2", TTG_NPY_BFLOAT16, 2}, {"bfloat16", TTG_NPY_BFLOAT16, 2}, {"b1", TTG_NPY_BOOL, 1},
        {"i1", TTG_NPY_SIGNED, 1},   {"i2", TTG_NPY_SIGNED, 2},         {"i4", TTG_NPY_SIGNED, 4},
        {"i8", TTG_NPY_SIGNED, 8},   {"u1", TTG_NPY_UNSIGNED, 1},       {"u2", TTG_NPY_UNSIGNED, 2},
        {"u4", TTG_NPY_UNSIGNED, 4}, {"u8", TTG_NPY_UNSIGNED, 8},
    };
    const char *code = descr + (descr[0] && strchr("<>|=", descr[0]));
    array->big_endian = descr[0] == '>';
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++) {
        if (strcmp(code, types[i].code) == 0) {
            array->kind = types[i].kind;
            array->value_bytes = types[i].bytes;
            return true;
        }
    }
    if (code[0] == 'O')
        return ttg_refuse(problem,
                          "%s: it holds pickled Python objects, which are never loaded; save an array of numbers",
                          array->path);
    return ttg_refuse(problem,
                      "%s: its values have the type '%s'%s; save floats of 16, 32 or 64 bits, integers or bool",
                      array->path, descr,
                      code[0] == 'c'                     ? " (complex)"
                      : code[0] == 'U' || code[0] == 'S' ? " (text)"
                                                         : "");
}

static bool parse_header(const char *file, struct cursor *c, struct ttg_npy *array, struct ttg_problem *problem)
{
    char key[MAX_WORD], descr[MAX_WORD];
    bool has_descr = false, has_order = false, has_shape = false, ok = take(c, "{");
    while (ok && !take(c, "}")) {
        if (!take_string(c, key) || !take(c, ":")) {
            ok = false;
        } else if (strcmp(key, "descr") == 0) {
            if (peek(c) == '[')
                return ttg_refuse(problem, "%s: it holds records with named fields; save one field", array->path);
            ok = has_descr = take_string(c, descr);
        } else if (strcmp(key, "fortran_order") == 0) {
            array->fortran_order = take(c, "True");
            ok = has_order = array->fortran_order || take(c, "False");
        } else {
            ok = has_shape = strcmp(key, "shape") == 0 && take_shape(c, array);
        }
        ok = ok && (take(c, ",") || peek(c) == '}');
    }
    if (!ok)
        return ttg_refuse(problem, "%s: the .npy header is damaged at byte %td", array->path, c->at - file);
    if (!has_descr || !has_order || !has_shape)
        return ttg_refuse(problem, "%s: the .npy header lacks '%s'", array->path,
                          !has_descr   ? "descr"
                          : !has_order ? "fortran_order"
                                       : "shape");
    return set_type(array, descr, problem);
}

static const char *guess_other_format(const char *bytes, size_t size)
{
    static const struct {
        const char *start, *guess;
    } formats[] = {
        {"PK\3\4", "it is a zip archive, such as .npz or .pt; save one array with numpy.save"},
        {"\x80", "it is a pickle, which is never loaded; save the array with numpy.save"},
        {"\x1f\x8b", "it is compressed with gzip; unpack it"},
        {"version https://git-lfs", "it is a Git LFS pointer; run git lfs pull"},
    };
    for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++)
        if (size >= strlen(formats[i].start) && memcmp(bytes, formats[i].start, strlen(formats[i].start)) == 0)
            return formats[i].guess;
    return size == 0 ? "it is empty" : "it does not start with \\x93NUMPY; save the array with numpy.save";
}

static bool count_values(struct ttg_npy *array, size_t data_bytes, struct ttg_problem *problem)
{
    size_t bytes = array->value_bytes;
    bool overflow = false, empty = false;
    for (uint32_t i = 0; i < array->rank; i++) {
        overflow |= __builtin_mul_overflow(bytes, array->shape[i], &bytes);
        empty |= array->shape[i] == 0;
    }
    if (!empty && (overflow || bytes > TTG_MAX_NPY_BYTES))
        return ttg_refuse(problem, "%s: its shape needs more than the limit of %llu GiB", array->path,
                          TTG_MAX_NPY_BYTES >> 30);
    /* Bytes after the values are ignored, as numpy ignores them. */
    if (bytes > data_bytes)
        return ttg_refuse(problem, "%s: the file is cut short: its shape needs %zu bytes of values, and it has %zu",
                          array->path, bytes, data_bytes);
    array->count = bytes / array->value_bytes;
    return true;
}

bool ttg_npy_parse(const char *path, const void *bytes, size_t size, struct ttg_npy *array, struct ttg_problem *problem)
{
    const char *file = bytes;
    *array = (struct ttg_npy){.path = path};
    if (size < MAGIC_BYTES + 2 || memcmp(file, magic, MAGIC_BYTES) != 0)
        return ttg_refuse(problem, "%s: not a .npy file: %s", path, guess_other_format(file, size));
    unsigned version = (unsigned char)file[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return ttg_refuse(problem, "%s: .npy version %u is unknown; versions 1 to 3 are read", path, version);

    uint32_t header_bytes = 0;
    size_t length_bytes = version == 1 ? 2 : 4, start = MAGIC_BYTES + 2 + length_bytes;
    if (size >= start)
        memcpy(&header_bytes, file + MAGIC_BYTES + 2, length_bytes);
    if (header_bytes > TTG_MAX_NPY_HEADER_BYTES)
        return ttg_refuse(problem, "%s: the .npy header is larger than the limit of %d MiB", path,
                          TTG_MAX_NPY_HEADER_BYTES >> 20);
    if (size < start + header_bytes)
        return ttg_refuse(problem, "%s: the file is cut short inside its header", path);

    struct cursor cursor = {file + start, file + start + header_bytes};
    array->data = (const uint8_t *)cursor.end;
    return parse_header(file, &cursor, array, problem) && count_values(array, size - start - header_bytes, problem);
}

bool ttg_npy_load(const char *path, struct ttg_npy *array, struct ttg_problem *problem)
{
    char *bytes;
    size_t size;
    if (!ttg_read_file(path, TTG_MAX_NPY_BYTES, &bytes, &size, problem))
        return false;
    if (!ttg_npy_parse(path, bytes, size, array, problem)) {
        free(bytes);
        return false;
    }
    array->owned = bytes;
    return true;
}

void ttg_npy_free(struct ttg_npy *array)
{
    free(array->owned);
    array->owned = NULL;
    array->data = NULL;
}

static float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float float_from_half(uint32_t half)
{
    uint32_t sign = (half & 0x8000) << 16, exponent = half >> 10 & 31, fraction = half & 1023;
    if (exponent == 0)
        return (sign ? -0x1p-24f : 0x1p-24f) * (float)fraction;
    return float_from_bits(sign | (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13);
}

static double value_at(const struct ttg_npy *array, size_t index)
{
    const uint8_t *at = array->data + index * array->value_bytes;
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
        return (double)bits;
    case TTG_NPY_SIGNED:
        return (double)((int64_t)(bits << unused_bits) >> unused_bits);
    case TTG_NPY_BFLOAT16:
        return float_from_bits((uint32_t)bits << 16);
    case TTG_NPY_FLOAT:
        break;
    }
    if (array->value_bytes < 8)
        return array->value_bytes == 2 ? float_from_half((uint32_t)bits) : float_from_bits((uint32_t)bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Visits the file's values in C order, whichever order it keeps them in. */
struct walk {
    size_t position;
    size_t index[TTG_MAX_NPY_RANK], stride[TTG_MAX_NPY_RANK];
};

static struct walk start_walk(const struct ttg_npy *array)
{
    struct walk walk = {.stride = {1}};
    for (uint32_t i = 1; i < array->rank; i++)
        walk.stride[i] = walk.stride[i - 1] * array->shape[i - 1];
    return walk;
}

static double next_value(const struct ttg_npy *array, struct walk *walk)
{
    if (!array->fortran_order)
        return value_at(array, walk->position++);
    double value = value_at(array, walk->position);
    for (uint32_t i = array->rank; i-- > 0;) {
        walk->position += walk->stride[i];
        if (++walk->index[i] < array->shape[i])
            break;
        walk->position -= walk->stride[i] * array->shape[i];
        walk->index[i] = 0;
    }
    return value;
}

const float *ttg_npy_floats_in_place(const struct ttg_npy *array)
{
    bool native = array->kind == TTG_NPY_FLOAT && array->value_bytes == sizeof(float) && !array->big_endian &&
                  !array->fortran_order && (uintptr_t)array->data % _Alignof(float) == 0;
    return native ? (const void *)array->data : NULL;
}

void ttg_npy_to_floats(const struct ttg_npy *array, float *values)
{
    struct walk walk = start_walk(array);
    for (size_t i = 0; i < array->count; i++)
        values[i] = (float)next_value(array, &walk);
}

void ttg_npy_to_doubles(const struct ttg_npy *array, double *values)
{
    struct walk walk = start_walk(array);
    for (size_t i = 0; i < array->count; i++)
        values[i] = next_value(array, &walk);
}

bool ttg_npy_save(struct ttg_outputs *outputs, const char *path, const char *descr, uint32_t rank,
                  const uint32_t *shape, const void *values, size_t value_bytes, struct ttg_problem *problem)
{
    enum { PREFIX_BYTES = MAGIC_BYTES + 4, ALIGNMENT = 64 };
    char header[4 * ALIGNMENT + 12 * TTG_MAX_NPY_RANK] = "\x93NUMPY\1";
    size_t bytes = value_bytes;
    int length = PREFIX_BYTES;
    length += sprintf(header + length, "{'descr': '%.8s', 'fortran_order': False, 'shape': (", descr);
    for (uint32_t i = 0; i < rank; i++) {
        length += sprintf(header + length, "%s%u", i ? ", " : "", shape[i]);
        bytes *= shape[i];
    }
    length += sprintf(header + length, "%s), }", rank == 1 ? "," : "");
    length += sprintf(header + length, "%*s\n", ALIGNMENT - 1 - length % ALIGNMENT, "");
    uint16_t header_bytes = (uint16_t)(length - PREFIX_BYTES);
    memcpy(header + MAGIC_BYTES + 2, &header_bytes, sizeof header_bytes);

    struct iovec parts[] = {{header, (size_t)length}, {(void *)values, bytes}};
    return ttg_outputs_add(outputs, path, parts, 2, problem);
}
