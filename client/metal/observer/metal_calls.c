#include "client/metal/observer/metal_calls.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/metal/observer/wrapping.h"

/* Of a table, which a request must hold. */
enum { MOST_SLOTS = 1 << 20 };

enum { LAYOUT_TILE = 1 };

struct cxx_core {
    size_t x, y;
};

/* An UncompressedBufferPageMapping. `beyond` is there to catch a larger one. */
struct page_mapping {
    struct ttg_cxx_vector cores, pages_of_cores;
    char beyond[464];
};

/* A std::optional<uint32_t>, which comes back in a register. */
struct cxx_count {
    uint32_t value;
    bool present;
};

/* A Tile. `beyond` is there to catch a larger one. */
struct cxx_tile {
    uint32_t height, width, face_shape[2], derived[5];
    bool transposed_within_faces, transposed_faces;
    char beyond[218];
};

static struct {
    bool (*is_dram)(const void *buffer);
    uint32_t (*address)(const void *buffer);
    uint64_t (*page_size)(const void *buffer);
    uint32_t (*num_pages)(const void *buffer);
    uint64_t (*aligned_size_per_bank)(const void *buffer);
    struct cxx_count (*num_cores)(const void *buffer);

    struct page_mapping (*page_mapping)(const void *buffer);
    void (*delete_memory)(void *memory);

    bool (*is_per_core)(const void *buffer);
    uint64_t (*address_on_core)(const void *buffer, struct cxx_core core);
    bool (*is_range_lockstep)(const void *buffer);

    const void *(*mesh_buffer)(const void *tensor);
    const void *(*reference_buffer)(const void *mesh_buffer);
    uint32_t (*dtype)(const void *tensor);
    uint32_t (*layout)(const void *tensor);
    const void *(*logical_shape)(const void *tensor);
    const void *(*padded_shape)(const void *tensor);
    size_t (*rank)(const void *shape);
    const uint32_t *(*extents)(const void *shape);

    const void *(*spec)(const void *tensor);
    size_t (*page_bytes_of_spec)(const void *spec);
    struct cxx_tile (*tile)(const void *layout);
} metal;

enum need { BUFFERS, SHARDS, TENSORS, TILES, OPTIONAL, NEEDS };

#define METAL(name) "_ZN2tt8tt_metal" name
#define CONST_METHOD(name) "_ZNK2tt8tt_metal" name "Ev"

static const struct {
    void *function;
    enum need need;
    const char *name;
} calls[] = {
    {&metal.is_dram, BUFFERS, CONST_METHOD("6Buffer7is_dram")},
    {&metal.address, BUFFERS, CONST_METHOD("6Buffer7address")},
    {&metal.page_size, BUFFERS, CONST_METHOD("6Buffer9page_size")},
    {&metal.num_pages, BUFFERS, CONST_METHOD("6Buffer9num_pages")},
    {&metal.aligned_size_per_bank, BUFFERS, CONST_METHOD("6Buffer21aligned_size_per_bank")},
    {&metal.num_cores, BUFFERS, CONST_METHOD("6Buffer9num_cores")},
    {&metal.page_mapping, SHARDS, METAL("28generate_buffer_page_mappingERKNS0_6BufferE")},
    {&metal.delete_memory, SHARDS, "_ZdlPv"},
    {&metal.is_per_core, OPTIONAL, METAL("12experimental19per_core_allocation22is_per_core_allocationERKNS0_6BufferE")},
    {&metal.address_on_core, OPTIONAL,
     METAL("12experimental19per_core_allocation20get_per_core_addressERKNS0_6BufferENS_7xy_pairE")},
    {&metal.is_range_lockstep, OPTIONAL,
     METAL("12experimental25range_lockstep_allocation28is_range_lockstep_allocationERKNS0_6BufferE")},
    {&metal.mesh_buffer, TENSORS, CONST_METHOD("10MeshTensor11mesh_buffer")},
    {&metal.reference_buffer, TENSORS, CONST_METHOD("11distributed10MeshBuffer20get_reference_buffer")},
    {&metal.dtype, TENSORS, CONST_METHOD("10MeshTensor5dtype")},
    {&metal.layout, TENSORS, CONST_METHOD("10MeshTensor6layout")},
    {&metal.logical_shape, TENSORS, CONST_METHOD("10MeshTensor13logical_shape")},
    {&metal.padded_shape, TENSORS, CONST_METHOD("10MeshTensor12padded_shape")},
    {&metal.rank, TENSORS, CONST_METHOD("5Shape4rank")},
    {&metal.extents, TENSORS, CONST_METHOD("9ShapeBase6cbegin")},
    {&metal.spec, TILES, CONST_METHOD("10MeshTensor11tensor_spec")},
    {&metal.page_bytes_of_spec, TILES, CONST_METHOD("10TensorSpec23compute_page_size_bytes")},
    {&metal.tile, TILES, CONST_METHOD("12TensorLayout8get_tile")},
};

static _Atomic bool looked;
static bool lacks[NEEDS];

/* Python loads tt-metal privately, where only a handle of its caller finds it. */
static void *find(const char *name, const void *caller)
{
    void *found = dlsym(RTLD_NEXT, name);
    Dl_info info;
    void *library = found || !dladdr(caller, &info) ? NULL : dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    return library ? dlsym(library, name) : found;
}

void (*ttg_metal_original(const char *name, const void *caller, void (*_Atomic *cache)(void)))(void)
{
    void (*function)(void) = atomic_load(cache);
    if (function)
        return function;
    void *found = find(name, caller);
    if (!found) {
        fprintf(stderr, "ttgrid: the observer cannot find tt-metal's %s\n", name);
        abort();
    }
    memcpy(&function, &found, sizeof function);
    atomic_store(cache, function);
    return function;
}

bool ttg_metal_find_calls(const void *caller)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (atomic_load(&looked))
        return !lacks[BUFFERS];
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < sizeof calls / sizeof calls[0] && !atomic_load(&looked); i++) {
        void *found = find(calls[i].name, caller);
        memcpy(calls[i].function, &found, sizeof found);
        lacks[calls[i].need] |= !found;
    }
    atomic_store(&looked, true);
    pthread_mutex_unlock(&lock);
    return !lacks[BUFFERS];
}

/* SIZE_MAX unless it looks like a vector of such items. */
static size_t length_of(const struct ttg_cxx_vector *vector, size_t item_bytes)
{
    const uintptr_t begin = (uintptr_t)vector->begin, end = (uintptr_t)vector->end;
    const bool sound = begin <= end && end <= (uintptr_t)vector->capacity && (end - begin) % item_bytes == 0;
    return sound ? (end - begin) / item_bytes : SIZE_MAX;
}

static void copy_table(const struct ttg_cxx_vector *lists, struct ttg_seen_buffer *seen)
{
    const size_t slots = length_of(&lists[0], sizeof(uint32_t));
    const size_t all = slots <= MOST_SLOTS ? seen->bank_count * slots : 0;
    bool even = true;
    for (uint32_t bank = 0; bank < seen->bank_count; bank++)
        even &= length_of(&lists[bank], sizeof(uint32_t)) == slots;
    seen->page_in_slot = even && all > 0 && all <= MOST_SLOTS ? calloc(all, sizeof(uint32_t)) : NULL;
    if (!seen->page_in_slot)
        return;
    seen->bank_slots = (uint32_t)slots;
    for (uint32_t bank = 0; bank < seen->bank_count; bank++)
        memcpy(seen->page_in_slot + bank * slots, lists[bank].begin, slots * sizeof(uint32_t));
}

/* A structure that is not understood is left alone, and so not freed. */
static void read_shards(const void *buffer, struct ttg_seen_buffer *seen)
{
    const struct page_mapping mapping = metal.page_mapping(buffer);
    const size_t count = length_of(&mapping.cores, sizeof(struct cxx_core));
    if (count == 0 || count > TTG_MAX_CORES ||
        length_of(&mapping.pages_of_cores, sizeof(struct ttg_cxx_vector)) != count)
        return;
    const struct cxx_core *cores = (const void *)mapping.cores.begin;
    const struct ttg_cxx_vector *lists = (const void *)mapping.pages_of_cores.begin;
    for (size_t i = 0; i < count; i++)
        if (cores[i].x > UINT8_MAX || cores[i].y > UINT8_MAX || length_of(&lists[i], sizeof(uint32_t)) == SIZE_MAX)
            return;
    if ((seen->banks = calloc(count, sizeof *seen->banks)) != NULL) {
        seen->bank_count = (uint32_t)count;
        for (size_t i = 0; i < count; i++)
            seen->banks[i] = (struct ttg_xy){(uint32_t)cores[i].x, (uint32_t)cores[i].y};
        seen->place.bank = seen->banks[0];
        copy_table(lists, seen);
    }
    for (size_t i = 0; i < count; i++)
        metal.delete_memory(lists[i].begin);
    metal.delete_memory(mapping.pages_of_cores.begin);
    metal.delete_memory(mapping.cores.begin);
}

static struct ttg_seen_buffer read_pages(const void *buffer, uint64_t address)
{
    return (struct ttg_seen_buffer){.place = {.dram = metal.is_dram(buffer), .address = (uint32_t)address},
                                    .page_bytes = (uint32_t)metal.page_size(buffer),
                                    .pages = metal.num_pages(buffer)};
}

/* A buffer with an address of its own on each core becomes one buffer for each. */
static void add_each_shard(struct ttg_buffer_owner owner, const struct ttg_seen_buffer *whole)
{
    for (uint32_t i = 0; i < whole->bank_count; i++) {
        const struct ttg_xy core = whole->banks[i];
        const uint64_t address = metal.address_on_core(owner.buffer, (struct cxx_core){core.x, core.y});
        struct ttg_seen_buffer shard = {.place = {false, (uint32_t)address, core},
                                        .bank_bytes = whole->bank_bytes,
                                        .bank_count = 1,
                                        .banks = malloc(sizeof core),
                                        .opaque = true};
        if (!shard.banks)
            continue;
        shard.banks[0] = core;
        ttg_live_add(&shard, owner, true);
    }
}

void ttg_metal_allocated(struct ttg_buffer_owner owner, uint64_t address)
{
    struct ttg_seen_buffer seen = read_pages(owner.buffer, address);
    seen.bank_bytes = (uint32_t)metal.aligned_size_per_bank(owner.buffer);
    if (seen.bank_bytes == 0)
        return;
    const bool sharded = metal.num_cores(owner.buffer).present;
    if (sharded && !lacks[SHARDS])
        read_shards(owner.buffer, &seen);
    seen.opaque = sharded && !seen.page_in_slot;
    const bool per_core = metal.is_per_core && metal.is_per_core(owner.buffer);
    const bool shares_addresses = per_core || (metal.is_range_lockstep && metal.is_range_lockstep(owner.buffer));
    if (!per_core && (!shares_addresses || seen.banks)) {
        ttg_live_add(&seen, owner, shares_addresses);
        return;
    }
    if (per_core && metal.address_on_core)
        add_each_shard(owner, &seen);
    free(seen.banks);
    free(seen.page_in_slot);
}

void ttg_metal_freed(const void *buffer) { ttg_live_remove(buffer, metal.is_dram(buffer), metal.address(buffer)); }

/* No exported function gives a tensor's layout, which has the tile. But this one is called on it. */
TTG_WRAPPER(size_t, page_bytes_of_layout, (const void *layout, const void *shape),
            "_ZNK2tt8tt_metal16TensorLayoutImpl23compute_page_size_bytesERKNS0_5ShapeE");

static _Thread_local const void *last_layout; /* a TensorLayout is this pointer and nothing else */

size_t page_bytes_of_layout(const void *layout, const void *shape)
{
    last_layout = layout;
    return TTG_ORIGINAL(page_bytes_of_layout)(layout, shape);
}

static void read_tile(const void *tensor, struct ttg_seen_tensor *seen)
{
    last_layout = NULL;
    metal.page_bytes_of_spec(metal.spec(tensor));
    const void *layout = last_layout;
    if (!layout)
        return;
    const struct cxx_tile tile = metal.tile(&layout);
    seen->tile_height = tile.height;
    seen->tile_width = tile.width;
    seen->tile_is_transposed = tile.transposed_faces;
}

void ttg_metal_made_tensor(const void *tensor, const char *line)
{
    const void *buffer = lacks[TENSORS] ? NULL : metal.reference_buffer(metal.mesh_buffer(tensor));
    if (!buffer || metal.num_pages(buffer) == 0)
        return;
    struct ttg_seen_buffer seen = read_pages(buffer, metal.address(buffer));
    snprintf(seen.line, sizeof seen.line, "%s", line);
    const void *shape = metal.logical_shape(tensor), *padded = metal.padded_shape(tensor);
    const size_t rank = metal.rank(shape), padded_rank = metal.rank(padded);
    if (rank <= TTG_MAX_RANK) {
        seen.tensor =
            (struct ttg_seen_tensor){.described = true,
                                     .tiled = metal.layout(tensor) == LAYOUT_TILE,
                                     .dtype = metal.dtype(tensor),
                                     .rank = (uint32_t)rank,
                                     .padded_height = padded_rank > 1 ? metal.extents(padded)[padded_rank - 2] : 1,
                                     .padded_width = padded_rank ? metal.extents(padded)[padded_rank - 1] : 1};
        for (size_t i = 0; i < rank; i++)
            seen.tensor.shape[i] = metal.extents(shape)[i];
        if (seen.tensor.tiled && !lacks[TILES])
            read_tile(tensor, &seen.tensor);
    }
    ttg_live_add_tensor(&seen);
}
