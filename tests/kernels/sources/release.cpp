// Prints what each call gives whose meaning changed with a release. The test chooses the two headers.
#include FIRST_HEADER
#include SECOND_HEADER

constexpr uint32_t floats = 16, integers = 17, bits_of_five = 0x40A00000;

template <class Steps>
uint32_t first_word(uint32_t cb, Steps steps)
{
    pack_reconfig_data_format(cb);
    tile_regs_acquire();
    fill_tile_init();
    steps();
    tile_regs_commit();
    tile_regs_wait();
    cb_reserve_back(cb, 1);
    pack_tile(0, cb);
    cb_push_back(cb, 1);
    tile_regs_release();
    cb_wait_front(cb, 1);
    const uint32_t word = read_tile_value(cb, 0, 0);
    cb_pop_front(cb, 1);
    return word;
}

template <class... Values>
void show(const char *format, Values... values)
{
    DPRINT_MATH(format, values...);
}

#define SHOW(name, x, ...)                                                                                             \
    show(name " {:.2f} ", __builtin_bit_cast(float, first_word(floats, [] { fill_tile(0, x), __VA_ARGS__; })))
#define SHOW_INTEGER(name, x, ...)                                                                                     \
    show(name " {:x} ", first_word(integers, [] { fill_tile_int<DataFormat::Int32>(0, x), __VA_ARGS__; }))

void kernel_main()
{
    compute_kernel_hw_startup(floats, floats);
    SHOW("copy", 1, fill_tile(1, 2), copy_dest_values_init(), copy_dest_values(0, 1));
    SHOW("power", 2, power_tile_init(), power_tile(0, 3));
    SHOW("iterative", 2, power_iterative_tile_init(), power_iterative_tile(0, 3));
    SHOW("cbrt", -8, cbrt_tile_init(), cbrt_tile(0));
    SHOW("hardmish", 1, hardmish_tile_init(), hardmish_tile(0));
    SHOW_INTEGER("relu", 9, relu_max_tile_init(), relu_max_tile_int32(0, bits_of_five));
    SHOW_INTEGER("shift", 0x80000000, fill_tile_int<DataFormat::Int32>(1, 4), binary_shift_tile_init(),
                 binary_right_shift_tile<DataFormat::UInt32>(0, 1, 0));
    DPRINT_MATH("\n");
}
