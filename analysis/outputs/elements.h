/* An element of a tensor whose format is known, as a finding names it. */
#pragma once
#include "plan/tensor_pages.h"

struct ttg_element {
    uint32_t page, row, column; /* within the page's window */
};

struct ttg_tensor_text {
    char text[TTG_NAME_BYTES + 136];
};

/* "out[0, 3, 17]" */
struct ttg_tensor_text ttg_element_text(const struct ttg_buffer *buffer, struct ttg_element element);
