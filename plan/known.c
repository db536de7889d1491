#include "plan/known.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "plan/file.h"
#include "plan/known_digests.h"
#include "plan/tensor_pages.h"

enum { LONGEST_FILE = 1 << 20 };

static const char sharded_matmul[] = "*/reader_bmm_tile_layout_in0_sender_receiver_padding_block_sharded*.cpp";
static const char dram_matmul[] = "*/reader_bmm_tile_layout_in0_sender_dram_sharded.cpp";
static const char sort_reader[] = "*/reader_cross_core_data_exchange.cpp";
static const char sort_writer[] = "*/writer_cross_core_data_exchange.cpp";
static const char conv3d[] = "*/conv3d/device/kernels/compute.cpp";
static const char to_hwc[] = "*/kernels/convert_to_hwc.cpp";
static const char whole_tile[] = "it reads a whole tile of a tensor that is shorter, and drops the surplus.";
static const char whole_share[] = "it reads a whole block where the tensor ends sooner, and the surplus is dropped.";
static const char few_rows[] = "it tilizes 32 rows of a buffer that has fewer, and drops the surplus.";
static const char both_push[] = "reader and writer both push the lookup table at their end, and nothing waits for it.";
static const char only_flushed[] = "it flushes its last write, and returns with no write barrier.";
static const char own_copy[] = "the sender of a loopback multicast does not wait for its own copy to land.";
static const char half_row[] = "with 16 channels in its last tile, the packer writes a row of 32 past the shard.";

const struct ttg_known_finding ttg_known_findings[] = {
    {sharded_matmul, TTG_SEM_LOST_UPDATE, 2, own_copy, false},
    {sharded_matmul, TTG_SIGNAL_BEFORE_DATA, 2, own_copy, false},
    {sharded_matmul, TTG_L1_RACE, 2, own_copy, false},
    {dram_matmul, TTG_SEM_LOST_UPDATE, 2, own_copy, false},
    {dram_matmul, TTG_SIGNAL_BEFORE_DATA, 2, own_copy, false},
    {dram_matmul, TTG_L1_RACE, 2, own_copy, false},
    {"*writer_tiled_out_?d_mcast_sender_conv_weights_tiled_col_to_rm_blocks.cpp", TTG_NOC_SOURCE_REUSED, 2,
     "it reads the next weights over those that it multicast, with no flush between.", false},
    {"*/reader_conv_activations_2d_mcast_padded_with_halo_3x3_weights_v2.cpp", TTG_NOC_SOURCE_REUSED, 2,
     "a sender that is no receiver pops its block with no flush.", false},
    {"*/reader_unary_reduce_rm.cpp", TTG_NOC_READ_EARLY, 2,
     "it reads the rows over their padding with no barrier between, and reads land in any order.", false},
    {"*/reader_vol2col.cpp", TTG_L1_RACE, 2, "it shifts columns by a read whose two ends overlap.", false},
    {"*/reader_mcast_receiver_unary_sharded_ln.cpp", TTG_SEM_STUCK, 2,
     "it waits for exactly 1, and the sender can count on without its reply.", false},
    {"*/reader_mcast_receiver_unary_gn.cpp", TTG_SEM_LOST_UPDATE, 2,
     "it clears its flag for the result after the sender is free to set it.", false},
    {"*/sdpa/device/kernels/dataflow/reader_interleaved.cpp", TTG_NOC_PENDING_AT_EXIT, 1,
     "it returns with no barrier after it has passed on the last chunk.", false},
    {"*/reader_indexer_score.cpp", TTG_NOC_PENDING_AT_EXIT, 1, only_flushed, false},
    {"*/reader_bmm_tile_layout_in0_ring_all_gather.cpp", TTG_NOC_PENDING_AT_EXIT, 1, only_flushed, false},
    {sort_reader, TTG_L1_RACE, 2, both_push, false},
    {sort_reader, TTG_BUFFER_OVERRUN, 1, whole_tile, true},
    {sort_writer, TTG_L1_RACE, 2, both_push, false},
    {"*/slice/device/kernels/dataflow/writer_unary_interleaved_start_id.cpp", TTG_PADDING_LEAK, 1,
     "ttnn.sort has it slice by the padded shape, and hides the extra rows afterwards.", false},
    {"*/sampling/device/kernels/compute/sampling.cpp", TTG_INIT_MISMATCH, 1,
     "with no seed it skips rand_tile_init, so its draws depend on the program before.", false},
    {"*/compute_pool_2d.cpp", TTG_BUFFER_OVERRUN, 1, half_row, false},
    {"*/compute_pool_2d.cpp", TTG_UNINIT_READ, 3, half_row, false},
    {"*/compute_pool_2d.cpp", TTG_PADDING_LEAK, 3, half_row, false},
    {conv3d, TTG_BUFFER_OVERRUN, 1, few_rows, true},
    {"*/rm_reshape_interleaved.cpp", TTG_BUFFER_OVERRUN, 1,
     "it reads 128 bytes more than an unaligned page, and drops the surplus.", true},
    {"*/halo_gather.cpp", TTG_WRONG_INDEX, 1, "every shard has the size of the largest, and the rest is never read.",
     false},
    {"*/halo_gather.cpp", TTG_PADDING_LEAK, 1, "it widens rows with the input's padding, which is never used.", false},
    {conv3d, TTG_L1_RACE, 2, few_rows, false},
    {to_hwc, TTG_BUFFER_OVERRUN, 1, few_rows, true},
    {to_hwc, TTG_L1_RACE, 2, few_rows, false},
    {to_hwc, TTG_UNINIT_READ, 1, "the output has eight channels, of which only the input's mean anything.", false},
    {"*/compute_pool_2d.cpp", TTG_INIT_MISMATCH, 1, "it packs a last, narrower block of channels without a new init.",
     false},
    {"*/reader_manual_seed_read_*.cpp", TTG_BUFFER_OVERRUN, 1, whole_tile, true},
    {"*/reader_unary_unpad_dims_interleaved_start_id_tensor_args.cpp", TTG_BUFFER_OVERRUN, 1, whole_tile, true},
    {"*/padded_slice_reader_*_interleaved_start_id.cpp", TTG_BUFFER_OVERRUN, 1, whole_share, true},
    {"*/reader_bmm_tile_layout_in0_sender_padding*.cpp", TTG_BUFFER_OVERRUN, 1, whole_share, true},
    {"*/reader_bmm_tile_layout_in1_sender_writer_padding*.cpp", TTG_BUFFER_OVERRUN, 1, whole_share, true},
    {"*/reader_bmm_tile_layout_in1_ring_all_gather.cpp", TTG_BUFFER_OVERRUN, 1, whole_share, true},
    {"*/reader_unary_pad_multicore_both_dims.cpp", TTG_BUFFER_OVERRUN, 1, whole_share, true},
    {"*/reader_writer_tiled_out_1d_mcast_*_conv_weights_tiled_col_to_rm_blocks.cpp", TTG_BUFFER_OVERRUN, 1,
     "after its last block it looks up where the next would start.", true},
    {"*/reader_mcast_receiver_unary_sharded_ln_post_allgather.cpp", TTG_SEM_LOST_UPDATE, 2,
     "it clears its flag as it starts, and the sender does not wait for that.", false},
    {"*/reader_bilinear_multi_core_sharded.cpp", TTG_CB_OUTSIDE_WINDOW, 1,
     "it pushes weights with no reserve, once compute has read the old ones but perhaps not popped them.", false},
    {"*/non_zero_indices_sc_reader.cpp", TTG_UNINIT_READ, 1, "only the count, and that many indices, mean anything.",
     false},
    {"*/writer_pad_tiled.cpp", TTG_PADDING_LEAK, 1,
     "ttnn.pad has it pad the padded shape, and hides the extra rows afterwards.", false},
    {"*/slice_write_writer_interleaved.cpp", TTG_WRONG_INDEX, 1, "each launch writes one slice of a new tensor.",
     false},
    {NULL, TTG_CODES, 0, NULL, false},
};

const char *const ttg_known_helpers[] = {
    "*/mcast_pipe.inl",
    "*/tilize_helpers.inl",
    "*/reduce_rm_dataflow_common.hpp",
    "*/reader_mcast_sender_unary_sharded_ln.cpp",
    "*/reader_mcast_sender_unary_sharded_ln_post_allgather.cpp",
    "*/reader_mcast_sender_unary_gn.cpp",
    "*/reader_pool_2d.cpp",
    "*/experimental_device_api.hpp",
    "*/data_movement/common/kernels/common.hpp",
    NULL,
};

const struct ttg_known_finding *ttg_known_finding(const char *kernel, enum ttg_code code, const char *message)
{
    for (const struct ttg_known_finding *known = ttg_known_findings; known->kernel; known++)
        if (known->code == code && fnmatch(known->kernel, kernel, 0) == 0 &&
            (!known->only_reads || strstr(message, "reads ")))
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
