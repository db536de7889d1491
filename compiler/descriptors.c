#include "compiler/descriptors.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { FIRST_OUTPUT_CB = 16, LAST_OUTPUT_CB = 23 };

enum table { IN_L1, IN_REGISTERS, FACES, IS_SHORT, FACE_ROWS, IS_NARROW, HEIGHT, WIDTH, BYTES, DOWN, ACROSS, TABLES };

/* The first two are src_format and dst_format, in the order in which data passes through a side. */
static const char *const names[TABLES] = {
    [FACES] = "tile_num_faces",  [IS_SHORT] = "partial_face", [FACE_ROWS] = "tile_face_r_dim",
    [IS_NARROW] = "narrow_tile", [HEIGHT] = "tile_r_dim",     [WIDTH] = "tile_c_dim",
    [BYTES] = "tile_size",       [DOWN] = "num_faces_r_dim",  [ACROSS] = "num_faces_c_dim",
};

struct buffers {
    const struct ttg_compute_config *compute;
    uint32_t count;
    uint8_t formats[TTG_MAX_CBS];
    struct ttg_tile_shape tiles[TTG_MAX_CBS];
    enum ttg_format narrowed; /* what Float32 becomes in 16 bits */
};

bool ttg_stands_alone(const struct ttg_task *task)
{
    bool any_cb = false;
    for (uint32_t cb = 0; cb < TTG_MAX_CBS; cb++)
        any_cb |= task->kernel->cb_formats[cb] != TTG_NO_FORMAT;
    return task->build->options.compile_only && !any_cb && task->kernel->accessor_count == 0;
}

/* The define is a list of {CB, rows of a face, faces}. */
static void take_face_geometries(struct buffers *buffers, const char *list)
{
    for (; list && (list = strchr(list, '{')) != NULL; list++) {
        unsigned long numbers[] = {TTG_MAX_CBS, TTG_FACE_SIDE, 4};
        char *at = (char *)list;
        for (size_t i = 0; i < 3 && (*at == '{' || *at == ','); at += strspn(at, " "))
            numbers[i++] = strtoul(at + 1, &at, 0);
        if (numbers[0] < TTG_MAX_CBS)
            ttg_set_face_geometry(&buffers->tiles[numbers[0]], (uint32_t)numbers[1], (uint32_t)numbers[2]);
    }
}

/* It follows the exponent of the last buffer, other than the usual outputs, whose format has a choice of them. */
static enum ttg_format narrowed_float32(const struct buffers *buffers)
{
    enum ttg_format narrowed = TTG_BFLOAT16;
    for (uint32_t cb = 0; cb < buffers->count; cb++) {
        const uint8_t format = buffers->formats[cb];
        if (cb >= FIRST_OUTPUT_CB && cb <= LAST_OUTPUT_CB)
            continue;
        if (format == TTG_FLOAT16 || format == TTG_INT8)
            narrowed = TTG_FLOAT16;
        else if (format == TTG_BFLOAT16 || format == TTG_BFLOAT8_B || format == TTG_BFLOAT4_B)
            narrowed = TTG_BFLOAT16;
    }
    return narrowed;
}

static uint32_t unpacked_format(const struct buffers *buffers, uint32_t cb)
{
    if (buffers->formats[cb] != TTG_FLOAT32 || buffers->compute->unpack_to_dest >> cb & 1)
        return buffers->formats[cb];
    return ttg_dst_is_wide(buffers->compute->dst_format) && buffers->narrowed == TTG_BFLOAT16 ? TTG_TF32
                                                                                              : buffers->narrowed;
}

static uint32_t format_before_packing(const struct buffers *buffers, uint32_t cb)
{
    const bool wide = ttg_dst_is_wide(buffers->compute->dst_format);
    const uint8_t format = buffers->formats[cb];
    if (format == TTG_BFLOAT8_B || format == TTG_BFLOAT4_B)
        return !buffers->compute->precise_bfp ? TTG_BFLOAT8_B : wide ? TTG_FLOAT32 : TTG_BFLOAT16;
    return format == TTG_FLOAT32 && !wide ? buffers->narrowed : format;
}

/* Kernels divide by the tile size of buffers that they do not use, which tt-metal gives that of Bfp8_b. */
static uint32_t entry(const struct buffers *buffers, enum table table, bool packs, uint32_t cb)
{
    const struct ttg_tile_shape tile = buffers->tiles[cb];
    const struct ttg_format_info *format = ttg_cb_format_info(buffers->formats[cb]);
    const uint32_t across = MIN(tile.width / TTG_FACE_SIDE, tile.faces);
    const uint32_t entries[TABLES] = {
        [IN_L1] = buffers->formats[cb],
        [IN_REGISTERS] = packs ? format_before_packing(buffers, cb) : unpacked_format(buffers, cb),
        [FACES] = tile.faces,
        [IS_SHORT] = tile.height < TTG_TILE_SIDE,
        [FACE_ROWS] = tile.face_rows,
        [IS_NARROW] = tile.width < TTG_TILE_SIDE,
        [HEIGHT] = tile.height,
        [WIDTH] = tile.width,
        [BYTES] = ttg_tile_bytes(format ? format : ttg_format_info(TTG_BFLOAT8_B), tile),
        [DOWN] = tile.faces / across,
        [ACROSS] = across,
    };
    return entries[table];
}

static void write_table(FILE *unit, const struct buffers *buffers, enum table table, bool packs)
{
    const char *name = names[table] ? names[table] : (table == IN_L1) == packs ? "dst_format" : "src_format";
    fprintf(unit, "constexpr uint%d_t %s_%s[%" PRIu32 "] = {", table == BYTES ? 16 : 8, packs ? "pack" : "unpack", name,
            buffers->count);
    for (uint32_t cb = 0; cb < buffers->count; cb++)
        fprintf(unit, "%" PRIu32 ",", entry(buffers, table, packs, cb));
    fputs("};\n", unit);
}

static void write_side(FILE *unit, const struct buffers *buffers, bool packs, const char *condition)
{
    fprintf(unit, "#if %s\n", condition);
    for (enum table table = packs ? IN_L1 : IN_REGISTERS; table < TABLES; table++)
        write_table(unit, buffers, table, packs);
    fputs("#endif\n", unit);
}

static void write_settings(FILE *unit, const struct ttg_compute_config *config)
{
    fprintf(unit,
            "#ifndef TRISC_UNPACK\nconstexpr auto MATH_FIDELITY = static_cast<ckernel::MathFidelity>(%" PRIu32 ");\n"
            "constexpr bool APPROX = %d;\n#endif\n",
            config->phases > 1 ? config->phases : 0, config->approximate != 0);
    fprintf(unit, "constexpr bool DST_ACCUM_MODE = %d;\n#define DST_SYNC_MODE DstSync::Sync%s\n",
            ttg_dst_is_wide(config->dst_format), config->full_sync ? "Full" : "Half");
}

void ttg_write_descriptors(FILE *unit, const struct ttg_task *task)
{
    const struct ttg_kernel_description *kernel = task->kernel;
    struct buffers buffers = {.compute = &kernel->compute, .count = task->build->chip->arch->cbs};
    memcpy(buffers.tiles, kernel->cb_tiles, sizeof buffers.tiles);
    memcpy(buffers.formats, kernel->cb_formats, sizeof buffers.formats);
    if (ttg_stands_alone(task))
        memset(buffers.formats, TTG_BFLOAT16, sizeof buffers.formats);
    take_face_geometries(&buffers, ttg_define_of(kernel, "TTGRID_FACE_GEOMETRY"));
    buffers.narrowed = narrowed_float32(&buffers);

    write_table(unit, &buffers, IN_L1, false);
    write_side(unit, &buffers, false, task->tree ? "!defined(TRISC_PACK)" : "1");
    write_side(unit, &buffers, true, task->tree ? "!defined(TRISC_UNPACK) && !defined(TRISC_MATH)" : "1");
    if (task->tree && kernel->processor == TTG_COMPUTE)
        write_settings(unit, &kernel->compute);
}
