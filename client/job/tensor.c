/* One entry of a job's "tensors". */
#include "client/job/steps.h"
#include "client/job/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct shape {
    size_t rank;
    int64_t extents[TTG_MAX_NPY_RANK];
};

struct shape_text {
    char text[200];
};

static struct shape_text shape_text(const struct shape *shape)
{
    struct shape_text result = {"["};
    size_t used = 1;
    for (size_t i = 0; i < shape->rank && used < sizeof result.text - 32; i++)
        used += (size_t)sprintf(result.text + used, "%s%" PRId64, i ? ", " : "", shape->extents[i]);
    result.text[used] = ']';
    return result;
}

static struct shape shape_of_file(const struct ttg_npy *array)
{
    struct shape shape = {.rank = array->rank};
    for (size_t i = 0; i < shape.rank; i++)
        shape.extents[i] = array->shape[i] > INT64_MAX ? INT64_MAX : (int64_t)array->shape[i];
    return shape;
}

/* Leading ones do not count: [1, 1, 32, 64] is how ttnn's users write [32, 64]. */
static bool same_shape(const struct shape *a, const struct shape *b)
{
    for (size_t i = 1; i <= a->rank || i <= b->rank; i++)
        if ((i <= a->rank ? a->extents[a->rank - i] : 1) != (i <= b->rank ? b->extents[b->rank - i] : 1))
            return false;
    return true;
}

static bool load_file(const struct ttg_node *node, char **path, struct ttg_npy *array)
{
    if (!ttg_read_path(node, path))
        return false;
    return !*path || ttg_npy_load(*path, array, node->document->problem) || ttg_fail_at(node);
}

static bool read_shape(struct ttg_job_tensor *tensor)
{
    struct ttg_node node = ttg_member(&tensor->node, "shape"), file = ttg_member(&tensor->node, "file");
    struct shape stored = shape_of_file(&tensor->values), shape = stored;
    if (!node.json && !tensor->file)
        return true;
    if (!ttg_read_integers(&node, 0, TTGRID_MAX_RANK, 0, UINT32_MAX, shape.extents, &shape.rank))
        return false;
    if (tensor->file && !same_shape(&shape, &stored))
        return ttg_reject(&node, "the shape is %s, but %s holds %s", shape_text(&shape).text, tensor->file,
                          shape_text(&stored).text);
    if (shape.rank > TTGRID_MAX_RANK)
        return ttg_reject(&file, "%s has %zu dimensions, more than the limit of %d", tensor->file, shape.rank,
                          TTGRID_MAX_RANK);
    uint32_t extents[TTGRID_MAX_RANK];
    for (size_t i = 0; i < shape.rank; i++) {
        if (shape.extents[i] > UINT32_MAX)
            return ttg_reject(&file, "%s has a dimension above the limit of %u", tensor->file, UINT32_MAX);
        extents[i] = (uint32_t)shape.extents[i];
    }
    return ttg_succeeds_at(node.json ? &node : &file, ttgrid_spec_set_shape(tensor->spec, extents, shape.rank));
}

static bool read_address(struct ttg_job_tensor *tensor)
{
    struct ttg_node node = ttg_member(&tensor->node, "address");
    uint32_t address = 0;
    return ttg_read_u32(&node, &address) && ttg_succeeds_at(&node, ttgrid_spec_set_address(tensor->spec, address));
}

static bool read_format(struct ttg_job_tensor *tensor)
{
    struct ttg_node dtype_node = ttg_member(&tensor->node, "dtype"), layout_node = ttg_member(&tensor->node, "layout"),
                    memory_node = ttg_member(&tensor->node, "mem"), pad_node = ttg_member(&tensor->node, "pad");
    const char *layout_name = NULL, *memory_name = NULL;
    enum ttgrid_dtype dtype = TTGRID_BFLOAT16;
    enum ttgrid_layout layout = TTGRID_TILE;
    enum ttgrid_memory memory = TTGRID_DRAM;
    double pad = 0;
    if (!ttg_read_dtype(&dtype_node, &dtype) || !ttg_read_real(&pad_node, &pad) ||
        !ttg_read_string(&layout_node, &layout_name) || !ttg_read_string(&memory_node, &memory_name) ||
        (layout_name && !ttg_succeeds_at(&layout_node, ttgrid_layout_parse(layout_name, &layout))) ||
        (memory_name && !ttg_succeeds_at(&memory_node, ttgrid_memory_parse(memory_name, &memory))))
        return false;
    return (!dtype_node.json || ttg_succeeds_at(&dtype_node, ttgrid_spec_set_dtype(tensor->spec, dtype))) &&
           (!layout_name || ttg_succeeds_at(&layout_node, ttgrid_spec_set_layout(tensor->spec, layout))) &&
           (!memory_name || ttg_succeeds_at(&memory_node, ttgrid_spec_set_memory(tensor->spec, memory))) &&
           (!pad_node.json || ttg_succeeds_at(&pad_node, ttgrid_spec_set_pad(tensor->spec, (float)pad)));
}

static bool read_shard(const struct ttg_job *job, struct ttg_job_tensor *tensor)
{
    struct ttg_node node = ttg_member(&tensor->node, "shard");
    struct ttg_node cores = ttg_member(&node, "cores"), shape = ttg_member(&node, "shape"),
                    orientation_node = ttg_member(&node, "orientation");
    if (!node.json)
        return true;
    struct ttg_ranges ranges;
    int64_t extents[2] = {0};
    const char *name = NULL;
    enum ttgrid_orientation orientation = TTGRID_SHARD_ROW_MAJOR;
    return ttg_read_object(&node, TTG_NAMES("cores", "shape", "orientation")) && ttg_require(&cores) &&
           ttg_require(&shape) && ttg_read_ranges(job, &cores, &ranges) &&
           ttg_read_integers(&shape, 2, 2, 0, UINT32_MAX, extents, NULL) && ttg_read_string(&orientation_node, &name) &&
           (!name || ttg_succeeds_at(&orientation_node, ttgrid_orientation_parse(name, &orientation))) &&
           ttg_succeeds_at(&node, ttgrid_spec_set_shard(tensor->spec, ranges.at, ranges.count, (uint32_t)extents[0],
                                                        (uint32_t)extents[1], orientation));
}

static bool read_criterion(const struct ttg_node *expect, const char *key, double min, double max, double *value)
{
    struct ttg_node node = ttg_member(expect, key);
    *value = NAN;
    if (!ttg_read_real(&node, value))
        return false;
    if (!node.json || (*value >= min && *value <= max))
        return true;
    return isinf(max) ? ttg_reject(&node, "%g is not a tolerance: it must be 0 or more", *value)
                      : ttg_reject(&node, "%g is outside the range %g to %g", *value, min, max);
}

static bool read_expectation(struct ttg_job_tensor *tensor)
{
    struct ttg_node node = ttg_member(&tensor->node, "expect");
    struct ttg_node file = ttg_member(&node, "file"), exact = ttg_member(&node, "exact");
    struct ttg_criteria *criteria = &tensor->expect.criteria;
    return !node.json ||
           (ttg_read_object(&node, TTG_NAMES("file", "pcc", "rtol", "atol", "frobenius", "exact")) &&
            ttg_require(&file) && read_criterion(&node, "pcc", -1, 1, &criteria->pcc) &&
            read_criterion(&node, "rtol", 0, INFINITY, &criteria->rtol) &&
            read_criterion(&node, "atol", 0, INFINITY, &criteria->atol) &&
            read_criterion(&node, "frobenius", 0, INFINITY, &criteria->frobenius) &&
            ttg_read_flag(&exact, &criteria->exact) && load_file(&file, &tensor->expect.file, &tensor->expect.values));
}

bool ttg_check_expected_shape(const struct ttg_job_tensor *tensor, const struct ttgrid_spec *spec)
{
    struct ttg_node node = ttg_member(&tensor->node, "expect");
    struct shape expected = shape_of_file(&tensor->expect.values), shape = {.rank = ttgrid_spec_rank(spec)};
    for (size_t i = 0; i < shape.rank; i++)
        shape.extents[i] = ttgrid_spec_shape(spec)[i];
    return !tensor->expect.file || same_shape(&shape, &expected) ||
           ttg_reject(&node, "the tensor's shape is %s, but %s holds %s", shape_text(&shape).text, tensor->expect.file,
                      shape_text(&expected).text);
}

static bool read_save(const struct ttg_job *job, struct ttg_job_tensor *tensor)
{
    struct ttg_node node = ttg_member(&tensor->node, "save");
    char *path = NULL;
    if (!ttg_read_path(&node, &path))
        return false;
    bool ok = !path || (ttg_check_writable(path, job->problem) && ttg_job_check_unsaved(job, path));
    tensor->save = path;
    return ok || ttg_fail_at(&node);
}

bool ttg_read_tensor(struct ttg_job *job, struct ttg_job_tensor *tensor)
{
    struct ttg_node file = ttg_member(&tensor->node, "file");
    tensor->spec = ttgrid_spec_new();
    if (!tensor->spec)
        return ttg_fail_memory(job->problem);
    return ttg_succeeds_at(&tensor->node, ttgrid_spec_set_name(tensor->spec, tensor->node.key)) &&
           ttg_read_object(&tensor->node, TTG_NAMES("file", "shape", "dtype", "layout", "mem", "shard", "pad",
                                                    "address", "save", "expect")) &&
           read_format(tensor) && read_address(tensor) && read_shard(job, tensor) &&
           load_file(&file, &tensor->file, &tensor->values) && read_shape(tensor) && read_save(job, tensor) &&
           read_expectation(tensor) &&
           (!ttgrid_spec_has(tensor->spec, TTGRID_SHAPE) || ttg_check_expected_shape(tensor, tensor->spec));
}
