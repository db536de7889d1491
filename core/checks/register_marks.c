/* The registers' marks, and their way from L1 and back. */
#include "core/checks/register_marks.h"

#include <string.h>

struct ttg_tile *ttg_marks(struct ttg_engine *engine, uint32_t reg)
{
    return engine->watch.marked[reg] ? &engine->storage.watch.marks[reg] : NULL;
}

struct ttg_tile *ttg_marks_to_write(struct ttg_engine *engine, uint32_t reg)
{
    if (!engine->watch.marked[reg])
        memset(&engine->storage.watch.marks[reg], 0, sizeof engine->storage.watch.marks[reg]);
    engine->watch.marked[reg] = true;
    return &engine->storage.watch.marks[reg];
}

void ttg_marks_clear(struct ttg_engine *engine, uint32_t reg) { engine->watch.marked[reg] = false; }

void ttg_marks_copy(struct ttg_engine *engine, uint32_t to, uint32_t from)
{
    engine->watch.marked[to] = engine->watch.marked[from];
    if (engine->watch.marked[from])
        engine->storage.watch.marks[to] = engine->storage.watch.marks[from];
}

static uint8_t mark_for(struct ttg_engine *engine, struct ttg_mark_use use, uint32_t site)
{
    struct ttg_thread *thread = engine->thread;
    /* All the kernel's cores share one entry. */
    use.core = (uint8_t)ttg_core_index(thread->chip, thread->launch->first_core);
    use.site = site;
    return ttg_mark_for(&thread->hub->marks, use);
}

static uint8_t computed_mark(struct ttg_engine *engine, uint8_t mark, uint32_t site)
{
    struct ttg_mark_use use = ttg_mark_meaning(&engine->thread->hub->marks, mark);
    if (use.computed)
        return mark;
    use.computed = true;
    return mark_for(engine, use, site);
}

struct ttg_tile *ttg_marks_computed(struct ttg_engine *engine, uint32_t reg, uint32_t site)
{
    struct ttg_tile *marks = ttg_marks(engine, reg);
    uint8_t renamed[TTG_MARKS] = {0};
    for (uint32_t i = 0; marks && i < TTG_TILE_VALUES; i++) {
        const uint8_t mark = (uint8_t)marks->bits[i];
        if (mark != TTG_DEFINED && renamed[mark] == TTG_DEFINED)
            renamed[mark] = computed_mark(engine, mark, site);
        marks->bits[i] = renamed[mark];
    }
    return marks;
}

/* An origin becomes a use, which says where in its CB it lay if it is still there. */
static uint8_t unpacked_mark(struct ttg_engine *engine, uint8_t mark, const uint8_t *marks, uint32_t bytes,
                             bool computed)
{
    const struct ttg_thread *thread = engine->thread;
    if (mark >= TTG_MARK_USE)
        return mark;
    struct ttg_mark_use use = {.origin = mark, .computed = computed, .page = TTG_UNKNOWN_PAGE};
    if (mark >= TTG_MARK_UNWRITTEN)
        return mark_for(engine, use, thread->site);
    const struct ttg_cb_config *cb = &thread->cbs[mark - TTG_MARK_CB];
    const uintptr_t offset = (uintptr_t)marks - (uintptr_t)thread->shadow - cb->address;
    const uint8_t *first = memchr(marks, mark, bytes), *last = memrchr(marks, mark, bytes);
    if (first && offset < cb->bytes && offset % cb->page_bytes == 0 && cb->pages < TTG_UNKNOWN_PAGE) {
        use.page = (uint16_t)(offset / cb->page_bytes);
        use.first = (uint16_t)(first - marks);
        use.last = (uint16_t)(last - marks);
    }
    return mark_for(engine, use, thread->site);
}

/* In a block format, a mantissa of zero needs no exponent. */
static void unpack(struct ttg_engine *engine, const struct ttg_format_info *format, const uint8_t *marks,
                   const uint8_t *values, uint32_t reg)
{
    engine->watch.marked[reg] = !ttg_all_defined(marks, format->tile_bytes);
    uint8_t renamed[TTG_MARKS] = {0};
    for (uint32_t i = 0; engine->watch.marked[reg] && i < TTG_TILE_VALUES; i++) {
        const struct ttg_value_bytes value = ttg_value_bytes(format, i);
        uint8_t mark = ttg_value_mark(marks, value);
        if (mark == TTG_DEFINED && format->kind == TTG_BLOCK_FLOAT && values[value.first] != 0)
            mark = marks[i / TTG_FACE_SIDE];
        if (mark != TTG_DEFINED && renamed[mark] == TTG_DEFINED)
            renamed[mark] = unpacked_mark(engine, mark, marks, format->tile_bytes, reg >= TTG_SHADOW_SRCA);
        engine->storage.watch.marks[reg].bits[i] = renamed[mark];
    }
}

void ttg_shadow_unpack(struct ttg_engine *engine, const struct ttg_source *source, uint32_t index, uint32_t reg)
{
    const size_t offset = (size_t)index * source->stride;
    if (engine->thread->shadow)
        unpack(engine, source->format, source->marks + offset, source->bytes + offset, reg);
}

void ttg_shadow_pack(struct ttg_engine *engine, const struct ttg_pack *pack, uint32_t site, uint8_t *marks)
{
    const struct ttg_format_info *format = ttg_cb_format_info(pack->settings.format);
    if (!pack->settings.accumulate) {
        memset(marks, TTG_DEFINED, format->tile_bytes);
    } else if (!ttg_all_defined(marks, format->tile_bytes)) {
        uint8_t renamed[TTG_MARKS] = {0};
        for (uint32_t i = 0; i < format->tile_bytes; i++) {
            if (marks[i] != TTG_DEFINED && renamed[marks[i]] == TTG_DEFINED)
                renamed[marks[i]] = computed_mark(engine, marks[i], site);
            marks[i] = renamed[marks[i]];
        }
    }
    const struct ttg_tile *tile = ttg_marks(engine, pack->slot);
    /* Two Bfp4_b values share a mark. One that is defined keeps its neighbour from being held against it. */
    const uint32_t neighbour = format->format == TTG_BFLOAT4_B;
    for (uint32_t i = 0; tile && i < TTG_TILE_VALUES; i++)
        if (tile->bits[i] && tile->bits[i ^ neighbour] && ttg_passes_edge_mask(&pack->settings, i))
            ttg_mark_value(marks, ttg_value_bytes(format, i), (uint8_t)tile->bits[i]);
}
