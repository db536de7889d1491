// What code that was written for the device's processors takes for granted.
#include "api/debug/pause.h"
#include "api/numeric/bfloat16.h"
#include "api/numeric/float32.h"
#include "api/numeric/int32.h"
#include "api/remote_circular_buffer.h"
#include "ckernel.h"
#include "internal/scoped_lock_cache_ops.h"
#include "internal/template_string.h"
#include "tools/profiler/kernel_profiler.hpp"
#include "tt-metalium/buffer_types.hpp"
#include "tt-metalium/constants.hpp"

#if !defined(COMPILE_FOR_BRISC) || !defined(ARCH_WORMHOLE) || !defined(KERNEL_BUILD)
#error
#endif

static_assert(get_compile_time_arg_val(1) == UINT32_MAX && kernel_compile_time_args.size() == 2 && page_bytes == 3);
static_assert(get_named_compile_time_arg_val("any name") == 9 && noc_index == 1 && char(255) > 0);
static_assert(tt::CBIndex::c_63 == 63 && tt::CB::c_out0 == 16 && tt::CB::c_intermed7 == 31 && VALID == 1);
static_assert(unpack_tile_size[1] == 1088 && get_dataformat(2) == DataFormat::Invalid && get_tile_size(2) != 0);
static_assert(int(tt::tt_metal::TensorMemoryLayout::BLOCK_SHARDED) == 4 && tt::constants::FACE_HW == 256);
static_assert(NOC_UNICAST_ADDR_Y(NOC_XY_ADDR(1, 2, 3)) == 2 && NOC_MULTICAST_ADDR(1, 2, 3, 4, 5) == 0x0081103000000005);
static_assert(NOC_UNICAST_ADDR_X(NOC_XY_ADDR(1, 2, 3)) == 1 && NOC_XY_ENCODING(1, 2) == (2 << 10 | 1 << 4));
static_assert(NOC_LOCAL_ADDR(NOC_XY_ADDR(1, 2, 3)) == 3 && NOC_LOCAL_ADDR_OFFSET(NOC_XY_ADDR(1, 2, 4)) == 4);
static_assert(NOC_X(3) + NOC_Y(4) + DYNAMIC_NOC_X(1, 5) + DYNAMIC_NOC_Y(1, 6) == 18);

static void arithmetic()
{
    ASSERT(get_compile_time_arg_val(0) == 5 && get_named_ct_arg("any name") == 9 && make_array<uint8_t>(1, 2)[1] == 2);
    const decltype(get_arg_addr(0)) wide = 4;
    ASSERT(std::min(5U, wide) == 4 && std::max(wide, 5U) == 5);
    ASSERT(align(10, 6) == 12 && align_power_of_2(17, 16) == 32 && is_power_of_2(8) && !is_power_of_2(0));
    ASSERT(mulsi3(6, 7) == 42 && udivsi3_const_divisor<7>(45) == 6 && umodsi3_const_divisor<7>(45) == 3);
    ASSERT(noc_address_backend::extract_local_address(NOC_XY_ADDR(1, 2, 3)) == 3);
    ASSERT(ckernel::to_underlying(DataFormat::UInt32) == 24);

    ASSERT(bf16_to_fp32(0x3FC0) == 1.5F && fp32_to_bf16_truncate(1.01171875F) == 0x3F81);
    ASSERT(fp32_to_bf16(1.01171875F) == 0x3F82 && fp32_to_bf16(1.00390625F) == 0x3F80);
    ASSERT(FloatBits(1.00390625F).high16 == 0x3F80 && FloatBits(1.00390625F).low16 == 0x8000);
    ASSERT(bfloat16_greater(0xBF80, NEG_INF_BFLOAT16) && bfloat16_greater(0, 0x8000) && !bfloat16_greater(1, 2));
    ASSERT(float32_greater(0xBF800000, NEG_INF_FLOAT32) && !float32_greater(0, FLOAT32_SIGN_MASK));
    ASSERT(float32_greater(2, 1) && !float32_greater(NAN_FLOAT32, 0) && !float32_greater(0, NAN_FLOAT32));
    ASSERT(int32_greater(-1, NEG_INF_INT32) && !int32_greater(-1, 1));
}

static void addresses()
{
    using namespace noc_address_backend;
    const uint64_t own = worker_address(my_x[1], my_y[1], 64, 1);
    ASSERT(own == get_noc_addr(64) && is_local(own, 1) && !is_local_coordinate(my_x[1] + 1, my_y[1], 1));
    ASSERT(bank_address<true>(0, 64, 1) == get_noc_addr_from_bank_id<true>(0, 64, 1));
    ASSERT(cb_access_within_bounds(1, 1, 1) && !cb_access_within_bounds(1, 1, 2));
    char letters[] = "tile";
    internal::TemplateString name(letters);
    ASSERT(name == "tile" && !(name == "tiles"));
}

// The clock does not run, so it keeps what is stored there.
static void clock_words()
{
    auto *words = reinterpret_cast<volatile uint32_t *>(RISCV_DEBUG_REG_WALL_CLOCK_L);
    ckernel::store_blocking(words, 5);
    ckernel::store_blocking(words + 2, 1);
    ckernel::invalidate_data_cache();
    ASSERT(get_timestamp_32b() == 5 && get_timestamp() == 0x100000005 && ckernel::read_wall_clock() == 0x100000005);
}

uint32_t launches, countdown = 10;
const uint32_t constructed = get_arg_val<uint32_t>(0);

void kernel_main()
{
    DeviceZoneScopedN("whole");
    DeviceTimestampedData("data", launches);
    DeviceRecordEvent(1);
    DeviceZoneScopedNIf("if", true);
    DeviceZoneScopedMainN("main");
    DeviceZoneScopedMainChildN("child");
    DeviceZoneScopedSumN1("sum 1");
    DeviceZoneScopedSumN2("sum 2");
    WAYPOINT("MAIN");
    PAUSE();
    arithmetic();
    addresses();
    clock_words();
    WATCHER_RING_BUFFER_PUSH(launches);
    static uint32_t local_static = get_arg_val<uint32_t>(0);
    ASSERT(++launches == 1 && --countdown == 9);
    ASSERT(constructed == get_arg_val<uint32_t>(0) && local_static == constructed);

    ASSERT(get_common_arg_val<float>(0) == 1.5F && *reinterpret_cast<uint32_t *>(get_arg_addr(0)) == constructed);
    ASSERT(ckernel::load_blocking(reinterpret_cast<uint32_t *>(get_common_arg_addr(0))) == 0x3FC00000);
    ASSERT(get_absolute_logical_x() == 1 && get_absolute_logical_y() == 1 && my_x[1] == VIRTUAL_TENSIX_START_X + 1);
    ASSERT(get_relative_logical_x() == 0 && get_relative_logical_y() == 0 && get_num_threads() == 1);
    sync_threads();
    ASSERT(get_my_thread_id() == 0 &&
           reinterpret_cast<volatile uint32_t *>(MEM_ZEROS_BASE)[MEM_ZEROS_SIZE / 4 - 1] == 0);
    (void)*reinterpret_cast<volatile tt_reg_ptr uint32_t *>(RISCV_DEBUG_REG_WALL_CLOCK_H);
    asm volatile("fence");
    clobber_all_memory();
    riscv_wait(10);
    ckernel::wait(10);
    set_l1_data_cache<true>();

    ASSERT(!ckernel::mailbox_not_empty(ckernel::PackThreadId));
    cb_reserve_back(1, 1);
    auto *page = reinterpret_cast<tt_l1_ptr uint8_t *>(get_write_ptr(1));
    scoped_lock_acquire_cache_ops(get_write_ptr(1), 64);
    std::memset(page, 7, 16);
    std::memcpy(page + 16, page, 16);
    std::copy_n(page, 32, page + 32);
    scoped_lock_release_cache_ops(get_write_ptr(1), 64);
    cb_push_back(1, 1);
    for (auto thread : {ckernel::UnpackThreadId, ckernel::MathThreadId, ckernel::PackThreadId})
        ckernel::mailbox_write(thread, get_read_ptr(1));
    ASSERT(ckernel::mailbox_read(ckernel::PackThreadId) == 0x07070707);
    cb_wait_front(16, 1);
    ASSERT(ckernel::mailbox_read(ckernel::PackThreadId) == get_read_ptr(16) + 2048);
    cb_pop_front(16, 1);
    DPRINT_DATA0("through\n");
}
