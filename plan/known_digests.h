/* The files of plan/known.c in the releases of ttnn. Generated: build/tests/findings/known_digests TREE... */
#pragma once
#include <stdint.h>

static const uint64_t ttg_known_digests[] = {
    0x494E292592EEC611U, /* tilize_helpers.inl */
    0x7ABE4032108C024DU, /* reader_conv_activations_2d_mcast_padded_with_halo_3x3_weights_v2.cpp */
    0x68CE9787A8614935U, /* reader_writer_tiled_out_1d_mcast_sender_conv_weights_tiled_col_to_rm_blocks.cpp */
    0x49B276794E122759U, /* writer_tiled_out_2d_mcast_sender_conv_weights_tiled_col_to_rm_blocks.cpp */
    0x646DA8E04838AEA7U, /* common.hpp */
    0x91C6F288431E6A79U, /* rm_reshape_interleaved.cpp */
    0x470004F9E4766567U, /* compute.cpp */
    0x07A4A60767CC5449U, /* reader_vol2col.cpp */
    0x258651E2DB758667U, /* reader_bmm_tile_layout_in0_sender_dram_sharded.cpp */
    0xE262A6D17A06E057U, /* reader_bmm_tile_layout_in0_sender_receiver_padding_block_sharded.cpp */
    0x95E73323FF85B34DU, /* reader_mcast_receiver_unary_gn.cpp */
    0xA70949F4590940A9U, /* reader_mcast_sender_unary_gn.cpp */
    0x6363B378ED6B6737U, /* reader_mcast_receiver_unary_sharded_ln.cpp */
    0x7F3DEE14BDA19473U, /* reader_mcast_sender_unary_sharded_ln.cpp */
    0x2BA8162FE23A9287U, /* compute_pool_2d.cpp */
    0xF07C17EBD1D334F5U, /* reader_pool_2d.cpp */
    0x81BF487A4268A253U, /* reader_unary_reduce_rm.cpp */
    0xC4E2E9C37E198CD9U, /* reduce_rm_dataflow_common.hpp */
    0x1FCB719D2EC861A3U, /* halo_gather.cpp */
    0xC623E66EC1203655U, /* reader_interleaved.cpp */
    0xB0E03D7FA66692DFU, /* tilize_helpers.inl */
    0x7F91F600A282078BU, /* rm_reshape_interleaved.cpp */
    0x328714CB98F1B9E5U, /* reader_mcast_receiver_unary_gn.cpp */
    0xBD30FE35DE59DCC5U, /* reader_mcast_sender_unary_gn.cpp */
    0x10E4D0CB10C6B54FU, /* reader_mcast_receiver_unary_sharded_ln.cpp */
    0xDAE2686AAB443A9BU, /* reader_mcast_sender_unary_sharded_ln.cpp */
    0xB2C036C77458CA0BU, /* reader_unary_reduce_rm.cpp */
    0x57C1DDBC96FDE0CBU, /* reader_interleaved.cpp */
    0x8B207A864C80933DU, /* common.hpp */
    0xA8F341CDB0D98499U, /* compute.cpp */
    0x3279140485D0F94DU, /* reader_bmm_tile_layout_in0_sender_dram_sharded.cpp */
    0x2B08FBEBC2D58EDDU, /* reader_bmm_tile_layout_in0_sender_receiver_padding_block_sharded.cpp */
    0xA1C4622C2A54A53BU, /* reader_mcast_receiver_unary_gn.cpp */
    0xE77ACB3BDCB4BBD7U, /* reader_mcast_sender_unary_gn.cpp */
    0x441C922D35C6B441U, /* reader_mcast_receiver_unary_sharded_ln.cpp */
    0x51C9E236260E81DDU, /* reader_mcast_sender_unary_sharded_ln.cpp */
    0xA5365B9F3D99BB7BU, /* compute_pool_2d.cpp */
    0xFC51B554827B1D6DU, /* reader_unary_reduce_rm.cpp */
    0xECB93DFE4B44D0D5U, /* reduce_rm_dataflow_common.hpp */
    0x563655F761758741U, /* common.hpp */
    0x6EB7DD3C0C8EF9DBU, /* rm_reshape_interleaved.cpp */
    0x587D68476E38AD8FU, /* compute.cpp */
    0xC13AEFFD681FB5F3U, /* reader_bmm_tile_layout_in0_sender_dram_sharded.cpp */
    0xCA5785AD2DDE7DE5U, /* reader_bmm_tile_layout_in0_sender_receiver_padding_block_sharded.cpp */
    0x09DA2DE7F2F875E5U, /* reader_bmm_tile_layout_in0_sender_receiver_padding_block_sharded_metal2.cpp */
    0xE9769178CD9ED81FU, /* reader_mcast_sender_unary_gn.cpp */
    0xD2FB89023145D6B5U, /* reader_mcast_receiver_unary_sharded_ln.cpp */
    0x2EAE6C863E7C1AA3U, /* reader_mcast_sender_unary_sharded_ln.cpp */
    0x99F22CF3B9CCBF4BU, /* reader_unary_reduce_rm.cpp */
    0xBCE7382B9A2F9073U, /* reader_interleaved.cpp */
    0xDE78F01018198E2FU, /* mcast_pipe.inl */
    0x1F20F80293564BB7U, /* reader_conv_activations_2d_mcast_padded_with_halo_3x3_weights_v2.cpp */
    0x9004568774B19D79U, /* reader_writer_tiled_out_1d_mcast_sender_conv_weights_tiled_col_to_rm_blocks.cpp */
    0x96AECAAAA4EEFC6FU, /* writer_tiled_out_2d_mcast_sender_conv_weights_tiled_col_to_rm_blocks.cpp */
    0x5CF7D2BFE21FB019U, /* rm_reshape_interleaved.cpp */
    0x88BACEC0AEBEF10DU, /* compute_pool_2d.cpp */
    0x0B78C4B881C432D9U, /* reader_pool_2d.cpp */
    0xF328E5A42E6C2967U, /* reduce_rm_dataflow_common.hpp */
    0xF6B37170D092F9EDU, /* reader_interleaved.cpp */
};
