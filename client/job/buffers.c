#include "client/job/buffers.h"

#include "chip/format.h"
#include "chip/pages.h"
#include "client/job/settings.h"
#include "client/job/values.h"
#include "client/lib/adopting.h"
#include "client/lib/buffer_banks.h"
#include "client/lib/enums.h"
#include "plan/file.h"
#include "proto/maxima.h"
#include "proto/wire/tiles.h"

#include <stdlib.h>

/* A note, and what it points to. */
struct buffer {
    Ttg__Notes__Note note;
    Ttg__Buffer message;
    Ttg__TileShape tile;
    uint32_t banks[TTG_MAX_CORES], shape[TTG_MAX_RANK];
    char *file;
};

static bool read_words(const struct ttg_json_node *node, size_t limit, uint32_t *words, size_t *count)
{
    if (!ttg_read_list(node, limit, count))
        return false;
    for (size_t i = 0; i < *count; i++) {
        struct ttg_json_node word = ttg_element(node, i);
        words[i] = TTG_NO_PAGE;
        if (!ttg_read_u32(&word, &words[i]))
            return false;
    }
    return true;
}

static bool read_pair(const struct ttg_json_node *object, const char *key, uint32_t *high, uint32_t *wide)
{
    struct ttg_json_node node = ttg_member(object, key);
    int64_t pair[2] = {*high, *wide};
    size_t count;
    const bool ok = ttg_read_integers(&node, 2, 2, 0, UINT32_MAX, pair, &count);
    *high = (uint32_t)pair[0];
    *wide = (uint32_t)pair[1];
    return ok;
}

static bool read_pages(const struct ttg_json_node *node, struct buffer *buffer)
{
    Ttg__Buffer *message = &buffer->message;
    struct ttg_json_node mem = ttg_member(node, "mem"), address = ttg_member(node, "address"),
                         page_size = ttg_member(node, "page_size"), pages = ttg_member(node, "pages"),
                         banks = ttg_member(node, "banks"), slots = ttg_member(node, "slots");
    int memory = TTG_DRAM_INTERLEAVED;
    message->cores = buffer->banks;
    message->page_in_slot = calloc(json_array_size(slots.json) + 1, sizeof *message->page_in_slot);
    if (!message->page_in_slot)
        return ttg_succeeds_at(node, ttg_no_memory());
    const bool ok = ttg_read_choice(&mem, ttg_buffer_memory_names, &memory) && ttg_require(&address) &&
                    ttg_read_u32(&address, &message->address) && ttg_require(&page_size) &&
                    ttg_read_u32(&page_size, &message->page_bytes) && ttg_require(&pages) &&
                    read_pair(node, "pages", &message->pages_high, &message->pages_wide) &&
                    read_pair(node, "shard", &message->shard_high, &message->shard_wide) &&
                    read_words(&banks, TTG_MAX_CORES, message->cores, &message->n_cores) &&
                    read_words(&slots, SIZE_MAX, message->page_in_slot, &message->n_page_in_slot);
    message->memory = (uint32_t)memory;
    return ok && (ttg_is_sharded(message->memory) == (message->n_cores > 0) ||
                  ttg_reject(node, "a sharded buffer needs \"banks\", and an interleaved one has none"));
}

static bool read_elements(const struct ttg_json_node *node, struct buffer *buffer)
{
    Ttg__Buffer *message = &buffer->message;
    struct ttg_json_node dtype = ttg_member(node, "dtype"), layout_node = ttg_member(node, "layout"),
                         shape = ttg_member(node, "shape"), opaque_node = ttg_member(node, "opaque"),
                         padded_height = ttg_member(node, "padded_height");
    int layout = TTGRID_ROW_MAJOR;
    bool opaque = false;
    struct ttg_tile_shape tile = TTG_FULL_TILE;
    message->format = TTG_NO_FORMAT;
    message->shape = buffer->shape;
    const bool ok = ttg_read_format(&dtype, &message->format) && ttg_read_tile(node, &tile) &&
                    ttg_read_choice(&layout_node, ttg_layout_names, &layout) &&
                    read_words(&shape, TTG_MAX_RANK, message->shape, &message->n_shape) &&
                    ttg_read_u32(&padded_height, &message->padded_height) && ttg_read_flag(&opaque_node, &opaque);
    message->tiled = layout == TTGRID_TILE;
    buffer->tile = ttg_tile_message(tile);
    message->tile = &buffer->tile;
    buffer->note.opaque = opaque;
    return ok;
}

static bool read_buffer(struct ttg_job_file *job, const struct ttg_json_node *node, struct buffer *buffer)
{
    struct ttg_json_node name = ttg_member(node, "name"), file = ttg_member(node, "file"),
                         written_node = ttg_member(node, "written");
    bool written = file.json != NULL;
    const bool ok = ttg_require(node) &&
                    ttg_read_object(node, TTG_NAMES("name", "mem", "address", "page_size", "pages", "banks", "shard",
                                                    "slots", "dtype", "layout", "tile", "transpose_tile", "shape",
                                                    "padded_height", "opaque", "written", "file")) &&
                    ttg_read_string(&name, (const char **)&buffer->message.name) && read_pages(node, buffer) &&
                    read_elements(node, buffer) && ttg_read_flag(&written_node, &written) &&
                    ttg_read_path(&file, &buffer->file);
    buffer->note.written = written;
    return ok && (!buffer->file ||
                  ttg_succeeds_at(&file, ttg_claim_input(&job->claims, buffer->file, "the bytes of a buffer")));
}

/* The file has the same number of bytes for each bank. */
static enum ttgrid_status fill(struct ttgrid_device *device, const struct buffer *buffer)
{
    const Ttg__Buffer *message = &buffer->message;
    const uint32_t banks = ttg_buffer_bank_count(&device->chip, message);
    char *bytes;
    size_t size;
    const int err = ttg_file_read_regular(buffer->file, TTG_MAX_NPY_BYTES, &bytes, &size);
    if (err < 0)
        return ttg_fail_errno(-err, "read", buffer->file);
    const uint64_t share = ttg_buffer_bank_bytes(&device->chip, message);
    enum ttgrid_status status = TTGRID_OK;
    if (size != share * banks)
        status = ttg_invalid("%s has %zu bytes, and the buffer %zu", buffer->file, size, (size_t)(share * banks));
    for (uint32_t i = 0; i < banks && status == TTGRID_OK; i++) {
        const struct ttgrid_place place = ttg_buffer_place(&device->chip, message, i);
        status = ttgrid_device_write(device, &place, bytes + i * share, share);
    }
    free(bytes);
    return status;
}

static enum ttgrid_status load(struct ttgrid_device *device, struct buffer *buffer)
{
    Ttg__Notes notes = TTG__NOTES__INIT;
    notes.added = &(Ttg__Notes__Note *){&buffer->note};
    notes.n_added = 1;
    notes.complete = true;
    /* The daemon checks the description first. */
    const enum ttgrid_status status = ttg_device_send_notes(device, &notes);
    return status == TTGRID_OK && buffer->file ? fill(device, buffer) : status;
}

bool ttg_read_buffers(struct ttg_job_file *job)
{
    struct ttg_json_node list = ttg_member(&job->root, "buffers");
    size_t count = 0;
    bool ok = ttg_read_list(&list, TTG_MAX_BUFFERS, &count);
    if (ok && count > 0 && json_object_size(job->tensor_table.json) > 0)
        return ttg_reject(&list, "a job has \"tensors\" or \"buffers\", and not both");
    for (size_t i = 0; ok && i < count; i++) {
        struct ttg_json_node node = ttg_element(&list, i);
        struct buffer buffer = {.note = TTG__NOTES__NOTE__INIT, .message = TTG__BUFFER__INIT};
        buffer.note.buffer = &buffer.message;
        ok = read_buffer(job, &node, &buffer) && (!job->device || ttg_succeeds_at(&node, load(job->device, &buffer)));
        free(buffer.message.page_in_slot);
        free(buffer.file);
    }
    return ok;
}
