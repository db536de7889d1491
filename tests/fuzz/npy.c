/* Any bytes as a .npy file. */
#include "client/job/npy_values.h"
#include "tests/fuzz/fuzz.h"

static void read_values(struct ttg_npy *array)
{
    float *floats = malloc(array->count * sizeof *floats + 1);
    int64_t *integers = malloc(array->count * sizeof *integers + 1);
    double *doubles = malloc(array->count * sizeof *doubles + 1);
    bool has_floats = ttg_npy_read_for(array, TTGRID_FLOAT32, floats) == TTGRID_OK;
    bool has_integers = ttg_npy_read_for(array, TTGRID_INT32, integers) == TTGRID_OK;
    REQUIRE(ttg_npy_read_doubles(array, doubles) == TTGRID_OK || !(has_floats || has_integers));
    for (size_t i = 0; i < array->count; i++) {
        REQUIRE(!has_floats || floats[i] == (float)doubles[i] || __builtin_isnan(floats[i]));
        REQUIRE(!has_integers || (double)integers[i] == doubles[i]);
    }
    free(floats);
    free(integers);
    free(doubles);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ttg_npy array;
    FILE *stream = fmemopen((void *)data, size, "r");
    REQUIRE(stream);
    enum ttgrid_status status = ttg_npy_open_stream("x.npy", stream, &array);
    if (status == TTGRID_OK)
        status = ttg_npy_drain(&array);
    REQUIRE(status == TTGRID_OK ? array.count <= size : status == TTGRID_INVALID && ttgrid_error()[0]);
    if (status == TTGRID_OK)
        read_values(&array);
    ttg_npy_free(&array);
    return 0;
}
