#include "tests/cli/fixtures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *write_bytes(const char *name, const void *bytes, size_t size)
{
    const char *path = test_path(name);
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file, "cannot write %s", path);
    cr_assert_eq(fwrite(bytes, 1, size, file), size);
    cr_assert_eq(fclose(file), 0);
    return path;
}

const char *write_npy_raw(const char *name, unsigned version, const char *header, const void *data, size_t size)
{
    uint32_t length = (uint32_t)strlen(header);
    char *bytes = test_alloc(12 + length + size), *end = mempcpy(bytes, "\x93NUMPY", 6);
    *end = (char)version;
    end = mempcpy(end + 2, &length, version == 1 ? 2 : 4);
    end = mempcpy(mempcpy(end, header, length), data, size);
    return write_bytes(name, bytes, (size_t)(end - bytes));
}

const char *write_npy(const char *name, const char *descr, const char *shape, const void *data, size_t size)
{
    const char *header = test_format("{'descr': '%s', 'fortran_order': False, 'shape': %s, }", descr, shape);
    return write_npy_raw(name, 1, test_format("%-117s\n", header), data, size);
}

float *write_matrix(const char *name, uint32_t rows, uint32_t columns, uint64_t seed)
{
    float *values = test_values(&(struct test_rng){seed}, rows * columns, -1, 1);
    write_npy(name, "<f4", test_format("(%u, %u)", rows, columns), values, sizeof(float) * rows * columns);
    return values;
}

/* The place of the type's letter in "{'descr': '<f4', ...", which its width follows. */
enum { TYPE_AT = 12 };

struct saved_npy *read_npy(const char *name)
{
    struct saved_npy *array = test_alloc(sizeof *array);
    size_t size;
    const char *bytes = test_read_file(test_path(name), &size);
    cr_assert(size >= 64 && memcmp(bytes, "\x93NUMPY\1\0", 8) == 0, "%s is not a .npy file", name);
    size_t start = 10 + (size_t)(uint8_t)bytes[8] + 256 * (size_t)(uint8_t)bytes[9];
    array->header = test_format("%.*s", (int)start - 10, bytes + 10);
    array->data = bytes + start;
    array->count = (size - start) / (size_t)(array->header[TYPE_AT + 1] - '0');
    return array;
}

double *read_values(const char *name, size_t count)
{
    const struct saved_npy *array = read_npy(name);
    cr_assert_eq(array->count, count, "%s has %zu values, not %zu", name, array->count, count);
    const char type = array->header[TYPE_AT];
    const size_t width = (size_t)(array->header[TYPE_AT + 1] - '0');
    double *values = test_alloc((count + 1) * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        union {
            uint32_t bits;
            int32_t integer;
            float real;
        } value = {0};
        memcpy(&value, (const char *)array->data + i * width, width);
        values[i] = type == 'f' ? value.real : type == 'i' ? (double)value.integer : (double)value.bits;
    }
    return values;
}

bool file_exists(const char *name) { return access(test_path(name), F_OK) == 0; }

const char *double_quoted(const char *text)
{
    char *copy = test_format("%s", text);
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    return copy;
}

void write_job(const char *text) { test_write_file("job.json", double_quoted(text)); }

struct test_process *run_job(const char *text)
{
    write_job(text);
    return SUBMIT("run", "job.json", "--json");
}

struct test_process *check_outcome(struct test_process *process, int status, const char *text, const char *file,
                                   int line)
{
    cr_assert(process->status == status && strstr(process->err, text),
              "%s:%d: expected status %d and \"%s\", got status %d and:\n%s", file, line, status, text, process->status,
              process->err);
    return process;
}

static void release_json(void *json) { json_decref(json); }

json_t *result_of(const struct test_process *process)
{
    json_error_t error;
    json_t *result = json_loads(process->out, 0, &error);
    cr_assert_not_null(result, "%s in:\n%s\n%s", error.text, process->out, process->err);
    cr_assert(json_is_array(json_at(result, "steps")) && json_is_array(json_at(result, "findings")), "%s",
              process->out);
    cr_assert_eq(json_at(result, "ok"), json_boolean(process->status == 0), "%s", process->out);
    cr_assert_eq(json_is_string(json_at(result, "error")), process->status != 0, "%s", process->out);
    return test_defer(release_json, result);
}

json_t *json_at(json_t *json, const char *path)
{
    while (*path) {
        size_t length = strcspn(path, "/");
        json =
            json_is_array(json) ? json_array_get(json, strtoul(path, NULL, 10)) : json_object_getn(json, path, length);
        path += length + (path[length] == '/');
    }
    return json;
}
