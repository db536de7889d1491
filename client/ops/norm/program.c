/* Turns a norm's plan into a program: its cores, buffers, kernels and arguments. */
#include "chip/arch.h"
#include "chip/format.h"
#include "client/ops/norm/norm.h"

/* The working cores. Each run of config.members is a group. */
struct team {
    struct ttgrid_core cores[TTG_MAX_CORES];
    struct norm_share shares[TTG_MAX_CORES];
    uint32_t count;
};

struct rectangles {
    struct ttgrid_range list[TTG_MAX_CORES];
    size_t count;
};

static void deal_rows(struct team *team, const struct ttg_op_call *call)
{
    const struct ttg_operand *a = &call->inputs[TTG_NORM_A];
    struct ttg_split split = ttg_split_work(call->grid, ttg_norm_tile_rows(a));
    team->count = split.core_count;
    for (uint32_t i = 0; i < team->count; i++) {
        struct ttg_share share = ttg_split_share(&split, i);
        team->cores[i] = share.core;
        team->shares[i] = (struct norm_share){.first_row = share.first, .rows = share.count, .columns = a->width};
    }
}

/* Cores beyond the last shard take no part. */
static void follow_shards(struct team *team, const struct ttg_operand *a, const struct norm_config *config)
{
    uint32_t tile_rows = ttg_norm_tile_rows(a), shard_rows = a->shard_height / TTG_TILE_SIDE;
    team->count = ttg_div_up(tile_rows, shard_rows) * config->members;
    for (uint32_t i = 0; i < team->count; i++) {
        uint32_t member = i % config->members, first_row = i / config->members * shard_rows;
        team->cores[i] = a->cores[i];
        team->shares[i] = (struct norm_share){
            .first_row = first_row,
            .rows = norm_min(shard_rows, tile_rows - first_row),
            .first_tile = member * config->shard_tiles,
            .columns = norm_min(a->shard_width, a->width - member * a->shard_width),
            .member = member,
        };
    }
}

/* Rectangles that hold exactly these cores. */
static void cover(struct rectangles *rectangles, const struct ttgrid_core *cores, uint32_t count)
{
    uint32_t rows[TTG_MAX_GRID_SIDE + 1] = {0}; /* a bit for each core still to cover */
    for (uint32_t i = 0; i < count; i++)
        rows[cores[i].y] |= 1U << cores[i].x;
    rectangles->count = 0;
    for (uint32_t y = 0; y < TTG_MAX_GRID_SIDE; y++) {
        while (rows[y]) {
            uint32_t x = (uint32_t)__builtin_ctz(rows[y]), wide = (uint32_t)__builtin_ctz(~(rows[y] >> x));
            uint32_t run = ((1U << wide) - 1) << x, end = y;
            for (; (rows[end] & run) == run; end++)
                rows[end] &= ~run;
            rectangles->list[rectangles->count++] = (struct ttgrid_range){x, y, x + wide - 1, end - 1};
        }
    }
}

static uint32_t rectangle_word(const struct ttgrid_device *device, struct ttgrid_range range, uint32_t receivers)
{
    struct ttgrid_core low = ttgrid_device_noc_core(device, (struct ttgrid_core){range.x0, range.y0});
    struct ttgrid_core high = ttgrid_device_noc_core(device, (struct ttgrid_core){range.x1, range.y1});
    return (union norm_rectangle){{low.x & 63, low.y & 63, high.x & 63, high.y & 63, receivers & 255}}.word;
}

/* Returns the number of words: one for each rectangle that holds another member than the sender. */
static uint32_t multicast_words(const struct ttgrid_device *device, const struct ttgrid_core *group, uint32_t members,
                                uint32_t *words)
{
    struct rectangles rectangles;
    cover(&rectangles, group, members);
    uint32_t count = 0;
    for (size_t i = 0; i < rectangles.count; i++) {
        struct ttgrid_range r = rectangles.list[i];
        bool has_sender = group->x >= r.x0 && group->x <= r.x1 && group->y >= r.y0 && group->y <= r.y1;
        uint32_t receivers = (r.x1 - r.x0 + 1) * (r.y1 - r.y0 + 1) - has_sender;
        if (receivers > 0)
            words[count++] = rectangle_word(device, r, receivers);
    }
    return count;
}

static void add_writer_args(struct ttgrid_kernel *writer, const struct ttgrid_device *device, const struct team *team,
                            uint32_t index, uint32_t members)
{
    struct norm_share share = team->shares[index];
    const struct ttgrid_core *group = &team->cores[index - share.member];
    uint32_t words[2 * TTG_MAX_CORES];
    for (uint32_t i = 0; i < members; i++)
        words[i] = rectangle_word(device, ttg_one_core(group[i]), 1);
    if (share.member == 0)
        share.rectangles = multicast_words(device, group, members, words + members);
    ttgrid_kernel_add_runtime_args(writer, ttg_one_core(team->cores[index]), TTG_WORDS(share));
    ttgrid_kernel_add_runtime_args(writer, ttg_one_core(team->cores[index]), words, members + share.rectangles);
}

static void add_buffers(struct ttgrid_program *program, const struct ttg_op_call *call,
                        const struct ttg_norm_plan *plan, const struct rectangles *cores)
{
    const struct norm_config *config = &plan->config;
    struct ttg_norm_buffers buffers = ttg_norm_buffers(call, plan);
    for (const struct ttg_norm_buffer *buffer = buffers.list; buffer < buffers.list + buffers.count; buffer++)
        ttg_op_cb(program, cores->list, cores->count, buffer->cb, buffer->dtype, buffer->tiles);
    if (!config->shard_tiles)
        return;
    if (config->has_residual)
        ttg_op_shard_cb(program, NORM_CB_RESIDUAL, &call->inputs[TTG_NORM_RESIDUAL]);
    ttg_op_shard_cb(program, NORM_CB_INPUT, &call->inputs[TTG_NORM_A]);
    if (ttg_norm_in_place(call))
        ttgrid_program_add_cb_format(program, NORM_CB_OUTPUT, call->output.dtype, call->output.page_bytes);
    else if (config->output_on_shard)
        ttg_op_shard_cb(program, NORM_CB_OUTPUT, &call->output);
    for (uint32_t id = 0; id < NORM_SEMAPHORES && config->members > 1; id++)
        ttgrid_program_add_semaphore(program, id, cores->list, cores->count, 0);
}

/* The float32 buffers that the matrix unit never reads, a bit for each. */
static uint32_t copied_buffers(const struct ttg_op_call *call, const struct ttg_norm_plan *plan)
{
    const struct ttg_operand *a = &call->inputs[TTG_NORM_A], *residual = &call->inputs[TTG_NORM_RESIDUAL];
    const struct ttg_norm_buffers buffers = ttg_norm_buffers(call, plan);
    uint32_t float32 = (uint32_t)(a->dtype == TTGRID_FLOAT32) << NORM_CB_INPUT |
                       (uint32_t)(residual->spec && residual->dtype == TTGRID_FLOAT32) << NORM_CB_RESIDUAL;
    for (size_t i = 0; i < buffers.count; i++)
        if (buffers.list[i].dtype == TTGRID_FLOAT32)
            float32 |= 1U << buffers.list[i].cb;
    return plan->config.on_sfpu ? float32 : float32 & (1U << NORM_CB_TOTAL | 1U << NORM_CB_GATHERED);
}

static void add_kernels(struct ttgrid_program *program, const struct ttg_op_call *call,
                        const struct ttg_norm_plan *plan, const struct team *team, const struct rectangles *cores,
                        const struct ttgrid_tensor *reciprocals)
{
    const struct norm_config *config = &plan->config;
    struct ttgrid_kernel *reader =
        ttgrid_program_add_kernel(program, "builtin:norm/reader", TTGRID_READER, cores->list, cores->count);
    ttgrid_kernel_add_compile_args(reader, TTG_WORDS(*config));
    ttgrid_kernel_add_accessor_args(reader, call->inputs[TTG_NORM_A].tensor);
    ttgrid_kernel_add_accessor_args(reader, call->inputs[TTG_NORM_RESIDUAL].tensor);
    ttgrid_kernel_add_accessor_args(reader, call->inputs[TTG_NORM_WEIGHT].tensor);
    ttgrid_kernel_add_accessor_args(reader, call->inputs[TTG_NORM_BIAS].tensor);
    ttgrid_kernel_add_accessor_args(reader, reciprocals);

    struct ttgrid_kernel *compute =
        ttg_op_compute_kernel(call, program, "builtin:norm/compute", cores->list, cores->count);
    ttgrid_kernel_add_compile_args(compute, TTG_WORDS(*config));
    if (call->compute.fp32_dest_acc_en)
        ttg_op_unpack_to_dest(compute, copied_buffers(call, plan));
    for (uint32_t i = 0; i < team->count; i++) {
        ttgrid_kernel_add_runtime_args(reader, ttg_one_core(team->cores[i]), TTG_WORDS(team->shares[i]));
        ttgrid_kernel_add_runtime_args(compute, ttg_one_core(team->cores[i]), TTG_WORDS(team->shares[i]));
    }

    if (config->output_on_shard && config->members == 1)
        return;
    struct ttgrid_kernel *writer =
        ttgrid_program_add_kernel(program, "builtin:norm/writer", TTGRID_WRITER, cores->list, cores->count);
    ttgrid_kernel_add_compile_args(writer, TTG_WORDS(*config));
    ttgrid_kernel_add_accessor_args(writer, call->output.tensor);
    for (uint32_t i = 0; i < team->count; i++)
        add_writer_args(writer, call->device, team, i, config->members);
}

/* Welford's table: entry i is 1 / (i + 1). */
static enum ttgrid_status make_reciprocals(struct ttg_op_call *call, uint32_t count, struct ttg_operand *table)
{
    float values[TTG_NORM_MOST_RECIPROCALS];
    for (uint32_t i = 0; i < count; i++)
        values[i] = 1 / (float)(i + 1);
    struct ttgrid_spec *spec = ttg_op_spec(call, NULL);
    ttgrid_spec_set_shape(spec, &count, 1);
    ttgrid_spec_set_dtype(spec, TTGRID_FLOAT32);
    ttgrid_spec_set_layout(spec, TTGRID_ROW_MAJOR);
    return ttg_op_scratch(call, spec, values, table);
}

enum ttgrid_status ttg_norm_launch(struct ttg_op_call *call)
{
    const struct ttg_operand *a = &call->inputs[TTG_NORM_A];
    struct ttg_norm_plan plan = ttg_norm_plan(call, a, &call->output, ttgrid_device_get(call->device, TTGRID_L1_FREE));
    struct norm_config *config = &plan.config;
    struct ttg_operand reciprocals = {0};
    if (config->reciprocal_count) {
        enum ttgrid_status status = make_reciprocals(call, config->reciprocal_count, &reciprocals);
        if (status != TTGRID_OK)
            return status;
    }
    config->input_address = a->address;
    config->residual_address = call->inputs[TTG_NORM_RESIDUAL].address;
    config->output_address = call->output.address;
    config->reciprocal_address = reciprocals.address;

    struct team team;
    if (a->sharded)
        follow_shards(&team, a, config);
    else
        deal_rows(&team, call);
    struct rectangles cores;
    cover(&cores, team.cores, team.count);

    struct ttgrid_program *program = ttg_op_program(call);
    add_buffers(program, call, &plan, &cores);
    add_kernels(program, call, &plan, &team, &cores, reciprocals.tensor);
    return ttg_op_launch(call, program);
}
