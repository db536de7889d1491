// Buffers 0 to 5 hold a tile each, with (row + column / 4) % 8 - 3, or without the -3 where it is unsigned.
#include "api/debug/dprint.h"
#include "api/debug/dprint_pages.h"

void kernel_main()
{
    DPRINT << "text " << 'c' << ' ' << -12 << ' ' << uint8_t{200} << ' ' << UINT64_MAX << ' ' << true << ENDL();
    DPRINT << BF16(0xBFC0) << ' ' << F32(0.1F) << ' ' << 1e10 << ' ' << tt::CBIndex::c_3 << ENDL();
    DPRINT << HEX() << 255 << ' ' << U32(16) << ' ' << OCT() << 8 << ' ' << DEC() << SETW(4) << 9 << 9 << ENDL();
    DPRINT << FIXED() << SETPRECISION(2) << 3.14159F << ' ' << DEFAULTFLOAT() << 3.14159F << SETPRECISION(6) << ENDL();

    DPRINT("{} {{{}}} {} {} {}\n", 1, "two", 3.5F, false, bf16_t(0x4000));
    DEVICE_PRINT("{1:#06x}|{0:<4}|{0:*^5}|{0:+}|{1:X}|{0:b}|{2:8.3f}|{2:.1e}\n", 5, 255, -2.5);

    DPRINT_DATA1(DPRINT << "statement" << ENDL());
    DPRINT_DATA1({ DPRINT << "block" << ENDL(); });
    DPRINT_DATA1("format\n");
    if (noc_index == 0)
        DEVICE_PRINT_DATA1("format {}\n", 2);
    else
        DPRINT("unreachable\n");
    DPRINT_DATA0("another processor\n");
    DPRINT_MATH(DPRINT << "another processor" << ENDL());

    for (uint8_t cb = 0; cb < 6; cb++)
        DPRINT << TSLICE(cb, 0, SliceRange{17, 18, 1, 1, 32, 5}, TSLICE_INPUT_CB, TSLICE_RD_PTR, true, true);
    DPRINT("{}", TileSlice(0, 0, SliceRange::hw0_32_16(), true, false));
    DPRINT << TSLICE(0, 0, SliceRange::hw0_32_16(), TSLICE_INPUT_CB, TSLICE_WR_PTR, false, false) << '.' << ENDL();
    DPRINT << TSLICE(9, 0, SliceRange::hw041(), TSLICE_INPUT_CB)
           << TSLICE(0, 9999, SliceRange::hw041(), TSLICE_INPUT_CB);
    DPRINT << TSLICE(0, 0, SliceRange{0, 1, 0, 0, 1, 1}, TSLICE_INPUT_CB);

    for (auto preset : {SliceRange::hw0_32_8, SliceRange::hw0_32_4, SliceRange::h0_w0_32, SliceRange::h0_32_w0,
                        SliceRange::h0_32_w1}) {
        const SliceRange range = preset();
        DPRINT("{}:{}:{} {}:{}:{}{}", range.h0, range.h1, range.hs, range.w0, range.w1, range.ws, CTSTR("\n"));
    }
    ASSERT(CB_RD_SZ(0) == 2048 && CB_PAGE_SIZE(2) == 1088 && CB_PAGE_COUNT(16) == 2);

    using namespace tt::data_movement::common;
    print_bf16_pages(get_read_ptr(0), 2, 2, 1);
    print_f32_pages(get_read_ptr(1), 1, 1);
    print_u8_pages(get_read_ptr(0), 2, 1);
    print_u16_pages(get_read_ptr(5), 1, 1, 4);
    print_u32_pages(get_read_ptr(4), 1, 1, 12);
    get_local_cb_interface(16) = {1, 2, 3, 4, 5, 6, 7};
    print_cb_details(16);
    DPRINT << "unfinished";
}
