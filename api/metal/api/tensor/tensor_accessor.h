// TensorAccessor: the NoC address of any page of an interleaved or sharded tensor.
#pragma once
#include <api/tensor/page.h>
#include <api/tensor/tensor_accessor_args.h>

namespace ttgrid
{
TTGRID_INLINE bool is_this_core(uint64_t noc_address, uint8_t noc)
{
    return (noc_address & ~NOC_LOCAL_ADDR_MASK) == get_noc_addr(0, noc);
}

struct Shape {
    uint32_t extents[tensor_accessor::MAX_RANK] = {}, rank = 0;

    constexpr uint32_t operator[](size_t axis) const { return extents[axis]; }
    constexpr size_t size() const { return rank; }

    // The product of the extents from this axis on.
    constexpr uint32_t volume(uint32_t axis = 0) const
    {
        uint32_t product = 1;
        for (; axis < rank; axis++)
            product *= extents[axis];
        return product;
    }

    constexpr Shape strides() const
    {
        Shape result{{}, rank};
        for (uint32_t axis = 0; axis < rank; axis++)
            result.extents[axis] = volume(axis + 1);
        return result;
    }

    template <class Coordinates>
    constexpr uint32_t flatten(const Coordinates &coordinates) const
    {
        uint32_t index = 0;
        for (uint32_t axis = 0; axis < rank; axis++)
            index = index * extents[axis] + coordinates[axis];
        return index;
    }

    constexpr Shape unflatten(uint32_t index) const
    {
        Shape coordinates{{}, rank};
        for (uint32_t axis = rank; axis-- > 0; index /= extents[axis])
            coordinates.extents[axis] = axis ? index % extents[axis] : index;
        return coordinates;
    }
};

// How a sharded tensor's pages are dealt to its banks. Shapes count pages.
class Shards
{
    Shape tensor, shard, grid;
    uint32_t banks;
    bool contiguous;
    const uint32_t *coordinates;

    template <bool common>
    TTGRID_INLINE static const uint32_t *words(uint32_t compile_time_index, uint32_t common_index)
    {
        if constexpr (common)
            return l1_pointer<uint32_t>(get_common_arg_addr(common_index));
        else
            return kernel_compile_time_args.data() + compile_time_index;
    }

public:
    template <class Args>
    TTGRID_INLINE explicit Shards(const Args &args)
        : banks(args.get_num_banks()), contiguous(args.resolve_shard_contiguous()),
          coordinates(words<Args::bank_coords_is_crta>(Args::BankCoordsCTAOffset, args.bank_coords_crta_offset()))
    {
        auto whole = words<Args::tensor_shape_is_crta>(Args::TensorShapeCTAOffset, args.tensor_shape_crta_offset());
        auto part = words<Args::shard_shape_is_crta>(Args::ShardShapeCTAOffset, args.shard_shape_crta_offset());
        tensor.rank = shard.rank = grid.rank = args.get_rank();
        if (tensor.rank == 0 || tensor.rank > tensor_accessor::MAX_RANK || banks == 0)
            ttk_assert_failed("a sharded tensor's accessor arguments give a rank from 1 to 8, and a bank count");
        for (uint32_t axis = 0; axis < tensor.rank; axis++) {
            tensor.extents[axis] = whole[axis];
            shard.extents[axis] = part[axis];
            grid.extents[axis] = (whole[axis] + part[axis] - 1) / part[axis];
        }
    }

    // clang-format off
    constexpr uint32_t rank() const { return tensor.rank; }
    constexpr uint32_t num_banks() const { return banks; }
    constexpr uint32_t num_shards() const { return grid.volume(); }
    constexpr uint32_t tensor_volume() const { return tensor.volume(); }
    constexpr uint32_t shard_volume() const { return shard.volume(); }
    constexpr const Shape &tensor_shape() const { return tensor; }
    constexpr const Shape &shard_shape() const { return shard; }
    constexpr const Shape &shard_grid() const { return grid; }
    constexpr Shape tensor_strides() const { return tensor.strides(); }
    constexpr Shape shard_strides() const { return shard.strides(); }
    constexpr Shape shard_grid_strides() const { return grid.strides(); }
    const uint16_t *packed_xy_coords() const { return reinterpret_cast<const uint16_t *>(coordinates); }
    constexpr ttk_shards for_worker(bool dram) const { return {dram, rank(), banks | contiguous * contiguous_shards, tensor.extents, shard.extents, coordinates}; }
    // clang-format on

    // UINT32_MAX where the shard overhangs the tensor.
    constexpr uint32_t page_in_shard(uint32_t shard_id, uint32_t place) const
    {
        Shape at = shard.unflatten(place), corner = grid.unflatten(shard_id);
        for (uint32_t axis = 0; axis < rank(); axis++)
            if ((at.extents[axis] += corner[axis] * shard[axis]) >= tensor[axis])
                return UINT32_MAX;
        return tensor.flatten(at);
    }

    struct PageMapping {
        uint32_t bank_id, bank_page_offset;
    };

    constexpr PageMapping locate(uint32_t page) const
    {
        Shape within = tensor.unflatten(page), corner = within;
        for (uint32_t axis = 0; axis < rank(); axis++) {
            corner.extents[axis] /= shard[axis];
            within.extents[axis] %= shard[axis];
        }
        const uint32_t shard_id = grid.flatten(corner);
        const uint32_t place = contiguous ? shard_id % (num_shards() / banks) : shard_id / banks;
        return {bank_of(shard_id), place * shard_volume() + shard.flatten(within)};
    }

    constexpr uint32_t bank_of(uint32_t shard_id) const
    {
        return contiguous ? shard_id / (num_shards() / banks) : shard_id % banks;
    }
};

template <class Coordinates>
using if_coordinates = decltype(void(std::declval<const Coordinates &>()[0]));
} // namespace ttgrid

namespace tensor_accessor
{
template <bool interleaved, bool dram>
struct DistributionSpec {
    static constexpr bool is_interleaved = interleaved, is_dram = dram;
};

// An interleaved tensor has no shape to know.
template <bool dram>
struct DistributionSpec<true, dram> {
    static constexpr bool is_interleaved = true, is_dram = dram, tensor_shape_static = false;
};

template <class Args>
using dspec_of = DistributionSpec<!Args::is_sharded, Args::is_dram>;
} // namespace tensor_accessor

namespace ttgrid
{
template <bool dram>
struct InterleavedTensor : InterleavedAddrGen<dram> {
    template <class Args>
    constexpr InterleavedTensor(const Args &, uint32_t base, uint32_t page_bytes)
        : InterleavedAddrGen<dram>{base, page_bytes}
    {
    }
};

template <bool dram>
struct ShardedTensor {
    static constexpr bool is_dram = dram;
    using PageMapping = Shards::PageMapping;
    Shards shards;
    uint32_t bank_base_address, page_size;

    template <class Args>
    TTGRID_INLINE ShardedTensor(const Args &args, uint32_t base, uint32_t page_bytes)
        : shards(args), bank_base_address(base), page_size(page_bytes)
    {
    }

    constexpr const Shards &dspec() const { return shards; }
    constexpr PageMapping get_bank_and_offset(uint32_t page) const { return shards.locate(page); }

    template <class Coordinates, class = if_coordinates<Coordinates>>
    constexpr PageMapping get_bank_and_offset(const Coordinates &page) const
    {
        return shards.locate(shards.tensor_shape().flatten(page));
    }

    TTGRID_INLINE uint64_t get_noc_addr(uint32_t page, uint32_t offset = 0, uint8_t noc = noc_index) const
    {
        const ttk_shards layout = shards.for_worker(dram);
        return ttk_sharded_page(&layout, bank_base_address, page_size, page, noc) + offset;
    }

    template <class Coordinates, class = if_coordinates<Coordinates>>
    TTGRID_INLINE uint64_t get_noc_addr(const Coordinates &page, uint32_t offset = 0, uint8_t noc = noc_index) const
    {
        return get_noc_addr(shards.tensor_shape().flatten(page), offset, noc);
    }

    TTGRID_INLINE uint64_t get_shard_noc_addr(uint32_t shard, uint32_t offset = 0, uint8_t noc = noc_index) const
    {
        if (shard >= shards.num_shards())
            ttk_assert_failed("shard_id < dspec().num_shards()");
        return get_noc_addr(shards.page_in_shard(shard, 0), offset, noc);
    }

    template <class Coordinates, class = if_coordinates<Coordinates>>
    TTGRID_INLINE uint64_t get_shard_noc_addr(const Coordinates &shard, uint32_t offset = 0,
                                              uint8_t noc = noc_index) const
    {
        return get_shard_noc_addr(shards.shard_grid().flatten(shard), offset, noc);
    }

    TTGRID_INLINE bool is_local_addr(uint64_t address, uint8_t noc = noc_index) const
    {
        return is_this_core(address, noc);
    }

    TTGRID_INLINE bool is_local_bank(uint32_t x, uint32_t y, uint8_t noc = noc_index) const
    {
        return is_this_core(NOC_XY_ADDR(x, y, 0), noc);
    }

    TTGRID_INLINE bool is_local_page(uint32_t page, uint8_t noc = noc_index) const
    {
        return is_this_core(get_noc_addr(page, 0, noc), noc);
    }

    TTGRID_INLINE bool is_local_shard(uint32_t shard, uint8_t noc = noc_index) const
    {
        uint16_t xy = shards.packed_xy_coords()[shards.bank_of(shard)];
        return !dram && is_local_bank(xy >> 8, xy & 0xFF, noc);
    }
};
} // namespace ttgrid

template <class DSpecT>
struct TensorAccessor : std::conditional_t<DSpecT::is_interleaved, ttgrid::InterleavedTensor<DSpecT::is_dram>,
                                           ttgrid::ShardedTensor<DSpecT::is_dram>> {
    using DSpec = DSpecT;
    using Layout = std::conditional_t<DSpec::is_interleaved, ttgrid::InterleavedTensor<DSpec::is_dram>,
                                      ttgrid::ShardedTensor<DSpec::is_dram>>;

    template <size_t first, size_t common>
    TTGRID_INLINE TensorAccessor(const TensorAccessorArgs<first, common> &args, uint32_t base, uint32_t page_bytes)
        : Layout(args, base, page_bytes)
    {
    }

    template <size_t first, size_t common>
    TTGRID_INLINE TensorAccessor(const TensorAccessorArgs<first, common> &args, uint32_t base)
        : Layout(args, base, args.get_aligned_page_size())
    {
    }

    template <uint32_t first, uint32_t address_offset>
    TTGRID_INLINE TensorAccessor(tensor_accessor::TensorBindingToken<first, address_offset> token)
        : TensorAccessor(token.args, get_common_arg_val<uint32_t>(address_offset / 4))
    {
    }

    TTGRID_INLINE explicit TensorAccessor(const tensor_accessor::NullTensorBindingToken &)
        : Layout(ttgrid::unbound_tensor<Layout>())
    {
    }

    constexpr uint32_t get_aligned_page_size() const { return this->page_size; }
    constexpr uint32_t get_bank_base_address() const { return this->bank_base_address; }

    // An end of 0 means the last page of a sharded tensor, or of the shard.
    TTGRID_INLINE auto pages(uint32_t start = 0, uint32_t end = 0, uint8_t noc = noc_index) const
    {
        if constexpr (!DSpec::is_interleaved)
            end = end ? end : this->dspec().tensor_volume();
        return tensor_accessor::Pages<TensorAccessor>(*this, start, end, noc);
    }

    TTGRID_INLINE auto shard_pages(uint32_t shard, uint32_t start = 0, uint32_t end = 0, uint8_t noc = noc_index) const
    {
        return tensor_accessor::Pages<TensorAccessor>(*this, start, end ? end : this->dspec().shard_volume(), noc,
                                                      shard);
    }

    // These share the work between a kernel's threads, and Wormhole and Blackhole give it one. The arguments are
    // ([noc]) for a sharded tensor, and (count, [noc]) for an interleaved one.
    template <class... Numbers>
    TTGRID_INLINE auto strided_pages(Numbers... numbers) const
    {
        if constexpr (DSpec::is_interleaved)
            return pages(0, numbers...);
        else
            return pages(0, 0, numbers...);
    }

    TTGRID_INLINE auto strided_shard_pages(uint8_t noc = noc_index) const
    {
        // As in tt-metal, this falls short of the number of shards where they overhang the tensor by much.
        const uint32_t volume = this->dspec().shard_volume();
        return ttgrid::EachShard<TensorAccessor>{this, 0, (this->dspec().tensor_volume() + volume - 1) / volume, noc};
    }
};

template <size_t first, size_t common, class... Numbers>
TensorAccessor(const TensorAccessorArgs<first, common> &, Numbers...)
    -> TensorAccessor<tensor_accessor::dspec_of<TensorAccessorArgs<first, common>>>;

template <uint32_t first, uint32_t address_offset>
TensorAccessor(tensor_accessor::TensorBindingToken<first, address_offset>)
    -> TensorAccessor<tensor_accessor::dspec_of<TensorAccessorArgs<first>>>;

TensorAccessor(const tensor_accessor::NullTensorBindingToken &)
    ->TensorAccessor<tensor_accessor::DistributionSpec<false, false>>;

// Several tensors at once. Their addresses are consecutive runtime arguments.

template <class... Args>
TTGRID_INLINE auto make_tensor_accessor_tuple(const std::tuple<Args...> &, uint32_t address_arg)
{
    return std::tuple<decltype(TensorAccessor(Args(), 0))...>{{Args(), get_arg_val<uint32_t>(address_arg++)}...};
}

template <class... Args>
TTGRID_INLINE auto make_tensor_accessor_tuple(const std::tuple<Args...> &, uint32_t address_arg, uint32_t page_size_arg)
{
    return std::tuple<decltype(TensorAccessor(Args(), 0))...>{
        {Args(), get_arg_val<uint32_t>(address_arg++), kernel_compile_time_args[page_size_arg++]}...};
}

template <class... Tokens>
TTGRID_INLINE auto make_tensor_accessors(const std::tuple<Tokens...> &)
{
    return std::make_tuple(TensorAccessor(Tokens())...);
}

// Any accessor behind one type, so that they can be put in an array.
class AbstractTensorAccessorWrapper
{
    const void *accessor = nullptr;
    uint64_t (*locate)(const void *, uint32_t, uint32_t, uint8_t) = nullptr;

public:
    AbstractTensorAccessorWrapper() = default;

    template <class Accessor>
    AbstractTensorAccessorWrapper(const Accessor &tensor)
        : accessor(&tensor), locate([](const void *erased, uint32_t page, uint32_t offset, uint8_t noc) {
              return static_cast<const Accessor *>(erased)->get_noc_addr(page, offset, noc);
          })
    {
    }

    TTGRID_INLINE uint64_t get_noc_addr(uint32_t page, uint32_t offset = 0, uint8_t noc = noc_index) const
    {
        return locate(accessor, page, offset, noc);
    }
};

template <class... Accessors>
TTGRID_INLINE auto make_abstract_tensor_accessor_wrappers(const std::tuple<Accessors...> &accessors)
{
    using Wrappers = std::array<AbstractTensorAccessorWrapper, sizeof...(Accessors)>;
    return std::apply([](const auto &...each) { return Wrappers{AbstractTensorAccessorWrapper(each)...}; }, accessors);
}

template <class Accessor>
struct PageView {
    const Accessor &accessor;
    constexpr explicit PageView(const Accessor &tensor) : accessor(tensor) {}

    TTGRID_INLINE uint64_t get_noc_addr(uint32_t page, uint32_t offset, uint8_t noc) const
    {
        return accessor.get_noc_addr(page, offset, noc);
    }
};

template <class Accessor>
struct ShardView {
    const Accessor &accessor;
    constexpr explicit ShardView(const Accessor &tensor) : accessor(tensor) {}

    TTGRID_INLINE bool is_local_shard(uint32_t shard, uint8_t noc) const { return accessor.is_local_shard(shard, noc); }

    TTGRID_INLINE uint64_t get_noc_addr(uint32_t shard, uint32_t offset, uint8_t noc) const
    {
        return accessor.get_shard_noc_addr(shard, offset, noc);
    }
};
