#include "client/job/tensor.h"

#include "chip/format.h"
#include "client/job/npy_values.h"
#include "client/job/settings.h"
#include "client/job/values.h"
#include "client/lib/enums.h"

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

struct use {
    char text[160];
};

static struct use describe_use(const char *before, const struct ttg_job_tensor *tensor, const char *after)
{
    struct use use;
    snprintf(use.text, sizeof use.text, "%s tensor \"%.80s\"%s", before, tensor->node.key, after);
    return use;
}

/* One program may fill several pipes in turn, so the last is emptied before the next is waited for. */
static enum ttgrid_status open_array(struct ttg_job_file *job, const char *path, struct ttg_npy *array)
{
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode)) {
        enum ttgrid_status status = job->last_opened ? ttg_npy_drain(job->last_opened) : TTGRID_OK;
        if (status != TTGRID_OK)
            return status;
        job->last_opened = array;
    }
    return ttg_npy_open(path, array);
}

static bool set_shape(struct ttg_job_tensor *tensor, const struct ttg_json_node *node, const struct shape *shape)
{
    if (shape->rank > TTGRID_MAX_RANK)
        return ttg_reject(node, "%s has %zu dimensions, more than the limit of %d", tensor->file, shape->rank,
                          TTGRID_MAX_RANK);
    uint32_t extents[TTGRID_MAX_RANK];
    for (size_t i = 0; i < shape->rank; i++) {
        if (shape->extents[i] > UINT32_MAX)
            return ttg_reject(node, "%s has a dimension above the limit of %u", tensor->file, UINT32_MAX);
        extents[i] = (uint32_t)shape->extents[i];
    }
    return ttg_succeeds_at(node, ttgrid_spec_set_shape(tensor->spec, extents, shape->rank));
}

static bool read_file(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node)
{
    if (!ttg_read_path(node, &tensor->file) || !ttg_succeeds_at(node, open_array(job, tensor->file, &tensor->values)))
        return false;
    struct shape stored = shape_of_file(&tensor->values);
    return ttg_member(&tensor->node, "shape").json || set_shape(tensor, node, &stored);
}

static bool read_padded(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node)
{
    (void)job;
    if (!ttg_read_flag(node, &tensor->padded))
        return false;
    const bool fits = tensor->file && ttg_member(&tensor->node, "shape").json && !ttg_member(&tensor->node, "pad").json;
    return !tensor->padded || fits || ttg_reject(node, "it needs a file and a shape, and takes the place of pad");
}

static bool read_tile(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node)
{
    (void)job;
    struct ttg_tile_shape tile;
    return ttg_read_tile(&tensor->node, &tile) &&
           ttg_succeeds_at(node, ttgrid_spec_set_tile(tensor->spec, tile.height, tile.width, tile.transposed));
}

static struct shape in_whole_tiles(const struct shape *shape, const struct ttgrid_spec *spec)
{
    struct shape padded = {.rank = shape->rank < 2 ? 2 : shape->rank, .extents = {1, 1}};
    for (size_t i = 1; i <= shape->rank; i++)
        padded.extents[padded.rank - i] = shape->extents[shape->rank - i];
    const int64_t sides[] = {ttgrid_spec_tile_height(spec), ttgrid_spec_tile_width(spec)};
    for (size_t i = 0; i < 2; i++) {
        int64_t *extent = &padded.extents[padded.rank - 2 + i];
        *extent = (*extent + sides[i] - 1) / sides[i] * sides[i];
    }
    return padded;
}

static bool read_shape(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node)
{
    (void)job;
    struct shape stored = shape_of_file(&tensor->values), shape;
    if (!ttg_read_integers(node, 0, TTGRID_MAX_RANK, 0, UINT32_MAX, shape.extents, &shape.rank))
        return false;
    const struct shape wanted = tensor->padded ? in_whole_tiles(&shape, tensor->spec) : shape;
    if (tensor->file && (!same_shape(&wanted, &stored) || (tensor->padded && stored.rank > TTGRID_MAX_RANK)))
        return ttg_reject(node, "the %sshape is %s, but %s holds %s", tensor->padded ? "padded " : "",
                          shape_text(&wanted).text, tensor->file, shape_text(&stored).text);
    return set_shape(tensor, node, &shape);
}

static bool read_dtype(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node)
{
    (void)job;
    enum ttgrid_dtype dtype = TTGRID_BFLOAT16;
    return ttg_read_dtype(node, &dtype) && ttg_succeeds_at(node, ttgrid_spec_set_dtype(tensor->spec, dtype));
}

static bool read_layout(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node)
{
    (void)job;
    const char *name = NULL;
    enum ttgrid_layout layout;
    return ttg_read_string(node, &name) && ttg_succeeds_at(node, ttgrid_layout_parse(name, &layout)) &&
           ttg_succeeds_at(node, ttgrid_spec_set_layout(tensor->spec, layout));
}

static bool read_memory(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node)
{
    (void)job;
    const char *name = NULL;
    enum ttgrid_memory memory;
    return ttg_read_string(node, &name) && ttg_succeeds_at(node, ttgrid_memory_parse(name, &memory)) &&
           ttg_succeeds_at(node, ttgrid_spec_set_memory(tensor->spec, memory));
}

static bool read_pad(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node)
{
    (void)job;
    /* An operation may choose the dtype of a tensor that has no file. */
    bool knows_dtype = tensor->file || ttgrid_spec_has(tensor->spec, TTGRID_DTYPE);
    double pad = 0;
    return ttg_read_real(node, &pad) &&
           ttg_succeeds_at(node, ttg_check_pad(knows_dtype ? ttgrid_spec_dtype(tensor->spec) : TTGRID_FLOAT32, pad)) &&
           ttg_succeeds_at(node, ttgrid_spec_set_pad(tensor->spec, (float)pad));
}

static bool read_address(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node)
{
    (void)job;
    uint32_t address = 0;
    return ttg_read_u32(node, &address) && ttg_succeeds_at(node, ttgrid_spec_set_address(tensor->spec, address));
}

static bool read_shard(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node)
{
    struct ttg_json_node cores = ttg_member(node, "cores"), shape = ttg_member(node, "shape"),
                         orientation_node = ttg_member(node, "orientation");
    struct ttg_ranges ranges;
    int64_t extents[2] = {0};
    const char *name = NULL;
    enum ttgrid_orientation orientation = TTGRID_SHARD_ROW_MAJOR;
    return ttg_read_object(node, TTG_NAMES("cores", "shape", "orientation")) && ttg_require(&cores) &&
           ttg_require(&shape) && ttg_read_ranges(job, &cores, &ranges) &&
           ttg_read_integers(&shape, 2, 2, 0, UINT32_MAX, extents, NULL) && ttg_read_string(&orientation_node, &name) &&
           (!name || ttg_succeeds_at(&orientation_node, ttgrid_orientation_parse(name, &orientation))) &&
           ttg_succeeds_at(node, ttgrid_spec_set_shard(tensor->spec, ranges.at, ranges.count, (uint32_t)extents[0],
                                                       (uint32_t)extents[1], orientation));
}

static bool read_criterion(const struct ttg_json_node *expect, const char *key, double min, double max, double *value)
{
    struct ttg_json_node node = ttg_member(expect, key);
    *value = NAN;
    if (!ttg_read_real(&node, value))
        return false;
    if (!node.json || (*value >= min && *value <= max))
        return true;
    return isinf(max) ? ttg_reject(&node, "%g is not a tolerance: it must be 0 or more", *value)
                      : ttg_reject(&node, "%g is outside the range %g to %g", *value, min, max);
}

bool ttg_check_expected_shape(const struct ttg_job_tensor *tensor, const struct ttgrid_spec *spec)
{
    struct ttg_json_node node = ttg_member(&tensor->node, "expect");
    struct shape expected = shape_of_file(&tensor->expect.values), shape = {.rank = ttgrid_spec_rank(spec)};
    for (size_t i = 0; i < shape.rank; i++)
        shape.extents[i] = ttgrid_spec_shape(spec)[i];
    return !tensor->expect.file || same_shape(&shape, &expected) ||
           ttg_reject(&node, "the tensor's shape is %s, but %s holds %s", shape_text(&shape).text, tensor->expect.file,
                      shape_text(&expected).text);
}

static bool read_expectation(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node)
{
    struct ttg_json_node file = ttg_member(node, "file"), exact = ttg_member(node, "exact");
    struct ttg_expectation *expect = &tensor->expect;
    struct ttg_criteria *criteria = &expect->criteria;
    return ttg_read_object(node, TTG_NAMES("file", "pcc", "rtol", "atol", "frobenius", "exact")) &&
           ttg_require(&file) && read_criterion(node, "pcc", -1, 1, &criteria->pcc) &&
           read_criterion(node, "rtol", 0, INFINITY, &criteria->rtol) &&
           read_criterion(node, "atol", 0, INFINITY, &criteria->atol) &&
           read_criterion(node, "frobenius", 0, INFINITY, &criteria->frobenius) &&
           ttg_read_flag(&exact, &criteria->exact) && ttg_read_path(&file, &expect->file) &&
           ttg_succeeds_at(&file, open_array(job, expect->file, &expect->values)) &&
           ttg_succeeds_at(&file, ttg_claim_input(&job->claims, expect->file,
                                                  describe_use("what is expected of", tensor, "").text)) &&
           (!ttgrid_spec_has(tensor->spec, TTGRID_SHAPE) || ttg_check_expected_shape(tensor, tensor->spec));
}

static bool read_save(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node)
{
    return ttg_read_path(node, &tensor->save) &&
           ttg_succeeds_at(
               node, ttg_claim_output(&job->claims, tensor->save, describe_use("where", tensor, " is saved").text));
}

const struct ttg_tensor_key ttg_tensor_keys[] = {
    {.key = "file", .read = read_file},
    {.key = "padded", .read = read_padded},
    {.key = "tile", .read = read_tile},
    {.key = "transpose_tile", .read = read_tile},
    {.key = "shape", .read = read_shape},
    {.key = "dtype",
     .read = read_dtype,
     .value = "NAME",
     .help = "the data format of every input (bfloat16)",
     .choices = ttg_dtype_names,
     .for_every_input = true},
    {.key = "layout",
     .read = read_layout,
     .value = "NAME",
     .help = "the layout of the first input (TILE)",
     .choices = ttg_layout_names},
    {.key = "mem",
     .read = read_memory,
     .value = "NAME",
     .help = "where the first input lies (the operation chooses)",
     .choices = ttg_memory_names},
    {.key = "shard", .read = read_shard},
    {.key = "cores",
     .within = "shard",
     .value = "X0,Y0,X1,Y1",
     .help = "a range of cores that hold its shards; may be repeated",
     .is_list = true},
    {.key = "shape", .within = "shard", .value = "H,W", .help = "the height and width of a shard, in elements"},
    {.key = "orientation",
     .within = "shard",
     .value = "NAME",
     .help = "the order in which shards are dealt (ROW_MAJOR)",
     .choices = ttg_orientation_names},
    {.key = "pad", .read = read_pad, .value = "X", .help = "what its tile padding holds: a number or nan (0)"},
    {.key = "address", .read = read_address},
    {.key = "save", .read = read_save},
    {.key = "expect", .read = read_expectation},
    {0},
};

/* A tensor that is saved to its own file is updated in place, so that file is claimed as an output alone. */
static bool claim_file(struct ttg_job_file *job, const struct ttg_job_tensor *tensor)
{
    struct ttg_json_node node = ttg_member(&tensor->node, "file");
    return !tensor->file || (tensor->save && ttg_same_file(tensor->file, tensor->save)) ||
           ttg_succeeds_at(&node,
                           ttg_claim_input(&job->claims, tensor->file, describe_use("the file of", tensor, "").text));
}

bool ttg_read_tensor(struct ttg_job_file *job, struct ttg_job_tensor *tensor)
{
    const char *keys[sizeof ttg_tensor_keys / sizeof ttg_tensor_keys[0]] = {0}, **end = keys;
    for (const struct ttg_tensor_key *row = ttg_tensor_keys; row->key; row++)
        if (row->read)
            *end++ = row->key;
    tensor->spec = ttgrid_spec_new();
    if (!ttg_succeeds_at(&tensor->node, ttgrid_spec_set_name(tensor->spec, tensor->node.key)) ||
        !ttg_read_object(&tensor->node, keys))
        return false;
    for (const struct ttg_tensor_key *row = ttg_tensor_keys; row->key; row++) {
        struct ttg_json_node node = ttg_member(&tensor->node, row->key);
        if (row->read && node.json && !row->read(job, tensor, &node))
            return false;
    }
    return claim_file(job, tensor);
}
