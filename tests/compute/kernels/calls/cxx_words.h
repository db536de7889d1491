// The words of the cases that only C++ has.
#pragma once

constexpr auto TO_SRCA = EltwiseBinaryReuseDestType::DEST_TO_SRCA, TO_SRCB = EltwiseBinaryReuseDestType::DEST_TO_SRCB;

#define TILIZES_AFTER(init)                                                                                            \
    BETWEEN_CYCLES(init(TWO_TILES), tilize_block(TWO_TILES), tilize_uninit(CB_A, CB_THREE_PAGES));                     \
    reload(1)
#define UNTILIZES_AFTER(init)                                                                                          \
    add();                                                                                                             \
    BETWEEN_CYCLES(init<2>(CB_A, CB_THREE_PAGES), pack_untilize_block<2>(CB_A, 1, CB_THREE_PAGES));                    \
    pack_untilize_uninit(CB_THREE_PAGES), reload(1)
#define OWN_FUNCTION(kind, parameters, value, ...)                                                                     \
    MATH((_llk_math_eltwise_##kind##_sfpu_params_(                                                                     \
        [] parameters {                                                                                                \
            for (int vector = 0; vector < 8; vector++, dst_reg++)                                                      \
                dst_reg[0] = value;                                                                                    \
        },                                                                                                             \
        __VA_ARGS__)))

#define BEFORE_PACK(...) hand_over(), __VA_ARGS__

#define SHIFTS(call, places) binary_shift_tile_init(), ON_INTEGERS(fill_tile_int(1, places), call(0, 1, 0))

// Casts halves of the larger numbers to integers.
#define FORMAT(name) uint32_t(DataFormat::name)
#define CAST(from, to, slot)                                                                                           \
    typecast_tile_init<FORMAT(from), FORMAT(to)>(), typecast_tile<FORMAT(from), FORMAT(to)>(slot)
#define CASTS(from, to)                                                                                                \
    binop_with_scalar_tile_init(), mul_unary_tile(3, BITS_OF_HALF), CAST(from, to, 3), show_integers(3)

static void keep_bits(uint32_t mask) { to_integer(0), in_place(TTK_SFPU_bitwise_and_tile, 0, mask); }
#define QUANTIZES(init, call) init(BITS_OF_THREE), fill_tile(1, 50), call(0, 1, 0), show_integers(0)
#define REQUANTIZES(init, call, mask)                                                                                  \
    init(ttk_float_bits(3 - ((mask) == 0xFF) * 128 * 50)), keep_bits(mask), fill_tile(1, 50), call(0, 1, 0),           \
        show_integers(0)
#define DEQUANTIZES(init, call, mask) init(BITS_OF_THREE), keep_bits(mask), fill_tile(1, 50), call(0, 1, 0)

// Row r goes to 30 - r, and the last nowhere.
static uint32_t reversed_rows()
{
    const uint32_t address = get_tile_address(CB_THREE_PAGES, 0);
    for (uint32_t row = 0; row < 32; row++)
        reinterpret_cast<uint8_t *>(uintptr_t{address})[16 + row] = row < 31 ? 30 - row : 255;
    return address;
}

static void load_indices() { copy_block_matmul_partials(CB_B, 2, 2, 2), to_integer(2), to_integer(3); }
#define SORTS(stable, fused, stamped, ties)                                                                            \
    topk_local_sort<stable, true, fused, stamped, TopkTieOrder::ties>(0, false, 4),                                    \
        topk_merge<false, stable, true, fused, stamped, TopkTieOrder::ties>(0, 0, 32),                                 \
        topk_rebuild<stable, true, fused, stamped, TopkTieOrder::ties>(0, false, 0, 32, 5, true)

#ifdef TTGRID_API_COMPUTE
// Those of slot 0 become -0.
static void negate_zeros() { negative_tile(0), add_unary_tile(0, 0), negative_tile(0); }
#endif
