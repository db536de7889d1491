// Decodes the arguments that describe a tensor's layout:
//     config, [page size], and if it is sharded: rank, banks, tensor shape, shard shape, bank coordinates
// A field whose Runtime bit is set in config is among the common runtime arguments instead.
//
// Only newer releases of tt-metal have the page size word. A job's {"accessor": ...} leaves it out and tells the
// builder the page size, which serves kernels of both ages. For words from such a release, define
// TTGRID_ACCESSOR_PAGE_WORD=1.
#pragma once
#include <tuple>

#include <api/compile_time_args.h>
#include <ttgrid_cxx/runtime_args.h>

#ifndef TTGRID_ACCESSOR_PAGE_WORD
#define TTGRID_ACCESSOR_PAGE_WORD 0
#endif

namespace tensor_accessor
{
constexpr size_t UNKNOWN = static_cast<size_t>(-1), MAX_RANK = 8;
}

namespace ttgrid
{
constexpr uint32_t no_accessor = UINT32_MAX;

// A bit of the bank count: each bank holds a run of shards. Without it the banks take turns.
constexpr uint32_t contiguous_shards = 1U << 31;

// The page size that the job gave with the accessor at this position.
constexpr uint32_t given_page_bytes(uint32_t position)
{
#define TTGRID_MATCH_ACCESSOR(at, bytes) position == at ? bytes:
    return TTGRID_FOR_EACH_ACCESSOR(TTGRID_MATCH_ACCESSOR) no_accessor;
}

template <bool present, uint32_t position>
constexpr uint32_t compile_time_arg_if()
{
    if constexpr (present)
        return get_ct_arg<position>();
    else
        return 0;
}

// A sharded tensor's fields in their order, each as its Runtime bit of config.
struct accessor_field {
    static constexpr uint32_t rank = 4, banks = 8, tensor_shape = 16, shard_shape = 32, coordinates = 64, end = 128;

    // The words that come before `field` in a list of arguments that holds the fields `listed`.
    TTGRID_INLINE static constexpr uint32_t words_before(uint32_t field, uint32_t listed, uint32_t dims = 0,
                                                         uint32_t cores = 0)
    {
        const uint32_t earlier = listed & (field - 1);
        return !!(earlier & rank) + !!(earlier & banks) +
               (!!(earlier & tensor_shape) + !!(earlier & shard_shape)) * dims +
               !!(earlier & coordinates) * ((cores + 1) / 2);
    }
};
} // namespace ttgrid

template <size_t first, size_t first_common = tensor_accessor::UNKNOWN>
struct TensorAccessorArgs {
    using field = ttgrid::accessor_field;

    static constexpr uint32_t config = get_ct_arg<first>();
    static constexpr bool is_sharded = config & 1, is_dram = config & 2;
    static constexpr bool rank_is_crta = config & field::rank, num_banks_is_crta = config & field::banks;
    static constexpr bool tensor_shape_is_crta = config & field::tensor_shape;
    static constexpr bool shard_shape_is_crta = config & field::shard_shape;
    static constexpr bool bank_coords_is_crta = config & field::coordinates, page_size_is_crta = config & 128;
    static_assert(config < 256, "this compile-time argument is not the start of a tensor's accessor arguments");
    static_assert(!is_sharded || !rank_is_crta || (tensor_shape_is_crta && shard_shape_is_crta),
                  "a runtime rank needs both shapes at run time");
    static_assert(!is_sharded || !num_banks_is_crta || bank_coords_is_crta,
                  "a runtime bank count needs the coordinates at run time");

    static constexpr bool from_job = ttgrid::given_page_bytes(first) != ttgrid::no_accessor;
    static constexpr bool has_page_word = TTGRID_ACCESSOR_PAGE_WORD && !from_job && !page_size_is_crta;
    static constexpr bool knows_page_size = from_job || has_page_word || page_size_is_crta || TTGRID_UNKNOWN_PAGE_BYTES;
    static constexpr uint32_t AlignedPageSize = from_job ? ttgrid::given_page_bytes(first)
                                                : has_page_word
                                                    ? ttgrid::compile_time_arg_if<has_page_word, first + 1>()
                                                    : TTGRID_UNKNOWN_PAGE_BYTES;

    // The fields among the compile-time arguments, and those among the common ones.
    static constexpr uint32_t fixed = is_sharded ? ~config : 0, common = is_sharded ? config : 0;

    static constexpr uint32_t RankCTAOffset = first + 1 + has_page_word;
    static constexpr uint32_t NumBanksCTAOffset = RankCTAOffset + field::words_before(field::banks, fixed);
    static constexpr uint32_t TensorShapeCTAOffset = RankCTAOffset + field::words_before(field::tensor_shape, fixed);
    static constexpr uint32_t RankCT = ttgrid::compile_time_arg_if<(is_sharded && !rank_is_crta), RankCTAOffset>();
    static constexpr uint32_t NumBanksRawCT =
        ttgrid::compile_time_arg_if<(is_sharded && !num_banks_is_crta), NumBanksCTAOffset>();
    static constexpr uint32_t NumBanksCT = NumBanksRawCT & ~ttgrid::contiguous_shards;
    static constexpr bool is_shard_contiguous = NumBanksRawCT & ttgrid::contiguous_shards;
    static constexpr uint32_t ShardShapeCTAOffset =
        RankCTAOffset + field::words_before(field::shard_shape, fixed, RankCT);
    static constexpr uint32_t BankCoordsCTAOffset =
        RankCTAOffset + field::words_before(field::coordinates, fixed, RankCT);
    static constexpr uint32_t NumArgsCT =
        1 + has_page_word + field::words_before(field::end, fixed, RankCT, NumBanksCT);
    static_assert(!is_sharded || first + NumArgsCT <= kernel_compile_time_args.size(),
                  "the compile-time arguments end inside a sharded tensor's accessor arguments");

    uint32_t common_offset = 0;

    constexpr TensorAccessorArgs() = default;
    constexpr explicit TensorAccessorArgs(uint32_t offset) : common_offset(offset) {}

    static constexpr uint32_t num_compile_time_args() { return NumArgsCT; }
    static constexpr uint32_t next_compile_time_args_offset() { return first + NumArgsCT; }

    TTGRID_INLINE constexpr uint32_t get_aligned_page_size() const
    {
        static_assert(knows_page_size, "these accessor arguments have no page size: pass one to TensorAccessor, give "
                                       "them as {\"accessor\": TENSOR}, or define TTGRID_ACCESSOR_PAGE_WORD=1");
        return page_size_is_crta ? ttk_arg(true, crta_offset()) : AlignedPageSize;
    }

    TTGRID_INLINE constexpr uint32_t get_rank() const
    {
        return is_sharded && rank_is_crta ? ttk_arg(true, rank_crta_offset()) : RankCT;
    }

    TTGRID_INLINE constexpr uint32_t get_num_banks() const { return banks_word() & ~ttgrid::contiguous_shards; }
    TTGRID_INLINE constexpr bool resolve_shard_contiguous() const { return banks_word() & ttgrid::contiguous_shards; }

    // clang-format off
    constexpr uint32_t crta_offset() const { return first_common == tensor_accessor::UNKNOWN ? common_offset : first_common; }
    constexpr uint32_t rank_crta_offset() const { return crta_offset() + page_size_is_crta; }
    // clang-format on

    constexpr uint32_t num_banks_crta_offset() const
    {
        return rank_crta_offset() + field::words_before(field::banks, common);
    }

    constexpr uint32_t tensor_shape_crta_offset() const
    {
        return rank_crta_offset() + field::words_before(field::tensor_shape, common);
    }

    TTGRID_INLINE constexpr uint32_t shard_shape_crta_offset() const
    {
        return rank_crta_offset() + field::words_before(field::shard_shape, common, get_rank());
    }

    TTGRID_INLINE constexpr uint32_t bank_coords_crta_offset() const
    {
        return rank_crta_offset() + field::words_before(field::coordinates, common, get_rank());
    }

    TTGRID_INLINE constexpr uint32_t next_common_runtime_args_offset() const
    {
        return rank_crta_offset() + field::words_before(field::end, common, get_rank(), get_num_banks());
    }

    TTGRID_INLINE constexpr uint32_t num_common_runtime_args() const
    {
        return next_common_runtime_args_offset() - crta_offset();
    }

private:
    TTGRID_INLINE constexpr uint32_t banks_word() const
    {
        return is_sharded && num_banks_is_crta ? ttk_arg(true, num_banks_crta_offset()) : NumBanksRawCT;
    }
};

namespace ttgrid
{
// Where the accessor after `skipped` others starts.
template <uint32_t skipped, uint32_t first>
constexpr uint32_t accessor_position()
{
    if constexpr (skipped == 0)
        return first;
    else
        return accessor_position<skipped - 1, TensorAccessorArgs<first>::next_compile_time_args_offset()>();
}

template <uint32_t first, size_t... index>
constexpr auto accessor_args_tuple(std::index_sequence<index...>)
{
    return std::make_tuple(TensorAccessorArgs<accessor_position<index, first>()>()...);
}
} // namespace ttgrid

template <uint32_t count, uint32_t first>
constexpr auto make_tensor_accessor_args_tuple()
{
    return ttgrid::accessor_args_tuple<first>(std::make_index_sequence<count>());
}

namespace tensor_accessor
{
// What tensor::NAME is: where its accessor arguments start, and the byte offset of its address among the common ones.
template <uint32_t first, uint32_t address_offset>
struct TensorBindingToken {
    using args_t = TensorAccessorArgs<first, address_offset / 4 + 1>;
    static constexpr args_t args{};
    static constexpr uint32_t addr_crta_offset = address_offset;
};

// What get_token_if_present's null points to, so that the branch which is not taken compiles.
struct NullTensorBindingToken {
    NullTensorBindingToken() = delete;
    NullTensorBindingToken(const NullTensorBindingToken &) = delete;
};
} // namespace tensor_accessor

namespace ttgrid
{
template <class Result>
[[noreturn]] TTGRID_INLINE Result unbound_tensor()
{
    ttk_assert_failed("get_token_if_present found the tensor");
}
} // namespace ttgrid
