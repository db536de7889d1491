// Attributes and the chip's constants, which a tree has in headers of its own.
#pragma once
#include <ttk/common.h>

#define FORCE_INLINE inline __attribute__((always_inline))
#define tt_l1_ptr
#define tt_reg_ptr

#define MEM_L1_BASE 0
#define MEM_ZEROS_BASE (+::TTK_ZEROS_BASE)
#define MEM_ZEROS_SIZE 512
static_assert(MEM_ZEROS_SIZE == TTK_ZEROS_SIZE);
#define RISCV_DEBUG_REG_WALL_CLOCK_L (+::TTK_WALL_CLOCK)
#define RISCV_DEBUG_REG_WALL_CLOCK_H (::TTK_WALL_CLOCK + 8)

#define L1_ALIGNMENT 16
#define LOG_BASE_2_OF_L1_ALIGNMENT 4
#define LOG_BASE_2_OF_DRAM_ALIGNMENT (DRAM_ALIGNMENT == 64 ? 6 : 5)
static_assert(1 << LOG_BASE_2_OF_DRAM_ALIGNMENT == DRAM_ALIGNMENT);
#define NOC_L1_READ_ALIGNMENT_BYTES 16
#define NOC_L1_WRITE_ALIGNMENT_BYTES 16
#define NOC_DRAM_READ_ALIGNMENT_BYTES DRAM_ALIGNMENT
#define NOC_DRAM_WRITE_ALIGNMENT_BYTES 16
#define NUM_NOCS 2

#define NOC_ADDR_LOCAL_BITS 36
#define NOC_ADDR_NODE_ID_BITS 6
#define NOC_NODE_ID_MASK ((uint64_t)63)
#define NOC_LOCAL_ADDR_MASK ((1ULL << NOC_ADDR_LOCAL_BITS) - 1)
#define NOC_LOCAL_ADDR_OFFSET(address) (NOC_LOCAL_ADDR_MASK & (address))
#define NOC_LOCAL_ADDR(address) NOC_LOCAL_ADDR_OFFSET(address)
#define NOC_UNICAST_ADDR_X(address) ((address) >> 36 & NOC_NODE_ID_MASK)
#define NOC_UNICAST_ADDR_Y(address) ((address) >> 42 & NOC_NODE_ID_MASK)
#define NOC_XY_ADDR(x, y, address) ((uint64_t)(y) << 42 | (uint64_t)(x) << 36 | (uint64_t)(address))
#define NOC_MULTICAST_ADDR(x0, y0, x1, y1, address)                                                                    \
    ((uint64_t)(y0) << 54 | (uint64_t)(x0) << 48 | NOC_XY_ADDR(x1, y1, address))

enum class ProgrammableCoreType { TENSIX, ACTIVE_ETH, IDLE_ETH };
enum : uint8_t { DM_DEDICATED_NOC, DM_DYNAMIC_NOC };
enum class InlineWriteDst : uint8_t { DEFAULT, L1, REG };

#define CIRCULAR_BUFFER_COMPUTE_ADDR_SHIFT 4
constexpr uint32_t NUM_CIRCULAR_BUFFERS = TTGRID_CBS;

#define NOC_MAX_TRANSACTION_ID 15
#define NOC_MAX_TRANSACTION_ID_COUNT 255

#define NOC_XY_ENCODING(x, y) ((uint32_t)(NOC_XY_ADDR(x, y, 0) >> NOC_ADDR_COORD_SHIFT))

#define NOC_CTRL 0xFFB2001C
#define NOC_CMD_CPY 0
#define NOC_CMD_RD 0
#define NOC_CMD_RESP_MARKED (1 << 4)
#define NOC_CMD_VC_STATIC (1 << 7)
#define NOC_CMD_STATIC_VC(vc) ((uint32_t)(vc) << 13)

// Wormhole and Blackhole run each kernel on one thread.
FORCE_INLINE uint32_t get_num_threads() { return 1; }
FORCE_INLINE uint32_t get_my_thread_id() { return 0; }
FORCE_INLINE void sync_threads() {}
