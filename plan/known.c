#include "plan/known.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "plan/file.h"
#include "plan/known_digests.h"
#include "plan/tensor_pages.h"

enum { LONGEST_FILE = 1 << 20 };

static const char sharded_matmul[] = "*/reader_bmm_tile_layout_in0_sender_receiver_padding_block_sharded*.cpp";
static const char dram_matmul[] = "*/reader_bmm_tile_layout_in0_sender_dram_sharded.cpp";
static const char sort_reader[] = "*/reader_cross_core_data_exchange.cpp";
static const char sort_writer[] = "*/writer_cross_core_data_exchange.cpp";
static const char both_push[] = "reader and writer both push the lookup table at their end, and nothing waits for it.";
static const char only_flushed[] = "it flushes its last write, and returns with no write barrier.";
static const char own_copy[] = "the sender of a loopback multicast does not wait for its own copy to land.";
static const char half_row[] = "with 16 channels in its last tile, the packer writes a row of 32 past the shard.";

const struct ttg_known_finding ttg_known_findings[] = {
    {sharded_matmul, TTG_SEM_LOST_UPDATE, 2, own_copy},
    {sharded_matmul, TTG_SIGNAL_BEFORE_DATA, 2, own_copy},
    {sharded_matmul, TTG_L1_RACE, 2, own_copy},
    {dram_matmul, TTG_SEM_LOST_UPDATE, 2, own_copy},
    {dram_matmul, TTG_SIGNAL_BEFORE_DATA, 2, own_copy},
    {dram_matmul, TTG_L1_RACE, 2, own_copy},
    {"*writer_tiled_out_?d_mcast_sender_conv_weights_tiled_col_to_rm_blocks.cpp", TTG_NOC_SOURCE_REUSED, 2,
     "it reads the next weights over those that it multicast, with no flush between."},
    {"*/reader_conv_activations_2d_mcast_padded_with_halo_3x3_weights_v2.cpp", TTG_NOC_SOURCE_REUSED, 2,
     "a sender that is no receiver pops its block with no flush."},
    {"*/reader_unary_reduce_rm.cpp", TTG_NOC_READ_EARLY, 2,
     "it reads the rows over their padding with no barrier between, and reads land in any order."},
    {"*/reader_vol2col.cpp", TTG_L1_RACE, 2, "it shifts columns by a read whose two ends overlap."},
    {"*/reader_mcast_receiver_unary_sharded_ln.cpp", TTG_SEM_STUCK, 2,
     "it waits for exactly 1, and the sender can count on without its reply."},
    {"*/reader_mcast_receiver_unary_gn.cpp", TTG_SEM_LOST_UPDATE, 2,
     "it clears its flag for the result after the sender is free to set it."},
    {"*/sdpa/device/kernels/dataflow/reader_interleaved.cpp", TTG_NOC_PENDING_AT_EXIT, 1,
     "it returns with no barrier after it has passed on the last chunk."},
    {"*/reader_indexer_score.cpp", TTG_NOC_PENDING_AT_EXIT, 1, only_flushed},
    {"*/reader_bmm_tile_layout_in0_ring_all_gather.cpp", TTG_NOC_PENDING_AT_EXIT, 1, only_flushed},
    {sort_reader, TTG_L1_RACE, 2, both_push},
    {sort_reader, TTG_BUFFER_OVERRUN, 1,
     "it reads a whole tile of a lookup table that is shorter, and drops the surplus."},
    {sort_writer, TTG_L1_RACE, 2, both_push},
    {"*/slice/device/kernels/dataflow/writer_unary_interleaved_start_id.cpp", TTG_PADDING_LEAK, 1,
     "ttnn.sort has it slice by the padded shape, and hides the extra rows afterwards."},
    {"*/sampling/device/kernels/compute/sampling.cpp", TTG_INIT_MISMATCH, 1,
     "with no seed it skips rand_tile_init, so its draws depend on the program before."},
    {"*/compute_pool_2d.cpp", TTG_BUFFER_OVERRUN, 1, half_row},
    {"*/compute_pool_2d.cpp", TTG_UNINIT_READ, 3, half_row},
    {"*/compute_pool_2d.cpp", TTG_PADDING_LEAK, 3, half_row},
    {"*/conv3d/device/kernels/compute.cpp", TTG_BUFFER_OVERRUN, 1,
     "it tilizes 32 rows of a buffer that has fewer, and drops the surplus."},
    {"*/rm_reshape_interleaved.cpp", TTG_BUFFER_OVERRUN, 1,
     "it reads 128 bytes more than an unaligned page, and drops the surplus."},
    {"*/halo_gather.cpp", TTG_WRONG_INDEX, 1, "every shard has the size of the largest, and the rest is never read."},
    {NULL, TTG_CODES, 0, NULL},
};

const char *const ttg_known_helpers[] = {
    "*/mcast_pipe.inl",
    "*/tilize_helpers.inl",
    "*/reduce_rm_dataflow_common.hpp",
    "*/reader_mcast_sender_unary_sharded_ln.cpp",
    "*/reader_mcast_sender_unary_gn.cpp",
    "*/reader_pool_2d.cpp",
    "*/data_movement/common/kernels/common.hpp",
    NULL,
};

const struct ttg_known_finding *ttg_known_finding(const char *kernel, enum ttg_code code)
{
    for (const struct ttg_known_finding *known = ttg_known_findings; known->kernel; known++)
        if (known->code == code && fnmatch(known->kernel, kernel, 0) == 0)
            return known;
    return NULL;
}

uint64_t ttg_file_digest(const char *path)
{
    char *text;
    size_t size;
    if (ttg_file_read_regular(path, LONGEST_FILE, &text, &size) < 0)
        return 0;
    const uint64_t digest = ttg_page_digest((const uint8_t *)text, (uint32_t)size);
    free(text);
    return digest;
}

bool ttg_is_known_file(const char *path)
{
    const uint64_t digest = ttg_file_digest(path);
    for (size_t i = 0; i < sizeof ttg_known_digests / sizeof ttg_known_digests[0]; i++)
        if (ttg_known_digests[i] == digest)
            return true;
    return false;
}
