// The Huber loss of the tiles of circular buffers 0 and 1, with an SFPU function of the kernel's own.
#include "api/compute/eltwise_binary.h"

// Only the math processor runs the vector unit here.
#ifdef TRISC_MATH
#include "llk_math_eltwise_unary_sfpu_macros.h"
#include "sfpi.h"

// It is called for each 16x16 face, which is 8 vectors of 32 lanes.
inline void huber_face(float delta)
{
    using namespace sfpi;
    for (int vector = 0; vector < 8; vector++) {
        vFloat error = abs(vFloat(dst_reg[0]));
        vFloat loss = 0.5f * error * error;
        v_if (error > delta) {
            loss = delta * (error - 0.5f * delta);
        }
        v_endif;
        dst_reg[0] = loss;
        dst_reg++;
    }
}
#endif

void huber_tile_init() { MATH(SFPU_UNARY_INIT(unused)); }
void huber_tile(uint32_t dst, float delta)
{
    MATH(_llk_math_eltwise_unary_sfpu_params_(huber_face, dst, VectorMode::RC, delta));
}

void kernel_main()
{
    constexpr auto cb_a = tt::CBIndex::c_0, cb_b = tt::CBIndex::c_1, cb_loss = tt::CBIndex::c_16;
    constexpr uint32_t count = get_compile_time_arg_val(0);

    compute_kernel_hw_startup(cb_a, cb_b, cb_loss);
    sub_init(cb_a, cb_b);
    huber_tile_init();
    for (uint32_t tile = 0; tile < count; tile++) {
        cb_wait_front(cb_a, 1);
        cb_wait_front(cb_b, 1);
        tile_regs_acquire();
        sub_tiles(cb_a, cb_b, 0, 0, 0);
        huber_tile(0, 8.0f);
        tile_regs_commit();
        cb_pop_front(cb_a, 1);
        cb_pop_front(cb_b, 1);

        cb_reserve_back(cb_loss, 1);
        tile_regs_wait();
        pack_tile(0, cb_loss);
        tile_regs_release();
        cb_push_back(cb_loss, 1);
    }
}
