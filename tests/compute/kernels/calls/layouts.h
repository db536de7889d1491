/* The packer, tilize and untilize. These write to CB_THREE_PAGES, and the case then shows one of its pages. */
/* clang-format off */

ALL(A(2), ON_PACKER(pack_tile(1, CB_THREE_PAGES); pack_tile(2, CB_THREE_PAGES)); reload(1))
ONLY_C(A(1), ON_PACKER(pack_tile_at(1, CB_THREE_PAGES, 2)); reload(2))
CXX(A(1), ON_PACKER(pack_tile<true>(1, CB_THREE_PAGES, 2)); reload(2))
ALL(A(2), ON_PACKER(pack_tile_block(1, CB_THREE_PAGES, 2)); reload(1))
SECOND(A(2), ON_PACKER(pack_block(1, CB_THREE_PAGES, 2)); reload(1))
ALL(A(0) + A(1), ON_PACKER(ADDS_WITH(pack_reconfig_l1_acc)); reload(0))
CXX(A(0) + A(1), ON_PACKER(ADDS_WITH(llk_pack_reconfig_l1_acc)); reload(0))
ONLY_C(fmax(A(0), 0), pack_relu_config(ZERO_RELU))
CXX(fmax(A(0), 0), llk_pack_relu_config(ZERO_RELU))
CXX(fmax(A(0), 0), llk_pack_relu_config(ReluConfig::zero()))
CXX(A(0), pack_relu_config(ReluConfig::zero()); pack_relu_config(ReluConfig::none()))
CXX(A(0) > 2 ? A(0) : 0, pack_relu_config(ReluConfig::min_threshold(BITS_OF_TWO >> 16)))
CXX(fmin(fmax(A(0), 0), 2), pack_relu_config(ReluConfig::max_threshold(BITS_OF_TWO >> 16)))
CXX(fmin(fmax(A(0), 0), 2), pack_relu_config(ReluConfig::from_packed(BITS_OF_TWO | MAX_THRESHOLD_RELU)))

ALL(TILIZED(1), BETWEEN_CYCLES(tilize_init(TWO_TILES); tilize_block(TWO_TILES); tilize_uninit(CB_A, CB_THREE_PAGES)); reload(1))
ALL(TILIZED(1), BETWEEN_CYCLES(spoil(TTK_SRCA); tilize_init_short_with_dt(CB_BFP8, TWO_TILES); tilize_block(TWO_TILES);
                               spoil(TTK_SRCA); tilize_uninit_with_dt(CB_BFP8, CB_A, CB_THREE_PAGES)); reload(1))
ONLY_C(TILIZED(65), BETWEEN_CYCLES(tilize_init(TWO_TILES); tilize_block_at(TWO_TILES, 2, 1); tilize_uninit(CB_A, CB_THREE_PAGES)); reload(2))
CXX(TILIZED(65), BETWEEN_CYCLES(fast_tilize_init(TWO_TILES); fast_tilize_block(TWO_TILES, 2, 1);
                                fast_tilize_uninit(CB_A, CB_THREE_PAGES)); reload(2))
CXX(TILIZED(1), spoil_sources(); TILIZES_AFTER(fast_tilize_init_with_dt))
SECOND(TILIZED(1), TILIZES_AFTER(fast_tilize_init_skip_remap))
SECOND(TILIZED(1), spoil_sources(); TILIZES_AFTER(fast_tilize_init_with_dt_skip_remap))

ALL(UNTILIZED(0, 1), BETWEEN_CYCLES(untilize_init(CB_A); untilize_block(TWO_TILES); untilize_uninit(CB_A)); reload(1))
ONLY_C(UNTILIZED(0, 1), add(); BETWEEN_CYCLES(pack_untilize_init(2, 2, CB_A, CB_THREE_PAGES);
  pack_untilize_block(2, 2, CB_A, 1, CB_THREE_PAGES, 0); pack_untilize_uninit(CB_THREE_PAGES)); reload(1))
ONLY_C(UNTILIZED(0, 1), ON_PACKER(pack_untilize_dest_init(2, 2, CB_THREE_PAGES);
  pack_untilize_dest(2, 2, CB_THREE_PAGES, 1, 0, 16, 4); pack_untilize_uninit(CB_THREE_PAGES)); reload(1))
CXX(UNTILIZED(0, 1), UNTILIZES_AFTER(pack_untilize_init))
SECOND(UNTILIZED(0, 1), UNTILIZES_AFTER(pack_untilize_init_skip_remap))
SECOND(UNTILIZED(0, 1), UNTILIZES_AFTER(fast_untilize_init_skip_remap))
SECOND(UNTILIZED(1, 1), add(); BETWEEN_CYCLES(fast_untilize_init<2>(CB_A, CB_THREE_PAGES);
       fast_untilize_block<2>(CB_A, CB_THREE_PAGES, 1); fast_untilize_uninit<2>(CB_THREE_PAGES)); reload(1))
CXX(UNTILIZED(1, 1), ON_PACKER(llk_pack_untilize_init<2>(CB_THREE_PAGES);
    pack_untilize_dest<2, 2, false, false, 32, 1>(CB_THREE_PAGES); pack_untilize_uninit(CB_THREE_PAGES)); reload(1))
FIRST(UNTILIZED(2, 1), ON_PACKER(pack_untilize_dest_init<2>(CB_THREE_PAGES);
      pack_untilize_dest<2>(CB_THREE_PAGES, 1, 0, 16, 4, 2); pack_untilize_uninit(CB_THREE_PAGES)); reload(1))
SECOND(UNTILIZED(2, 1), ON_PACKER(pack_untilize_dest_init<2>(CB_THREE_PAGES);
       pack_untilize_dest<2>(CB_THREE_PAGES, 1, 0, 2); pack_init(CB_OUT)); reload(1))
