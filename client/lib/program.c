#include "client/lib/program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "chip/array.h"
#include "chip/format.h"
#include "client/lib/ranges.h"
#include "client/lib/tensor.h"
#include "proto/maxima.h"
#include "proto/shared/finding.h"
#include "proto/wire/builtin.h"
#include "proto/wire/tiles.h"

static const struct ttgrid_field movement_fields[] = {
    {.name = "processor",
     .type = TTGRID_CHOICE,
     .choices = (const char *const[]){"RISCV_0", "RISCV_1", NULL},
     .help = "the processor that runs the kernel (RISCV_0)"},
    {.name = "noc", .type = TTGRID_INT, .max = 1, .help = "the NoC that its transfers use by default (0)"},
    {.name = "noc_mode",
     .type = TTGRID_CHOICE,
     .choices = (const char *const[]){"DM_DEDICATED_NOC", "DM_DYNAMIC_NOC", NULL},
     .help = "whether a core's two processors may share a NoC (DM_DEDICATED_NOC)"},
    {0},
};

static const struct ttgrid_field compute_fields[] = {
    {.name = "math_fidelity",
     .type = TTGRID_CHOICE,
     .choices = ttg_fidelity_names,
     .help = "how many passes the matrix unit makes (HiFi4)"},
    {.name = "fp32_dest_acc_en", .type = TTGRID_BOOL, .help = "keep float32 in DST (off)"},
    {.name = "dst_full_sync_en", .type = TTGRID_BOOL, .help = "use all of DST at once (off)"},
    {.name = "math_approx_mode", .type = TTGRID_BOOL, .help = "use the vector unit's approximations (off)"},
    {.name = "bfp8_pack_precise", .type = TTGRID_BOOL, .help = "pack block floats from full precision (off)"},
    {.name = "unpack_to_dest_mode",
     .type = TTGRID_INTS,
     .max = TTG_MAX_CBS - 1,
     .help = "the circular buffers that are unpacked straight to DST (none)"},
    {0},
};

static const struct {
    const char *title;
    const struct ttgrid_field *fields;
    enum ttg_processor processor;
    uint32_t noc;
} kernel_types[] = {
    [TTGRID_READER] = {"a reader's config", NULL, TTG_RISCV_1, 0},
    [TTGRID_WRITER] = {"a writer's config", NULL, TTG_RISCV_0, 1},
    [TTGRID_DATA_MOVEMENT] = {"a data movement config", movement_fields, TTG_RISCV_0, 0},
    [TTGRID_COMPUTE] = {"a compute config", compute_fields, TTG_COMPUTE, 0},
};

/* ---- Growing messages. After a failure a message is incomplete, but can still be freed. ---- */

static void *new_message(const ProtobufCMessageDescriptor *type)
{
    void *message = malloc(type->sizeof_message);
    if (message)
        protobuf_c_message_init(type, message);
    return message;
}

/* list is the address of an array of pointers. Returns item, or NULL having freed it. */
static void *append_pointer(void *list, size_t *count, void *item)
{
    if (!item || !ttg_array_grow(list, sizeof item, *count, 1)) {
        free(item);
        return NULL;
    }
    void **items;
    memcpy(&items, list, sizeof items);
    return items[(*count)++] = item;
}

#define APPEND_MESSAGE(parent, field, type)                                                                            \
    append_pointer(&(parent)->field, &(parent)->n_##field, new_message(&ttg__##type##__descriptor))

static enum ttgrid_status append_words(uint32_t **list, size_t *count, const uint32_t *words, size_t added)
{
    if (added == 0)
        return TTGRID_OK;
    if (added > TTG_MAX_REQUEST_BYTES || *count > TTG_MAX_REQUEST_BYTES)
        return ttg_invalid("a kernel has far too many arguments");
    if (!TTG_GROW(*list, *count, added))
        return ttg_no_memory();
    memcpy(*list + *count, words, added * sizeof *words);
    *count += added;
    return TTGRID_OK;
}

static enum ttgrid_status set_string(char **field, const char *text)
{
    char *copy = strdup(text ? text : "");
    if (!copy)
        return ttg_no_memory();
    if (*field != protobuf_c_empty_string)
        free(*field);
    *field = copy;
    return TTGRID_OK;
}

/* The daemon has another working directory. */
static enum ttgrid_status set_path(char **field, const char *path)
{
    if (!path || !path[0])
        return ttg_invalid("a path cannot be empty");
    if (path[0] == '/')
        return set_string(field, path);
    char *folder = getcwd(NULL, 0), *joined;
    if (!folder)
        return ttg_invalid("cannot find %s without a working directory: %s", path, strerror(errno));
    int length = asprintf(&joined, "%s/%s", folder, path);
    free(folder);
    if (length < 0)
        return ttg_no_memory();
    enum ttgrid_status status = set_string(field, joined);
    free(joined);
    return status;
}

static enum ttgrid_status append_ranges(const char *what, Ttg__CoreRange ***list, size_t *count,
                                        const struct ttgrid_range *ranges, size_t added)
{
    if (ttg_ranges_check(what, ranges, added) != TTGRID_OK)
        return TTGRID_INVALID;
    for (size_t i = 0; i < added; i++) {
        Ttg__CoreRange *range = append_pointer(list, count, new_message(&ttg__core_range__descriptor));
        if (!range)
            return ttg_no_memory();
        range->x0 = ranges[i].x0;
        range->y0 = ranges[i].y0;
        range->x1 = ranges[i].x1;
        range->y1 = ranges[i].y1;
    }
    return TTGRID_OK;
}

/* ---- Programs ---- */

struct ttgrid_program *ttgrid_program_new(void)
{
    struct ttgrid_program *program = calloc(1, sizeof *program);
    if (program && !(program->message = new_message(&ttg__run__descriptor))) {
        free(program);
        return NULL;
    }
    return program;
}

void ttgrid_program_free(struct ttgrid_program *program)
{
    if (!program)
        return;
    for (size_t i = 0; i < program->kernel_count; i++) {
        ttg__source__free_unpacked(program->kernels[i]->source, NULL);
        ttg_settings_clear(&program->kernels[i]->config);
        free(program->kernels[i]);
    }
    free(program->kernels);
    free(program->l1_banks);
    ttg__run__free_unpacked(program->message, NULL);
    free(program);
}

static enum ttgrid_status note(struct ttgrid_program *program, enum ttgrid_status status)
{
    return program ? ttg_sticky_note(&program->error, status) : status;
}

enum ttgrid_status ttgrid_program_add_cb(struct ttgrid_program *program, const struct ttgrid_range *cores,
                                         size_t range_count, uint32_t total_size, const struct ttgrid_tensor *tensor)
{
    Ttg__CircularBuffer *cb = program ? APPEND_MESSAGE(program->message, cbs, circular_buffer) : NULL;
    if (!cb)
        return note(program, ttg_no_memory());
    cb->total_size = total_size;
    if (tensor && !tensor->buffer->in_l1)
        return note(program, ttg_invalid("a circular buffer can lie only on a tensor that has pages in L1"));
    if (tensor && (!ttg_tensor_device(tensor) || (program->device && program->device != ttg_tensor_device(tensor))))
        return note(program, ttg_invalid("a circular buffer lies on a tensor of another device"));
    if (tensor) {
        cb->buffer = tensor->buffer->id;
        cb->address = tensor->buffer->address;
        cb->holds_data = true;
        program->device = ttg_tensor_device(tensor);
    }
    return note(program, append_ranges("a circular buffer", &cb->core_ranges, &cb->n_core_ranges, cores, range_count));
}

enum ttgrid_status ttgrid_program_add_cb_format(struct ttgrid_program *program, uint32_t buffer_index,
                                                enum ttgrid_dtype data_format, uint32_t page_size)
{
    if (!program)
        return ttg_no_memory();
    if (program->message->n_cbs == 0)
        return note(program, ttg_invalid("a format needs a circular buffer: add that first"));
    Ttg__CircularBuffer *cb = program->message->cbs[program->message->n_cbs - 1];
    Ttg__CircularBuffer__View *view = APPEND_MESSAGE(cb, views, circular_buffer__view);
    if (!view)
        return note(program, ttg_no_memory());
    view->index = buffer_index;
    view->format = data_format;
    view->page_size = page_size;
    return TTGRID_OK;
}

/* The tile of the index added last, or NULL after a failure. */
static Ttg__TileShape *last_tile(struct ttgrid_program *program)
{
    const Ttg__Run *run = program ? program->message : NULL;
    const Ttg__CircularBuffer *cb = run && run->n_cbs ? run->cbs[run->n_cbs - 1] : NULL;
    Ttg__CircularBuffer__View *view = cb && cb->n_views ? cb->views[cb->n_views - 1] : NULL;
    if (view && (view->tile || (view->tile = new_message(&ttg__tile_shape__descriptor))))
        return view->tile;
    note(program,
         program && !view ? ttg_invalid("a tile needs a circular buffer's format: add that first") : ttg_no_memory());
    return NULL;
}

enum ttgrid_status ttgrid_program_set_cb_tile(struct ttgrid_program *program, uint32_t height, uint32_t width)
{
    struct ttg_tile_shape shape;
    Ttg__TileShape *tile = last_tile(program);
    if (!tile)
        return program ? ttg_sticky_check(&program->error) : ttg_no_memory();
    if (!ttg_make_tile_shape(&shape, height, width, false))
        return note(program, ttg_invalid("there is no tile of [%u, %u]: " TTG_TILE_SHAPE_RULE, height, width));
    *tile = ttg_tile_message(shape);
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_program_set_cb_faces(struct ttgrid_program *program, uint32_t face_rows, uint32_t faces)
{
    struct ttg_tile_shape shape;
    Ttg__TileShape *tile = last_tile(program);
    if (!tile)
        return program ? ttg_sticky_check(&program->error) : ttg_no_memory();
    if (!ttg_tile_of_message(tile, &shape) || !ttg_set_face_geometry(&shape, face_rows, faces))
        return note(program, ttg_invalid(TTG_FACE_GEOMETRY_RULE ", not %u of %u", faces, face_rows));
    *tile = ttg_tile_message(shape);
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_program_add_semaphore(struct ttgrid_program *program, uint32_t id,
                                                const struct ttgrid_range *cores, size_t range_count,
                                                uint32_t initial_value)
{
    Ttg__Semaphore *semaphore = program ? APPEND_MESSAGE(program->message, semaphores, semaphore) : NULL;
    if (!semaphore)
        return note(program, ttg_no_memory());
    semaphore->id = id;
    semaphore->initial_value = initial_value;
    return note(program,
                append_ranges("a semaphore", &semaphore->core_ranges, &semaphore->n_core_ranges, cores, range_count));
}

/* ---- Placing by hand ---- */

enum ttgrid_status ttgrid_program_place_cb(struct ttgrid_program *program, uint32_t address, bool holds_data)
{
    if (!program)
        return ttg_no_memory();
    Ttg__CircularBuffer *cb = program->message->n_cbs ? program->message->cbs[program->message->n_cbs - 1] : NULL;
    if (!cb || cb->buffer || address == 0)
        return note(program,
                    ttg_invalid("an address must be above 0, and follow a circular buffer that is on no tensor"));
    cb->address = address;
    cb->holds_data = holds_data;
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_program_place_semaphore(struct ttgrid_program *program, uint32_t address)
{
    if (!program)
        return ttg_no_memory();
    if (program->message->n_semaphores == 0 || address == 0)
        return note(program, ttg_invalid("an address must be above 0, and follow a semaphore"));
    program->message->semaphores[program->message->n_semaphores - 1]->address = address;
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_program_add_scratch(struct ttgrid_program *program, const struct ttgrid_range *cores,
                                              size_t range_count, uint32_t address, uint32_t size)
{
    Ttg__Scratch *scratch = program ? APPEND_MESSAGE(program->message, scratch, scratch) : NULL;
    if (!scratch)
        return note(program, ttg_no_memory());
    scratch->address = address;
    scratch->bytes = size;
    return note(program,
                append_ranges("scratch memory", &scratch->core_ranges, &scratch->n_core_ranges, cores, range_count));
}

enum ttgrid_status ttgrid_program_add_l1_bank(struct ttgrid_program *program, struct ttgrid_core core)
{
    if (!program || !TTG_GROW(program->l1_banks, program->l1_bank_count, 1))
        return note(program, ttg_no_memory());
    program->l1_banks[program->l1_bank_count++] = core;
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_program_use_raw_memory(struct ttgrid_program *program)
{
    if (!program)
        return ttg_no_memory();
    program->message->raw_memory = true;
    return TTGRID_OK;
}

/* ---- Kernels ---- */

struct ttgrid_kernel *ttgrid_program_add_kernel(struct ttgrid_program *program, const char *source,
                                                enum ttgrid_kernel_type type, const struct ttgrid_range *cores,
                                                size_t range_count)
{
    if (!program)
        return NULL;
    if (type > TTGRID_COMPUTE) {
        note(program, ttg_invalid("%u is not a type of kernel", type));
        type = TTGRID_READER;
    }
    Ttg__Source *described = new_message(&ttg__source__descriptor);
    Ttg__Kernel *message = new_message(&ttg__kernel__descriptor);
    struct ttgrid_kernel *kernel =
        described && message ? append_pointer(&program->kernels, &program->kernel_count, calloc(1, sizeof *kernel))
                             : NULL;
    if (!kernel) {
        free(described);
        free(message);
        note(program, ttg_no_memory());
        return NULL;
    }
    kernel->program = program;
    kernel->type = type;
    described->kernel = message;
    kernel->source = described;
    kernel->config = (struct ttgrid_settings){
        .owner = kernel_types[type].title, .tables = {kernel_types[type].fields}, .error = &program->error};
    note(program,
         source && ttg_is_builtin(source) ? set_string(&message->source, source) : set_path(&message->source, source));
    note(program, append_ranges("a kernel", &message->core_ranges, &message->n_core_ranges, cores, range_count));
    return kernel;
}

struct ttgrid_settings *ttgrid_kernel_config(struct ttgrid_kernel *kernel) { return kernel ? &kernel->config : NULL; }

static enum ttgrid_status note_kernel(struct ttgrid_kernel *kernel, enum ttgrid_status status)
{
    return note(kernel ? kernel->program : NULL, status);
}

void ttg_kernel_mark_stock(struct ttgrid_kernel *kernel)
{
    if (kernel)
        kernel->source->kernel->stock = true;
}

void ttg_kernel_set_descriptors(struct ttgrid_kernel *kernel, const char *text)
{
    if (kernel)
        note_kernel(kernel, set_string(&kernel->source->descriptors, text));
}

enum ttgrid_status ttgrid_kernel_set_text(struct ttgrid_kernel *kernel, const char *text)
{
    if (!text || !text[0])
        return note_kernel(kernel, ttg_invalid("a kernel's text cannot be empty"));
    return note_kernel(kernel, kernel ? set_string(&kernel->source->text, text) : ttg_no_memory());
}

enum ttgrid_status ttgrid_kernel_add_define(struct ttgrid_kernel *kernel, const char *name, const char *value)
{
    Ttg__Source__Define *define = kernel ? APPEND_MESSAGE(kernel->source, defines, source__define) : NULL;
    enum ttgrid_status status = define ? set_string(&define->name, name) : ttg_no_memory();
    return note_kernel(kernel, status == TTGRID_OK ? set_string(&define->value, value ? value : "1") : status);
}

enum ttgrid_status ttgrid_kernel_add_include_path(struct ttgrid_kernel *kernel, const char *path)
{
    Ttg__Source *message = kernel ? kernel->source : NULL;
    if (!message || !append_pointer(&message->include_paths, &message->n_include_paths, strdup("")))
        return note_kernel(kernel, ttg_no_memory());
    return note_kernel(kernel, set_path(&message->include_paths[message->n_include_paths - 1], path));
}

enum ttgrid_status ttgrid_kernel_add_named_arg(struct ttgrid_kernel *kernel, const char *name, uint32_t value)
{
    Ttg__Source__NamedArg *arg =
        kernel ? APPEND_MESSAGE(kernel->source, named_compile_time_args, source__named_arg) : NULL;
    if (!arg)
        return note_kernel(kernel, ttg_no_memory());
    arg->value = value;
    return note_kernel(kernel, set_string(&arg->name, name));
}

enum ttgrid_status ttgrid_kernel_add_compile_args(struct ttgrid_kernel *kernel, const uint32_t *args, size_t count)
{
    if (!kernel)
        return ttg_no_memory();
    Ttg__Kernel *message = kernel->source->kernel;
    return note_kernel(kernel, append_words(&message->compile_time_args, &message->n_compile_time_args, args, count));
}

enum ttgrid_status ttgrid_kernel_add_accessor_args(struct ttgrid_kernel *kernel, const struct ttgrid_tensor *tensor)
{
    size_t count;
    const uint32_t *words = ttgrid_tensor_accessor_args(tensor, &count);
    Ttg__Source__Accessor *accessor = kernel ? APPEND_MESSAGE(kernel->source, accessors, source__accessor) : NULL;
    if (!accessor)
        return note_kernel(kernel, ttg_no_memory());
    accessor->position = (uint32_t)kernel->source->kernel->n_compile_time_args;
    if (tensor && ttg_tensor_device(tensor))
        accessor->page_stride = (uint32_t)ttg_page_stride(&ttg_tensor_device(tensor)->chip, &tensor->geometry.map);
    return ttgrid_kernel_add_compile_args(kernel, words, count);
}

enum ttgrid_status ttgrid_kernel_add_common_args(struct ttgrid_kernel *kernel, const uint32_t *args, size_t count)
{
    if (!kernel)
        return ttg_no_memory();
    Ttg__Kernel *message = kernel->source->kernel;
    return note_kernel(kernel,
                       append_words(&message->common_runtime_args, &message->n_common_runtime_args, args, count));
}

static enum ttgrid_status add_core_args(struct ttgrid_kernel *kernel, struct ttgrid_core core, const uint32_t *args,
                                        size_t count)
{
    if (core.x >= TTG_MAX_GRID_SIDE || core.y >= TTG_MAX_GRID_SIDE)
        return ttg_invalid("runtime arguments are given for core (%u, %u), which lies outside the grid", core.x,
                           core.y);
    Ttg__Kernel__RuntimeArgs *entry = kernel->args_of_core[core.y][core.x];
    if (!entry) {
        struct ttgrid_range range = {core.x, core.y, core.x, core.y};
        entry = APPEND_MESSAGE(kernel->source->kernel, runtime_args, kernel__runtime_args);
        if (!entry || append_ranges("a kernel", &entry->core_ranges, &entry->n_core_ranges, &range, 1) != TTGRID_OK)
            return ttg_no_memory();
        kernel->args_of_core[core.y][core.x] = entry;
    }
    return append_words(&entry->args, &entry->n_args, args, count);
}

enum ttgrid_status ttgrid_kernel_add_runtime_args(struct ttgrid_kernel *kernel, struct ttgrid_range cores,
                                                  const uint32_t *args, size_t count)
{
    enum ttgrid_status status = kernel ? ttg_ranges_check("runtime arguments", &cores, 1) : ttg_no_memory();
    for (uint32_t i = 0; status == TTGRID_OK && i < ttg_ranges_size(&cores, 1); i++)
        status = add_core_args(kernel, ttg_range_core(cores, TTGRID_SHARD_ROW_MAJOR, i), args, count);
    return note_kernel(kernel, status);
}

void ttg_kernel_configure(const struct ttgrid_kernel *kernel, struct ttg_configured_kernel *configured)
{
    const struct ttgrid_settings *config = &kernel->config;
    Ttg__Kernel *message = &configured->message;
    *message = *kernel->source->kernel;
    message->processor = (uint32_t)ttg_setting_int(config, "processor", kernel_types[kernel->type].processor);
    message->noc = (uint32_t)ttg_setting_int(config, "noc", kernel_types[kernel->type].noc);
    message->dynamic_noc = ttg_setting_int(config, "noc_mode", 0) != 0;
    if (kernel->type != TTGRID_COMPUTE)
        return;

    Ttg__ComputeConfig *compute = message->compute = &configured->compute;
    ttg__compute_config__init(compute);
    compute->phases = 1 + (uint32_t)ttg_setting_int(config, "math_fidelity", 3);
    compute->dst_format = ttg_setting_bool(config, "fp32_dest_acc_en", false) ? TTG_DST_FLOAT32 : TTG_DST_BFLOAT16;
    compute->dst_full_sync_en = ttg_setting_bool(config, "dst_full_sync_en", false);
    compute->math_approx_mode = ttg_setting_bool(config, "math_approx_mode", false);
    compute->bfp8_pack_precise = ttg_setting_bool(config, "bfp8_pack_precise", false);
    compute->unpack_to_dest_cbs = configured->unpack_to_dest_cbs;
    const struct ttg_value *direct = ttg_setting(config, "unpack_to_dest_mode");
    for (size_t i = 0; direct && i < direct->count && i < TTG_MAX_CBS; i++)
        compute->unpack_to_dest_cbs[compute->n_unpack_to_dest_cbs++] = (uint32_t)direct->list[i];
}
