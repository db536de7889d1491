/* The reader and writer beside a compute scenario. */
#include "movers.h"

SCENARIO(feed, "", "")
{
    uint32_t a = get_common_arg_val(COMMON_A), b = get_common_arg_val(COMMON_B);
    for (uint32_t page = 0; reader(0) && (page < a || page < b); page++) {
        produce(CB_B, page < b);
        produce(CB_A, page < a);
        produce(CB_THREE, get_common_arg_val(COMMON_EXTRA));
    }
    if (writer(0))
        consume(CB_OUT, get_common_arg_val(COMMON_WRITTEN));
}
