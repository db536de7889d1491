/* Whether padding may be relied on, where no client has said. */
#include <string.h>

#include "analysis/outputs/outputs.h"
#include "plan/tensor_pages.h"

/* A zero changes no sum, and the end of a type's range no maximum or minimum. */
static bool is_neutral(const struct ttg_format_info *format, const uint8_t *bytes, bool ones_too)
{
    uint32_t bits = 0;
    memcpy(&bits, bytes, format->value_bytes ? format->value_bytes : 1);
    const uint32_t magnitude = (format->value_bytes == 4 ? bits >> 16 : bits) & 0x7FFF;
    switch (format->format) {
    case TTG_BFLOAT16:
    case TTG_FLOAT32:
        return magnitude == 0 || (magnitude >= 0x7F00 && magnitude <= 0x7F80) || (ones_too && magnitude == 0x3F80);
    case TTG_BFLOAT8_B:
        return (bits & 0x7F) == 0 || (ones_too && bits == 0x40);
    case TTG_BFLOAT4_B:
        return true; /* a byte may hold an element too */
    default:
        return bits == 0 || (ones_too && bits == 1) || bits == (1ULL << 8 * format->value_bytes) - 1 ||
               bits - INT32_MAX <= 2;
    }
}

bool ttg_padding_is_neutral(const struct ttg_buffer *buffer, const struct ttg_page_window *window, const uint8_t *value)
{
    return is_neutral(window->format, value, buffer->ledger.padded_on_purpose);
}

/* The host fills padding with one value. If it wrote several, they are data that the shape does not admit to, as in the
 * weights of a convolution. */
bool ttg_padding_holds_junk(const struct ttg_plan *plan, const struct ttg_buffer *buffer)
{
    const uint8_t *first = NULL;
    for (uint32_t page = 0; page < ttg_page_count(&buffer->map); page++) {
        const struct ttg_page_window window = ttg_page_window(buffer, page);
        const uint8_t *bytes = ttg_page_values(plan, buffer, page);
        /* A whole page of padding need never be written. */
        for (uint32_t row = 0; row < window.height && window.rows > 0 && window.columns > 0; row++) {
            for (uint32_t column = row < window.rows ? window.columns : 0; column < window.width; column++) {
                const struct ttg_value_bytes value = ttg_window_value(&window, row, column);
                const bool neutral = ttg_padding_is_neutral(buffer, &window, bytes + value.first);
                first = first ? first : bytes + value.first;
                if (buffer->filled ? neutral || memcmp(first, bytes + value.first, value.count) != 0 : !neutral)
                    return !buffer->filled;
            }
        }
    }
    return buffer->filled && first;
}
