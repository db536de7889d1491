#include "client/metal/builds/builds.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/lib/program.h"
#include "client/metal/builds/replaced.h"
#include "client/metal/builds/stock.h"
#include "client/metal/run/environment.h"

struct ttg_metal_builds {
    char *tree;
    struct ttg_wheel *wheel;
    void *known; /* a tree of struct build */
};

struct build {
    struct ttg_metal_kernel kernel;
    char *folder;
    const char *tree;
    struct ttg_build_record record;
};

static int compare_builds(const void *a, const void *b)
{
    return strcmp(((const struct build *)a)->folder, ((const struct build *)b)->folder);
}

static void free_build(void *item)
{
    struct build *build = item;
    ttg_build_record_free(&build->record);
    free(build->folder);
    free(build);
}

struct ttg_metal_builds *ttg_metal_builds_new(const char *tree)
{
    struct ttg_metal_builds *builds = calloc(1, sizeof *builds);
    if (builds && (builds->tree = strdup(tree)) && (builds->wheel = ttg_wheel_open(getenv(TTG_RUN_RECORD))))
        return builds;
    ttg_metal_builds_free(builds);
    return NULL;
}

void ttg_metal_builds_free(struct ttg_metal_builds *builds)
{
    if (!builds)
        return;
    tdestroy(builds->known, free_build);
    ttg_wheel_close(builds->wheel);
    free(builds->tree);
    free(builds);
}

static bool lies_in(const char *path, const char *tree, const char *folder)
{
    return strncmp(path, tree, strlen(tree)) == 0 && strncmp(path + strlen(tree), folder, strlen(folder)) == 0;
}

static void note_edit(void *tree, const char *path) { ttg_notice_if_replaced(tree, path); }

/* A build writes RawUInt16 with Float16's code. A true Float16 leaves no float of the kernel a wider exponent. */
static bool may_have_float16(const struct ttg_descriptors *descriptors)
{
    for (const struct ttg_cb_descriptor *cb = descriptors->cbs; cb < descriptors->cbs + descriptors->cb_count; cb++)
        if (cb->format == TTG_BFLOAT16 || cb->format == TTG_BFLOAT8_B || cb->format == TTG_BFLOAT4_B ||
            (cb->format == TTG_FLOAT32 && cb->unpacked_format != TTG_FLOAT16 && cb->unpacked_format != TTG_FLOAT32))
            return false;
    return true;
}

static void describe_cbs(struct ttg_metal_kernel *kernel, const struct ttg_descriptors *descriptors)
{
    for (uint32_t index = 0; index < TTG_MAX_CBS; index++) {
        const struct ttg_cb_descriptor *cb = &descriptors->cbs[index];
        kernel->cb_formats[index] = index < descriptors->cb_count ? (uint8_t)cb->format : TTG_NO_FORMAT;
        if (kernel->cb_formats[index] == TTG_FLOAT16 && !may_have_float16(descriptors))
            kernel->cb_formats[index] = TTG_UINT16;
        kernel->cb_tiles[index] = TTG_FULL_TILE;
        if (ttg_make_tile_shape(&kernel->cb_tiles[index], cb->tile_height, cb->tile_width, false))
            ttg_set_face_geometry(&kernel->cb_tiles[index], cb->face_rows, cb->faces);
    }
}

static enum ttgrid_status read_build(struct ttg_metal_builds *builds, struct build *build)
{
    const struct ttg_build_record *record = &build->record;
    const enum ttgrid_status status = ttg_build_record_read(build->folder, builds->tree, &build->record);
    if (status != TTGRID_OK)
        return status;
    if (!builds->known && !getenv(TTG_RUN_RECORD))
        ttg_notice_checkout_edits(builds->tree);
    build->tree = builds->tree;
    build->kernel = (struct ttg_metal_kernel){
        .source = record->in_file ? record->source : basename(record->source),
        .stock = ttg_wheel_has_kernel(builds->wheel, record, note_edit, builds->tree),
        .scratchpads = record->scratchpads,
        .scratchpad_count = record->scratchpad_count,
    };
    describe_cbs(&build->kernel, &record->descriptors);
    return tsearch(build, &builds->known, compare_builds) ? TTGRID_OK : ttg_no_memory();
}

enum ttgrid_status ttg_metal_builds_find(struct ttg_metal_builds *builds, const void *token, size_t size,
                                         const struct ttg_metal_kernel **kernel)
{
    if (!ttg_is_token(token, size) || !memchr(token, '\0', size))
        return ttg_invalid("a kernel was not built by ttgrid's stand-in compiler, and ttgrid runs no RISC-V code");
    const struct build wanted = {.folder = (char *)token + TTG_MAGIC_BYTES};
    struct build **known = tfind(&wanted, &builds->known, compare_builds);
    if (known) {
        *kernel = &(*known)->kernel;
        return TTGRID_OK;
    }
    struct build *build = calloc(1, sizeof *build);
    if (!build)
        return ttg_no_memory();
    build->folder = strdup(wanted.folder);
    const enum ttgrid_status status = build->folder ? read_build(builds, build) : ttg_no_memory();
    if (status == TTGRID_OK)
        *kernel = &build->kernel;
    else
        free_build(build);
    return status;
}

static void configure_compute(struct ttgrid_settings *config, const struct ttg_descriptors *descriptors)
{
    int64_t direct[TTG_MAX_CBS];
    size_t direct_count = 0;
    bool precise = false;
    for (uint32_t index = 0; index < descriptors->cb_count; index++) {
        const struct ttg_cb_descriptor *cb = &descriptors->cbs[index];
        if (cb->format == TTG_FLOAT32 && cb->unpacked_format == TTG_FLOAT32)
            direct[direct_count++] = index;
        precise |= (cb->format == TTG_BFLOAT8_B || cb->format == TTG_BFLOAT4_B) &&
                   (cb->format_before_packing == TTG_FLOAT32 || cb->format_before_packing == TTG_BFLOAT16);
    }
    ttgrid_set(config, "math_fidelity", ttg_fidelity_names[descriptors->phases - 1]);
    ttgrid_set_bool(config, "fp32_dest_acc_en", descriptors->wide_dst);
    ttgrid_set_bool(config, "dst_full_sync_en", descriptors->full_sync);
    ttgrid_set_bool(config, "math_approx_mode", descriptors->approximate);
    ttgrid_set_bool(config, "bfp8_pack_precise", precise);
    if (direct_count > 0)
        ttgrid_set_ints(config, "unpack_to_dest_mode", direct, direct_count);
}

/* ttgrid's compiler searches the tree's roots and its platform by itself. */
static bool is_searched(const char *folder, const char *tree)
{
    static const char *const roots[] = {"",          "/ttnn",         "/ttnn/cpp",
                                        "/tt_metal", "/tt_metal/api", "/tt_metal/hostdevcommon/api"};
    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++)
        if (lies_in(folder, tree, "") && strcmp(folder + strlen(tree), roots[i]) == 0)
            return true;
    return lies_in(folder, tree, "/tt_metal/hw/") || lies_in(folder, tree, "/tt_metal/tt-llk/") ||
           lies_in(folder, tree, "/runtime/");
}

struct ttgrid_kernel *ttg_metal_kernel_add(const struct ttg_metal_kernel *kernel, struct ttgrid_program *program,
                                           const struct ttgrid_range *cores, size_t range_count)
{
    const struct build *build = (const struct build *)kernel;
    const struct ttg_build_record *record = &build->record;
    const bool compute = record->processor == TTG_COMPUTE;
    struct ttgrid_kernel *added = ttgrid_program_add_kernel(
        program, record->source, compute ? TTGRID_COMPUTE : TTGRID_DATA_MOVEMENT, cores, range_count);
    if (!added)
        return NULL;
    struct ttgrid_settings *config = ttgrid_kernel_config(added);
    if (compute) {
        configure_compute(config, &record->descriptors);
    } else {
        ttgrid_set(config, "processor", record->processor == TTG_RISCV_0 ? "RISCV_0" : "RISCV_1");
        ttgrid_set_int(config, "noc", record->noc);
        if (record->dynamic_noc)
            ttgrid_set(config, "noc_mode", "DM_DYNAMIC_NOC");
    }
    if (kernel->stock)
        ttg_kernel_mark_stock(added);
    if (record->text)
        ttgrid_kernel_set_text(added, record->text);
    ttgrid_kernel_add_compile_args(added, record->args, record->arg_count);
    ttgrid_kernel_add_define(added, "TTGRID_GENERATED", "1");
    ttg_kernel_set_descriptors(added, record->descriptors_text);
    for (size_t i = 0; i < record->define_count; i++)
        ttgrid_kernel_add_define(added, record->defines[i].name, record->defines[i].value);
    for (size_t i = 0; i < record->folder_count; i++)
        if (!is_searched(record->folders[i], build->tree))
            ttgrid_kernel_add_include_path(added, record->folders[i]);
    return added;
}
