/* Files for ttgrid-submit to read, and checks of what it says and writes. Names are in the test's own folder. */
#pragma once
#include "tests/support/support.h"

#include <jansson.h>

const char *write_bytes(const char *name, const void *bytes, size_t size);
/* Writes a .npy file with exactly this header. */
const char *write_npy_raw(const char *name, unsigned version, const char *header, const void *data, size_t size);
/* shape is a Python tuple: "(2, 3)". */
const char *write_npy(const char *name, const char *descr, const char *shape, const void *data, size_t size);
/* A float32 matrix of seeded values that bfloat16 holds exactly. Returns them. */
float *write_matrix(const char *name, uint32_t rows, uint32_t columns, uint64_t seed);

/* A file that ttgrid-submit saved. */
struct saved_npy {
    const char *header;
    const void *data;
    size_t count;
};
struct saved_npy *read_npy(const char *name);
double *read_values(const char *name, size_t count);
bool file_exists(const char *name);

/* Tests write JSON with single quotes, which need no escapes. */
const char *double_quoted(const char *text);
/* Writes job.json from such a text. run_job also runs it, with --json. */
void write_job(const char *text);
struct test_process *run_job(const char *text);

#define assert_succeeds(process) check_outcome(process, 0, "", __FILE__, __LINE__)
/* The command exits with this status, and says this on standard error. */
#define assert_exits(process, status, text) check_outcome(process, status, text, __FILE__, __LINE__)
struct test_process *check_outcome(struct test_process *process, int status, const char *text, const char *file,
                                   int line);

#define assert_contains(text, part) cr_assert_not_null(strstr(text, part), "no \"%s\" in:\n%s", part, text)

/* Standard output as a result, which must be all that it holds, and agree with the exit status. */
json_t *result_of(const struct test_process *process);
/* Follows a path such as "steps/0/noc/reads". NULL if it leads nowhere. */
json_t *json_at(json_t *json, const char *path);
