/* Helpers for Criterion tests that use real daemons. A helper that cannot do its job fails the test.
 *
 * Criterion runs each test in its own process. What a helper makes there (daemon, device, folder, memory) is cleaned up
 * when that process ends, so tests free nothing that came from here. Link with support_dep.
 */
#pragma once
#include "client/include/ttgrid.h"
#include <criterion/criterion.h>
#include <sys/types.h>

#define ASSERT_OK(call) cr_assert_eq((call), TTGRID_OK, "%s: %s", #call, ttgrid_error())
/* The call fails with this status, and its message contains text. */
#define ASSERT_FAILS(call, status, text) test_assert_fails((call), (status), (text), __FILE__, __LINE__)
void test_assert_fails(enum ttgrid_status got, enum ttgrid_status want, const char *text, const char *file, int line);

/* A list and its length, as two arguments: test_spec(DIMS(64, 32), TTGRID_BFLOAT16). */
#define DIMS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define ARGS DIMS
#define CORES(x0, y0, x1, y1) &(const struct ttgrid_range){x0, y0, x1, y1}, 1

/* ---- Memory and files ---- */

/* Zeroed. */
void *test_alloc(size_t size);
char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Has release(object) called when the test ends, latest first. Returns object. */
void *test_defer(void (*release)(void *), void *object);
/* Releases to give it. */
void test_free_call(void *call);
void test_free_spec(void *spec);
void test_free_tensor(void *tensor);
/* A path in this test's own empty folder. */
const char *test_path(const char *name);
/* Writes a file in that folder, and returns its path. */
const char *test_write_file(const char *name, const char *text);
/* The contents, with a NUL after them. size may be NULL. */
char *test_read_file(const char *path, size_t *size);
/* Paths in the build directory ("ttgrid-submit") and in the source tree ("examples/add/job.json"). */
const char *test_build_path(const char *name);
const char *test_source_path(const char *name);

/* ---- Processes ---- */

struct test_process {
    pid_t pid;
    int status;      /* once it has ended: the exit status, or 128 plus the signal */
    char *out, *err; /* once it has ended */
    const char *out_path, *err_path;
};
/* argv ends with NULL, and argv[0] is looked up in PATH. The process starts in the test's folder, and dies with the
 * test. */
struct test_process *test_spawn(const char *const *argv);
/* Fails the test if the process outlasts the deadline. */
struct test_process *test_wait(struct test_process *process, double seconds);
/* Runs a command to its end: RUN("ls", "-l")->status. */
#define RUN(...) test_wait(test_spawn((const char *const[]){__VA_ARGS__, NULL}), 120)
/* Runs ttgrid-submit. It uses the daemon that the test started last, or else a private one. */
#define SUBMIT(...) RUN(test_build_path("ttgrid-submit"), __VA_ARGS__)
/* Seconds on a monotonic clock. */
double test_now(void);

/* ---- Daemons and devices ---- */

struct test_daemon {
    struct test_process *process;
    const char *socket;
};
/* Starts a daemon on its own socket, and points $TTGRID_SOCKET at it. NULL gives the default arch or grid ("8x8"). A
 * small grid starts faster. */
struct test_daemon *test_daemon_start(const char *arch, const char *grid);
struct ttgrid_device *test_connect(const struct test_daemon *daemon);
/* Both of the above. */
struct ttgrid_device *test_device(const char *arch, const char *grid);
/* Options with a timeout of 60 s, then these: OPTIONS("verify", "true", "shuffle", "7"). */
#define OPTIONS(...) test_options((const char *const[]){__VA_ARGS__, NULL})
struct ttgrid_settings *test_options(const char *const *names_and_values);
struct ttgrid_result *test_result(void);

/* ---- Values ---- */

static inline uint32_t test_div_up(uint32_t a, uint32_t b) { return (a + b - 1) / b; }

/* The length of a seeded campaign and its first seed: $TTGRID_TEST_ROUNDS and $TTGRID_TEST_SEED, or else `usual`. */
uint64_t test_rounds(uint64_t usual);
uint64_t test_first_seed(uint64_t usual);

/* Any seed will do: struct test_rng rng = {42}. */
struct test_rng {
    uint64_t state;
};
uint32_t test_random(struct test_rng *rng);
/* Both ends are included. */
uint32_t test_between(struct test_rng *rng, uint32_t low, uint32_t high);
/* Uniform, and exact in bfloat16. */
float *test_values(struct test_rng *rng, size_t count, float low, float high);
/* The norm of the difference over the norm of want; infinite if got holds a NaN. */
double test_relative_error(const float *got, const double *want, size_t count);

/* ---- Tensors and programs ---- */

struct ttgrid_spec *test_spec(const uint32_t *shape, size_t rank, enum ttgrid_dtype dtype);
/* Allocates a tensor, and writes values unless they are NULL. It lives to the end of the test: where a loop would fill
 * L1, use ttgrid_tensor_new() and ttgrid_tensor_free(). */
struct ttgrid_tensor *test_tensor(struct ttgrid_device *device, const struct ttgrid_spec *spec, const float *values);
float *test_read(const struct ttgrid_tensor *tensor);

/* A tensor that a run must leave alone, and the values that it had. Both last until test_release_unchanged(), so that a
 * long campaign does not pile them up. */
struct test_held {
    struct ttgrid_tensor *tensor;
    float *values;
};
/* Takes over a tensor, which may be NULL. */
struct test_held test_hold(struct ttgrid_tensor *tensor);
/* A new tensor of random values, to lie beside an output and catch stray writes. */
struct test_held test_neighbour(struct ttgrid_device *device, const struct ttgrid_spec *spec);
/* Fails the test, naming the case, if the values have changed. */
void test_release_unchanged(struct test_held held, const char *test_case);

struct ttgrid_program *test_program(void);
/* Adds a kernel given as text. name, such as "reader.c" or "compute.cpp", picks the language. */
struct ttgrid_kernel *test_kernel(struct ttgrid_program *program, const char *name, enum ttgrid_kernel_type type,
                                  const struct ttgrid_range *cores, size_t range_count, const char *text);
/* Runs a program, whatever comes of it. NULL options are OPTIONS(NULL). */
struct ttgrid_result *test_run(struct ttgrid_device *device, const struct ttgrid_program *program,
                               const struct ttgrid_settings *options);
/* Fails the test, showing the findings, unless the result is a success with no warning. */
void test_assert_clean(struct ttgrid_result *result);
/* The first finding with this code. Fails the test, showing the findings, if there is none. */
const struct ttgrid_finding *test_finding(struct ttgrid_result *result, const char *code);
