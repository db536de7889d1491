#include "analysis/outputs/elements.h"

#include <inttypes.h>
#include <stdio.h>

struct ttg_tensor_text ttg_element_text(const struct ttg_buffer *buffer, struct ttg_element element)
{
    const struct ttg_page_window window = ttg_page_window(buffer, element.page);
    uint64_t index[TTG_MAX_RANK] = {window.first_column + element.column, window.first_row + element.row};
    uint64_t matrix = window.matrix;
    for (uint32_t i = 2; i < buffer->rank && ttg_buffer_extent(buffer, i) != 0; i++) {
        index[i] = matrix % ttg_buffer_extent(buffer, i);
        matrix /= ttg_buffer_extent(buffer, i);
    }
    struct ttg_tensor_text result;
    size_t used = (size_t)snprintf(result.text, sizeof result.text, "%s[", buffer->name);
    for (uint32_t i = buffer->rank; i-- > 0;)
        used += (size_t)snprintf(result.text + used, sizeof result.text - used, "%" PRIu32 "%s", (uint32_t)index[i],
                                 i > 0 ? ", " : "");
    snprintf(result.text + used, sizeof result.text - used, "]");
    return result;
}
