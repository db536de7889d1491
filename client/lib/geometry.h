/* How a tensor's elements fall into pages, and its pages into banks. */
#pragma once
#include "chip/pages.h"
#include "client/lib/spec.h"

struct ttg_geometry {
    struct ttg_page_map map;
    size_t batch;
    uint32_t height, width;           /* of one batch entry, in elements */
    uint32_t page_height, page_width; /* in elements */
};

/* Checks that the parts of a spec fit each other and the chip. An empty tensor has no pages. */
enum ttgrid_status ttg_geometry_of(const struct ttg_chip *chip, const struct ttgrid_spec *spec,
                                   struct ttg_geometry *geometry);
