#include "client/job/npy.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "chip/format.h"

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

static enum ttgrid_status set_type(struct ttg_npy *array, const char *descr)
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
            return TTGRID_OK;
        }
    }
    if (code[0] == 'O')
        return ttg_invalid("%s: it holds pickled Python objects, which are never loaded; save an array of numbers",
                           array->path);
    return ttg_invalid("%s: its values have the type '%s'%s; save floats of 16, 32 or 64 bits, integers or bool",
                       array->path, descr,
                       code[0] == 'c'                     ? " (complex)"
                       : code[0] == 'U' || code[0] == 'S' ? " (text)"
                                                          : "");
}

static enum ttgrid_status parse_header(struct cursor *c, struct ttg_npy *array)
{
    char key[MAX_WORD], descr[MAX_WORD];
    bool has_descr = false, has_order = false, has_shape = false, ok = take(c, "{");
    while (ok && !take(c, "}")) {
        if (!take_string(c, key) || !take(c, ":")) {
            ok = false;
        } else if (strcmp(key, "descr") == 0) {
            if (peek(c) == '[')
                return ttg_invalid("%s: it holds records with named fields; save one field", array->path);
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
        return ttg_invalid("%s: the .npy header is damaged at byte %td", array->path,
                           array->header_bytes - (c->end - c->at));
    if (!has_descr || !has_order || !has_shape)
        return ttg_invalid("%s: the .npy header lacks '%s'", array->path,
                           !has_descr   ? "descr"
                           : !has_order ? "fortran_order"
                                        : "shape");
    return set_type(array, descr);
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

static enum ttgrid_status count_values(struct ttg_npy *array)
{
    size_t bytes = array->value_bytes;
    bool overflow = false, empty = false;
    for (uint32_t i = 0; i < array->rank; i++) {
        overflow |= __builtin_mul_overflow(bytes, array->shape[i], &bytes);
        empty |= array->shape[i] == 0;
    }
    if (!empty && (overflow || bytes > TTG_MAX_NPY_BYTES))
        return ttg_invalid("%s: its shape needs more than the limit of %llu GiB", array->path, TTG_MAX_NPY_BYTES >> 30);
    array->count = bytes / array->value_bytes;
    return TTGRID_OK;
}

static enum ttgrid_status header_cut_short(const struct ttg_npy *array, FILE *stream)
{
    return ferror(stream) ? ttg_fail_errno(errno, "read", array->path)
                          : ttg_invalid("%s: the file is cut short inside its header", array->path);
}

enum ttgrid_status ttg_npy_cut_short(const struct ttg_npy *array, FILE *stream, size_t bytes_given)
{
    if (stream && ferror(stream))
        return ttg_fail_errno(errno, "read", array->path);
    return ttg_invalid("%s: the file is cut short: its shape needs %zu bytes of values, and it has %zu", array->path,
                       array->count * array->value_bytes, bytes_given);
}

/* Reads what stands before the header's text, and gives the text's length. */
static enum ttgrid_status read_prefix(struct ttg_npy *array, FILE *stream, uint32_t *text_bytes)
{
    char start[32];
    size_t size = fread(start, 1, MAGIC_BYTES + 2, stream);
    if (ferror(stream))
        return ttg_fail_errno(errno, "read", array->path);
    if (size < MAGIC_BYTES + 2 || memcmp(start, magic, MAGIC_BYTES) != 0) {
        size += fread(start + size, 1, sizeof start - size, stream);
        return ttg_invalid("%s: not a .npy file: %s", array->path, guess_other_format(start, size));
    }
    unsigned version = (unsigned char)start[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return ttg_invalid("%s: .npy version %u is unknown; versions 1 to 3 are read", array->path, version);
    size_t length_bytes = version == 1 ? 2 : 4;
    if (fread(text_bytes, length_bytes, 1, stream) != 1)
        return header_cut_short(array, stream);
    if (*text_bytes > TTG_MAX_NPY_HEADER_BYTES)
        return ttg_invalid("%s: the .npy header is larger than the limit of %d MiB", array->path,
                           TTG_MAX_NPY_HEADER_BYTES >> 20);
    array->header_bytes = (long)(size + length_bytes + *text_bytes);
    return TTGRID_OK;
}

enum ttgrid_status ttg_npy_open_stream(const char *path, FILE *stream, struct ttg_npy *array)
{
    *array = (struct ttg_npy){.path = path, .pipe = stream};
    uint32_t size = 0;
    enum ttgrid_status status = read_prefix(array, stream, &size);
    if (status != TTGRID_OK)
        return status;
    char *text = malloc(size + 1);
    if (!text)
        return ttg_no_memory();
    status = fread(text, 1, size, stream) == size ? parse_header(&(struct cursor){text, text + size}, array)
                                                  : header_cut_short(array, stream);
    free(text);
    return status == TTGRID_OK ? count_values(array) : status;
}

enum ttgrid_status ttg_npy_open(const char *path, struct ttg_npy *array)
{
    *array = (struct ttg_npy){0};
    FILE *stream = fopen(path, "re");
    if (!stream)
        return ttg_fail_errno(errno, "read", path);
    enum ttgrid_status status = ttg_npy_open_stream(path, stream, array);
    if (status != TTGRID_OK || fstat(fileno(stream), &array->as_opened) != 0 || !S_ISREG(array->as_opened.st_mode))
        return status;
    fclose(stream);
    array->pipe = NULL;
    /* Bytes after the values are ignored, as numpy ignores them. */
    size_t given = (size_t)(array->as_opened.st_size - array->header_bytes);
    return given < array->count * array->value_bytes ? ttg_npy_cut_short(array, NULL, given) : TTGRID_OK;
}

void ttg_npy_free(struct ttg_npy *array)
{
    if (array->pipe)
        fclose(array->pipe);
    free(array->kept);
    array->pipe = NULL;
    array->kept = NULL;
    array->kept_bytes = 0;
}

struct saved_array {
    const struct ttgrid_spec *spec;
    const void *values;
};

static bool write_array(FILE *out, const void *context)
{
    enum { PREFIX_BYTES = MAGIC_BYTES + 4, ALIGNMENT = 64 };
    const struct saved_array *array = context;
    enum ttgrid_dtype dtype = ttgrid_spec_dtype(array->spec);
    bool integers = ttgrid_dtype_is_integer(dtype);
    size_t rank = ttgrid_spec_rank(array->spec), width = integers ? ttg_format_info(dtype)->value_bytes : sizeof(float);
    char header[4 * ALIGNMENT + 12 * TTGRID_MAX_RANK] = "\x93NUMPY\1";
    int length = PREFIX_BYTES;
    length +=
        sprintf(header + length, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (", width == 1 ? '|' : '<',
                !integers                                       ? 'f'
                : dtype == TTGRID_INT32 || dtype == TTGRID_INT8 ? 'i'
                                                                : 'u',
                width);
    for (size_t i = 0; i < rank; i++)
        length += sprintf(header + length, "%s%u", i ? ", " : "", ttgrid_spec_shape(array->spec)[i]);
    length += sprintf(header + length, "%s), }", rank == 1 ? "," : "");
    length += sprintf(header + length, "%*s\n", ALIGNMENT - 1 - length % ALIGNMENT, "");
    uint16_t text_bytes = (uint16_t)(length - PREFIX_BYTES);
    memcpy(header + MAGIC_BYTES + 2, &text_bytes, sizeof text_bytes);
    fwrite(header, 1, (size_t)length, out);
    fwrite(array->values, width, ttgrid_spec_volume(array->spec), out);
    return true;
}

enum ttgrid_status ttg_npy_save(struct ttg_outputs *outputs, const char *path, const struct ttgrid_spec *spec,
                                const void *values)
{
    return ttg_outputs_add(outputs, path, write_array, &(struct saved_array){spec, values});
}
