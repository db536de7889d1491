#include "api/dataflow/circular_buffer.h"
#include "api/dataflow/endpoints.h"
#include "api/dataflow/noc.h"
#include "api/tensor/local_tensor_accessor.h"
#include "experimental/circular_buffer.h"
#include "experimental/noc_semaphore.h"
#include "fixture.h"

const Noc noc;
const UnicastEndpoint anywhere;
const CoreLocalMem<uint32_t> outbox(local + page_bytes);
const uint32_t inbox = local + 2 * page_bytes;

static void reads()
{
    const auto dram = TensorAccessor(tensor::dram);
    const auto sharded = std::get<0>(make_tensor_accessors(std::make_tuple(tensor::sharded)));
    const CircularBuffer buffer(0);
    noc.async_read(dram, buffer, 32, {.page_id = 1, .offset_bytes = 32}, {});
    noc.async_read(PageView(sharded), buffer, 32, {.page_id = 9}, {.offset_bytes = 32});
    noc.async_read(ShardView(sharded), buffer, 32, {.shard_id = 3}, {.offset_bytes = 64});
    noc.async_read(*sharded.pages(4).begin(), buffer, 32, {}, {.offset_bytes = 96});
    noc.async_read(AllocatorBank<AllocatorBankType::DRAM>(), buffer, 32, {.bank_id = 2, .addr = dram_base}, {128});
    noc.async_read(PrecomposedUnicastEndpoint(), anywhere, 32, {dram.get_noc_addr(3)}, {.addr = local + 160});
    noc.async_read_barrier();
    const uint32_t firsts[] = {page_words + 8, 9 * page_words, 13 * page_words,
                               4 * page_words, 2 * page_words, 3 * page_words};
    for (uint32_t i = 0; i < 6; i++)
        ASSERT(holds(local + 32 * i, firsts[i], 8));

    noc.set_async_read_state<NocOptions::TXN_ID, 32>(dram, 32, {.page_id = 5}, {.trid = 2});
    noc.async_read_with_state<NocOptions::TXN_ID, 32>(dram, buffer, 0, {.page_id = 5, .offset_bytes = 64}, {});
    noc.async_read<NocOptions::TXN_ID>(dram, buffer, 32, {.page_id = 6}, {32}, {.trid = 3});
    noc.async_read_barrier<NocOptions::TXN_ID>({.trid = 2});
    ASSERT(holds(local, 5 * page_words + 16, 8) && noc.is_read_trid_flushed(3) && holds(local + 32, 6 * page_words, 8));

    noc.async_write_zeros(buffer, 1056);
    noc.write_zeros_l1_barrier();
    meet();
    noc.async_write_zeros(dram, 1056, {.page_id = core}, buffer);
    noc.write_zeros_dram_barrier();
    noc.async_read(dram, outbox, 2048, {.page_id = core}, {});
    noc.async_full_barrier();
    ASSERT(outbox[0] == 0 && outbox[263] == 0 && outbox[264] == core * page_words + 264);

    const LocalTensorAccessor<uint32_t> shard(tensor::sharded);
    ASSERT(shard[1] == (10 * row + 3 * column) * page_words + 1 && shard.get_bank_base_address() == sharded_base);
    const auto lock = shard.scoped_lock(0, 2);
    ASSERT(LocalTensorAccessor<uint32_t>(sharded_base + 4).local_mem() == shard.local_mem() + 1);
}

// Each form writes the next 16 bytes to the peer.
static void writes()
{
    auto at = [](uint32_t offset) {
        return noc_traits_t<UnicastEndpoint>::dst_args_type{peer_x, top + row, inbox + offset};
    };
    count_into(outbox.get_address(), 100 * core, 32);
    noc.async_write(outbox, anywhere, 16, {}, at(0));
    noc.async_write<NocOptions::TXN_ID | NocOptions::CUSTOM_VC>(outbox + 4, anywhere, 16, {}, at(16), {2, 5});
    noc.async_writes_flushed<NocOptions::TXN_ID>({.trid = 5});
    noc.set_async_write_state<NocOptions::DEFAULT, 16>(anywhere, 16, at(0));
    noc.async_write_with_state<NocOptions::DEFAULT, 16>(outbox, anywhere, 0, {32}, at(32));
    noc.async_write(use<CircularBuffer::AddrSelector::WRITE_PTR>(CircularBuffer(0)), anywhere, 16, {page_bytes + 48},
                    at(48));

    using Older = experimental::Noc;
    const Older older;
    older.async_write<Older::TxnIdMode::ENABLED>(outbox, anywhere, 16, {64}, at(64), NOC_UNICAST_WRITE_VC, 6);
    older.async_write_barrier<Older::BarrierMode::TXN_ID>(6);
    older.set_async_write_state<Older::ResponseMode::POSTED>(anywhere, 16, at(0));
    older.async_write_with_state<Older::ResponseMode::POSTED>(outbox, anywhere, 16, {80}, at(80));
    older.async_writes_flushed<Older::ResponseMode::POSTED>();
    older.inline_dw_write(anywhere, 100 * core + 24, at(96));
    noc.async_write_barrier();
    meet();
    for (uint32_t word = 0; word < 25; word++)
        ASSERT(word_at(inbox)[word] == 100 * peer + word);

    ASSERT(anywhere.get_noc_unicast_addr(peer_x, top, inbox, 0) == get_noc_addr(peer_x, top, inbox));
    ASSERT(MulticastEndpoint().get_noc_multicast_addr(1, 2, 3, 4, 5, 0) == NOC_MULTICAST_ADDR(1, 2, 3, 4, 5));
    ASSERT(has_flag(NocOptions::POSTED | NocOptions::TXN_ID, NocOptions::TXN_ID));

    older.async_read(anywhere, experimental::CircularBuffer(0), 16, at(0), {});
    older.set_async_read_state(anywhere, 16, at(0));
    older.async_read_with_state(anywhere, experimental::CircularBuffer(0), 16, at(16), {16});
    older.async_read_barrier();
    ASSERT(holds(local, 100 * core, 8));
    meet();
}

static void multicasts()
{
    const Semaphore<> flag(sem::flag), relayed(2), single(3), counted(4);
    if (core == 0) {
        noc.async_write_multicast(outbox, MulticastEndpoint(), 16, 3, {}, {left, top, left + 1, top + 1, inbox});
        constexpr Noc::McastMode with_sender = Noc::McastMode::INCLUDE_SRC;
        experimental::Noc().async_write_multicast<with_sender>(outbox, CircularBuffer(0), 16, 4, {16},
                                                               {left, top, left + 1, top + 1, 32});
        flag.set(5);
        flag.set_multicast(noc, left, top, left + 1, top + 1, 3);
        flag.relay_multicast<NocOptions::MCAST_INCL_SRC>(noc, relayed, left, top, left + 1, top + 1, 4);
        flag.relay_unicast(noc, single, left + 1, top + 1);
        counted.inc_multicast(noc, left, top, left + 1, top + 1, 2, 3);
        counted.up(noc, left, top, 2);
        noc.async_write_barrier();
        noc.async_atomic_barrier();
    }
    flag.wait(5);
    relayed.wait_min(4);
    meet();
    ASSERT(holds(inbox, core ? 0 : 100, 4) && holds(local + 32, 4, 4) && single.value() == (core == 3 ? 5 : 0));
    counted.up(3);
    counted.down(4);
    ASSERT(counted.value() == 1 && noc.is_local_bank(left + column, top + row) && Noc(1).get_noc_id() == 1);
}

static void buffers()
{
    DataflowBuffer tiles(dfb::tiles);
    static_assert(DataflowBuffer(dfb::tiles).get_tile_size() == 1088 &&
                  get_dataformat(dfb::tiles) == DataFormat::Bfp8_b);
    ASSERT(tiles.get_id() == 1 && tiles.get_entry_size() == 1088 && tiles.get_total_num_entries() == 2);
    ASSERT(tiles.get_stride_size() == 1088 && tiles.get_local_size_bytes() == tiles.get_ring_span_bytes());
    ASSERT(tiles.get_local_num_entries() == 2 && tiles.get_ring_span_num_entries() == 2 && tiles.get_tile_hw() == 1024);
    ASSERT(tiles.get_tile_r_dim() * tiles.get_tile_c_dim() == tiles.get_tile_num_faces() * tiles.get_face_r_dim() * 16);
    ASSERT(tiles.get_num_faces_r_dim() * tiles.get_num_faces_c_dim() == 4 && !tiles.get_partial_face() &&
           !tiles.get_narrow_tile());
    ASSERT(tiles.get_producer_share() * tiles.get_consumer_share() * tiles.get_producer_stride_tiles() *
               tiles.get_consumer_stride_tiles() ==
           1);
    for (auto format : {tiles.get_unpack_dst_format(), tiles.get_pack_src_format(), tiles.get_pack_dst_format()})
        ASSERT(format == DataFormat::Bfp8_b);
    ASSERT(DataflowBuffer(DFBBindingToken<>(0)).get_entry_size() == page_bytes && CircularBuffer(1).get_cb_id() == 1);
    static_assert(is_dataflow_buffer_v<DataflowBuffer> && !is_dataflow_buffer_v<CircularBuffer>);
    const uint32_t base = tiles.get_write_ptr();
    tiles.reserve_back(1);
    tiles.scoped_write_lock().get_ptr<uint16_t>()[1] = 77;
    tiles.push_back(1);
    ASSERT(tiles.get_write_ptr() == base + 1088 && tiles.pages_available_at_front(1) &&
           !tiles.pages_reservable_at_back(2));
    tiles.wait_front(1);
    ASSERT(tiles.scoped_read_lock().get_ptr<uint16_t>()[1] == 77);
    tiles.pop_front(1);
    tiles.evil_set_read_ptr(base);
    {
        const Lock at_exit([&] { tiles.evil_set_write_ptr(base); });
    }
    tiles.write_barrier(noc);
    tiles.finish();
    ASSERT(tiles.get_write_ptr() == base);
    ASSERT(tiles.get_read_ptr() == base && tiles.get_total_size_bytes() == 2176);

    const Scratchpad<uint32_t> words(scratch::words);
    ASSERT(words.get_base_address() == local && words.size() == 8 * page_words && words.end() - words.begin() == 8192);
    noc.async_read(TensorAccessor(tensor::l1), words, 16, {.page_id = 2}, {});
    noc.async_read_barrier();
    auto next = words.begin();
    ASSERT(*next++ == 2 * page_words && *next == words[1] && --next == words.begin() && next < words.end());
    ASSERT(words.size_in_bytes() == 8 * page_bytes && words.get_dataformat() == DataFormat::UInt32);

    // A lock keeps nobody out, its holder included.
    const auto all = words.scoped_lock(0, words.size()), same = CircularBuffer(0).scoped_lock(),
               one = next.scoped_lock(1);
    next[0] = 9;
    ASSERT(words[0] == 9);
}

static void pointers()
{
    struct Pair {
        uint16_t low, high;
    };
    outbox[0] = 0x20001;
    const CoreLocalMem first(reinterpret_cast<Pair *>(outbox.get_address()));
    auto second = first + 2;
    ASSERT(first->high == 2 && second-- == first + 2 && second.get_address() == outbox.get_address() + 4);
    ASSERT(first != second && first <= second && second <= second && second > first && first >= first);
    ASSERT(!(first != first) && !(second <= first) && !(first > first) && !(first >= second));
    ASSERT(bool(first) && !CoreLocalMem<Pair>(uintptr_t{0}));
}

static void bindings()
{
    ASSERT(get_arg(args::fixed) == 11 && get_compile_time_vararg<0>() == 12);
    static_assert(std::tuple_size_v<decltype(tensor::in_l1)> == 2);
    const auto accessors = make_tensor_accessors(tensor::in_l1);
    ASSERT(std::get<0>(accessors).get_noc_addr(9) == TensorAccessor(tensor::sharded).get_noc_addr(9));
    ASSERT(std::get<1>(accessors).get_noc_addr(9) == TensorAccessor(tensor::l1).get_noc_addr(9));
    const auto parts = make_local_tensor_accessors<uint32_t>(tensor::in_l1);
    ASSERT(parts[0].get_bank_base_address() == sharded_base && parts[1].get_bank_base_address() == l1_base);
}

template <uint32_t fixed>
TT_KERNEL void entry(uint32_t own /* TT_KERNEL, in a comment */, const uint32_t common)
{
    static_assert(fixed == 11 && get_num_compile_time_varargs() == 1 && get_compile_time_vararg<0>() == 12);
    ASSERT(own == 21 && get_vararg(0) == 22 && common == 31 && get_common_vararg(0) == 32);
    ASSERT(get_compile_time_vararg(own - 21) == 12);
    reads();
    writes();
    multicasts();
    buffers();
    pointers();
    bindings();
    DPRINT("through\n");
}
