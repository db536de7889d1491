/* What a built-in operation consists of, and the helpers that its builder shares with the others.
 *
 * An operation defines one `const struct ttgrid_op`, listed in table.c. Its run function checks the call, makes the
 * output, builds programs with the public API and launches them. Setters remember their first error, so a builder
 * checks only ttg_op_output(), ttg_op_scratch() and ttg_op_launch(). Whatever a helper makes lasts for the call.
 */
#pragma once
#include "chip/convert.h"
#include "chip/format.h"
#include "client/include/ttgrid.h"
#include "client/lib/field.h"
#include "client/lib/status.h"

enum { TTG_OP_MAX_INPUTS = 6 };

/* In the order of the choices of "compute.math_fidelity". */
enum ttg_op_fidelity { TTG_OP_LOFI, TTG_OP_HIFI2, TTG_OP_HIFI3, TTG_OP_HIFI4 };

struct ttg_op_compute {
    enum ttg_op_fidelity math_fidelity;
    bool math_approx_mode, fp32_dest_acc_en, packer_l1_acc, dst_full_sync_en;
};

/* A spec, and its tensor if there is one yet, spelled out. All is zero for an absent input. */
struct ttg_operand {
    const struct ttgrid_spec *spec;     /* NULL if absent */
    const struct ttgrid_tensor *tensor; /* NULL too while inputs are being placed */
    uint32_t rank, shape[TTGRID_MAX_RANK];
    uint32_t batch, height, width; /* the product of the leading dimensions, and the last two; 1 where there is none */
    uint32_t height_tiles, width_tiles; /* of one batch entry, rounded up */
    size_t volume;
    enum ttgrid_dtype dtype;
    enum ttgrid_layout layout;
    enum ttgrid_memory memory;
    uint32_t tile_bytes;

    bool sharded;
    uint32_t shard_height, shard_width; /* in elements */
    enum ttgrid_orientation orientation;
    const struct ttgrid_range *ranges;
    size_t range_count;
    struct ttgrid_range bounds; /* the ranges' bounding box */
    size_t core_count;

    /* Only with a tensor: */
    const struct ttgrid_core *cores; /* core_count of them, in shard order */
    uint32_t address, page_bytes, page_count, bank_bytes;
};

struct ttg_op_call {
    const struct ttgrid_op *op;
    struct ttgrid_device *device;
    struct ttgrid_core grid;                      /* the size offered: the field "grid", else the device's */
    struct ttg_operand inputs[TTG_OP_MAX_INPUTS]; /* in the order of op->inputs; the required ones are present */
    struct ttg_operand wanted;     /* what the user said of the output: ask ttgrid_spec_has(wanted.spec) */
    struct ttg_op_compute compute; /* the operation's defaults, overridden by the fields given */
    bool fast_math;                /* the option "math" is "fast"; false while inputs are being placed */
    struct ttg_operand output;     /* set by ttg_op_output() or ttg_op_output_view() */
    struct ttg_op_state *state;    /* the framework's own */
};

/* What the option "verify" compares an output with. Both arrays are row-major, and start as zeros. */
struct ttg_reference {
    double *values;
    double *errors;     /* how far the configuration's rounding may move each value before it is packed */
    double noise;       /* the norm of the error that even float32 would leave, as where terms cancel; or 0 */
    const char *advice; /* what to change first if rounding ruins the result, as "turn on ..."; or NULL */
};

struct ttg_op_input {
    const char *role, *help;
    bool optional; /* these come last */
};

struct ttgrid_op {
    const char *name, *summary;
    struct ttg_op_input inputs[TTG_OP_MAX_INPUTS];
    /* "params.*" and "program_config.*", or NULL. Every operation also has "grid" and "compute.*". */
    const struct ttgrid_field *fields;
    /* May look at everything in call but compute and output. */
    struct ttg_op_compute (*default_compute)(const struct ttg_op_call *call);
    /* Optional. Sets the memory and shard of those specs that have no TTGRID_MEMORY. The rest go to DRAM. It refuses
     * nothing: run will. specs[i] is call->inputs[i].spec, or NULL. */
    void (*place)(struct ttg_op_call *call, struct ttgrid_spec *const *specs);
    enum ttgrid_status (*run)(struct ttg_op_call *call);
    /* After a run, for the option "verify", unless the output is empty. inputs[i] holds the row-major values that input
     * i had on the device before the run, or is NULL. */
    enum ttgrid_status (*reference)(const struct ttg_op_call *call, const double *const *inputs,
                                    struct ttg_reference *reference);
};

/* ---- Fields. Their types and bounds have been checked. Each getter returns `otherwise` for a field not given. ---- */

bool ttg_op_has(const struct ttg_op_call *call, const char *name);
/* Whether any field with this prefix, such as "program_config.", was given. */
bool ttg_op_has_any(const struct ttg_op_call *call, const char *prefix);
bool ttg_op_bool(const struct ttg_op_call *call, const char *name, bool otherwise);
int64_t ttg_op_int(const struct ttg_op_call *call, const char *name, int64_t otherwise);
/* For a field whose bounds keep it in range, such as .min = 1. */
uint32_t ttg_op_u32(const struct ttg_op_call *call, const char *name, uint32_t otherwise);
double ttg_op_float(const struct ttg_op_call *call, const char *name, double otherwise);
/* The index among the field's choices. */
int ttg_op_choice(const struct ttg_op_call *call, const char *name, int otherwise);
struct ttgrid_core ttg_op_pair(const struct ttg_op_call *call, const char *name, struct ttgrid_core otherwise);
/* *count is 0 for a field not given. */
const int64_t *ttg_op_ints(const struct ttg_op_call *call, const char *name, size_t *count);

/* ---- Refusing ---- */

/* Returns TTGRID_INVALID with the message "OP: ...". State the rule and the values that break it, with no full stop. */
enum ttgrid_status ttg_op_refuse(const struct ttg_op_call *call, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For messages: ttg_shape_text(a).text is "[2, 64, 32]". */
struct ttg_shape_text {
    char text[12 * TTGRID_MAX_RANK + 4];
};
struct ttg_shape_text ttg_sizes_text(const uint32_t *shape, uint32_t rank);
static inline struct ttg_shape_text ttg_shape_text(const struct ttg_operand *operand)
{
    return ttg_sizes_text(operand->shape, operand->rank);
}

/* ---- Tensors ---- */

struct ttg_operand ttg_operand_of_spec(const struct ttgrid_spec *spec);
struct ttg_operand ttg_operand_of_tensor(const struct ttgrid_tensor *tensor);
bool ttg_same_shape(const struct ttg_operand *a, const struct ttg_operand *b);
/* The same memory and, if sharded, the same shard shape, orientation and cores in the same order. */
bool ttg_same_placement(const struct ttg_operand *a, const struct ttg_operand *b);

/* Whether an input is float32, or the user wants such an output. */
bool ttg_op_has_float32(const struct ttg_op_call *call);

/* A copy of like, or an empty spec if like is NULL. */
struct ttgrid_spec *ttg_op_spec(struct ttg_op_call *call, const struct ttgrid_spec *like);
/* Allocates call->output. Each part comes from call->wanted if the user said it, else from proposal; the proposal's
 * shard is used only if the memory is the proposal's too. A wanted shape other than the proposal's is refused. Check
 * the other wanted parts against the operation's rules, before or after. */
enum ttgrid_status ttg_op_output(struct ttg_op_call *call, const struct ttgrid_spec *proposal);
/* Makes call->output a view of an input (in place) or of a scratch tensor. shape may be NULL to keep the tensor's.
 * Refuses if the user wanted something else. */
enum ttgrid_status ttg_op_output_view(struct ttg_op_call *call, const struct ttgrid_tensor *tensor,
                                      const uint32_t *shape, size_t rank);
/* Allocates a tensor for the length of the call, and writes values to it unless they are NULL. */
enum ttgrid_status ttg_op_scratch(struct ttg_op_call *call, const struct ttgrid_spec *spec, const float *values,
                                  struct ttg_operand *scratch);

/* ---- Work ---- */

static inline uint32_t ttg_div_up(uint32_t a, uint32_t b) { return a / b + (a % b != 0); }
static inline struct ttgrid_range ttg_one_core(struct ttgrid_core c)
{
    return (struct ttgrid_range){c.x, c.y, c.x, c.y};
}

/* Units of work dealt over a grid in row order, the first cores taking one extra. No units give no cores. */
struct ttg_split {
    uint32_t units, core_count, grid_x;
    struct ttgrid_range ranges[2];
    size_t range_count;
};
struct ttg_share {
    struct ttgrid_core core;
    uint32_t first, count;
};
struct ttg_split ttg_split_work(struct ttgrid_core grid, uint32_t units);
/* index is below split->core_count. */
struct ttg_share ttg_split_share(const struct ttg_split *split, uint32_t index);

/* ---- Programs ---- */

/* A struct of uint32_t, which a builder shares with its kernels, as the last two arguments of ttgrid_kernel_add_*_args.
 */
#define TTG_WORDS(object) (const uint32_t *)&(object), sizeof(object) / sizeof(uint32_t)

/* The relative error of a product in the matrix unit: the bits that the fidelity never sees, and its rounding. */
static inline double ttg_product_error(const struct ttg_op_compute *compute)
{
    static const double errors[] = {[TTG_OP_LOFI] = 0x1p-4 + 0x1p-6, [TTG_OP_HIFI2] = 0x1p-6, 0x1p-8, 0x1p-8};
    return errors[compute->math_fidelity];
}

/* The error of packing a value, relative to the largest near it. The packer truncates to bfloat4_b. */
static inline double ttg_packing_error(enum ttgrid_dtype dtype)
{
    return dtype == TTGRID_BFLOAT4_B ? 0.4 : dtype == TTGRID_BFLOAT8_B ? 0x1p-6 : dtype == TTGRID_BFLOAT16 ? 0x1p-8 : 0;
}

/* Whether a value of the output, counted in row-major order, shares a block-float exponent with padding. */
static inline bool ttg_beside_padding(const struct ttg_operand *output, size_t element)
{
    return (output->dtype == TTGRID_BFLOAT8_B || output->dtype == TTGRID_BFLOAT4_B) &&
           element % output->width >= output->width - output->width % TTG_FACE_SIDE;
}

/* Tiles that DST holds between an acquire and a release. */
static inline uint32_t ttg_dst_tiles(const struct ttg_op_compute *compute)
{
    return (compute->fp32_dest_acc_en ? 4U : 8U) * (compute->dst_full_sync_en ? 2U : 1U);
}

struct ttgrid_program *ttg_op_program(struct ttg_op_call *call);
/* A compute kernel configured as call->compute says. */
struct ttgrid_kernel *ttg_op_compute_kernel(const struct ttg_op_call *call, struct ttgrid_program *program,
                                            const char *source, const struct ttgrid_range *cores, size_t range_count);
/* processor is 0 for RISCV_0 and 1 for RISCV_1. */
struct ttgrid_kernel *ttg_op_movement_kernel(struct ttgrid_program *program, const char *source, uint32_t processor,
                                             uint32_t noc, const struct ttgrid_range *cores, size_t range_count);
/* A circular buffer of whole tiles with one index. ttgrid_program_add_cb_format() adds another to it. */
void ttg_op_cb(struct ttgrid_program *program, const struct ttgrid_range *cores, size_t range_count, uint32_t index,
               enum ttgrid_dtype dtype, uint32_t tiles);
/* A circular buffer that is the whole of a tensor's shard on each of its cores, in the tensor's pages. */
void ttg_op_shard_cb(struct ttgrid_program *program, uint32_t index, const struct ttg_operand *operand);
/* Lets these float32 buffers, a bit for each index, bypass the source registers on their way to a 32-bit
 * DST. Otherwise they are cut to TF32. */
void ttg_op_unpack_to_dest(struct ttgrid_kernel *kernel, uint32_t cbs);
/* Runs a program with the user's options and adds its figures to the call's step. A program with no kernels does
 * nothing. Refuses if nothing has written one of the call's inputs. */
enum ttgrid_status ttg_op_launch(struct ttg_op_call *call, const struct ttgrid_program *program);
