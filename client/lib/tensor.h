/* Tensors, and the buffers that hold them. */
#pragma once
#include "client/lib/device.h"
#include "client/lib/geometry.h"

/* An allocation on the device, shared by a tensor and its views. */
struct ttg_allocation {
    struct ttgrid_device *device; /* NULL once it is closed */
    uint32_t id, address;         /* both 0 for an empty tensor */
    bool in_l1;
    uint64_t height, width; /* as the daemon knows them; a view may have others */
    size_t handles;
    struct ttg_allocation *next, **link; /* in the device's list; *link points here */
};

enum { TTG_ACCESSOR_HEADER_WORDS = 7 };

struct ttgrid_tensor {
    struct ttg_allocation *buffer;
    struct ttgrid_spec *spec;
    struct ttg_geometry geometry;
    uint32_t bank_bytes;
    struct ttgrid_core cores[TTG_MAX_CORES];
    uint32_t accessor[TTG_ACCESSOR_HEADER_WORDS + (TTG_MAX_CORES + 1) / 2];
    size_t accessor_words;
    Ttg__Reply *writer; /* the last answer about one, or NULL */
};

static inline struct ttgrid_device *ttg_tensor_device(const struct ttgrid_tensor *tensor)
{
    return tensor->buffer->device;
}

/* Detaches a list of buffers from a device that is closing. */
void ttg_allocations_orphan(struct ttg_allocation *buffers);
/* The lowest address of those that lie in L1, or top. */
uint32_t ttg_allocations_lowest_l1(const struct ttg_allocation *buffers, uint32_t top);
