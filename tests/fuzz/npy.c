/* Any bytes as a .npy file. */
#include "client/job/npy.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ttg_npy array;
    struct ttg_problem problem = {0};
    if (!ttg_npy_parse("x.npy", data, size, &array, &problem)) {
        REQUIRE(problem.status == TTGRID_INVALID && problem.text[0]);
        return 0;
    }
    REQUIRE(array.count <= size);
    float *floats = malloc(array.count * sizeof *floats + 1);
    double *doubles = malloc(array.count * sizeof *doubles + 1);
    ttg_npy_to_floats(&array, floats);
    ttg_npy_to_doubles(&array, doubles);
    const float *in_place = ttg_npy_floats_in_place(&array);
    for (size_t i = 0; in_place && i < array.count; i++)
        REQUIRE(in_place[i] == floats[i] || __builtin_isnan(floats[i]));
    free(floats);
    free(doubles);
    return 0;
}
