/* A step that runs the user's kernels, under the field names of ttnn's ProgramDescriptor. */
#include "chip/format.h"
#include "client/job/lookup.h"
#include "client/job/settings.h"
#include "client/job/steps.h"
#include "client/job/values.h"

typedef bool entry_reader(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_program *program);

static bool read_each(struct ttg_job_file *job, const struct ttg_json_node *object, const char *key, entry_reader *read,
                      struct ttgrid_program *program)
{
    struct ttg_json_node list = ttg_member(object, key);
    size_t count;
    if (!ttg_read_list(&list, TTG_MAX_JOB_LIST, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct ttg_json_node entry = ttg_element(&list, i);
        if (!ttg_require(&entry) || !read(job, &entry, program))
            return false;
    }
    return true;
}

static bool read_cb_format(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_program *program)
{
    (void)job;
    struct ttg_json_node index_node = ttg_member(node, "buffer_index"), format = ttg_member(node, "data_format"),
                         page = ttg_member(node, "page_size");
    uint32_t dtype = TTGRID_BFLOAT16;
    struct ttg_tile_shape tile;
    if (!ttg_read_object(node, TTG_NAMES("buffer_index", "data_format", "page_size", "tile", "face_geometry")) ||
        !ttg_require(&index_node) || !ttg_read_format(&format, &dtype) || !ttg_read_tile(node, &tile))
        return false;
    uint32_t index = 0, page_size = ttg_tile_bytes(ttg_cb_format_info(dtype), tile);
    if (!ttg_read_u32(&index_node, &index) || !ttg_read_u32(&page, &page_size))
        return false;
    return !program || (ttg_succeeds_at(node, ttgrid_program_add_cb_format(program, index, dtype, page_size)) &&
                        (ttg_tile_is_full(tile) ||
                         (ttg_succeeds_at(node, ttgrid_program_set_cb_tile(program, tile.height, tile.width)) &&
                          ttg_succeeds_at(node, ttgrid_program_set_cb_faces(program, tile.face_rows, tile.faces)))));
}

static bool read_cb_place(const struct ttg_json_node *node, struct ttgrid_program *program)
{
    struct ttg_json_node address_node = ttg_member(node, "address"), holds_node = ttg_member(node, "holds_data");
    uint32_t address = 0;
    bool holds_data = false;
    if (!address_node.json && !holds_node.json)
        return true;
    if (ttg_member(node, "tensor").json)
        return ttg_reject(node, "a circular buffer on a tensor takes its address from that");
    return ttg_require(&address_node) && ttg_read_u32(&address_node, &address) &&
           ttg_read_flag(&holds_node, &holds_data) &&
           ttg_succeeds_at(&address_node, ttgrid_program_place_cb(program, address, holds_data));
}

static bool read_cb(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_program *program)
{
    struct ttg_json_node size_node = ttg_member(node, "total_size"), cores = ttg_member(node, "core_ranges"),
                         name = ttg_member(node, "tensor");
    const struct ttg_job_tensor *backing = NULL;
    struct ttg_ranges ranges;
    if (!ttg_read_object(
            node, TTG_NAMES("total_size", "core_ranges", "format_descriptors", "tensor", "address", "holds_data")) ||
        (name.json ? !(backing = ttg_job_find_tensor(job, &name)) : !ttg_require(&size_node)) ||
        !ttg_read_ranges(job, &cores, &ranges))
        return false;

    /* A buffer on a tensor takes what it leaves unsaid from the shard. */
    const struct ttgrid_tensor *tensor = backing ? backing->tensor : NULL;
    const struct ttgrid_range *at = ranges.at;
    uint32_t size = tensor ? ttgrid_tensor_bank_bytes(tensor) : 0;
    if (tensor && !cores.json)
        at = ttgrid_spec_shard_ranges(ttgrid_tensor_spec(tensor), &ranges.count);
    if (!ttg_read_u32(&size_node, &size))
        return false;
    if (backing && !tensor)
        return read_cb_place(node, NULL) && read_each(job, node, "format_descriptors", read_cb_format, NULL);
    return ttg_succeeds_at(node, ttgrid_program_add_cb(program, at, ranges.count, size, tensor)) &&
           read_cb_place(node, program) && read_each(job, node, "format_descriptors", read_cb_format, program);
}

static bool read_semaphore(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_program *program)
{
    struct ttg_json_node id_node = ttg_member(node, "id"), cores = ttg_member(node, "core_ranges"),
                         value_node = ttg_member(node, "initial_value");
    uint32_t id = (uint32_t)node->index, value = 0;
    struct ttg_ranges ranges;
    return ttg_read_object(node, TTG_NAMES("id", "core_ranges", "initial_value")) && ttg_read_u32(&id_node, &id) &&
           ttg_read_ranges(job, &cores, &ranges) && ttg_read_u32(&value_node, &value) &&
           ttg_succeeds_at(node, ttgrid_program_add_semaphore(program, id, ranges.at, ranges.count, value));
}

static bool read_scratch(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_program *program)
{
    struct ttg_json_node cores = ttg_member(node, "core_ranges"), address_node = ttg_member(node, "address"),
                         size_node = ttg_member(node, "size");
    uint32_t address = 0, size = 0;
    struct ttg_ranges ranges;
    return ttg_read_object(node, TTG_NAMES("core_ranges", "address", "size")) &&
           ttg_read_ranges(job, &cores, &ranges) && ttg_require(&address_node) &&
           ttg_read_u32(&address_node, &address) && ttg_require(&size_node) && ttg_read_u32(&size_node, &size) &&
           ttg_succeeds_at(node, ttgrid_program_add_scratch(program, ranges.at, ranges.count, address, size));
}

static bool read_l1_bank(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_program *program)
{
    (void)job;
    struct ttgrid_core core;
    return ttg_read_core(node, &core) && ttg_succeeds_at(node, ttgrid_program_add_l1_bank(program, core));
}

bool ttg_read_program(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_program *program)
{
    if (!program)
        return ttg_succeeds_at(node, ttg_no_memory());
    if (ttg_member(&job->root, "buffers").json)
        ttgrid_program_use_raw_memory(program);
    return ttg_read_object(node, TTG_NAMES("kernels", "cbs", "semaphores", "scratch", "l1_banks")) &&
           read_each(job, node, "kernels", ttg_read_kernel, program) && read_each(job, node, "cbs", read_cb, program) &&
           read_each(job, node, "semaphores", read_semaphore, program) &&
           read_each(job, node, "scratch", read_scratch, program) &&
           read_each(job, node, "l1_banks", read_l1_bank, program);
}
