// Faults that an optimiser would like to merge or move. Each happens if the argument is the number of its line.
#include <cstring>

struct Block {
    uint32_t words[12];
};

// clang-format off
void kernel_main()
{
    const uint32_t line = get_common_arg_val<uint32_t>(0), count = get_common_arg_val<uint32_t>(1);
    cb_reserve_back(0, 1);
    const uintptr_t page = get_write_ptr(0);
    noc_async_read(get_noc_addr(MEM_ZEROS_BASE), page, MEM_ZEROS_SIZE);
    auto *pending = reinterpret_cast<uint32_t *>(page);
    auto *shared = reinterpret_cast<volatile uint32_t *>(page);
    uint32_t sum = 0;

    if (line == __LINE__) noc_async_read_set_trid(16);
    else if (line == __LINE__) noc_async_read_set_trid(16);
    else if (line == __LINE__) noc_async_read_set_trid(17);
    else if (line == __LINE__) ASSERT(count == 0);
    else if (line == __LINE__) ASSERT(count == 0);
    else if (line == __LINE__) *shared = 1;
    else if (line == __LINE__) *shared = 1;
    else if (line == __LINE__) *pending = 1;
    else if (line == __LINE__) *pending = 1;
    else if (line == __LINE__) *reinterpret_cast<Block *>(page) = Block{};
    else if (line == __LINE__) *reinterpret_cast<Block *>(page) = *reinterpret_cast<Block *>(MEM_ZEROS_BASE);
    else if (line == __LINE__) std::memset(pending, 0, 4 * count);
    else if (line == __LINE__) for (uint32_t i = 0; i < count; i++) pending[i] = 0;
    else if (line == __LINE__) for (uint32_t i = 0; i < count; i++) *pending += i;

    if (line == __LINE__ + 2 || line == __LINE__ + 4) {
        if (line == __LINE__ + 1)
            *pending = count;
        else
            *pending = line;
    }
    if (line == __LINE__ + 2 || line == __LINE__ + 4) {
        if (line == __LINE__ + 1)
            sum = shared[1];
        else
            sum = shared[2];
    }
    if (line == __LINE__ + 2)
        for (uint32_t i = 0; i < count; i++)
            sum = sum * 3 + *pending;
    noc_async_read_barrier();
    DPRINT << sum << ENDL();
}
