/* A program, kept as the messages that describe it to the daemon. Every part of them comes from malloc. */
#pragma once
#include "chip/arch.h"
#include "client/lib/settings.h"
#include "proto/wire/ttgrid.pb-c.h"

struct ttgrid_kernel {
    struct ttgrid_program *program;
    enum ttgrid_kernel_type type;
    Ttg__Source *source; /* all but what type, config and placing decide */
    struct ttgrid_settings config;
    Ttg__Kernel__RuntimeArgs
        *args_of_core[TTG_MAX_GRID_SIDE][TTG_MAX_GRID_SIDE]; /* entries of the message, by y and x */
};

struct ttgrid_program {
    struct ttgrid_kernel **kernels;
    size_t kernel_count;
    Ttg__Run *message; /* all but the kernels, the options and what placing decides */
    struct ttgrid_core *l1_banks;
    size_t l1_bank_count;
    const struct ttgrid_device *device; /* of the tensors under its circular buffers, if there are any */
    struct ttg_sticky error;
};

/* Says that it is one of ttnn's own kernels, unchanged, which may divide by zero without a warning. */
void ttg_kernel_mark_stock(struct ttgrid_kernel *kernel);

/* Gives it the chlkc_descriptors.h that tt-metal generated. */
void ttg_kernel_set_descriptors(struct ttgrid_kernel *kernel, const char *text);

/* A kernel's message with its config filled in. It points into the kernel and into itself. */
struct ttg_configured_kernel {
    Ttg__Kernel message;
    Ttg__ComputeConfig compute;
    uint32_t unpack_to_dest_cbs[TTG_MAX_CBS];
};
void ttg_kernel_configure(const struct ttgrid_kernel *kernel, struct ttg_configured_kernel *configured);
