#include "daemon/run/tensor_marks.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/outputs/outputs.h"
#include "daemon/memory/written.h"
#include "plan/tensor_pages.h"

/* About 0.75 as a float: plain in a result, but too small to take over the exponent of a block format. */
enum { JUNK = 0x3F, SHARED_LABEL = TTG_TENSOR_LABELS - 1 };

/* ---- Before a program ---- */

static int reserve_marks(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer)
{
    const struct ttg_shm *segment = ttg_in_dram(buffer) ? &memory->dram : &memory->l1;
    int err = 0;
    for (uint32_t bank = 0; err == 0 && bank < ttg_bank_limit(memory->chip, buffer); bank++)
        if (ttg_has_bank(&buffer->map, bank))
            err = ttg_shm_reserve(segment,
                                  (size_t)(ttg_bank_marks(memory->chip, &memory->view, buffer, bank) - segment->base),
                                  buffer->bank_bytes);
    return err;
}

/* Of two values that share a byte, one element makes it defined. ttnn may rely on neutral values beside the junk. */
static void mark_padding(const struct ttg_plan *plan, const struct ttg_buffer *buffer, uint32_t page, uint8_t *marks)
{
    const uint8_t *values = ttg_page_values(plan, buffer, page);
    const struct ttg_page_window window = ttg_page_window(buffer, page);
    const bool pairs = buffer->format == TTG_BFLOAT4_B, down = buffer->tile.transposed;
    const uint32_t columns = window.columns + (pairs && !down ? window.columns % 2 : 0);
    const uint32_t rows = window.rows + (pairs && down ? window.rows % 2 : 0);
    for (uint32_t row = 0; row < window.height; row++) {
        for (uint32_t column = row < rows ? columns : 0; column < window.width; column++) {
            const struct ttg_value_bytes value = ttg_window_value(&window, row, column);
            if (!buffer->adopted || !ttg_padding_is_neutral(buffer, &window, values + value.first))
                ttg_mark_value(marks, value, (uint8_t)(TTG_MARK_PADDING + buffer->ledger.label));
        }
    }
}

static bool is_blank(const struct ttg_buffer *buffer) { return !buffer->filled && !buffer->ledger.has_values; }

static bool has_padding(const struct ttg_buffer *buffer)
{
    return buffer->tiled && (ttg_buffer_extent(buffer, 0) % buffer->tile.width != 0 ||
                             ttg_buffer_extent(buffer, 1) % buffer->tile.height != 0);
}

/* tt-metal's host does not say whether padding is junk, and its operations leave there what they happen to compute. */
static void find_junk_padding(const struct ttg_job *job)
{
    struct ttg_buffer *buffer;
    for (uint32_t i = 0; (buffer = ttg_buffer_number(&job->memory->view, i)) != NULL; i++) {
        struct ttg_ledger *ledger = &buffer->ledger;
        if (!buffer->adopted || ledger->padding_seen == ledger->revision || buffer->opaque ||
            buffer->format == TTG_NO_FORMAT || !has_padding(buffer) || is_blank(buffer))
            continue;
        ledger->padding_seen = ledger->revision;
        if (ttg_padding_holds_junk(&job->plan, buffer)) {
            buffer->padding_is_junk = true;
            ledger->current = false;
            ttg_bring_into_play(&job->memory->view, buffer);
        }
    }
}

static int mark_buffer(const struct ttg_job *job, struct ttg_buffer *buffer)
{
    struct ttg_ledger *ledger = &buffer->ledger;
    const bool blank = is_blank(buffer);
    const bool padded = buffer->padding_is_junk && has_padding(buffer);
    const int err = blank || padded || !ttg_in_dram(buffer) ? reserve_marks(job->memory, buffer) : 0;
    ledger->current = err == 0;
    if (err < 0 || !(blank || padded))
        return err;
    atomic_store(&ledger->marked, true);
    for (uint32_t page = 0; page < ttg_page_count(&buffer->map); page++) {
        uint8_t *marks = ttg_page_marks(&job->plan, buffer, page);
        if (blank)
            memset(marks, TTG_MARK_UNWRITTEN + ledger->label, buffer->map.page_bytes);
        else
            mark_padding(&job->plan, buffer, page, marks);
    }
    return 0;
}

/* A tensor keeps its label for as long as it has marks. Blank tensors are the likeliest to need one, and after them the
 * newest. */
static void hand_out_labels(const struct ttg_client_memory *memory)
{
    bool taken[TTG_TENSOR_LABELS] = {false};
    struct ttg_buffer *buffer;
    uint32_t count = 0, label = 0;
    for (; (buffer = ttg_buffer_in_play(&memory->view, count)) != NULL; count++)
        taken[buffer->ledger.label] |= atomic_load(&buffer->ledger.marked);
    for (uint32_t turn = 2 * count; turn-- > 0;) {
        buffer = ttg_buffer_in_play(&memory->view, turn % count);
        while (label < SHARED_LABEL && taken[label])
            label++;
        if (!atomic_load(&buffer->ledger.marked) && is_blank(buffer) == (turn >= count)) {
            buffer->ledger.label = (uint8_t)label;
            taken[label] = true;
        }
    }
}

static uint8_t *l1_marks(const struct ttg_plan *plan, uint32_t core)
{
    return plan->memory->l1 + ttg_l1_plane_bytes(plan->chip) + ttg_l1_offset(plan->chip, core);
}

static int mark_cbs(const struct ttg_job *job, uint32_t core)
{
    const struct ttg_plan *plan = &job->plan;
    const struct ttg_shm *l1 = &job->memory->l1;
    const uint32_t end = plan->cores[core].cbs_end;
    uint32_t *reserved = &job->memory->marks_reserved[core];
    const uint32_t start = *reserved ? *reserved : plan->chip->arch->l1_first_free;
    const size_t plane = (size_t)(l1_marks(plan, core) - l1->base);
    int err = *reserved ? 0 : ttg_shm_reserve(l1, plane + TTG_L1_MAPPED_FROM, TTG_L1_FIRMWARE_END - TTG_L1_MAPPED_FROM);
    if (err == 0 && end >= start && (err = ttg_shm_reserve(l1, plane + start, end - start)) == 0)
        *reserved = end;
    /* Of several indices on the same memory, the lowest names it. */
    for (uint32_t cb = plan->chip->arch->cbs; err == 0 && cb-- > 0;) {
        const struct ttg_cb_config *config = &plan->cores[core].cbs[cb];
        if (config->pages == 0 || config->on_tensor)
            continue;
        memset((void *)(ttg_plan_core(plan, core).l1 + config->address), JUNK, config->bytes);
        memset(l1_marks(plan, core) + config->address, (int)(TTG_MARK_CB + cb), config->bytes);
    }
    return err;
}

bool ttg_marks_prepare(struct ttg_job *job)
{
    const struct ttg_plan *plan = &job->plan;
    if (!plan->options.marks)
        return true;
    memset(&ttg_plan_hub(plan)->marks, 0, sizeof ttg_plan_hub(plan)->marks);
    find_junk_padding(job);
    ttg_sort_in_play(&job->memory->view);
    hand_out_labels(job->memory);
    int err = 0;
    struct ttg_buffer *buffer;
    for (uint32_t i = 0; err == 0 && (buffer = ttg_buffer_in_play(&job->memory->view, i)) != NULL; i++)
        if (!buffer->ledger.current)
            err = mark_buffer(job, buffer);
    for (uint32_t core = 0; err == 0 && core < plan->chip->cores; core++)
        err = mark_cbs(job, core);
    return err == 0 || ttg_refuse(&job->failure, TTG_HOST_SHORTAGE,
                                  "the host cannot provide the shared memory for checking: %s", strerror(-err));
}

/* ---- After it ---- */

static const char *keep_file(struct ttg_ledger *ledger, const char *name)
{
    for (const struct ttg_ledger_file *file = ledger->files; file; file = file->next)
        if (strcmp(file->name, name) == 0)
            return file->name;
    struct ttg_ledger_file *file = malloc(sizeof *file + strlen(name) + 1);
    if (!file)
        return NULL;
    file->next = ledger->files;
    ledger->files = file;
    return memcpy(file->name, name, strlen(name) + 1);
}

static void record_authors(const struct ttg_job *job, struct ttg_buffer *buffer)
{
    struct ttg_ledger *ledger = &buffer->ledger;
    if (!ledger->authors)
        ledger->authors = calloc(ttg_page_count(&buffer->map), sizeof *ledger->authors);
    for (uint32_t page = 0; ledger->authors && page < ttg_page_count(&buffer->map); page++) {
        const struct ttg_site writer = ledger->history[page].writer;
        if (writer.offset == 0)
            continue;
        const struct ttg_place place = ttg_source_place(job->sources, writer);
        ledger->authors[page] =
            (struct ttg_page_author){writer.core, writer.processor, place.line, keep_file(ledger, place.file)};
    }
}

/* The slack after each page, and the slots that hold no page. */
static void sweep_between_pages(const struct ttg_plan *plan, const struct ttg_buffer *buffer)
{
    const struct ttg_page_map *map = &buffer->map;
    const uint64_t stride = ttg_page_stride(plan->chip, map);
    for (uint32_t bank = 0; bank < plan->chip->cores; bank++) {
        uint8_t *marks = ttg_bank_marks(plan->chip, plan->memory, buffer, bank);
        for (uint64_t at = 0; ttg_has_bank(map, bank) && at + stride <= buffer->bank_bytes; at += stride) {
            const bool holds_page =
                ttg_page_at(plan->chip, map, (struct ttg_page_place){bank, at}) < ttg_page_count(map);
            const uint64_t used = holds_page ? map->page_bytes : 0;
            memset(marks + at + used, TTG_DEFINED, stride - used);
        }
    }
}

static void judge_outputs(struct ttg_job *job)
{
    const struct ttg_buffer *labelled[TTG_TENSOR_LABELS] = {NULL};
    ttg_sort_in_play(&job->memory->view);
    struct ttg_buffer *buffer;
    for (uint32_t i = 0; (buffer = ttg_buffer_in_play(&job->memory->view, i)) != NULL; i++)
        if (buffer->ledger.label != SHARED_LABEL)
            labelled[buffer->ledger.label] = buffer;
    for (uint32_t i = 0; (buffer = ttg_buffer_in_play(&job->memory->view, i)) != NULL; i++) {
        if (!ttg_in_dram(buffer))
            sweep_between_pages(&job->plan, buffer);
        if (!buffer->ledger.history)
            continue;
        ttg_outputs_judge_values(&job->plan, buffer, labelled, &job->findings);
        if (!buffer->opaque)
            ttg_outputs_judge_pages(&job->plan, buffer, &job->findings);
        record_authors(job, buffer);
        buffer->ledger.has_values = true;
    }
}

static void sweep_l1(const struct ttg_job *job, bool everywhere)
{
    const struct ttg_plan *plan = &job->plan;
    const uint32_t first_free = plan->chip->arch->l1_first_free;
    if (everywhere) {
        ttg_shm_discard(&job->memory->l1, ttg_l1_plane_bytes(plan->chip), ttg_l1_plane_bytes(plan->chip));
        memset(job->memory->marks_reserved, 0, sizeof job->memory->marks_reserved);
        return;
    }
    for (uint32_t core = 0; core < plan->chip->cores; core++) {
        memset(l1_marks(plan, core) + TTG_L1_MAPPED_FROM, TTG_DEFINED, TTG_L1_FIRMWARE_END - TTG_L1_MAPPED_FROM);
        memset(l1_marks(plan, core) + first_free, TTG_DEFINED, plan->cores[core].cbs_end - first_free);
        for (uint32_t i = 0; i < plan->cores[core].scratch_count; i++)
            memset(l1_marks(plan, core) + plan->cores[core].scratch[i].address, TTG_DEFINED,
                   plan->cores[core].scratch[i].bytes);
    }
}

/* Whatever may have been written without its marks being kept counts as defined from here on. */
static void give_up(struct ttg_client_memory *memory, struct ttg_buffer *buffer)
{
    ttg_memory_forget_marks(memory, buffer);
    buffer->ledger.has_values = true;
    buffer->padding_is_junk = false;
}

/* A tensor in DRAM that has no marks, and would be given none, needs no further look until it is written. */
static void retire_settled(const struct ttg_memory_view *memory)
{
    for (uint32_t i = atomic_load(&memory->dram_in_play->count); i-- > 0;) {
        struct ttg_buffer *buffer = memory->dram_in_play->items[i];
        const bool awaits_marks = !buffer->ledger.current && (is_blank(buffer) || buffer->padding_is_junk);
        if (awaits_marks || atomic_load(&buffer->ledger.marked))
            continue;
        buffer->ledger.label = SHARED_LABEL;
        ttg_take_out_of_play(memory, buffer);
    }
}

void ttg_marks_conclude(struct ttg_job *job)
{
    const bool marks = job->plan.options.marks, judged = marks && job->completed;
    const bool fills_padding = strstr(job->run->name, "Pad"); /* as ttnn's FillPad and TilizeWithValPadding do */
    if (judged)
        judge_outputs(job);
    if (marks)
        sweep_l1(job, !judged || job->marks_astray);
    struct ttg_buffer *buffer;
    for (uint32_t i = 0; (buffer = ttg_buffer_in_play(&job->memory->view, i)) != NULL; i++) {
        struct ttg_ledger *ledger = &buffer->ledger;
        const bool written = atomic_load(&ledger->touched) || ledger->claims || ledger->history;
        ttg_buffer_note_run(buffer, job->run, written, judged);
        if (written || (!ttg_in_dram(buffer) && fills_padding))
            ledger->padded_on_purpose = fills_padding;
        /* Only the router writes DRAM, but any kernel may have written L1. */
        if (judged ? ledger->claims && !ledger->history : written || !ttg_in_dram(buffer))
            give_up(job->memory, buffer);
        if (job->marks_astray && !ttg_in_dram(buffer)) {
            atomic_store(&ledger->marked, false);
            ledger->has_values = true;
        }
        ttg_ledger_end_program(ledger);
    }
    retire_settled(&job->memory->view);
}
