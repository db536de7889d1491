/* A user's program, built against an installed ttgrid through pkg-config. */
#include <stdio.h>
#include <ttgrid.h>

enum { SIDE = 64, COUNT = SIDE * SIDE };

int main(void)
{
    static float values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = 0.5f;
    struct ttgrid_spec *spec = ttgrid_spec_new();
    ttgrid_spec_set_shape(spec, (const uint32_t[]){SIDE, SIDE}, 2);

    struct ttgrid_device *device = NULL;
    struct ttgrid_tensor *a = NULL, *product = NULL;
    bool failed = ttgrid_device_open(NULL, &device) || ttgrid_tensor_new(device, spec, &a) ||
                  ttgrid_tensor_write(a, values, COUNT) || ttgrid_matmul(device, a, a, NULL, &product) ||
                  ttgrid_tensor_read(product, values, COUNT);
    if (failed)
        fprintf(stderr, "%s\n", ttgrid_error());
    else
        printf("%g\n", values[COUNT - 1]);

    ttgrid_tensor_free(product);
    ttgrid_tensor_free(a);
    ttgrid_spec_free(spec);
    ttgrid_device_close(device);
    return failed;
}
