#include "client/metal/observer/description.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "chip/format.h"
#include "chip/pages.h"
#include "proto/wire/tiles.h"

uint32_t ttg_bank_number(const struct ttg_chip *chip, bool dram, struct ttg_xy bank)
{
    if (dram)
        return bank.x < chip->arch->dram_banks ? bank.x : TTG_MAX_CORES;
    return bank.x < chip->grid.x && bank.y < chip->grid.y ? ttg_core_index(chip, bank) : TTG_MAX_CORES;
}

static const struct ttg_format_info *format_of(const struct ttg_seen_tensor *tensor)
{
    /* In the order of tt-metal's DataType. */
    static const enum ttg_format formats[] = {TTG_BFLOAT16,  TTG_FLOAT32, TTG_UINT32, TTG_BFLOAT8_B,
                                              TTG_BFLOAT4_B, TTG_UINT8,   TTG_UINT16, TTG_INT32,
                                              TTG_NO_FORMAT, TTG_INT8,    TTG_FLOAT16};
    return tensor->dtype < sizeof formats / sizeof formats[0] ? ttg_format_info(formats[tensor->dtype]) : NULL;
}

/* "<64x96 bfloat16 from Matmul at model.py:12>" */
static void name_buffer(const struct ttg_seen_buffer *seen, FILE *name)
{
    const struct ttg_seen_tensor *tensor = &seen->tensor;
    const struct ttg_format_info *format = format_of(tensor);
    fputc('<', name);
    for (uint32_t i = 0; tensor->described && i < tensor->rank; i++)
        fprintf(name, "%u%s", tensor->shape[i], i + 1 < tensor->rank ? "x" : " ");
    if (tensor->described)
        fputs(format ? format->name : "values", name);
    else
        fprintf(name, "%s %#x", seen->place.dram ? "DRAM" : "L1", seen->place.address);
    const char *suffix = strstr(seen->maker, "DeviceOperation");
    const int maker_length =
        (int)(suffix && suffix != seen->maker ? (size_t)(suffix - seen->maker) : strlen(seen->maker));
    if (seen->maker[0])
        fprintf(name, " from %.*s", maker_length, seen->maker);
    if (seen->line[0])
        fprintf(name, " %s %s", seen->maker[0] ? "at" : "from", seen->line);
    fputc('>', name);
}

static bool lists_each_page_once(const struct ttg_seen_buffer *seen)
{
    const size_t slots = (size_t)seen->bank_count * seen->bank_slots;
    uint32_t *slot_of_page = seen->pages <= slots ? calloc(seen->pages + 1, sizeof *slot_of_page) : NULL;
    const bool sound = slot_of_page && ttg_invert_slots(seen->page_in_slot, slots, slot_of_page, seen->pages);
    free(slot_of_page);
    return sound;
}

static bool pages_add_up(const struct ttg_chip *chip, const struct ttg_seen_buffer *seen, enum ttg_memory memory)
{
    const struct ttg_page_map map = {memory, seen->page_bytes, .pages_high = seen->pages, .pages_wide = 1};
    if (seen->opaque || seen->page_bytes == 0)
        return false;
    if (!ttg_is_sharded(memory))
        return ttg_bank_bytes(chip, &map) == seen->bank_bytes;
    return seen->bank_slots * ttg_page_stride(chip, &map) == seen->bank_bytes && lists_each_page_once(seen);
}

/* One page in each bank. */
static void describe_extent(const struct ttg_chip *chip, const struct ttg_seen_buffer *seen, Ttg__Buffer *buffer)
{
    buffer->page_bytes = seen->bank_bytes;
    buffer->pages_high = seen->bank_count ? seen->bank_count : ttg_bank_count(chip, buffer->memory);
    buffer->pages_wide = buffer->shard_high = buffer->shard_wide = 1;
}

/* The elements are known only if they lie in the pages as the daemon expects: in whole tiles or rows, with
 * padding only in the last two dimensions. */
static void describe_elements(const struct ttg_seen_buffer *seen, struct ttg_description *description)
{
    const struct ttg_seen_tensor *tensor = &seen->tensor;
    const struct ttg_format_info *format = format_of(tensor);
    if (!tensor->described || tensor->padding_varies || !format)
        return;
    struct ttg_tile_shape tile = TTG_FULL_TILE;
    if (tensor->tile_height != 0 &&
        !ttg_make_tile_shape(&tile, tensor->tile_height, tensor->tile_width, tensor->tile_is_transposed))
        return;
    if (tensor->tiled ? seen->page_bytes != ttg_tile_bytes(format, tile)
                      : format->value_bytes == 0 || seen->page_bytes % format->value_bytes != 0)
        return;
    const uint32_t page_width = tensor->tiled ? tile.width : seen->page_bytes / format->value_bytes;
    uint64_t high = ttg_divide_up(tensor->padded_height, tensor->tiled ? tile.height : 1);
    for (uint32_t i = 0; i + 2 < tensor->rank; i++)
        high *= tensor->shape[i];
    const uint64_t wide = ttg_divide_up(tensor->padded_width, page_width);
    if (high * wide != seen->pages)
        return;
    Ttg__Buffer *buffer = &description->buffer;
    buffer->pages_high = (uint32_t)high;
    buffer->pages_wide = (uint32_t)wide;
    buffer->format = format->format;
    buffer->tiled = tensor->tiled;
    description->tile = ttg_tile_message(tile);
    buffer->tile = tensor->tiled ? &description->tile : NULL;
    buffer->padded_height = tensor->padded_height;
    buffer->n_shape = tensor->rank;
    buffer->shape = memcpy(description->shape, tensor->shape, sizeof tensor->shape);
}

static void describe_pages(const struct ttg_seen_buffer *seen, struct ttg_description *description)
{
    Ttg__Buffer *buffer = &description->buffer;
    buffer->page_bytes = seen->page_bytes;
    buffer->pages_high = seen->pages;
    buffer->pages_wide = 1;
    buffer->n_page_in_slot = (size_t)seen->bank_count * seen->bank_slots;
    if (buffer->n_page_in_slot > 0)
        buffer->page_in_slot =
            memcpy(description->page_in_slot, seen->page_in_slot, buffer->n_page_in_slot * sizeof(uint32_t));
    describe_elements(seen, description);
}

struct ttg_description *ttg_describe_buffer(const struct ttg_chip *chip, const struct ttg_seen_buffer *seen)
{
    const bool dram = seen->place.dram;
    struct ttg_description *description =
        calloc(1, sizeof *description + (size_t)seen->bank_count * seen->bank_slots * sizeof(uint32_t));
    FILE *name = description ? fmemopen(description->name, sizeof description->name - 1, "w") : NULL;
    bool on_chip = name && (uint64_t)seen->place.address + seen->bank_bytes <=
                               (dram ? chip->arch->dram_bank_bytes : chip->arch->l1_bytes);
    if (name) {
        name_buffer(seen, name);
        fclose(name);
    }
    for (uint32_t i = 0; i < seen->bank_count && on_chip; i++)
        on_chip = (description->banks[i] = ttg_bank_number(chip, dram, seen->banks[i])) != TTG_MAX_CORES;
    if (!on_chip) {
        free(description);
        return NULL;
    }
    Ttg__Buffer *buffer = &description->buffer;
    *buffer = (Ttg__Buffer)TTG__BUFFER__INIT;
    buffer->memory = seen->bank_count ? (dram ? TTG_DRAM_SHARDED : TTG_L1_SHARDED)
                                      : (dram ? TTG_DRAM_INTERLEAVED : TTG_L1_INTERLEAVED);
    buffer->address = seen->place.address;
    buffer->name = description->name;
    buffer->format = TTG_NO_FORMAT;
    buffer->n_cores = seen->bank_count;
    buffer->cores = description->banks;
    description->note = (Ttg__Notes__Note)TTG__NOTES__NOTE__INIT;
    description->note.buffer = buffer;
    description->note.written = seen->written;
    const struct ttg_format_info *format = seen->tensor.described ? format_of(&seen->tensor) : NULL;
    description->note.has_value_format = format != NULL;
    description->note.value_format = format ? format->format : 0;
    description->note.opaque = !pages_add_up(chip, seen, buffer->memory);
    if (description->note.opaque)
        describe_extent(chip, seen, buffer);
    else
        describe_pages(seen, description);
    return description;
}
