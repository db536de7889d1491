/* Asking tt-metal about its objects, through the functions that it exports. No object's layout is assumed, but for one
 * structure of the standard library's vectors, which is checked. */
#pragma once
#include <stddef.h>

#include "client/metal/observer/live.h"

struct ttg_cxx_vector {
    char *begin, *end, *capacity;
};

struct ttg_cxx_string_view {
    size_t length;
    const char *text;
};

/* tt-metal's own definition of a function that the observer stands in for, as the code at `caller` would have found it.
 * It is kept in *cache. */
void (*ttg_metal_original(const char *name, const void *caller, void (*_Atomic *cache)(void)))(void);

/* Looks up the functions, once. Returns false if those that describe a buffer are not all there. */
bool ttg_metal_find_calls(const void *caller);

/* These tell client/metal/observer/live.h of a Buffer and of a MeshTensor. */
void ttg_metal_allocated(struct ttg_buffer_owner owner, uint64_t address);
void ttg_metal_freed(const void *buffer);
void ttg_metal_made_tensor(const void *tensor, const char *line);
