// Looks up a binding of each kind that it has, and one that it lacks.
#include "api/tensor/local_tensor_accessor.h"
#include "fixture.h"

void kernel_main()
{
    static_assert(!dfb::get_token_if_present<"tile">() && !sem::get_token_if_present<"tiles">());
    ASSERT(DataflowBuffer(*dfb::get_token_if_present<"tiles">()).get_tile_size() == 1088);
    ASSERT(sem::get_token_if_present<"flag">()->id == 1 && !scratch::get_token_if_present<"absent">());
    ASSERT(Scratchpad<uint32_t>(*scratch::get_token_if_present<"words">()).get_base_address() == local);
    ASSERT(TensorAccessor(*tensor::get_token_if_present<"l1">()).get_bank_base_address() == l1_base);

    const auto *absent = tensor::get_token_if_present<"absent">();
    ASSERT(!absent);
    if (get_common_vararg(0) == 1)
        Noc().async_read(TensorAccessor(*absent), DataflowBuffer(0), 16, {}, {});
    if (get_common_vararg(0) == 2)
        LocalTensorAccessor<uint32_t>{*absent}[0] = 0;
    if (get_common_vararg(0) == 3)
        Scratchpad<uint32_t>(scratch::words).scoped_lock(1, 8 * page_words);
    DPRINT("through\n");
}
