/* libttgrid: tensors, programs and operations on an emulated Tensix grid.
 *
 * A call that can fail returns a ttgrid_status, and ttgrid_error() then says why. Outputs are written only on success.
 * The library never exits, aborts, prints or raises a signal.
 *
 * Specs, settings, programs, kernels and calls remember their first error, and whatever uses them later fails with it.
 * So their setters need no checks, and accept the NULL of a constructor that ran out of memory.
 *
 * Arguments are copied. A returned pointer belongs to the object that it came from. Freeing NULL is harmless.
 *
 * A device, with all that was made from it, serves one thread at a time; ttgrid_device_cancel() is the exception.
 * Devices are independent of each other. A forked child holds nothing of its parent's devices: it can only close them
 * and free their tensors.
 */
#ifndef TTGRID_H
#define TTGRID_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct ttgrid_call;
struct ttgrid_device;
struct ttgrid_field;
struct ttgrid_finding;
struct ttgrid_kernel;
struct ttgrid_op;
struct ttgrid_program;
struct ttgrid_result;
struct ttgrid_settings;
struct ttgrid_spec;
struct ttgrid_tensor;

/* Cores are logical, and ranges include both corners. */
struct ttgrid_core {
    uint32_t x, y;
};
struct ttgrid_range {
    uint32_t x0, y0, x1, y1;
};

/* ---- Errors ---- */

/* The values are the exit statuses of ttgrid-submit. */
enum ttgrid_status {
    TTGRID_OK = 0,
    TTGRID_FAULT = 1,       /* the program is at fault: an error finding, a kernel that does not compile */
    TTGRID_INVALID = 2,     /* bad usage or input; nothing ran */
    TTGRID_UNAVAILABLE = 3, /* the daemon cannot be reached or was lost, or the host ran out of something */
    TTGRID_CANCELLED = 130,
};

/* One sentence on this thread's last failure. */
const char *ttgrid_error(void);
const char *ttgrid_version(void);

/* ---- Settings: values by name, checked against a table of fields ---- */

enum ttgrid_type {
    TTGRID_BOOL,
    TTGRID_INT,
    TTGRID_FLOAT,
    TTGRID_CHOICE, /* one of a list of names, in any letter case */
    TTGRID_PAIR,   /* x and y */
    TTGRID_INTS,   /* a list; one integer is a list of one */
    TTGRID_TEXT,
};

enum ttgrid_status ttgrid_set_bool(struct ttgrid_settings *settings, const char *name, bool value);
enum ttgrid_status ttgrid_set_int(struct ttgrid_settings *settings, const char *name, int64_t value);
enum ttgrid_status ttgrid_set_float(struct ttgrid_settings *settings, const char *name, double value);
enum ttgrid_status ttgrid_set_ints(struct ttgrid_settings *settings, const char *name, const int64_t *values,
                                   size_t count);
/* Sets a field of any type from text: "true", "0x10", "1e-5", "MathFidelity.HiFi2", "8x8", "1,2". NULL unsets it. */
enum ttgrid_status ttgrid_set(struct ttgrid_settings *settings, const char *name, const char *text);

/* The fields that these settings accept. Both return NULL past the end, or for an unknown name. */
const struct ttgrid_field *ttgrid_settings_field_at(const struct ttgrid_settings *settings, size_t index);
const struct ttgrid_field *ttgrid_settings_field(const struct ttgrid_settings *settings, const char *name);
const char *ttgrid_field_name(const struct ttgrid_field *field);
const char *ttgrid_field_help(const struct ttgrid_field *field);
enum ttgrid_type ttgrid_field_type(const struct ttgrid_field *field);
const char *ttgrid_field_choice_at(const struct ttgrid_field *field, size_t index);

/* Options of a device and its runs. Wherever options are taken, NULL means the defaults.
 *   Opening: socket, arch, device_grid
 *   Running: math, check, check_finite, shuffle, time, trace, report, timeout, verify, strict, suppress, debug_core,
 *            skip_math, noc_trace, portable_math, without_avx512, unrounded, dry_run, release, tt_metal_home */
struct ttgrid_settings *ttgrid_options_new(void);
void ttgrid_options_free(struct ttgrid_settings *options);

/* ---- Devices ---- */

/* Connects to the option "socket", else to $TTGRID_SOCKET, else to the user's default socket. If none is named and
 * nothing answers at the default, starts a private daemon, which ends when the device is closed or the process dies.
 * An "arch" or "device_grid" that a running daemon does not have is an error. */
enum ttgrid_status ttgrid_device_open(const struct ttgrid_settings *options, struct ttgrid_device **device);
/* Tensors that outlive their device can still be freed, and fail in every other use. */
void ttgrid_device_close(struct ttgrid_device *device);

enum ttgrid_property {
    TTGRID_GRID_X,
    TTGRID_GRID_Y,
    TTGRID_L1_SIZE,
    TTGRID_L1_BASE, /* the first address for circular buffers */
    TTGRID_L1_FREE, /* bytes from there up to the lowest tensor in L1: the budget for circular buffers */
    TTGRID_L1_ALIGNMENT,
    TTGRID_DRAM_ALIGNMENT,
    TTGRID_DRAM_BANKS,
    TTGRID_CB_COUNT,
    TTGRID_IS_PRIVATE,
    TTGRID_DAEMON_PID,
};

/* Returns 0 for a property that this version does not know. */
uint64_t ttgrid_device_get(const struct ttgrid_device *device, enum ttgrid_property property);
const char *ttgrid_device_arch(const struct ttgrid_device *device);
/* The coordinates that a kernel puts in a NoC address to reach a logical core. */
struct ttgrid_core ttgrid_device_noc_core(const struct ttgrid_device *device, struct ttgrid_core logical);
/* The daemon's state as a JSON object, valid until the next such call. */
enum ttgrid_status ttgrid_device_status(struct ttgrid_device *device, const char **json);

/* Makes the run in progress, or else the next one, return TTGRID_CANCELLED. Safe in a signal handler and from any
 * thread. */
void ttgrid_device_cancel(struct ttgrid_device *device);

/* Called about ten times a second during a run, on the caller's thread. total is 0 until the program has started. */
typedef void ttgrid_progress_fn(void *context, uint32_t cores_done, uint32_t cores_total);
void ttgrid_device_on_progress(struct ttgrid_device *device, ttgrid_progress_fn *callback, void *context);
/* Called with text that should not wait for the result: kernels' prints, and how to attach a debugger. */
typedef void ttgrid_output_fn(void *context, const char *text);
void ttgrid_device_on_output(struct ttgrid_device *device, ttgrid_output_fn *callback, void *context);

/* An address in a DRAM bank, or in the L1 of a core. */
struct ttgrid_place {
    bool in_dram;
    uint32_t bank;
    struct ttgrid_core core;
    uint32_t address;
};
/* Raw bytes, whether or not a tensor lies there. L1 can be written from TTGRID_L1_BASE up. */
enum ttgrid_status ttgrid_device_write(struct ttgrid_device *device, const struct ttgrid_place *place,
                                       const void *bytes, size_t size);
enum ttgrid_status ttgrid_device_read(struct ttgrid_device *device, const struct ttgrid_place *place, void *bytes,
                                      size_t size);

/* ---- Specs: the shape, type and placement of a tensor ---- */

enum { TTGRID_MAX_RANK = 8 };

/* The codes are those of tt-metal's DataFormat. */
enum ttgrid_dtype {
    TTGRID_FLOAT32 = 0,
    TTGRID_FLOAT16 = 1,
    TTGRID_BFLOAT16 = 5,
    TTGRID_BFLOAT8_B = 6,
    TTGRID_BFLOAT4_B = 7,
    TTGRID_INT32 = 8,
    TTGRID_UINT16 = 9,
    TTGRID_INT8 = 14,
    TTGRID_UINT32 = 24,
    TTGRID_UINT8 = 30,
};
enum ttgrid_layout { TTGRID_TILE, TTGRID_ROW_MAJOR };
/* DRAM and L1 are interleaved. Shards lie in L1. */
enum ttgrid_memory { TTGRID_DRAM, TTGRID_L1, TTGRID_HEIGHT_SHARDED, TTGRID_WIDTH_SHARDED, TTGRID_BLOCK_SHARDED };
enum ttgrid_orientation { TTGRID_SHARD_ROW_MAJOR, TTGRID_SHARD_COL_MAJOR };

/* Names are those of the job file; NULL for a value that has none. */
const char *ttgrid_dtype_name(enum ttgrid_dtype dtype);
const char *ttgrid_layout_name(enum ttgrid_layout layout);
const char *ttgrid_memory_name(enum ttgrid_memory memory);
const char *ttgrid_orientation_name(enum ttgrid_orientation orientation);
/* These also take any letter case and ttnn's spellings: "Float16_b", "ttnn.TILE_LAYOUT", "ShardOrientation.COL_MAJOR".
 */
enum ttgrid_status ttgrid_dtype_parse(const char *name, enum ttgrid_dtype *dtype);
enum ttgrid_status ttgrid_layout_parse(const char *name, enum ttgrid_layout *layout);
enum ttgrid_status ttgrid_memory_parse(const char *name, enum ttgrid_memory *memory);
enum ttgrid_status ttgrid_orientation_parse(const char *name, enum ttgrid_orientation *orientation);
/* The bytes of a tile of 32x32, and of one of any shape. 0 if there is no such tile. */
uint32_t ttgrid_tile_bytes(enum ttgrid_dtype dtype);
uint32_t ttgrid_tile_bytes_of(enum ttgrid_dtype dtype, uint32_t height, uint32_t width);
bool ttgrid_dtype_is_integer(enum ttgrid_dtype dtype);

/* A new spec says nothing. Unsaid parts read as a scalar, bfloat16, TILE and DRAM; an operation fills in its own. */
struct ttgrid_spec *ttgrid_spec_new(void);
struct ttgrid_spec *ttgrid_spec_copy(const struct ttgrid_spec *spec);
void ttgrid_spec_free(struct ttgrid_spec *spec);

enum ttgrid_status ttgrid_spec_set_shape(struct ttgrid_spec *spec, const uint32_t *shape, size_t rank);
enum ttgrid_status ttgrid_spec_set_dtype(struct ttgrid_spec *spec, enum ttgrid_dtype dtype);
enum ttgrid_status ttgrid_spec_set_layout(struct ttgrid_spec *spec, enum ttgrid_layout layout);
enum ttgrid_status ttgrid_spec_set_memory(struct ttgrid_spec *spec, enum ttgrid_memory memory);
/* height and width count elements, with the leading dimensions folded into the height. */
enum ttgrid_status ttgrid_spec_set_shard(struct ttgrid_spec *spec, const struct ttgrid_range *cores, size_t range_count,
                                         uint32_t height, uint32_t width, enum ttgrid_orientation orientation);
/* The tiles of the TILE layout are 32x32 unless this is called. They are 1, 2, 4, 8, 16 or 32 high, and 16 or 32 wide.
 * A transposed tile is stored column by column, and is at least 16 high. */
enum ttgrid_status ttgrid_spec_set_tile(struct ttgrid_spec *spec, uint32_t height, uint32_t width, bool transposed);
/* Writes fill the tile padding with this value, which kernels must not rely on. Without it the padding is zeros. */
enum ttgrid_status ttgrid_spec_set_pad(struct ttgrid_spec *spec, float value);

/* Makes a tensor lie at this address or not at all, as replaying a run needs. 0 is anywhere. */
enum ttgrid_status ttgrid_spec_set_address(struct ttgrid_spec *spec, uint32_t address);
/* What findings call the tensor. */
enum ttgrid_status ttgrid_spec_set_name(struct ttgrid_spec *spec, const char *name);

enum ttgrid_part {
    TTGRID_SHAPE,
    TTGRID_DTYPE,
    TTGRID_LAYOUT,
    TTGRID_MEMORY,
    TTGRID_SHARD,
    TTGRID_PAD,
    TTGRID_TILE_SHAPE
};
bool ttgrid_spec_has(const struct ttgrid_spec *spec, enum ttgrid_part part);
size_t ttgrid_spec_rank(const struct ttgrid_spec *spec);
const uint32_t *ttgrid_spec_shape(const struct ttgrid_spec *spec);
/* The number of elements, without padding. */
size_t ttgrid_spec_volume(const struct ttgrid_spec *spec);
enum ttgrid_dtype ttgrid_spec_dtype(const struct ttgrid_spec *spec);
enum ttgrid_layout ttgrid_spec_layout(const struct ttgrid_spec *spec);
enum ttgrid_memory ttgrid_spec_memory(const struct ttgrid_spec *spec);
const struct ttgrid_range *ttgrid_spec_shard_ranges(const struct ttgrid_spec *spec, size_t *range_count);
uint32_t ttgrid_spec_shard_height(const struct ttgrid_spec *spec);
uint32_t ttgrid_spec_shard_width(const struct ttgrid_spec *spec);
enum ttgrid_orientation ttgrid_spec_orientation(const struct ttgrid_spec *spec);
float ttgrid_spec_pad(const struct ttgrid_spec *spec);
uint32_t ttgrid_spec_tile_height(const struct ttgrid_spec *spec);
uint32_t ttgrid_spec_tile_width(const struct ttgrid_spec *spec);
bool ttgrid_spec_tile_is_transposed(const struct ttgrid_spec *spec);

/* Rounds row-major values in place to what a tensor of this shape and float dtype would hold. Needs no device. */
enum ttgrid_status ttgrid_spec_round(const struct ttgrid_spec *spec, float *values, size_t count);

/* Decodes what ttgrid_tensor_read_pages() gave for a tensor of this spec, into row-major values of 32 bits: floats, or
 * for an integer dtype int32_t or uint32_t. Needs no device. */
enum ttgrid_status ttgrid_spec_decode(const struct ttgrid_spec *spec, const void *pages, size_t size, void *values,
                                      size_t count);

/* ---- Tensors ---- */

/* Allocates a tensor, whose values are undefined until they are written. */
enum ttgrid_status ttgrid_tensor_new(struct ttgrid_device *device, const struct ttgrid_spec *spec,
                                     struct ttgrid_tensor **tensor);
/* Another handle on the same memory, which lives until the last handle is freed. shape may be NULL to keep the
 * tensor's; another shape must have the same pages. */
enum ttgrid_status ttgrid_tensor_view(const struct ttgrid_tensor *tensor, const uint32_t *shape, size_t rank,
                                      struct ttgrid_tensor **view);
void ttgrid_tensor_free(struct ttgrid_tensor *tensor);

/* Values are in row-major order, and count must be the volume. Floats are rounded as tt-metal's host rounds them. Any
 * other change is refused, and leaves the tensor as it was: a finite value that would become infinite, or for an
 * integer dtype a fraction or a value out of range. */
enum ttgrid_status ttgrid_tensor_write(struct ttgrid_tensor *tensor, const float *values, size_t count);
enum ttgrid_status ttgrid_tensor_read(const struct ttgrid_tensor *tensor, float *values, size_t count);
/* Writes integers to a tensor of any dtype that holds each of them exactly. Reading them needs an integer dtype. */
enum ttgrid_status ttgrid_tensor_write_ints(struct ttgrid_tensor *tensor, const int64_t *values, size_t count);
enum ttgrid_status ttgrid_tensor_read_ints(const struct ttgrid_tensor *tensor, int64_t *values, size_t count);
/* The pages as the device holds them, padding included, in page order. size must be page_count * page_bytes. */
enum ttgrid_status ttgrid_tensor_write_pages(struct ttgrid_tensor *tensor, const void *bytes, size_t size);
enum ttgrid_status ttgrid_tensor_read_pages(const struct ttgrid_tensor *tensor, void *bytes, size_t size);

/* False if neither the host nor a program has given it a value. It is true if the device cannot be asked, and the next
 * use of the tensor then says why. */
bool ttgrid_tensor_is_written(const struct ttgrid_tensor *tensor);
/* Whether some page is known to hold nothing, and the first such. Operations refuse an input that has one. Only
 * programs run with "check" tell the pages that they wrote from the others. */
bool ttgrid_tensor_has_gap(const struct ttgrid_tensor *tensor, uint32_t *page);
/* A number that rises whenever the tensor may have been written. */
enum ttgrid_status ttgrid_tensor_revision(const struct ttgrid_tensor *tensor, uint64_t *revision);

const struct ttgrid_spec *ttgrid_tensor_spec(const struct ttgrid_tensor *tensor);
uint32_t ttgrid_tensor_address(const struct ttgrid_tensor *tensor);
/* A page is a tile, or one row of a row-major tensor or of its shard. */
uint32_t ttgrid_tensor_page_bytes(const struct ttgrid_tensor *tensor);
uint32_t ttgrid_tensor_page_count(const struct ttgrid_tensor *tensor);
/* The page that holds an element, counted in row-major order. The element must exist. */
uint32_t ttgrid_tensor_page_of(const struct ttgrid_tensor *tensor, size_t element);
/* The core and the line that last wrote a page. *file is NULL unless that was a program run with "check". Otherwise it
 * lasts until the next such call for this tensor. */
enum ttgrid_status ttgrid_tensor_page_writer(struct ttgrid_tensor *tensor, uint32_t page, struct ttgrid_core *core,
                                             const char **file, uint32_t *line);
/* The bytes that it takes in each bank: for a sharded tensor, the size of a shard. */
uint32_t ttgrid_tensor_bank_bytes(const struct ttgrid_tensor *tensor);
/* The cores of a sharded tensor, in the order in which shards are dealt. */
const struct ttgrid_core *ttgrid_tensor_shard_cores(const struct ttgrid_tensor *tensor, size_t *count);
/* The words that a kernel's TensorAccessorArgs reads. A NULL tensor has the one word of an absent buffer. */
const uint32_t *ttgrid_tensor_accessor_args(const struct ttgrid_tensor *tensor, size_t *count);

/* ---- Programs ---- */

enum ttgrid_kernel_type {
    TTGRID_READER,        /* RISCV_1 on NoC 0 */
    TTGRID_WRITER,        /* RISCV_0 on NoC 1 */
    TTGRID_DATA_MOVEMENT, /* RISCV_0 on NoC 0, unless its config says otherwise */
    TTGRID_COMPUTE,
};

struct ttgrid_program *ttgrid_program_new(void);
void ttgrid_program_free(struct ttgrid_program *program);

/* source is a .c or .cpp file, absolute or relative to the working directory, or "builtin:OP/NAME". */
struct ttgrid_kernel *ttgrid_program_add_kernel(struct ttgrid_program *program, const char *source,
                                                enum ttgrid_kernel_type type, const struct ttgrid_range *cores,
                                                size_t range_count);
/* Gives the source as text. The kernel's file name then only picks the language and labels findings. */
enum ttgrid_status ttgrid_kernel_set_text(struct ttgrid_kernel *kernel, const char *text);
/* TTGRID_DATA_MOVEMENT: processor, noc.
 * TTGRID_COMPUTE: math_fidelity (HiFi4), fp32_dest_acc_en, dst_full_sync_en, math_approx_mode, bfp8_pack_precise,
 * unpack_to_dest_mode (a list of CB indices). */
struct ttgrid_settings *ttgrid_kernel_config(struct ttgrid_kernel *kernel);
enum ttgrid_status ttgrid_kernel_add_define(struct ttgrid_kernel *kernel, const char *name, const char *value);
enum ttgrid_status ttgrid_kernel_add_include_path(struct ttgrid_kernel *kernel, const char *path);
enum ttgrid_status ttgrid_kernel_add_named_arg(struct ttgrid_kernel *kernel, const char *name, uint32_t value);
/* Each of these appends to the arguments given so far. */
enum ttgrid_status ttgrid_kernel_add_compile_args(struct ttgrid_kernel *kernel, const uint32_t *args, size_t count);
enum ttgrid_status ttgrid_kernel_add_accessor_args(struct ttgrid_kernel *kernel, const struct ttgrid_tensor *tensor);
enum ttgrid_status ttgrid_kernel_add_common_args(struct ttgrid_kernel *kernel, const uint32_t *args, size_t count);
enum ttgrid_status ttgrid_kernel_add_runtime_args(struct ttgrid_kernel *kernel, struct ttgrid_range cores,
                                                  const uint32_t *args, size_t count);

/* Adds the memory of a circular buffer. Buffers are placed in the order added, upward from the first free address; with
 * a tensor, the buffer lies on that tensor's shard, and the tensor must live as long as the program is run. */
enum ttgrid_status ttgrid_program_add_cb(struct ttgrid_program *program, const struct ttgrid_range *cores,
                                         size_t range_count, uint32_t total_size, const struct ttgrid_tensor *tensor);
/* Gives the buffer added last an index. Several indices share its memory. */
enum ttgrid_status ttgrid_program_add_cb_format(struct ttgrid_program *program, uint32_t buffer_index,
                                                enum ttgrid_dtype data_format, uint32_t page_size);
/* Give the index added last tiles of another shape than 32x32; and after that, tt-metal's FaceGeometry. */
enum ttgrid_status ttgrid_program_set_cb_tile(struct ttgrid_program *program, uint32_t height, uint32_t width);
enum ttgrid_status ttgrid_program_set_cb_faces(struct ttgrid_program *program, uint32_t face_rows, uint32_t faces);
enum ttgrid_status ttgrid_program_add_semaphore(struct ttgrid_program *program, uint32_t id,
                                                const struct ttgrid_range *cores, size_t range_count,
                                                uint32_t initial_value);

/* For a caller that lays memory out itself. The first two give the buffer or semaphore added last its address. A buffer
 * that holds data keeps what lies there, as one on a tensor does. */
enum ttgrid_status ttgrid_program_place_cb(struct ttgrid_program *program, uint32_t address, bool holds_data);
enum ttgrid_status ttgrid_program_place_semaphore(struct ttgrid_program *program, uint32_t address);
/* L1 that the kernels use as they like, and must not run out of. */
enum ttgrid_status ttgrid_program_add_scratch(struct ttgrid_program *program, const struct ttgrid_range *cores,
                                              size_t range_count, uint32_t address, uint32_t size);
/* Called once for each core, this replaces the order in which the kernels interleave pages in L1. */
enum ttgrid_status ttgrid_program_add_l1_bank(struct ttgrid_program *program, struct ttgrid_core core);
/* Lets the kernels reach memory where no tensor lies. Checks that need a tensor are skipped there. */
enum ttgrid_status ttgrid_program_use_raw_memory(struct ttgrid_program *program);

/* Each adds one step to result, which may be NULL, and records a failure there too. */
enum ttgrid_status ttgrid_program_run(struct ttgrid_device *device, const struct ttgrid_program *program,
                                      const struct ttgrid_settings *options, struct ttgrid_result *result);
enum ttgrid_status ttgrid_program_compile(struct ttgrid_device *device, const struct ttgrid_program *program,
                                          const struct ttgrid_settings *options, struct ttgrid_result *result);

/* ---- Built-in operations ---- */

/* The table of operations. The _at functions return NULL past the end. */
const struct ttgrid_op *ttgrid_op_at(size_t index);
const struct ttgrid_op *ttgrid_op_find(const char *name);
const char *ttgrid_op_name(const struct ttgrid_op *op);
const char *ttgrid_op_summary(const struct ttgrid_op *op);
/* The roles of its inputs, such as "a" and "bias". The required ones come first. */
const char *ttgrid_op_input_at(const struct ttgrid_op *op, size_t index);
const char *ttgrid_op_input_help(const struct ttgrid_op *op, size_t index);
size_t ttgrid_op_required_inputs(const struct ttgrid_op *op);
/* Its fields, named as in the job file: "grid", "params.epsilon", "program_config.block_w", "compute.math_fidelity". */
const struct ttgrid_field *ttgrid_op_field_at(const struct ttgrid_op *op, size_t index);

/* One use of an operation. An unknown name is the call's first error. */
struct ttgrid_call *ttgrid_call_new(const char *op_name);
void ttgrid_call_free(struct ttgrid_call *call);
/* A field that is set is followed exactly, or refused with the rule that it breaks. */
struct ttgrid_settings *ttgrid_call_fields(struct ttgrid_call *call);
/* The tensor must live as long as the call is run. NULL makes the input absent. */
enum ttgrid_status ttgrid_call_set_input(struct ttgrid_call *call, const char *role,
                                         const struct ttgrid_tensor *tensor);
/* The operation fills in what spec leaves unsaid. */
enum ttgrid_status ttgrid_call_set_output(struct ttgrid_call *call, const struct ttgrid_spec *spec);
/* Before the inputs exist, lets the operation place those whose memory is unsaid, given the fields and output set so
 * far. specs has one entry for each role, in order, with NULL for an absent input. */
enum ttgrid_status ttgrid_call_place_inputs(const struct ttgrid_call *call, struct ttgrid_device *device,
                                            struct ttgrid_spec *const *specs, size_t count);
/* Adds one step to result, the sum of the programs that it ran. The caller frees *output, which after an operation in
 * place is a view of the input. */
enum ttgrid_status ttgrid_call_run(struct ttgrid_device *device, const struct ttgrid_call *call,
                                   const struct ttgrid_settings *options, struct ttgrid_result *result,
                                   struct ttgrid_tensor **output);

/* The two commonest calls, with every default. bias and weight may be NULL. */
enum ttgrid_status ttgrid_matmul(struct ttgrid_device *device, const struct ttgrid_tensor *a,
                                 const struct ttgrid_tensor *b, const struct ttgrid_tensor *bias,
                                 struct ttgrid_tensor **output);
enum ttgrid_status ttgrid_layernorm(struct ttgrid_device *device, const struct ttgrid_tensor *a,
                                    const struct ttgrid_tensor *weight, const struct ttgrid_tensor *bias,
                                    double epsilon, struct ttgrid_tensor **output);

/* ---- Results: the steps of a job, and their findings ---- */

struct ttgrid_result *ttgrid_result_new(void);
void ttgrid_result_free(struct ttgrid_result *result);

/* Records a failure of the caller's own, such as an unreadable file. The first failure stands. */
void ttgrid_result_fail(struct ttgrid_result *result, enum ttgrid_status status, const char *message);
enum ttgrid_status ttgrid_result_status(const struct ttgrid_result *result);

size_t ttgrid_result_step_count(const struct ttgrid_result *result);
/* A figure of a step, named as in the JSON: "cores", "run_ms", "device_cycles", "noc.dram_read_bytes",
 * "verify.relative_error". NaN if the step has no such figure. */
double ttgrid_result_get(const struct ttgrid_result *result, size_t step, const char *name);

/* The files that the kernels were built from, but for ttgrid's, the system's and tt-metal's headers. A file may be
 * listed twice. NULL past the end. */
const char *ttgrid_result_source_at(const struct ttgrid_result *result, size_t index);

enum ttgrid_level { TTGRID_NOTE, TTGRID_WARNING, TTGRID_ERROR };
/* Causes come before their consequences. NULL past the end. */
const struct ttgrid_finding *ttgrid_result_finding_at(const struct ttgrid_result *result, size_t index);
const char *ttgrid_finding_code(const struct ttgrid_finding *finding);
enum ttgrid_level ttgrid_finding_level(const struct ttgrid_finding *finding);
const char *ttgrid_finding_message(const struct ttgrid_finding *finding);
/* These return false past the end. Outputs may be NULL. */
bool ttgrid_finding_core_at(const struct ttgrid_finding *finding, size_t index, struct ttgrid_core *core);
bool ttgrid_finding_site_at(const struct ttgrid_finding *finding, size_t index, const char **file, uint32_t *line,
                            const char **thread);

/* Adds a note of the caller's own, with the code, step, cores and sites of a finding of any result. */
enum ttgrid_status ttgrid_result_add_note(struct ttgrid_result *result, const struct ttgrid_finding *like,
                                          const char *message);

enum ttgrid_rendering {
    TTGRID_AS_JSON,            /* the whole result, as ttgrid-submit --json prints it */
    TTGRID_AS_TEXT,            /* errors and warnings in a compiler's style, with their source lines */
    TTGRID_AS_TEXT_WITH_NOTES, /* and the notes */
    TTGRID_AS_PRINTS,          /* what the kernels printed */
    TTGRID_AS_TRACE,           /* the timeline that the option "trace" asks for */
    TTGRID_AS_REPORT,          /* the HTML page that the option "report" asks for */
    TTGRID_AS_NOC_TRACE,       /* the transfers that the option "noc_trace" asks for */
    TTGRID_AS_TIMING,          /* where the device's time went, with the option "time" */
};
/* The text is valid until the result is next rendered or changed. NULL if memory ran out. */
const char *ttgrid_result_render(struct ttgrid_result *result, enum ttgrid_rendering rendering);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
