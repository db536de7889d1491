// The exponential and the sigmoid that math_approx_mode chooses.
#include "api/compute/compute_kernel_api.h"

#include "steps.h"

void kernel_main()
{
    compute_kernel_hw_startup(CB_A, CB_OUT);
    load_slots(2);
    exp_tile_init<APPROX>();
    exp_tile<APPROX>(0);
    sigmoid_tile_init<APPROX>();
    sigmoid_tile<VectorMode::RC, APPROX>(1);
    push_slots(CB_OUT, 2);
}
