/* One entry of a program's "kernels": its source, its configuration and its arguments. */
#include "chip/array.h"
#include "client/job/lookup.h"
#include "client/job/settings.h"
#include "client/job/steps.h"
#include "client/job/values.h"
#include "client/lib/enums.h"
#include "client/lib/program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What an argument stands for: one word, or a tensor's accessor words. */
struct argument {
    uint32_t word;
    const uint32_t *words; /* NULL for one word */
    const struct ttgrid_tensor *tensor;
    size_t count;
};

static bool read_noc_coordinate(const struct ttg_job_file *job, const struct ttg_json_node *node, bool is_x,
                                uint32_t *word)
{
    int64_t logical = 0;
    uint64_t side = job->device ? ttgrid_device_get(job->device, is_x ? TTGRID_GRID_X : TTGRID_GRID_Y) : INT32_MAX;
    if (!ttg_read_integer(node, 0, (int64_t)side - 1, &logical))
        return false;
    if (job->device && is_x)
        *word = ttgrid_device_noc_core(job->device, (struct ttgrid_core){.x = (uint32_t)logical}).x;
    else if (job->device)
        *word = ttgrid_device_noc_core(job->device, (struct ttgrid_core){.y = (uint32_t)logical}).y;
    return true;
}

static bool read_float_bits(const struct ttg_json_node *node, uint32_t *word)
{
    double wide = 0;
    if (!ttg_read_real(node, &wide))
        return false;
    float value = (float)wide;
    memcpy(word, &value, sizeof value);
    return isfinite(value) || !isfinite(wide) || ttg_reject(node, "%g is too large for a float32", wide);
}

static bool read_named_form(struct ttg_job_file *job, const struct ttg_json_node *node, struct argument *argument)
{
    if (!ttg_read_object(node, TTG_NAMES("address", "accessor", "noc_x", "noc_y", "f32")))
        return false;
    if (json_object_size(node->json) != 1)
        return ttg_reject(node, "an argument has exactly one of address, accessor, noc_x, noc_y and f32");
    struct ttg_json_node value = ttg_member(node, json_object_iter_key(json_object_iter(node->json)));
    bool is_accessor = strcmp(value.key, "accessor") == 0;
    if (!is_accessor && !ttg_require(&value))
        return false;
    if (strcmp(value.key, "f32") == 0)
        return read_float_bits(&value, &argument->word);
    if (strncmp(value.key, "noc_", 4) == 0)
        return read_noc_coordinate(job, &value, value.key[4] == 'x', &argument->word);

    const struct ttg_job_tensor *named = NULL;
    if (value.json && !(named = ttg_job_find_tensor(job, &value)))
        return false;
    const struct ttgrid_tensor *tensor = argument->tensor = named ? named->tensor : NULL;
    if (is_accessor)
        argument->words = ttgrid_tensor_accessor_args(tensor, &argument->count);
    else if (tensor)
        argument->word = ttgrid_tensor_address(tensor);
    return true;
}

static bool read_argument(struct ttg_job_file *job, const struct ttg_json_node *node, struct argument *argument)
{
    const json_t *json = node->json;
    int64_t value = json_is_true(json);
    *argument = (struct argument){.count = 1};
    if (json_is_object(json))
        return read_named_form(job, node, argument);
    if (json_is_real(json) && json_real_value(json) != trunc(json_real_value(json)))
        return ttg_reject(node, "an argument is an integer; for the bits of a float write {\"f32\": %g}",
                          json_real_value(json));
    if (!ttg_require(node) || (!json_is_boolean(json) && !ttg_read_integer(node, INT32_MIN, UINT32_MAX, &value)))
        return false;
    argument->word = (uint32_t)value;
    return true;
}

struct words {
    uint32_t *at;
    size_t count;
};

/* Replaces the words with those of a list of arguments. */
static bool read_arguments(struct ttg_job_file *job, const struct ttg_json_node *list, struct words *words)
{
    size_t count;
    words->count = 0;
    if (!ttg_read_list(list, TTG_MAX_JOB_LIST, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct ttg_json_node node = ttg_element(list, i);
        struct argument argument;
        if (!read_argument(job, &node, &argument))
            return false;
        if (!TTG_GROW(words->at, words->count, argument.count) || !words->at)
            return ttg_succeeds_at(list, ttg_no_memory());
        for (size_t word = 0; word < argument.count; word++)
            words->at[words->count++] = argument.words ? argument.words[word] : argument.word;
    }
    return true;
}

/* Where entries overlap the later one holds, as a later SetRuntimeArgs does. So they are read last to first. */
static bool read_runtime_args(struct ttg_job_file *job, const struct ttg_json_node *list, struct ttgrid_kernel *kernel,
                              struct words *words)
{
    bool given[TTG_MAX_JOB_GRID_SIDE][TTG_MAX_JOB_GRID_SIDE] = {{false}};
    size_t count;
    if (!ttg_read_list(list, TTG_MAX_JOB_GRID_SIDE * TTG_MAX_JOB_GRID_SIDE, &count))
        return false;
    while (count-- > 0) {
        struct ttg_json_node entry = ttg_element(list, count);
        struct ttg_json_node cores = ttg_member(&entry, "core_ranges"), args = ttg_member(&entry, "args");
        struct ttg_ranges ranges;
        if (entry.json && !json_is_object(entry.json))
            return ttg_reject(&entry, "expected {\"core_ranges\": [...], \"args\": [...]}; arguments that are the same "
                                      "on every core can be common_runtime_args");
        if (!ttg_require(&entry) || !ttg_read_object(&entry, TTG_NAMES("core_ranges", "args")) ||
            !ttg_require(&cores) || !ttg_read_ranges(job, &cores, &ranges) || !read_arguments(job, &args, words))
            return false;
        for (const struct ttgrid_range *range = ranges.at; range < ranges.at + ranges.count; range++) {
            for (uint32_t y = range->y0; y <= range->y1; y++) {
                for (uint32_t x = range->x0; x <= range->x1; x++) {
                    struct ttgrid_range core = {x, y, x, y};
                    if (!given[y][x] &&
                        !ttg_succeeds_at(&entry, ttgrid_kernel_add_runtime_args(kernel, core, words->at, words->count)))
                        return false;
                    given[y][x] = true;
                }
            }
        }
    }
    return true;
}

/* An accessor is added as such, which tells newer kernels its page size. */
static bool read_compile_args(struct ttg_job_file *job, const struct ttg_json_node *list, struct ttgrid_kernel *kernel)
{
    size_t count;
    if (!ttg_read_list(list, TTG_MAX_JOB_LIST, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct ttg_json_node node = ttg_element(list, i);
        struct argument argument;
        if (!read_argument(job, &node, &argument) ||
            !ttg_succeeds_at(list, argument.words ? ttgrid_kernel_add_accessor_args(kernel, argument.tensor)
                                                  : ttgrid_kernel_add_compile_args(kernel, &argument.word, 1)))
            return false;
    }
    return true;
}

static bool read_all_arguments(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_kernel *kernel)
{
    struct ttg_json_node compile = ttg_member(node, "compile_time_args"),
                         common = ttg_member(node, "common_runtime_args"), runtime = ttg_member(node, "runtime_args");
    struct words words = {0};
    bool ok = read_compile_args(job, &compile, kernel) && read_arguments(job, &common, &words) &&
              ttg_succeeds_at(&common, ttgrid_kernel_add_common_args(kernel, words.at, words.count)) &&
              read_runtime_args(job, &runtime, kernel, &words);
    free(words.at);
    return ok;
}

static bool read_named_argument(struct ttg_job_file *job, const struct ttg_json_node *node,
                                struct ttgrid_kernel *kernel)
{
    struct argument argument;
    if (!read_argument(job, node, &argument))
        return false;
    if (argument.words)
        return ttg_reject(node, "a named argument is one word, so it cannot be an accessor");
    return ttg_succeeds_at(node, ttgrid_kernel_add_named_arg(kernel, node->key, argument.word));
}

static bool read_define(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_kernel *kernel)
{
    (void)job;
    char number[TTG_NUMBER_TEXT + 2];
    const char *value = json_is_true(node->json) ? "1" : "0";
    if (json_is_number(node->json)) {
        ttg_number_text(node->json, number);
        if (json_is_real(node->json) && !strpbrk(number, ".e")) /* 2.0 must not become the integer 2 */
            memcpy(number + strlen(number), ".0", sizeof ".0");
        value = number;
    } else if (!json_is_boolean(node->json) && !ttg_read_string(node, &value)) {
        return false;
    }
    return ttg_succeeds_at(node, ttgrid_kernel_add_define(kernel, node->key, value));
}

typedef bool member_reader(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_kernel *kernel);

static bool read_members(struct ttg_job_file *job, const struct ttg_json_node *parent, const char *key,
                         member_reader *read, struct ttgrid_kernel *kernel)
{
    struct ttg_json_node object = ttg_member(parent, key);
    if (json_is_array(object.json) && json_array_size(object.json) == 0) /* ttnn's default is an empty list */
        return true;
    if (!ttg_read_object(&object, NULL))
        return false;
    for (void *at = json_object_iter(object.json); at; at = json_object_iter_next(object.json, at)) {
        struct ttg_json_node member = ttg_member(&object, json_object_iter_key(at));
        if (member.json && !read(job, &member, kernel))
            return false;
    }
    return true;
}

static bool read_include_paths(const struct ttg_json_node *parent, struct ttgrid_kernel *kernel)
{
    struct ttg_json_node list = ttg_member(parent, "include_paths");
    size_t count;
    bool ok = ttg_read_list(&list, TTG_MAX_JOB_LIST, &count);
    for (size_t i = 0; ok && i < count; i++) {
        struct ttg_json_node node = ttg_element(&list, i);
        char *path = NULL;
        ok = ttg_require(&node) && ttg_read_path(&node, &path) &&
             ttg_succeeds_at(&node, ttgrid_kernel_add_include_path(kernel, path));
        free(path);
    }
    return ok;
}

/* Like tt-metal, looks under $TT_METAL_HOME for a relative path that is not found. The caller frees *path. */
static bool find_source(struct ttg_job_file *job, const struct ttg_json_node *node, char **path)
{
    const char *typed = "", *home = ttg_setting_text(job->options, "tt_metal_home", getenv("TT_METAL_HOME"));
    if (!ttg_require(node) || !ttg_read_string(node, &typed))
        return false;
    if (strncmp(typed, "builtin:", 8) == 0)
        return (*path = strdup(typed)) || ttg_succeeds_at(node, ttg_no_memory());
    if (!ttg_read_path(node, path))
        return false;
    char *upstream;
    if (access(*path, F_OK) != 0 && home && typed[0] != '/' && asprintf(&upstream, "%s/%s", home, typed) >= 0) {
        bool found = access(upstream, F_OK) == 0;
        free(found ? *path : upstream);
        if (found)
            *path = upstream;
    }
    struct stat info;
    if (access(*path, R_OK) != 0 || stat(*path, &info) != 0)
        return ttg_succeeds_at(node, ttg_fail_errno(errno, "read", *path));
    if (!S_ISREG(info.st_mode))
        return ttg_reject(node, "%s is not a file", *path);
    return ttg_succeeds_at(node, ttg_claim_input(&job->claims, *path, "a kernel's source"));
}

bool ttg_read_kernel(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_program *program)
{
    struct ttg_json_node source = ttg_member(node, "kernel_source"), cores = ttg_member(node, "core_ranges"),
                         config = ttg_member(node, "config"), type_node = ttg_member(&config, "type");
    struct ttg_ranges ranges;
    struct ttg_json_node stock_node = ttg_member(node, "stock");
    bool stock = false;
    int type = 0;
    char *path = NULL;
    bool ok = ttg_read_object(node, TTG_NAMES("kernel_source", "core_ranges", "config", "compile_time_args",
                                              "named_compile_time_args", "defines", "include_paths", "runtime_args",
                                              "common_runtime_args", "stock")) &&
              ttg_read_flag(&stock_node, &stock) && ttg_require(&cores) && ttg_read_ranges(job, &cores, &ranges) &&
              ttg_require(&config) && ttg_read_object(&config, NULL) && ttg_require(&type_node) &&
              ttg_read_choice(&type_node, ttg_kernel_type_names, &type) && find_source(job, &source, &path);
    struct ttgrid_kernel *kernel =
        ok ? ttgrid_program_add_kernel(program, path, (enum ttgrid_kernel_type)type, ranges.at, ranges.count) : NULL;
    free(path);
    if (stock)
        ttg_kernel_mark_stock(kernel);
    /* Adding nothing returns the error that the builder remembers. */
    return ok && ttg_succeeds_at(node, ttgrid_kernel_add_compile_args(kernel, NULL, 0)) &&
           ttg_read_settings(&config, "", "type", ttgrid_kernel_config(kernel)) &&
           read_members(job, node, "defines", read_define, kernel) &&
           read_members(job, node, "named_compile_time_args", read_named_argument, kernel) &&
           read_include_paths(node, kernel) && read_all_arguments(job, node, kernel);
}
