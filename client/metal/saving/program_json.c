#include "client/metal/saving/program_json.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "chip/format.h"
#include "chip/pages.h"
#include "client/lib/enums.h"
#include "plan/json_text.h"
#include "proto/shared/finding.h"

/* Takes over both. The list is NULL from its first failure on. */
static json_t *appended(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *words_json(const uint32_t *words, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = appended(list, json_integer(words[i]));
    return list;
}

static json_t *ranges_json(Ttg__CoreRange *const *ranges, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = appended(list,
                        words_json((const uint32_t[]){ranges[i]->x0, ranges[i]->y0, ranges[i]->x1, ranges[i]->y1}, 4));
    return list;
}

#define CORES_OF(message) ranges_json((message)->core_ranges, (message)->n_core_ranges)
#define WORDS_OF(message, field) words_json((message)->field, (message)->n_##field)

static json_t *with_tile(json_t *object, const Ttg__TileShape *tile)
{
    if (!tile || tile->height == 0)
        return object;
    object = with(object, "tile", words_json((const uint32_t[]){tile->height, tile->width}, 2));
    if (tile->transposed)
        object = with(object, "transpose_tile", json_true());
    if (tile->faces)
        object = with(object, "face_geometry", words_json((const uint32_t[]){tile->face_rows, tile->faces}, 2));
    return object;
}

json_t *ttg_note_json(const Ttg__Notes__Note *note)
{
    const Ttg__Buffer *buffer = note->buffer;
    const struct ttg_format_info *format = ttg_format_info(buffer->format);
    json_t *json =
        json_pack("{so ss sI sI so ss* ss so sI sb sb}", "name", ttg_json_text(buffer->name), "mem",
                  ttg_buffer_memory_names[buffer->memory], "address", (json_int_t)buffer->address, "page_size",
                  (json_int_t)buffer->page_bytes, "pages",
                  words_json((const uint32_t[]){buffer->pages_high, buffer->pages_wide}, 2), "dtype",
                  format ? format->metal_name : NULL, "layout",
                  ttg_layout_names[buffer->tiled ? TTGRID_TILE : TTGRID_ROW_MAJOR], "shape", WORDS_OF(buffer, shape),
                  "padded_height", (json_int_t)buffer->padded_height, "opaque", note->opaque, "written", note->written);
    json = with_tile(json, buffer->tile);
    if (!ttg_is_sharded(buffer->memory))
        return json;
    json = with(json, "banks", WORDS_OF(buffer, cores));
    return buffer->n_page_in_slot
               ? with(json, "slots", WORDS_OF(buffer, page_in_slot))
               : with(json, "shard", words_json((const uint32_t[]){buffer->shard_high, buffer->shard_wide}, 2));
}

static json_t *config_json(const Ttg__Kernel *kernel)
{
    const Ttg__ComputeConfig *compute = kernel->compute;
    if (!compute)
        return json_pack("{ss ss si ss*}", "type", ttg_kernel_type_names[TTGRID_DATA_MOVEMENT], "processor",
                         ttg_processor_names[kernel->processor], "noc", (int)kernel->noc, "noc_mode",
                         kernel->dynamic_noc ? "DM_DYNAMIC_NOC" : NULL);
    return json_pack("{ss ss sb sb sb sb so}", "type", ttg_kernel_type_names[TTGRID_COMPUTE], "math_fidelity",
                     ttg_fidelity_names[compute->phases - 1], "fp32_dest_acc_en",
                     compute->dst_format == TTG_DST_FLOAT32, "dst_full_sync_en", compute->dst_full_sync_en,
                     "math_approx_mode", compute->math_approx_mode, "bfp8_pack_precise", compute->bfp8_pack_precise,
                     "unpack_to_dest_mode", WORDS_OF(compute, unpack_to_dest_cbs));
}

static json_t *path_json(const struct ttg_job_folder *folder, const char *path, size_t length)
{
    return json_sprintf("%s%.*s", ttg_job_folder_copies(folder, path) ? TTG_COPIES : "", (int)length, path);
}

/* An include of a copied file by its absolute path loses its first slash, and so finds the copy. */
static void write_text(struct ttg_job_folder *folder, const char *name, const char *text)
{
    static const char include[] = "#include \"";
    char *copy = strdup(text);
    if (!copy) {
        folder->status = ttg_no_memory();
        return;
    }
    for (char *at = copy; (at = strstr(at, include)) != NULL;) {
        at += strlen(include);
        if (*at == '/' && ttg_job_folder_copies(folder, at))
            memmove(at, at + 1, strlen(at));
    }
    ttg_job_folder_write(folder, name, copy, strlen(copy));
    free(copy);
}

static json_t *with_source(json_t *kernel, const Ttg__Source *source, size_t index, struct ttg_job_folder *folder)
{
    const char *path = source->kernel->source, *slash = strrchr(path, '/');
    json_t *folders = json_array(), *defines = json_object();
    if (source->text[0]) {
        char name[PATH_MAX];
        snprintf(name, sizeof name, "kernels/%zu%s", index, slash);
        write_text(folder, name, source->text);
        kernel = with(kernel, "kernel_source", json_string(name));
        folders =
            appended(appended(folders, path_json(folder, path, (size_t)(slash + 1 - path))), json_string(TTG_COPIES));
    } else {
        kernel = with(kernel, "kernel_source", path_json(folder, path, strlen(path)));
    }
    for (size_t i = 0; i < source->n_include_paths; i++)
        folders = appended(folders, path_json(folder, source->include_paths[i], strlen(source->include_paths[i])));
    for (size_t i = 0; i < source->n_defines; i++)
        defines = with(defines, source->defines[i]->name, json_string(source->defines[i]->value));
    return with(with(kernel, "include_paths", folders), "defines", defines);
}

static json_t *kernel_json(const Ttg__Kernel *kernel)
{
    json_t *lists = json_array();
    for (size_t i = 0; i < kernel->n_runtime_args; i++)
        lists = appended(lists, json_pack("{so so}", "core_ranges", CORES_OF(kernel->runtime_args[i]), "args",
                                          WORDS_OF(kernel->runtime_args[i], args)));
    return json_pack("{sb so so so so so}", "stock", kernel->stock, "core_ranges", CORES_OF(kernel), "config",
                     config_json(kernel), "compile_time_args", WORDS_OF(kernel, compile_time_args),
                     "common_runtime_args", WORDS_OF(kernel, common_runtime_args), "runtime_args", lists);
}

static json_t *cb_json(const Ttg__CircularBuffer *cb)
{
    json_t *formats = json_array();
    for (size_t i = 0; i < cb->n_views; i++) {
        const struct ttg_format_info *format = ttg_cb_format_info(cb->views[i]->format);
        json_t *view = json_pack("{si ss* sI}", "buffer_index", (int)cb->views[i]->index, "data_format",
                                 format ? format->metal_name : NULL, "page_size", (json_int_t)cb->views[i]->page_size);
        formats = appended(formats, with_tile(view, cb->views[i]->tile));
    }
    return json_pack("{so sI sI sb so}", "core_ranges", CORES_OF(cb), "total_size", (json_int_t)cb->total_size,
                     "address", (json_int_t)cb->address, "holds_data", cb->holds_data, "format_descriptors", formats);
}

json_t *ttg_program_json(const struct ttg_chip *chip, const struct ttg_placed_program *placed,
                         struct ttg_job_folder *folder)
{
    const Ttg__Run *run = &placed->run;
    json_t *kernels = json_array(), *cbs = json_array(), *semaphores = json_array(), *scratch = json_array(),
           *banks = json_array();
    for (size_t i = 0; i < run->n_kernels; i++)
        kernels = appended(kernels, with_source(kernel_json(run->kernels[i]), placed->sources[i], i, folder));
    for (size_t i = 0; i < run->n_cbs; i++)
        cbs = appended(cbs, cb_json(run->cbs[i]));
    for (size_t i = 0; i < run->n_semaphores; i++)
        semaphores = appended(semaphores, json_pack("{si so sI}", "id", (int)run->semaphores[i]->id, "core_ranges",
                                                    CORES_OF(run->semaphores[i]), "initial_value",
                                                    (json_int_t)run->semaphores[i]->initial_value));
    for (size_t i = 0; i < run->n_scratch; i++)
        scratch = appended(scratch,
                           json_pack("{so sI sI}", "core_ranges", CORES_OF(run->scratch[i]), "address",
                                     (json_int_t)run->scratch[i]->address, "size", (json_int_t)run->scratch[i]->bytes));
    for (size_t bank = 0; bank < run->n_l1_banks; bank++) {
        const struct ttg_xy core = ttg_core_logical(chip, run->l1_banks[bank]);
        banks = appended(banks, words_json((const uint32_t[]){core.x, core.y}, 2));
    }
    return json_pack("{so so so so so}", "kernels", kernels, "cbs", cbs, "semaphores", semaphores, "scratch", scratch,
                     "l1_banks", banks);
}
