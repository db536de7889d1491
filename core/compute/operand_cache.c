#include "core/compute/operand_cache.h"

#include <string.h>
#include <sys/mman.h>

enum {
    ENTRIES = 251, /* prime, so that no usual stride keeps hitting one entry */
    RESIDENT_ENTRIES = 16,
    LARGEST_HOST_PAGE = 1 << 16,
};

struct entry {
    struct ttg_matmul_operand operand;
    uint8_t bytes[4 * TTG_TILE_VALUES];
};

/* Entries are found by the distance from the read pointer, so both halves of a double buffer use the same ones. */
static struct entry entries[2][ENTRIES];

static struct {
    struct label {
        const struct ttg_format_info *format; /* NULL if the entry is empty */
        uint32_t call;                        /* the last one that used it */
        bool transposed;
    } labels[2][ENTRIES];
    uint32_t calls;
    bool spread; /* beyond the resident entries */
} cache;

void ttg_operand_cache_reset(void)
{
    for (int side = 0; side < 2 && cache.spread; side++) {
        const uintptr_t start = ttg_round_up((uintptr_t)&entries[side][RESIDENT_ENTRIES], LARGEST_HOST_PAGE);
        const uintptr_t end = (uintptr_t)(entries[side] + ENTRIES) / LARGEST_HOST_PAGE * LARGEST_HOST_PAGE;
        madvise((void *)start, end - start, MADV_DONTNEED);
    }
    if (cache.calls)
        memset(&cache, 0, sizeof cache);
}

static void split(struct ttg_engine *engine, enum ttg_operand_kind kind, const uint8_t *bytes,
                  const struct ttg_format_info *format, struct ttg_matmul_operand *operand)
{
    if (kind == TTG_LEFT)
        engine->math.prepare_left(operand, bytes, format->format, engine->mode);
    else
        engine->math.prepare_right(operand, bytes, format->format, kind == TTG_RIGHT_TRANSPOSED, engine->mode);
}

static const struct ttg_matmul_operand *prepare(struct ttg_engine *engine, enum ttg_operand_kind kind, uint32_t page,
                                                const uint8_t *bytes, const struct ttg_format_info *format)
{
    const bool transposed = kind == TTG_RIGHT_TRANSPOSED;
    const int side = kind != TTG_LEFT;
    uint32_t index = page % ENTRIES;
    while (cache.labels[side][index].call == cache.calls)
        index = (index + 1) % ENTRIES;
    struct label *label = &cache.labels[side][index];
    struct entry *entry = &entries[side][index];
    if (label->format != format || label->transposed != transposed ||
        memcmp(entry->bytes, bytes, format->tile_bytes) != 0) {
        memcpy(entry->bytes, bytes, format->tile_bytes);
        split(engine, kind, entry->bytes, format, &entry->operand);
        cache.spread |= index >= RESIDENT_ENTRIES;
    }
    *label = (struct label){format, cache.calls, transposed};
    return &entry->operand;
}

void ttg_prepare_operands(struct ttg_engine *engine, enum ttg_operand_kind kind, const struct ttg_source *source,
                          uint32_t first, uint32_t step, uint32_t count, const struct ttg_matmul_operand **out)
{
    /* In fast math, preparing a plain tile anew costs less than fetching its entry from a distant cache. */
    if (engine->thread->options.fast_math && source->format->kind == TTG_FLOAT && kind != TTG_RIGHT_TRANSPOSED) {
        static struct ttg_matmul_operand fresh[2][TTG_DST_SLOTS];
        for (uint32_t i = 0; i < count; i++) {
            split(engine, kind, source->bytes + (size_t)i * source->stride, source->format, &fresh[kind][i]);
            out[i] = &fresh[kind][i];
        }
        return;
    }
    if (++cache.calls == 0)
        cache.calls = 1; /* 0 is the label of an unused entry */
    for (uint32_t i = 0; i < count; i++)
        out[i] = prepare(engine, kind, first + i * step, source->bytes + (size_t)i * source->stride, source->format);
}
