// Writes what each form of argument became into this core's shard.
#include "api/dataflow/dataflow_api.h"
#include "extra.h"

void kernel_main()
{
    const uint32_t words[16] = {
        get_compile_time_arg_val(0),
        get_named_compile_time_arg_val("answer"),
        WHOLE,
        static_cast<uint32_t>(1 / REAL * 10),
        SUM,
        FROM_HEADER,
        get_common_arg_val<uint32_t>(0),
        get_common_arg_val<uint32_t>(1),
        get_common_arg_val<uint32_t>(2),
        get_common_arg_val<uint32_t>(3),
        get_common_arg_val<uint32_t>(4),
        get_common_arg_val<uint32_t>(5) == get_write_ptr(3),
        get_arg_val<uint32_t>(0),
        *reinterpret_cast<volatile uint32_t *>(get_semaphore(2)),
        noc_index,
    };
    cb_reserve_back(3, 1);
    for (uint32_t i = 0; i < 16; i++)
        reinterpret_cast<volatile uint32_t *>(get_write_ptr(3))[i] = words[i];
    cb_push_back(3, 1);
}
