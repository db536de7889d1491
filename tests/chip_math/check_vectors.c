/* Checks every instruction set against a folder of reference vectors made with ttsim: check_vectors FOLDER.
 * The files are .npy arrays of row-major binary32 patterns, or of tile bytes. Every file in the folder must be used. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/chip_math/tiles.h"

enum { MOST_FILES = 256, REDUCE_RESULTS = 65 };

struct array {
    char name[64];
    uint8_t *bytes;
    size_t size;
    bool used;
};

static struct array arrays[MOST_FILES];
static size_t array_count, checked, wrong;
static struct ttg_tile_math math;

static _Noreturn void fail(const char *problem, const char *name)
{
    fprintf(stderr, "check_vectors: %s: %s\n", name, problem);
    exit(2);
}

static void read_array(struct array *array, const char *path)
{
    FILE *file = fopen(path, "rb");
    uint8_t head[10];
    if (!file || fread(head, sizeof head, 1, file) != 1 || memcmp(head, "\x93NUMPY\1", 7) != 0)
        fail("not a .npy file of version 1", path);
    long start = (long)sizeof head + head[8] + 256 * head[9];
    if (fseek(file, 0, SEEK_END) != 0 || ftell(file) <= start)
        fail("no data", path);
    array->size = (size_t)(ftell(file) - start);
    array->bytes = malloc(array->size);
    if (!array->bytes || fseek(file, start, SEEK_SET) != 0 || fread(array->bytes, array->size, 1, file) != 1)
        fail("cannot be read", path);
    fclose(file);
    snprintf(array->name, sizeof array->name, "%s", strrchr(path, '/') + 1);
}

static const struct array *find(const char *prefix, const char *set, const char *suffix)
{
    char name[sizeof arrays->name];
    snprintf(name, sizeof name, "%s_%s%s%s.npy", prefix, set, *suffix ? "_" : "", suffix);
    for (size_t i = 0; i < array_count; i++) {
        if (strcmp(arrays[i].name, name) == 0) {
            arrays[i].used = true;
            return &arrays[i];
        }
    }
    fail("missing", name);
}

static const void *bytes_at(const struct array *array, size_t offset, size_t size)
{
    if (offset + size > array->size)
        fail("too short", array->name);
    return array->bytes + offset;
}

static uint32_t word_at(const struct array *array, size_t index)
{
    return *(const ttg_loose32 *)bytes_at(array, index * 4, 4);
}

static struct ttg_tile window_at(const struct array *array, size_t start, size_t stride)
{
    struct ttg_tile tile;
    FOR_EACH_VALUE (i)
        tile.bits[face_order(i)] = word_at(array, start + i / TTG_TILE_SIDE * stride + i % TTG_TILE_SIDE);
    return tile;
}

/* The tile as a source register or DST holds it. */
static struct ttg_tile tile_at(const struct array *array, size_t index, enum ttg_format precision)
{
    struct ttg_tile l1 = window_at(array, index * TTG_TILE_VALUES, TTG_TILE_SIDE), tile;
    math.unpack(&tile, &l1, TTG_FLOAT32, precision);
    return tile;
}

static struct ttg_tile dst_at(const struct array *array, size_t index, bool dst32)
{
    return tile_at(array, index, dst32 ? TTG_FLOAT32 : TTG_BFLOAT16);
}

static void expect(const struct array *array, size_t index, uint32_t expected, uint32_t got)
{
    checked++;
    if (got != expected && wrong++ < 20)
        printf("%s: %s[%zu] is %08x, not %08x\n", math.isa_name, array->name, index, got, expected);
}

static void expect_word(const struct array *array, size_t index, uint32_t got)
{
    expect(array, index, word_at(array, index), got);
}

static void expect_tile(const struct array *array, size_t index, const struct ttg_tile *tile)
{
    FOR_EACH_VALUE (i)
        expect_word(array, index * TTG_TILE_VALUES + i, tile->bits[face_order(i)]);
}

static void expect_l1(const struct array *array, size_t index, const void *l1, enum ttg_format format)
{
    struct ttg_tile tile;
    math.unpack(&tile, l1, format, TTG_FLOAT32);
    expect_tile(array, index, &tile);
}

static void check_matmul(const char *set)
{
    const struct array *in0 = find("mm", set, "in0"), *in1 = find("mm", set, "in1");
    size_t depth = in0->size / 4 / TTG_TILE_SIDE;
    for (uint32_t m = 0; m < MODES; m++) {
        struct ttg_tile dst = {0};
        for (size_t k = 0; k < depth; k += TTG_TILE_SIDE) {
            struct ttg_tile left = window_at(in0, k, depth), right = window_at(in1, k * TTG_TILE_SIDE, TTG_TILE_SIDE);
            multiply_tiles(&math, &dst, &left, &right, mode_at(m));
        }
        expect_tile(find("mm", set, "out"), m, &dst);
    }
}

static void check_eltwise(const char *set, bool dst32)
{
    const struct array *in = find("elw", set, "in");
    struct ttg_math_mode mode = {4, dst_of(dst32)};
    struct ttg_tile a = tile_at(in, 0, source_of(mode)), b = tile_at(in, 1, source_of(mode));
    for (size_t i = 0; i < 3; i++) {
        struct ttg_tile dst = dst_at(in, 2, dst32);
        math.eltwise(&dst, &a, &b, i == 1 ? TTG_ELTWISE_SUB : TTG_ELTWISE_ADD, i == 2, mode);
        expect_tile(find("elw", set, "addsub"), dst32 * 3U + i, &dst);
    }
    for (size_t i = 0; i < 5; i++) {
        struct ttg_tile dst = dst_at(in, 2, dst32);
        mode.phases = (uint8_t)(i < 4 ? i + 1 : 4);
        math.eltwise(&dst, &a, &b, TTG_ELTWISE_MUL, i == 4, mode);
        expect_tile(find("elw", set, "mul"), dst32 * 5U + i, &dst);
    }
}

static void check_reduction(const char *set, bool max, uint32_t scale, struct ttg_math_mode mode, size_t index)
{
    static const enum ttg_dim dims[] = {TTG_DIM_COLUMN, TTG_DIM_ROW, TTG_DIM_SCALAR};
    const struct array *in = find("red", set, "in"), *out = find("red", set, max ? "max" : "sum");
    struct ttg_tile scaler = constant_tile(ttg_bits_float(scale));
    enum ttg_format source = strcmp(set, "float32") == 0 ? source_of(mode) : TTG_BFLOAT16;
    for (size_t d = 0; d < COUNT(dims); d++) {
        struct ttg_tile dst = {0};
        for (size_t t = 0; t < in->size / sizeof dst; t++) {
            struct ttg_tile data = tile_at(in, t, source);
            struct ttg_reduction reduction = {.dim = dims[d], .max = max, .dst_cleared = t == 0, .source = source};
            math.reduce(&dst, &data, &scaler, &reduction, mode);
        }
        for (uint32_t i = 0; i < (dims[d] == TTG_DIM_SCALAR ? 1 : TTG_TILE_SIDE); i++)
            expect_word(out, index * REDUCE_RESULTS + d * TTG_TILE_SIDE + i,
                        dst.bits[dims[d] == TTG_DIM_ROW ? ttg_tile_position(i, 0) : ttg_tile_position(0, i)]);
    }
}

static void check_reductions(const char *set)
{
    const struct array *scalers = find("red", "scalers", "");
    for (uint32_t i = 0; i < 2 * MODES; i++)
        check_reduction(set, false, word_at(scalers, i / MODES), mode_at(i % MODES), i);
    for (uint32_t i = 0; i < 2; i++)
        check_reduction(set, true, word_at(scalers, 0), (struct ttg_math_mode){1, dst_of(i)}, i);
}

static void check_pack(const char *name, enum ttg_format format, bool precise)
{
    const struct ttg_format_info *info = ttg_format_info(format);
    for (size_t i = 0; i < 6; i++) {
        struct ttg_pack_settings settings = {.format = format, .dst_format = dst_of(i >= 3), .precise = precise};
        struct ttg_tile dst = dst_at(find("pack", "in", ""), i % 3, ttg_dst_is_wide(settings.dst_format));
        uint8_t l1[sizeof dst];
        math.pack(l1, &dst, &settings);
        expect_l1(find("pack", name, "out"), i, l1, format);
        if (info->kind != TTG_BLOCK_FLOAT)
            continue;
        const struct array *image = find("pack", name, "bytes");
        const uint8_t *expected = bytes_at(image, i * info->tile_bytes, info->tile_bytes);
        for (size_t b = 0; b < info->tile_bytes; b++)
            expect(image, i * info->tile_bytes + b, expected[b], l1[b]);
    }
}

static void check_relu(void)
{
    static const enum ttg_format formats[] = {TTG_FLOAT32, TTG_BFLOAT16, TTG_BFLOAT8_B};
    for (uint32_t i = 0; i < 18; i++) {
        struct ttg_pack_settings settings = {
            .format = formats[i / 3 % 3], .relu = i % 3 + 1, .relu_threshold = 0x3FC0, .dst_format = dst_of(i >= 9)};
        struct ttg_tile dst = dst_at(find("relu", "in", ""), 0, ttg_dst_is_wide(settings.dst_format)), l1;
        math.pack(&l1, &dst, &settings);
        expect_l1(find("relu", "out", ""), i, &l1, settings.format);
    }
}

static void check_unpack(const char *name, enum ttg_format format)
{
    const void *l1 = bytes_at(find("unpack", name, "bytes"), 0, ttg_format_info(format)->tile_bytes);
    expect_l1(find("unpack", name, "out"), 0, l1, format);
}

/* The special set starts from a tile written straight to L1. */
static void check_l1_accumulation(const char *set)
{
    const struct array *in = find("l1acc", set, "in");
    for (size_t i = 0; i < 4; i++) {
        struct ttg_pack_settings settings = {.format = i % 2 ? TTG_BFLOAT16 : TTG_FLOAT32,
                                             .dst_format = dst_of(i >= 2)};
        struct ttg_tile first = dst_at(in, 0, true), l1 = first;
        for (size_t v = 0; settings.format == TTG_BFLOAT16 && v < TTG_TILE_VALUES; v++)
            ((ttg_loose16 *)l1.bits)[v] = (uint16_t)(first.bits[v] >> 16);
        for (size_t t = strcmp(set, "special") == 0; t < in->size / sizeof l1; t++) {
            struct ttg_tile dst = dst_at(in, t, ttg_dst_is_wide(settings.dst_format));
            settings.accumulate = t > 0;
            math.pack(&l1, &dst, &settings);
        }
        expect_l1(find("l1acc", set, "out"), i, &l1, settings.format);
    }
}

static void check_all(void)
{
    static const char *const matmul_sets[] = {"normal_k1",   "normal_k8", "float32_k1", "float32_k8",
                                              "positive_k8", "wide_k1",   "special_k1", "defect_k1"};
    static const char *const sets[] = {"normal", "float32", "special"};
    for (size_t i = 0; i < COUNT(matmul_sets); i++)
        check_matmul(matmul_sets[i]);
    for (size_t i = 0; i < COUNT(sets); i++) {
        check_eltwise(sets[i], false);
        check_eltwise(sets[i], true);
        check_reductions(sets[i]);
    }
    check_pack("float32", TTG_FLOAT32, false);
    check_pack("bf16", TTG_BFLOAT16, false);
    check_pack("bfp8", TTG_BFLOAT8_B, false);
    check_pack("bfp4", TTG_BFLOAT4_B, false);
    check_pack("bfp8precise", TTG_BFLOAT8_B, true);
    check_pack("bfp4precise", TTG_BFLOAT4_B, true);
    check_relu();
    check_unpack("bfp8", TTG_BFLOAT8_B);
    check_unpack("bfp4", TTG_BFLOAT4_B);
    check_l1_accumulation("normal");
    check_l1_accumulation("special");
}

static void read_folder(const char *folder)
{
    char pattern[4096];
    glob_t found;
    snprintf(pattern, sizeof pattern, "%s/*.npy", folder);
    if (glob(pattern, 0, NULL, &found) != 0 || found.gl_pathc > MOST_FILES)
        fail("not a folder of reference vectors", folder);
    for (; array_count < found.gl_pathc; array_count++)
        read_array(&arrays[array_count], found.gl_pathv[array_count]);
    globfree(&found);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        fail("check_vectors FOLDER", "usage");
    read_folder(argv[1]);
    bool failed = false;
    for (enum ttg_isa isa = TTG_ISA_PORTABLE; isa < TTG_ISAS; isa++) {
        if (!ttg_tile_math_init(&math, (struct ttg_math_choice){.isa = isa, .defect = true})) {
            printf("%s: left out, since this processor lacks it\n", ttg_isa_names[isa]);
            continue;
        }
        checked = wrong = 0;
        check_all();
        printf("%s: %zu of %zu values differ\n", math.isa_name, wrong, checked);
        failed |= wrong > 0;
    }
    for (size_t i = 0; i < array_count; i++)
        if (!arrays[i].used)
            fail("no check reads this file", arrays[i].name);
    return failed;
}
