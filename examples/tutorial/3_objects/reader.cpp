// The reader of 1_add, with objects and named arguments.
#include "api/dataflow/dataflow_buffer.h"
#include "api/dataflow/noc.h"
#include "api/tensor/noc_traits.h"
#include "experimental/kernel_args.h"

void kernel_main()
{
    const TensorAccessor a(tensor::a);
    const TensorAccessor b(tensor::b);
    DataflowBuffer a_tiles(dfb::a), b_tiles(dfb::b);
    Noc noc;
    constexpr uint32_t count = get_arg(args::count);
    const uint32_t first = get_arg(args::first);

    for (uint32_t tile = first; tile < first + count; tile++) {
        a_tiles.reserve_back(1);
        b_tiles.reserve_back(1);
        noc.async_read(a, a_tiles, a_tiles.get_tile_size(), {.page_id = tile}, {});
        noc.async_read(b, b_tiles, b_tiles.get_tile_size(), {.page_id = tile}, {});
        noc.async_read_barrier();
        a_tiles.push_back(1);
        b_tiles.push_back(1);
    }
}
