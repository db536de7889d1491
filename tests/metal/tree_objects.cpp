// The tree's accessors, objects and bindings, in a job. `source` has four pages in DRAM, and `shards` four on two
// cores. With `fault` the number of a line below, that line's fault happens.
#include "api/dataflow/circular_buffer.h"
#include "api/dataflow/noc_semaphore.h"
#include "api/tensor/noc_traits.h"
#include "experimental/kernel_args.h"

void kernel_main()
{
    constexpr uint32_t page = 2048;
    const uint32_t fault = get_arg(args::fault);
    const TensorAccessor source(tensor::source);
    const TensorAccessor shards(tensor::shards);
    const TensorAccessor halved(decltype(tensor::shards)::args, shards.get_bank_base_address(), page / 2);
    const Scratchpad<uint16_t> words(scratch::words);
    DataflowBuffer buffer(dfb::buffer);
    Semaphore flag(sem::flag);
    Noc noc;

    buffer.reserve_back(1);
    // clang-format off
    if (fault == __LINE__) noc.async_read(source, buffer, page, {.page_id = 4}, {});
    if (fault == __LINE__) noc.async_read(shards, buffer, page, {.page_id = 4}, {});
    if (fault == __LINE__) noc.async_read(halved, buffer, page / 2, {.page_id = 1}, {});
    if (fault == __LINE__) noc.async_read(source, buffer, page, {.page_id = 0}, {.offset_bytes = 1024});
    if (fault == __LINE__) CircularBuffer(dfb::buffer).wait_front(1);
    if (fault == __LINE__) flag.down(3);
    if (fault == __LINE__) DPRINT("{}", get_arg(args::absent));
    // clang-format on
    noc.async_read(source, buffer, page, {.page_id = 3}, {});
    noc.async_read(shards, words, 64, {.page_id = 3}, {});
    noc.async_read_barrier();
    flag.up(3);
    flag.down(2);
    flag.wait(1);
    DPRINT("first {} values {:x} {:x} words {} constants {} {}\n", buffer.get_write_ptr(),
           CoreLocalMem<uint16_t>(buffer.get_write_ptr())[0], words[0], words.size(), get_arg(args::fixed),
           get_compile_time_vararg<0>());
    buffer.push_back(1);
    buffer.wait_front(1);
    buffer.pop_front(1);
}
