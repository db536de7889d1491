// Ranges of a tensor's pages, for loops.
#pragma once
#include <internal/dataflow/dataflow_api_addrgen.h>

namespace tensor_accessor
{
class Page
{
    uint64_t address;
    uint32_t id, shard, place;

public:
    constexpr Page(uint64_t noc_address, uint32_t page, uint32_t in = 0, uint32_t at = 0)
        : address(noc_address), id(page), shard(in), place(at)
    {
    }

    constexpr uint64_t noc_addr() const { return address; }
    constexpr uint32_t page_id() const { return id; }

    // Only for the pages of a shard.
    constexpr uint32_t shard_id() const { return shard; }
    constexpr uint32_t page_in_shard() const { return place; }
};

// Positions are page ids, or with a shard the places in it. Places that overhang the tensor are skipped.
template <class Accessor>
class Pages
{
    static constexpr uint32_t whole_tensor = UINT32_MAX;
    const Accessor *accessor;
    uint32_t first, last, shard;
    uint8_t noc;

    TTGRID_INLINE uint32_t page_at(uint32_t position) const
    {
        if constexpr (!Accessor::DSpec::is_interleaved)
            if (shard != whole_tensor)
                return accessor->dspec().page_in_shard(shard, position);
        return position;
    }

public:
    class iterator
    {
        Pages range;
        uint32_t position;
        mutable Page page{0, 0};

    public:
        TTGRID_INLINE iterator(Pages pages, uint32_t start) : range(pages), position(start) { *this += 0; }

        TTGRID_INLINE iterator &operator+=(ptrdiff_t steps)
        {
            for (position += steps; position < range.last && page_id() == UINT32_MAX;)
                position++;
            position = position < range.last ? position : range.last;
            return *this;
        }

        TTGRID_INLINE const Page &operator*() const
        {
            return page = Page(range.accessor->get_noc_addr(page_id(), 0, range.noc), page_id(), range.shard, position);
        }

        // clang-format off
        TTGRID_INLINE uint32_t page_id() const { return range.page_at(position); }
        TTGRID_INLINE const Page *operator->() const { return &**this; }
        TTGRID_INLINE Page operator[](ptrdiff_t steps) const { return *(*this + steps); }
        TTGRID_INLINE iterator operator+(ptrdiff_t steps) const { return iterator(*this) += steps; }
        TTGRID_INLINE iterator &operator++() { return *this += 1; }
        TTGRID_INLINE iterator operator++(int) { return std::exchange(*this, *this + 1); }
        constexpr bool operator==(const iterator &other) const { return position == other.position; }
        constexpr bool operator!=(const iterator &other) const { return position != other.position; }
        constexpr bool operator<(const iterator &other) const { return position < other.position; }
        constexpr bool operator<=(const iterator &other) const { return position <= other.position; }
        constexpr bool operator>(const iterator &other) const { return position > other.position; }
        constexpr bool operator>=(const iterator &other) const { return position >= other.position; }
        // clang-format on
    };

    constexpr Pages(const Accessor &tensor, uint32_t start, uint32_t end, uint8_t noc_id, uint32_t in = whole_tensor)
        : accessor(&tensor), first(start), last(end), shard(in), noc(noc_id)
    {
    }

    TTGRID_INLINE iterator begin() const { return {*this, first}; }
    TTGRID_INLINE iterator end() const { return {*this, last}; }
    TTGRID_INLINE iterator cbegin() const { return begin(); }
    TTGRID_INLINE iterator cend() const { return end(); }
};
} // namespace tensor_accessor

namespace ttgrid
{
// A range of shards, each a range of pages. It is its own iterator.
template <class Accessor>
struct EachShard {
    const Accessor *accessor;
    uint32_t shard, count;
    uint8_t noc;

    constexpr EachShard begin() const { return *this; }
    constexpr EachShard end() const { return {accessor, count, count, noc}; }
    constexpr EachShard &operator++() { return shard++, *this; }
    constexpr bool operator!=(const EachShard &other) const { return shard != other.shard; }
    TTGRID_INLINE auto operator*() const { return accessor->shard_pages(shard, 0, 0, noc); }
};
} // namespace ttgrid
