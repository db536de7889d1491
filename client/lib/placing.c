#include "client/lib/placing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "chip/format.h"
#include "proto/wire/builtin.h"
#include "proto/wire/core_ranges.h"

struct ttg_placed_kernel {
    struct ttg_configured_kernel configured;
    Ttg__Kernel for_build; /* without its cores and runtime arguments */
    Ttg__Source source;
    uint8_t cb_formats[TTG_MAX_CBS];
    Ttg__TileShape *cb_tiles[TTG_MAX_CBS];
    Ttg__TileShape full_tile;
};

/* A CB has one address on all of its cores, above whatever any of them has so far. */
static void stack_cb(const struct ttg_chip *chip, uint32_t first_free, Ttg__CircularBuffer *cb,
                     uint64_t ends[TTG_MAX_CORES])
{
    if (cb->address == 0) {
        uint64_t address = first_free;
        for (uint32_t core = 0; core < chip->cores; core++)
            if (TTG_IS_ON(cb, chip, core))
                address = MAX(address, ends[core]);
        cb->address = ttg_round_up(address, chip->arch->dram_alignment);
    }
    for (uint32_t core = 0; core < chip->cores && !cb->holds_data; core++)
        if (TTG_IS_ON(cb, chip, core))
            ends[core] = MAX(ends[core], cb->address + cb->total_size);
}

static void describe_view(struct ttg_placed_kernel *placed, const Ttg__CircularBuffer__View *view)
{
    placed->cb_formats[view->index] = (uint8_t)view->format;
    placed->cb_tiles[view->index] = view->tile ? view->tile : &placed->full_tile;
    if (view->tile)
        placed->source.n_cb_tiles = MAX(placed->source.n_cb_tiles, view->index + 1);
}

/* A kernel is built once for all of its cores, with the format and tile of every CB that any of them has. */
static void describe_cbs(const struct ttg_chip *chip, const Ttg__Run *run, struct ttg_placed_kernel *placed)
{
    memset(placed->cb_formats, TTG_NO_FORMAT, sizeof placed->cb_formats);
    placed->source.cb_formats = (ProtobufCBinaryData){sizeof placed->cb_formats, placed->cb_formats};
    ttg__tile_shape__init(&placed->full_tile);
    for (size_t index = 0; index < TTG_MAX_CBS; index++)
        placed->cb_tiles[index] = &placed->full_tile;
    placed->source.cb_tiles = placed->cb_tiles;
    for (uint32_t core = 0; core < chip->cores; core++)
        for (size_t i = 0; i < run->n_cbs && TTG_IS_ON(&placed->configured.message, chip, core); i++)
            for (size_t view = 0; view < run->cbs[i]->n_views && TTG_IS_ON(run->cbs[i], chip, core); view++)
                if (run->cbs[i]->views[view]->index < TTG_MAX_CBS)
                    describe_view(placed, run->cbs[i]->views[view]);
}

static void place_kernel(const struct ttg_chip *chip, const Ttg__Run *run, const struct ttgrid_kernel *kernel,
                         struct ttg_placed_kernel *placed)
{
    ttg_kernel_configure(kernel, &placed->configured);
    placed->for_build = placed->configured.message;
    placed->for_build.n_core_ranges = placed->for_build.n_runtime_args = placed->for_build.n_common_runtime_args = 0;
    placed->source = *kernel->source;
    placed->source.kernel = &placed->for_build;
    if (!ttg_is_builtin(placed->for_build.source))
        describe_cbs(chip, run, placed);
}

static enum ttgrid_status list_l1_banks(const struct ttg_chip *chip, const struct ttgrid_program *program,
                                        struct ttg_placed_program *placed)
{
    placed->run.l1_banks = placed->l1_banks;
    for (size_t bank = 0; bank < program->l1_bank_count; bank++) {
        const struct ttgrid_core core = program->l1_banks[bank];
        if (bank == chip->cores || core.x >= chip->grid.x || core.y >= chip->grid.y)
            return ttg_invalid("the L1 banks must list each of the %u cores once", chip->cores);
        placed->l1_banks[placed->run.n_l1_banks++] = ttg_core_index(chip, (struct ttg_xy){core.x, core.y});
    }
    return TTGRID_OK;
}

enum ttgrid_status ttg_place_program(const struct ttg_chip *chip, uint32_t first_free,
                                     const struct ttgrid_program *program, struct ttg_placed_program *placed)
{
    Ttg__Run *run = &placed->run;
    *run = *program->message;
    run->n_kernels = program->kernel_count;
    run->kernels = calloc(run->n_kernels + 1, sizeof(Ttg__Kernel *));
    placed->sources = calloc(run->n_kernels + 1, sizeof(Ttg__Source *));
    placed->kernels = calloc(run->n_kernels + 1, sizeof *placed->kernels);
    run->cbs = calloc(run->n_cbs + 1, sizeof(Ttg__CircularBuffer *));
    placed->cbs = calloc(run->n_cbs + 1, sizeof *placed->cbs);
    if (!run->kernels || !placed->sources || !placed->kernels || !run->cbs || !placed->cbs)
        return ttg_no_memory();

    uint64_t ends[TTG_MAX_CORES] = {0};
    for (size_t i = 0; i < run->n_cbs; i++) {
        placed->cbs[i] = *program->message->cbs[i];
        stack_cb(chip, first_free, run->cbs[i] = &placed->cbs[i], ends);
    }
    for (size_t i = 0; i < run->n_kernels; i++) {
        place_kernel(chip, run, program->kernels[i], &placed->kernels[i]);
        run->kernels[i] = &placed->kernels[i].configured.message;
        placed->sources[i] = &placed->kernels[i].source;
    }
    return list_l1_banks(chip, program, placed);
}

void ttg_placed_program_free(struct ttg_placed_program *placed)
{
    free(placed->run.kernels);
    free(placed->sources);
    free(placed->kernels);
    free(placed->run.cbs);
    free(placed->cbs);
}
