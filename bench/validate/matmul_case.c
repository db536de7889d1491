/* A matmul row runs as the built-in operation on a real daemon, with its arithmetic skipped. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/validate/cases.h"
#include "client/include/ttgrid.h"

enum { TILE = 32, BLOCKS_RUN = 2 };

static struct ttgrid_device *device;

void close_matmul_device(void)
{
    ttgrid_device_close(device);
    device = NULL;
}

static enum ttgrid_status open_device(const struct row *row)
{
    if (device && strcmp(ttgrid_device_arch(device), row->arch->name) == 0)
        return TTGRID_OK;
    close_matmul_device();
    struct ttgrid_settings *options = ttgrid_options_new();
    ttgrid_set(options, "arch", row->arch->name);
    enum ttgrid_status status = ttgrid_device_open(options, &device);
    ttgrid_options_free(options);
    return status;
}

double matmul_case_size(const struct row *row)
{
    return (double)row_number(row, "m") * row_number(row, "k") * row_number(row, "n") / (TILE * TILE * TILE);
}

/* The output along M or N. */
struct side {
    uint32_t elements, per_core;
    double scale;
};

static struct side side_of(const struct row *row, const char *size, const char *per_core, const char *block, bool whole)
{
    struct side side = {row_number(row, size), row_number(row, per_core), 1};
    uint32_t most = BLOCKS_RUN * row_number(row, block);
    if (whole || most == 0 || side.per_core <= most)
        return side;
    return (struct side){side.elements / side.per_core * most, most, (double)side.per_core / most};
}

static struct ttgrid_spec *spec_of(const struct row *row, const char *role, uint32_t height, uint32_t width)
{
    struct ttgrid_spec *spec = ttgrid_spec_new();
    enum ttgrid_dtype dtype = TTGRID_BFLOAT16;
    if (ttgrid_dtype_parse(row_param(row, "dtype").text, &dtype) != TTGRID_OK) {
        ttgrid_spec_free(spec);
        return NULL;
    }
    ttgrid_spec_set_shape(spec, (const uint32_t[]){height, width}, 2);
    ttgrid_spec_set_dtype(spec, dtype);
    bool sharded = strcmp(row_param(row, role).text, "l1_block") == 0;
    ttgrid_spec_set_memory(spec, sharded ? TTGRID_BLOCK_SHARDED : TTGRID_DRAM);
    struct param grid = row_param(row, "grid");
    char *rest;
    uint32_t x = (uint32_t)strtoul(grid.text, &rest, 10), y = (uint32_t)strtoul(rest + (*rest == 'x'), NULL, 10);
    if (sharded && x > 0 && y > 0)
        ttgrid_spec_set_shard(spec, &(struct ttgrid_range){0, 0, x - 1, y - 1}, 1, height / y, width / x,
                              TTGRID_SHARD_ROW_MAJOR);
    return spec;
}

static void configure(struct ttgrid_settings *fields, const struct row *row, struct side m, struct side n)
{
    static const char *const copied[][2] = {{"program_config.compute_with_storage_grid_size", "grid"},
                                            {"program_config.in0_block_w", "in0_block_w"},
                                            {"program_config.out_block_h", "out_block_h"},
                                            {"program_config.out_block_w", "out_block_w"},
                                            {"program_config.out_subblock_h", "out_subblock_h"},
                                            {"program_config.out_subblock_w", "out_subblock_w"},
                                            {"compute.math_fidelity", "fidelity"}};
    for (size_t i = 0; i < sizeof copied / sizeof copied[0]; i++)
        ttgrid_set(fields, copied[i][0], row_param(row, copied[i][1]).text);
    ttgrid_set_int(fields, "program_config.per_core_M", m.per_core);
    ttgrid_set_int(fields, "program_config.per_core_N", n.per_core);
    ttgrid_set_bool(fields, "program_config.transpose_mcast", false);
    ttgrid_set_bool(fields, "compute.packer_l1_acc", true);
    ttgrid_set_bool(fields, "compute.fp32_dest_acc_en", false);
}

double estimate_matmul_case(const struct row *row, bool whole)
{
    struct side m = side_of(row, "m", "per_core_M", "out_block_h", whole);
    struct side n = side_of(row, "n", "per_core_N", "out_block_w", whole);
    uint32_t k = row_number(row, "k");
    struct ttgrid_spec *specs[] = {spec_of(row, "in0", m.elements, k), spec_of(row, "in1", k, n.elements),
                                   spec_of(row, "out", m.elements, n.elements)};
    struct ttgrid_tensor *tensors[3] = {NULL};
    struct ttgrid_call *call = ttgrid_call_new("matmul");
    struct ttgrid_result *result = ttgrid_result_new();
    struct ttgrid_settings *options = ttgrid_options_new();
    ttgrid_set_bool(options, "time", true);
    ttgrid_set_bool(options, "skip_math", true);
    configure(ttgrid_call_fields(call), row, m, n);

    bool ran = specs[0] && open_device(row) == TTGRID_OK &&
               ttgrid_tensor_new(device, specs[0], &tensors[0]) == TTGRID_OK &&
               ttgrid_tensor_new(device, specs[1], &tensors[1]) == TTGRID_OK &&
               ttgrid_call_set_input(call, "a", tensors[0]) == TTGRID_OK &&
               ttgrid_call_set_input(call, "b", tensors[1]) == TTGRID_OK &&
               ttgrid_call_set_output(call, specs[2]) == TTGRID_OK &&
               ttgrid_call_run(device, call, options, result, &tensors[2]) == TTGRID_OK;
    if (!ran)
        fprintf(stderr, "validate: line %zu: %s\n", row->line, ttgrid_error());
    double cycles = ran ? ttgrid_result_get(result, 0, "compute_cycles") * m.scale * n.scale : NAN;
    for (size_t i = 0; i < 3; i++) {
        ttgrid_tensor_free(tensors[i]);
        ttgrid_spec_free(specs[i]);
    }
    ttgrid_options_free(options);
    ttgrid_result_free(result);
    ttgrid_call_free(call);
    return cycles;
}
