#include "client/lib/tensor.h"

#include <stdlib.h>
#include <string.h>

#include "proto/wire/tiles.h"

enum { ACCESSOR_SHARDED = 1, ACCESSOR_IS_DRAM = 2 };

void ttg_allocations_orphan(struct ttg_allocation *buffers)
{
    for (; buffers; buffers = buffers->next)
        buffers->device = NULL;
}

uint32_t ttg_allocations_lowest_l1(const struct ttg_allocation *buffers, uint32_t top)
{
    for (; buffers; buffers = buffers->next)
        if (buffers->in_l1 && buffers->address < top)
            top = buffers->address;
    return top;
}

static enum ttgrid_status ask_for_memory(struct ttgrid_device *device, const struct ttgrid_tensor *tensor,
                                         struct ttg_allocation *buffer)
{
    const struct ttg_page_map *map = &tensor->geometry.map;
    uint32_t cores[TTG_MAX_CORES];
    for (uint32_t i = 0; i < map->core_count; i++)
        cores[i] = map->cores[i];
    Ttg__Buffer wanted = TTG__BUFFER__INIT;
    wanted.memory = map->memory;
    wanted.page_bytes = map->page_bytes;
    wanted.pages_high = map->pages_high;
    wanted.pages_wide = map->pages_wide;
    wanted.shard_high = map->shard_high;
    wanted.shard_wide = map->shard_wide;
    wanted.cores = cores;
    wanted.n_cores = map->core_count;
    wanted.address = tensor->spec->address;
    tensor->spec->address = 0; /* so that its spec can make another tensor */
    wanted.name = tensor->spec->name;
    wanted.format = tensor->spec->dtype;
    wanted.tiled = tensor->spec->layout == TTGRID_TILE;
    Ttg__TileShape tile = ttg_tile_message(tensor->spec->tile);
    wanted.tile = &tile;
    wanted.shape = tensor->spec->shape;
    wanted.n_shape = tensor->spec->rank;

    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_ALLOCATE;
    request.allocate = &wanted;
    Ttg__Reply *reply;
    enum ttgrid_status status = ttg_device_ask(device, &request, TTG__REPLY__BODY_ALLOCATED, &reply);
    if (status != TTGRID_OK)
        return status;
    buffer->id = reply->allocated->id;
    buffer->address = reply->allocated->address;
    buffer->in_l1 = map->memory != TTG_DRAM_INTERLEAVED;
    ttg_reply_free(reply);
    return TTGRID_OK;
}

static enum ttgrid_status allocate_buffer(struct ttgrid_device *device, struct ttgrid_tensor *tensor)
{
    struct ttg_allocation *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return ttg_no_memory();
    *buffer =
        (struct ttg_allocation){.device = device, .handles = 1, .next = device->buffers, .link = &device->buffers};
    buffer->height = tensor->geometry.height;
    buffer->width = tensor->geometry.width;
    if (buffer->next)
        buffer->next->link = &buffer->next;
    device->buffers = tensor->buffer = buffer;
    return ttgrid_tensor_page_count(tensor) > 0 ? ask_for_memory(device, tensor, buffer) : TTGRID_OK;
}

/* Freeing reports nothing, and leaves the message of an earlier failure for its caller to read. */
static void return_memory(const struct ttg_allocation *buffer)
{
    struct ttg_sticky earlier = {0};
    ttg_sticky_note(&earlier, TTGRID_INVALID);
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_FREE;
    request.free = buffer->id;
    ttg_device_ask(buffer->device, &request, TTG__REPLY__BODY_DONE, NULL);
    ttg_sticky_check(&earlier);
}

static void release_buffer(struct ttg_allocation *buffer)
{
    if (!buffer || --buffer->handles > 0)
        return;
    if (buffer->device) {
        *buffer->link = buffer->next;
        if (buffer->next)
            buffer->next->link = buffer->link;
        if (buffer->id != 0)
            return_memory(buffer);
    }
    free(buffer);
}

static void describe_banks(const struct ttg_chip *chip, struct ttgrid_tensor *tensor)
{
    const struct ttg_page_map *map = &tensor->geometry.map;
    tensor->bank_bytes = ttg_page_count(map) > 0 ? (uint32_t)ttg_bank_bytes(chip, map) : 0;
    if (map->memory != TTG_L1_SHARDED) {
        tensor->accessor[0] = map->memory == TTG_DRAM_INTERLEAVED ? ACCESSOR_IS_DRAM : 0;
        tensor->accessor_words = 1;
        return;
    }
    const uint32_t rank = 2,
                   header[TTG_ACCESSOR_HEADER_WORDS] = {
                       ACCESSOR_SHARDED, rank, map->core_count, map->pages_high, map->pages_wide, map->shard_high,
                       map->shard_wide,
                   };
    memcpy(tensor->accessor, header, sizeof header);
    for (uint32_t i = 0; i < map->core_count; i++) {
        struct ttg_xy logical = ttg_core_logical(chip, map->cores[i]), noc = ttg_core_virtual(chip, map->cores[i]);
        tensor->cores[i] = (struct ttgrid_core){logical.x, logical.y};
        tensor->accessor[TTG_ACCESSOR_HEADER_WORDS + i / 2] |= (noc.x << 8 | noc.y) << (i % 2 * 16);
    }
    tensor->accessor_words = TTG_ACCESSOR_HEADER_WORDS + (map->core_count + 1) / 2;
}

/* Makes a handle that has no buffer yet, and takes spec over. The caller frees *tensor, on failure too. */
static enum ttgrid_status new_handle(const struct ttgrid_device *device, struct ttgrid_spec *spec,
                                     struct ttgrid_tensor **tensor)
{
    *tensor = calloc(1, sizeof **tensor);
    if (!*tensor) {
        ttgrid_spec_free(spec);
        return ttg_no_memory();
    }
    (*tensor)->spec = spec;
    enum ttgrid_status status = ttg_device_check(device);
    if (status == TTGRID_OK)
        status = ttg_geometry_of(&device->chip, spec, &(*tensor)->geometry);
    if (status == TTGRID_OK)
        describe_banks(&device->chip, *tensor);
    return status;
}

static enum ttgrid_status hand_over(enum ttgrid_status status, struct ttgrid_tensor *made, struct ttgrid_tensor **out)
{
    if (status == TTGRID_OK)
        *out = made;
    else
        ttgrid_tensor_free(made);
    return status;
}

enum ttgrid_status ttgrid_tensor_new(struct ttgrid_device *device, const struct ttgrid_spec *spec,
                                     struct ttgrid_tensor **tensor)
{
    struct ttgrid_tensor *made;
    enum ttgrid_status status = new_handle(device, ttgrid_spec_copy(spec), &made);
    if (status == TTGRID_OK)
        status = allocate_buffer(device, made);
    return hand_over(status, made, tensor);
}

static bool same_pages(const struct ttg_page_map *a, const struct ttg_page_map *b)
{
    return a->page_bytes == b->page_bytes && ttg_page_count(a) == ttg_page_count(b) &&
           (a->memory != TTG_L1_SHARDED || a->pages_wide == b->pages_wide);
}

enum ttgrid_status ttgrid_tensor_view(const struct ttgrid_tensor *tensor, const uint32_t *shape, size_t rank,
                                      struct ttgrid_tensor **view)
{
    struct ttgrid_spec *spec = ttgrid_spec_copy(tensor->spec);
    if (shape)
        ttgrid_spec_set_shape(spec, shape, rank);
    struct ttgrid_tensor *made;
    enum ttgrid_status status = new_handle(ttg_tensor_device(tensor), spec, &made);
    if (status == TTGRID_OK && !same_pages(&made->geometry.map, &tensor->geometry.map))
        status = ttg_invalid("a view must have the same pages as its tensor");
    if (status == TTGRID_OK) {
        made->buffer = tensor->buffer;
        made->buffer->handles++;
    }
    return hand_over(status, made, view);
}

void ttgrid_tensor_free(struct ttgrid_tensor *tensor)
{
    if (!tensor)
        return;
    release_buffer(tensor->buffer);
    ttgrid_spec_free(tensor->spec);
    ttg_reply_free(tensor->writer);
    free(tensor);
}

const struct ttgrid_spec *ttgrid_tensor_spec(const struct ttgrid_tensor *tensor) { return tensor->spec; }
uint32_t ttgrid_tensor_address(const struct ttgrid_tensor *tensor) { return tensor->buffer->address; }
uint32_t ttgrid_tensor_page_bytes(const struct ttgrid_tensor *tensor) { return tensor->geometry.map.page_bytes; }
uint32_t ttgrid_tensor_page_count(const struct ttgrid_tensor *tensor) { return ttg_page_count(&tensor->geometry.map); }
uint32_t ttgrid_tensor_bank_bytes(const struct ttgrid_tensor *tensor) { return tensor->bank_bytes; }

uint32_t ttgrid_tensor_page_of(const struct ttgrid_tensor *tensor, size_t element)
{
    const struct ttg_geometry *g = &tensor->geometry;
    if (ttgrid_tensor_page_count(tensor) == 0)
        return 0;
    const size_t row = element / g->width;
    const size_t page_row =
        row / g->height * ttg_divide_up(g->height, g->page_height) + row % g->height / g->page_height;
    return (uint32_t)(page_row * g->map.pages_wide + element % g->width / g->page_width);
}

enum ttgrid_status ttgrid_tensor_page_writer(struct ttgrid_tensor *tensor, uint32_t page, struct ttgrid_core *core,
                                             const char **file, uint32_t *line)
{
    if (page >= ttgrid_tensor_page_count(tensor))
        return ttg_invalid("the tensor has %u pages, and so no page %u", ttgrid_tensor_page_count(tensor), page);
    Ttg__PageQuery query = TTG__PAGE_QUERY__INIT;
    query.id = tensor->buffer->id;
    query.page = page;
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_WRITER;
    request.writer = &query;
    Ttg__Reply *reply;
    enum ttgrid_status status = ttg_device_ask(ttg_tensor_device(tensor), &request, TTG__REPLY__BODY_WRITER, &reply);
    if (status != TTGRID_OK)
        return status;
    ttg_reply_free(tensor->writer);
    tensor->writer = reply;
    const Ttg__Writer *writer = reply->writer;
    const bool known = writer->core && writer->site;
    *core = known ? (struct ttgrid_core){writer->core->x, writer->core->y} : (struct ttgrid_core){0, 0};
    *file = known ? writer->site->file : NULL;
    *line = known ? writer->site->line : 0;
    return TTGRID_OK;
}

/* An empty tensor lacks nothing. Nor, as far as is known, does one whose device cannot be asked. */
static enum ttgrid_status ask_state(const struct ttgrid_tensor *tensor, Ttg__BufferState *state)
{
    *state = (Ttg__BufferState){.written = true, .first_gap = ttgrid_tensor_page_count(tensor)};
    if (tensor->buffer->id == 0)
        return TTGRID_OK;
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_STATE;
    request.state = tensor->buffer->id;
    Ttg__Reply *reply;
    enum ttgrid_status status = ttg_device_ask(ttg_tensor_device(tensor), &request, TTG__REPLY__BODY_STATE, &reply);
    if (status == TTGRID_OK) {
        *state = *reply->state;
        ttg_reply_free(reply);
    }
    return status;
}

bool ttgrid_tensor_is_written(const struct ttgrid_tensor *tensor)
{
    Ttg__BufferState state;
    ask_state(tensor, &state);
    return state.written;
}

bool ttgrid_tensor_has_gap(const struct ttgrid_tensor *tensor, uint32_t *page)
{
    Ttg__BufferState state;
    ask_state(tensor, &state);
    *page = state.first_gap;
    return state.first_gap < ttgrid_tensor_page_count(tensor);
}

enum ttgrid_status ttgrid_tensor_revision(const struct ttgrid_tensor *tensor, uint64_t *revision)
{
    Ttg__BufferState state;
    const enum ttgrid_status status = ask_state(tensor, &state);
    if (status == TTGRID_OK)
        *revision = state.revision;
    return status;
}

const struct ttgrid_core *ttgrid_tensor_shard_cores(const struct ttgrid_tensor *tensor, size_t *count)
{
    *count = tensor->geometry.map.core_count;
    return tensor->cores;
}

const uint32_t *ttgrid_tensor_accessor_args(const struct ttgrid_tensor *tensor, size_t *count)
{
    static const uint32_t absent = 0;
    *count = tensor ? tensor->accessor_words : 1;
    return tensor ? tensor->accessor : &absent;
}
