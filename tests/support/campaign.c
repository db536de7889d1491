/* Seeded campaigns: their length, and the tensors that their runs must not touch. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/support.h"

static uint64_t from_environment(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    if (!text)
        return otherwise;
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    cr_assert(end != text && *end == '\0', "%s must be a number, not \"%s\"", name, text);
    return value;
}

uint64_t test_rounds(uint64_t usual) { return from_environment("TTGRID_TEST_ROUNDS", usual); }
uint64_t test_first_seed(uint64_t usual) { return from_environment("TTGRID_TEST_SEED", usual); }

static size_t volume(const struct ttgrid_tensor *tensor) { return ttgrid_spec_volume(ttgrid_tensor_spec(tensor)); }

struct test_held test_hold(struct ttgrid_tensor *tensor)
{
    if (!tensor)
        return (struct test_held){0};
    struct test_held held = {tensor, calloc(volume(tensor) + 1, sizeof(float))};
    cr_assert_not_null(held.values);
    ASSERT_OK(ttgrid_tensor_read(tensor, held.values, volume(tensor)));
    return held;
}

struct test_held test_neighbour(struct ttgrid_device *device, const struct ttgrid_spec *spec)
{
    struct ttgrid_tensor *tensor = NULL;
    ASSERT_OK(ttgrid_tensor_new(device, spec, &tensor));
    struct test_rng rng = {ttgrid_tensor_address(tensor)};
    size_t count = volume(tensor);
    float *values = calloc(count + 1, sizeof *values);
    cr_assert_not_null(values);
    for (size_t i = 0; i < count; i++)
        values[i] = 1 + (float)test_between(&rng, 0, 65535) / 65536; /* never 0, the likeliest stray value */
    ASSERT_OK(ttgrid_tensor_write(tensor, values, count));
    free(values);
    return test_hold(tensor);
}

void test_release_unchanged(struct test_held held, const char *test_case)
{
    if (!held.tensor)
        return;
    struct test_held now = test_hold(held.tensor);
    cr_assert(memcmp(now.values, held.values, volume(held.tensor) * sizeof(float)) == 0,
              "%s: a tensor other than the output changed", test_case);
    free(now.values);
    free(held.values);
    ttgrid_tensor_free(held.tensor);
}
