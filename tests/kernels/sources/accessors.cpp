#include "api/tensor/tensor_accessor.h"
#include "fixture.h"

template <class Generator>
__attribute__((noinline)) static void finds_every_page(const Generator &generator)
{
    for (uint32_t page = 0; page < pages; page++) {
        noc_async_read_tile(page, generator, local);
        noc_async_read(get_noc_addr(page, generator, 64), local + page_bytes, 64);
        noc_async_read_barrier();
        ASSERT(holds(local, page * page_words, page_words) && holds(local + page_bytes, page * page_words + 16, 16));
    }
}

static void older_generators()
{
    finds_every_page(InterleavedAddrGen<true>{.bank_base_address = dram_base, .page_size = page_bytes});
    finds_every_page(InterleavedAddrGenFast<false>{l1_base, page_bytes, DataFormat::UInt32});
    finds_every_page(InterleavedPow2AddrGenFast<true>{.bank_base_address = dram_base, .log_base_2_of_page_size = 12});

    const uint64_t second_round = InterleavedAddrGen<true>{dram_base, page_bytes}.get_noc_addr(NUM_DRAM_BANKS + 1);
    ASSERT(second_round == get_noc_addr_from_bank_id<true>(1, dram_base + page_bytes));
    ASSERT(second_round ==
           get_noc_addr_helper(dram_bank_to_noc_xy[noc_index][1], bank_to_dram_offset[1] + dram_base + page_bytes));
    ASSERT(get_noc_addr_from_bank_id<false>(3, 0) ==
           get_noc_addr_helper(l1_bank_to_noc_xy[0][3], bank_to_l1_offset[3]));
    ASSERT(second_round == (get_interleaved_addr_gen<true, true>(dram_base, 12).get_noc_addr(NUM_DRAM_BANKS + 1)));
    ASSERT(second_round == (get_interleaved_addr_gen<true, page_bytes>(dram_base).get_noc_addr(NUM_DRAM_BANKS + 1)));
    static_assert(InterleavedAddrGen<true>{0, 1}.aligned_page_size == NOC_DRAM_READ_ALIGNMENT_BYTES);
    ASSERT(MUL_WITH_TILE_SIZE(uint(DataFormat::Bfp8_b), 2) == 2176 &&
           MUL_WITH_TILE_SIZE(uint(DataFormat::Bfp4_b), 1) == 576);
    ASSERT(MUL_WITH_TILE_SIZE<32>(uint(DataFormat::Bfp8_b), 1) == 48);
    ASSERT(second_round == get_dram_noc_addr(NUM_DRAM_BANKS + 1, page_bytes - 8, dram_base));
    ASSERT(get_dram_noc_addr(1, page_bytes, dram_base + 64, -64) == second_round - page_bytes);

    using namespace interleaved_addr_gen;
    const uint32_t round = get_bank_offset_index<false>(8 + core), bank = get_bank_index<false>(8 + core, round);
    ASSERT(round == 2 && bank == core && get_allocator_alignment<false>() == 1 << LOG_BASE_2_OF_L1_ALIGNMENT);
    const uint32_t address = get_bank_offset<false>(bank) + l1_base + round * page_bytes;
    ASSERT(get_l1_noc_addr(8 + core, page_bytes, l1_base) == get_noc_addr_helper(get_noc_xy<false>(bank), address));
}

template <class Interleaved, class Sharded>
static void ranges(const Interleaved &interleaved, const Sharded &sharded)
{
    const auto range = interleaved.strided_pages(3);
    auto first = range.cbegin(), second = first;
    ASSERT(second++ == first && second->page_id() == 1 && second->noc_addr() == interleaved.get_noc_addr(1));
    ASSERT(first < second && first <= second && second > first && second >= second && second + 2 == range.cend());
    ASSERT(!(second < first) && !(second <= first) && !(first > first) && !(first >= second) && !(first == second));
    ASSERT(sharded.strided_pages().begin() + pages == sharded.strided_pages().end());

    // tt-metal counts 15 pages in shards of 6 as three shards, so the fourth, with pages 13 and 14, is left out.
    uint32_t seen = 0;
    for (const auto &shard : sharded.strided_shard_pages()) {
        for (const auto &page : shard) {
            ASSERT(page.noc_addr() == sharded.get_shard_noc_addr(page.shard_id(), page.page_in_shard() * page_bytes));
            seen |= 1 << page.page_id();
        }
    }
    ASSERT(seen == (1 << 13) - 1);
}

template <class Accessor>
static void shards(const Accessor &tensor)
{
    const auto &spec = tensor.dspec();
    ASSERT(spec.rank() == 2 && spec.num_banks() == 4 && spec.tensor_volume() == pages && spec.shard_volume() == 6);
    ASSERT(spec.tensor_strides()[0] == 5 && spec.shard_strides()[0] == 3 && spec.shard_grid_strides()[0] == 2);
    ASSERT(tensor.get_bank_and_offset(9).bank_id == 1 && tensor.get_bank_and_offset(9).bank_page_offset == 4);
    ASSERT(tensor.get_noc_addr(std::array<uint32_t, 2>{1, 4}) == tensor.get_noc_addr(9));
    ASSERT(tensor.get_shard_noc_addr(std::array<uint32_t, 2>{row, column}) == get_noc_addr(sharded_base));
    ASSERT(tensor.is_local_shard(core) && !tensor.is_local_shard(peer) && tensor.is_local_page(13) == (core == 3));
    ASSERT(tensor.get_bank_and_offset(std::array<uint32_t, 2>{1, 4}).bank_page_offset == 4);
    ASSERT(ShardView(tensor).is_local_shard(core, noc_index) && !ShardView(tensor).is_local_shard(peer, noc_index));
    ASSERT(tensor.is_local_addr(get_noc_addr(local)) && !tensor.is_local_bank(peer_x, top + row));

    uint32_t seen = 0;
    for (const auto &page : tensor.shard_pages(1)) {
        ASSERT(page.noc_addr() == tensor.get_noc_addr(page.page_id()));
        seen |= 1 << page.page_id();
    }
    ASSERT(seen == (1 << 3 | 1 << 4 | 1 << 8 | 1 << 9));
    for (const auto &page : tensor.pages())
        seen ^= 1 << page.page_id();
    ASSERT(__builtin_popcount(seen) == pages - 4 && tensor.pages(2, 9).begin()[3].page_id() == 5);

    noc_async_read_shard(0, tensor, local);
    noc_async_read_barrier();
    ASSERT(holds(local + 3 * page_bytes, 5 * page_words, 3 * page_words));
}

template <class Interleaved, class Sharded>
static void writes(const Interleaved &interleaved, const Sharded &sharded)
{
    meet();
    count_into(local, 1000 * core, 6 * page_words);
    noc_async_write_tile(core, interleaved, local);
    noc_async_write_page(4 + core, interleaved, local, 64, 128);
    if (core == 1)
        noc_async_write_shard(0, sharded, local);
    noc_async_write_barrier();
    meet();
    noc_async_read_page(peer, interleaved, local);
    noc_async_read_page(4 + peer, interleaved, local + page_bytes);
    noc_async_read_page(7, sharded, local + 2 * page_bytes);
    noc_async_read_barrier();
    ASSERT(holds(local, 1000 * peer, page_words) && holds(local + 2 * page_bytes, 1000 + 5 * page_words, page_words));
    ASSERT(holds(local + page_bytes + 128, 1000 * peer, 16));
    ASSERT(holds(local + page_bytes + 192, (4 + peer) * page_words + 48, 16));
}

void kernel_main()
{
    static_assert(dram_args.is_dram && !dram_args.is_sharded && !l1_args.is_dram && sharded_args.is_sharded);
    static_assert(std::get<2>(make_tensor_accessor_args_tuple<3, 0>()).next_compile_time_args_offset() == 11);
    const auto dram = TensorAccessor(dram_args, dram_base, page_bytes);
    const auto sharded = TensorAccessor(sharded_args, sharded_base);
    const auto all = make_tensor_accessor_tuple(make_tensor_accessor_args_tuple<3, 0>(), 0);
    finds_every_page(dram);
    finds_every_page(std::get<1>(all));
    finds_every_page(sharded);
    ASSERT(make_abstract_tensor_accessor_wrappers(all)[2].get_noc_addr(9) == sharded.get_noc_addr(9));

    finds_every_page(std::get<0>(make_tensor_accessor_tuple(std::make_tuple(l1_args), 1, 12)));

    auto newer_args = TensorAccessorArgs<11, 3>();
    constexpr uint32_t next = newer_args.next_compile_time_args_offset();
    static_assert(next == 13 && newer_args.next_common_runtime_args_offset() == 3);
    finds_every_page(TensorAccessor(newer_args, dram_base));
    uint32_t first_common = 3;
    const auto runtime_args = TensorAccessorArgs<next>(first_common);
    ASSERT(runtime_args.num_common_runtime_args() == 8 && runtime_args.num_compile_time_args() == 2);
    finds_every_page(TensorAccessor(runtime_args, sharded_base));

    older_generators();
    shards(sharded);
    ranges(dram, sharded);
    ASSERT(dram.get_bank_base_address() == dram_base);
    TensorAccessorArgs<1> plain;
    ASSERT(plain.next_compile_time_args_offset() == 2 && plain.crta_offset() == 0);
    writes(dram, sharded);
    DPRINT << "through" << ENDL();
}
