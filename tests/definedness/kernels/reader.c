/* Arguments: x's address, and a fill for each of CB_A and CB_B. */
#include <string.h>

#include "scenes.h"
#include "ttgrid/dataflow.h"

enum { ONE = 0x3F80, MINUS_INFINITY = 0xFF80 };

static uint16_t *cell(uint32_t tile, uint32_t row, uint32_t column)
{
    return (uint16_t *)(uintptr_t)tile + row / 16 * 512 + column / 16 * 256 + row % 16 * 16 + column % 16;
}

/* Returns -1 to leave the value alone. */
static int32_t pattern(enum fill fill, uint32_t row, uint32_t column)
{
    switch (fill) {
    case X_WITH_PADDING_CLEARED:
        return column >= RAGGED ? 0 : -1;
    case HALF_OF_X_THEN_STORES:
        return row >= 16 ? ONE : -1;
    case ZEROS:
        return 0;
    case ONES:
        return ONE;
    case ONES_IN_FIRST_ROW:
        return row == 0 ? ONE : -1;
    case ONES_IN_FIRST_COLUMN:
        return column == 0 ? ONE : -1;
    case SCALER:
        return row % 16 == 0 ? ONE : -1;
    case RAGGED_SCALER:
        return row % 16 != 0 ? -1 : column < RAGGED ? ONE : 0;
    case ONES_IN_RAGGED_COLUMNS:
        return column < RAGGED ? ONE : 0;
    case ONES_IN_RAGGED_ROWS:
        return row < RAGGED ? ONE : 0;
    case MINUS_INFINITY_IN_PADDING:
        return column < RAGGED ? 0 : MINUS_INFINITY;
    default:
        return -1;
    }
}

static void fill_tile(uint32_t cb, enum fill fill)
{
    const uint32_t bytes = get_tile_size(cb), half = bytes / 2;
    const struct TensorAccessor x = TensorAccessor(0, get_arg_val(0), bytes);
    cb_reserve_back(cb, 1);
    const uint32_t tile = get_write_ptr(cb), spare = get_write_ptr(CB_SPARE);
    if (fill >= X && fill <= X_BY_NOC) {
        noc_async_read(get_page_noc_addr(0, &x), fill >= HALF_OF_X_BY_MEMCPY ? spare : tile,
                       fill >= HALF_OF_X && fill != X_BY_NOC ? half : bytes);
        noc_async_read_barrier();
    }
    if (fill == HALF_OF_X_THEN_MEMSET)
        memset((void *)(uintptr_t)(tile + half), 0, half);
    if (fill == HALF_OF_X_BY_MEMCPY)
        memcpy((void *)(uintptr_t)tile, (void *)(uintptr_t)spare, bytes);
    if (fill == HALF_OF_X_BY_NOC || fill == X_BY_NOC) {
        noc_async_write(spare, get_local_noc_addr(tile), bytes);
        noc_async_writes_flushed();
    }
    for (uint32_t word = tile + half; word < tile + bytes; word += 4) {
        if (fill == HALF_OF_X_THEN_SEMAPHORES)
            noc_semaphore_set(word, 0);
        if (fill == HALF_OF_X_THEN_INLINE_WRITES)
            noc_inline_dw_write(get_local_noc_addr(word), 0);
    }
    noc_async_write_barrier();
    for (uint32_t i = 0; i < 32 * 32; i++)
        if (pattern(fill, i / 32, i % 32) >= 0)
            *cell(tile, i / 32, i % 32) = (uint16_t)pattern(fill, i / 32, i % 32);
    cb_push_back(cb, 1); /* @push */
}

void kernel_main(void)
{
    fill_tile(CB_A, get_arg_val(1));
    fill_tile(CB_B, get_arg_val(2));
}
