#include "daemon/run/build_step.h"

#include <stdlib.h>

#include "daemon/run/kernel.h"
#include "proto/wire/tiles.h"

static bool read_cbs(const Ttg__Source *source, struct ttg_kernel_description *description, struct ttg_failure *failure)
{
    for (uint32_t cb = 0; cb < TTG_MAX_CBS; cb++) {
        const uint8_t format = cb < source->cb_formats.len ? source->cb_formats.data[cb] : TTG_NO_FORMAT;
        if (format != TTG_NO_FORMAT && !ttg_cb_format_info(format))
            return ttg_refuse(failure, TTG_BAD_INPUT, "the data format of CB %u is unknown", cb);
        if (!ttg_tile_of_message(cb < source->n_cb_tiles ? source->cb_tiles[cb] : NULL, &description->cb_tiles[cb]))
            return ttg_refuse(failure, TTG_BAD_INPUT, "the tile of CB %u has no known shape", cb);
        description->cb_formats[cb] = format;
    }
    return true;
}

/* Free the description whatever the result. */
static bool describe(struct ttg_build_step *step, const Ttg__Source *source, struct ttg_kernel_description *description)
{
    const Ttg__Kernel *kernel = source->kernel;
    struct ttg_kernel_plan planned;
    if (!kernel)
        return ttg_refuse(&step->failure, TTG_BAD_INPUT, "a source has no kernel");
    if (!ttg_kernel_read(step->build.chip, kernel, &planned, &step->failure))
        return false;
    struct ttg_named_word *named = calloc(source->n_named_compile_time_args + 1, sizeof *named);
    struct ttg_macro *defines = calloc(source->n_defines + 1, sizeof *defines);
    struct ttg_accessor_stride *accessors = calloc(source->n_accessors + 1, sizeof *accessors);
    *description = (struct ttg_kernel_description){
        .source = kernel->source,
        .text = source->text,
        .processor = planned.processor,
        .noc = planned.noc,
        .dynamic_noc = planned.dynamic_noc,
        .descriptors = source->descriptors,
        .compute = planned.compute,
        .stock = kernel->stock != 0,
        .args = kernel->compile_time_args,
        .arg_count = kernel->n_compile_time_args,
        .named_args = named,
        .named_arg_count = source->n_named_compile_time_args,
        .defines = defines,
        .define_count = source->n_defines,
        .accessors = accessors,
        .accessor_count = source->n_accessors,
        .include_paths = source->include_paths,
        .include_path_count = source->n_include_paths,
    };
    if (!named || !defines || !accessors)
        return ttg_out_of_memory(&step->failure);
    for (size_t i = 0; i < source->n_named_compile_time_args; i++)
        named[i] = (struct ttg_named_word){source->named_compile_time_args[i]->name,
                                           source->named_compile_time_args[i]->value};
    for (size_t i = 0; i < source->n_defines; i++)
        defines[i] = (struct ttg_macro){source->defines[i]->name, source->defines[i]->value};
    for (size_t i = 0; i < source->n_accessors; i++)
        accessors[i] = (struct ttg_accessor_stride){source->accessors[i]->position, source->accessors[i]->page_stride};
    return read_cbs(source, description, &step->failure);
}

static void free_descriptions(struct ttg_kernel_description *descriptions, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free((void *)descriptions[i].named_args);
        free((void *)descriptions[i].defines);
        free((void *)descriptions[i].accessors);
    }
    free(descriptions);
}

void ttg_build_step_run(struct ttg_build_step *step)
{
    const Ttg__Build *request = step->request;
    if (!ttg_kernel_count_is_allowed(request->n_sources, &step->failure))
        return;
    step->build.options = (struct ttg_build_options){.check = request->check,
                                                     .debug = request->debug,
                                                     .compile_only = request->compile_only,
                                                     .tt_metal_home = request->tt_metal_home,
                                                     .release = request->release};
    struct ttg_kernel_description *descriptions = calloc(request->n_sources + 1, sizeof *descriptions);
    if (!descriptions) {
        ttg_out_of_memory(&step->failure);
        return;
    }
    bool described = true;
    for (size_t i = 0; described && i < request->n_sources; i++)
        described = describe(step, request->sources[i], &descriptions[i]);
    if (described)
        ttg_build_run(&step->build, descriptions, request->n_sources, &step->failure);
    free_descriptions(descriptions, request->n_sources);
}
