#include "noc/transfer_marks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "plan/in_play.h"
#include "plan/tensor_pages.h"

const uint8_t *ttg_source_marks(const struct ttg_router *router, const struct ttg_transfer *transfer)
{
    const struct ttg_plan *plan = router->plan;
    const uint8_t *source = ttg_transfer_source(router, transfer);
    const bool dram = transfer->request.kind == TTG_READ && transfer->target.dram;
    const struct ttg_buffer *buffer =
        dram ? ttg_buffer_at(&plan->memory->dram_buffers, transfer->target.address) : NULL;
    if (!source || (dram && !(buffer && atomic_load(&buffer->ledger.marked))))
        return NULL;
    const uint8_t *marks = source + (dram ? ttg_dram_plane_bytes(plan->chip) : ttg_l1_plane_bytes(plan->chip));
    return ttg_all_defined(marks, transfer->request.bytes) ? NULL : marks;
}

static bool all_zeros(const uint8_t *bytes, uint32_t count) { return ttg_all_defined(bytes, count); }

static bool same_thread(struct ttg_site a, struct ttg_site b) { return a.core == b.core && a.processor == b.processor; }

/* A piece of a transfer that is about to replace bytes of a page. */
struct overwrite {
    struct ttg_page_piece piece;
    struct ttg_site writer;
    const uint8_t *before, *before_marks, *after;
};

/* Zeros that one thread lays down for others to write over are no clash. */
static bool changes_values(const struct overwrite *write, uint32_t start, uint32_t end)
{
    const uint32_t skipped = start - write->piece.start;
    return start < end && memcmp(write->before + skipped, write->after + skipped, end - start) != 0 &&
           !all_zeros(write->before + skipped, end - start);
}

static void claim_page(struct ttg_page_claim *claim, const struct overwrite *write)
{
    const struct ttg_buffer *buffer = write->piece.buffer;
    uint32_t start = write->piece.start, end = start + write->piece.bytes;
    const bool first = claim->end == 0, same = !first && same_thread(claim->writer, write->writer);
    if (!first && !same && changes_values(write, MAX(start, claim->start), MIN(end, claim->end))) {
        claim->clash[0] = claim->writer;
        claim->clash[1] = write->writer;
    }
    /* The packer writes L1 behind the router's back. These let its values be compared afterwards. */
    const bool whole = !ttg_in_dram(buffer) && end - start == buffer->map.page_bytes;
    claim->digest = whole && !all_zeros(write->after, end) ? ttg_page_digest(write->after, end) : 0;
    if (first && whole && !buffer->filled && !buffer->ledger.has_values)
        claim->replaced = ttg_all_defined(write->before_marks, end) && changes_values(write, start, end);

    if (same && start <= claim->end && end >= claim->start) {
        start = MIN(start, claim->start);
        end = MAX(end, claim->end);
    }
    claim->writer = write->writer;
    claim->start = start;
    claim->end = end;
}

/* Most of DRAM's shadow plane has no pages, and is left so for as long as it would only be given zeros. */
static void store_marks(struct ttg_page_piece piece, bool dram, uint8_t *shadow, const uint8_t *marks)
{
    if (dram && !piece.buffer)
        return;
    if (marks && piece.buffer)
        atomic_store(&piece.buffer->ledger.marked, true);
    if (marks)
        memmove(shadow, marks, piece.bytes);
    else if (!dram || atomic_load(&piece.buffer->ledger.marked))
        memset(shadow, TTG_DEFINED, piece.bytes);
}

void ttg_land_with_marks(const struct ttg_router *router, const struct ttg_transfer *transfer,
                         struct ttg_landing landing, const uint8_t *source, const uint8_t *marks)
{
    const struct ttg_plan *plan = router->plan;
    uint8_t *data = landing.data;
    uint8_t *shadow = data + (landing.dram ? ttg_dram_plane_bytes(plan->chip) : ttg_l1_plane_bytes(plan->chip));
    const uint32_t bytes = transfer->request.bytes;
    /* Piece by piece, a transfer that overlaps its own source would move other bytes than in an unchecked run. */
    const bool overlaps =
        source && (uintptr_t)source < (uintptr_t)data + bytes && (uintptr_t)data < (uintptr_t)source + bytes;
    if (overlaps) {
        store_marks((struct ttg_page_piece){.bytes = bytes}, false, shadow, marks);
        memmove(data, source, bytes);
        return;
    }
    for (uint32_t done = 0; done < bytes;) {
        const struct ttg_page_piece piece =
            ttg_first_piece(plan, landing.dram, landing.bank, landing.address + done, bytes - done);
        if (piece.buffer)
            ttg_bring_into_play(plan->memory, piece.buffer);
        struct ttg_ledger *ledger = source && piece.buffer ? &piece.buffer->ledger : NULL;
        if (ledger) {
            pthread_mutex_lock(&ledger->lock);
            if (!ledger->claims)
                ledger->claims = calloc(ttg_page_count(&piece.buffer->map), sizeof *ledger->claims);
            if (ledger->claims)
                claim_page(&ledger->claims[piece.page], &(struct overwrite){piece, ttg_transfer_site(transfer),
                                                                            data + done, shadow + done, source + done});
        }
        /* Marks go first, for a kernel that polls the data. */
        store_marks(piece, landing.dram, shadow + done, marks ? marks + done : NULL);
        if (source)
            memcpy(data + done, source + done, piece.bytes);
        if (ledger)
            pthread_mutex_unlock(&ledger->lock);
        done += piece.bytes;
    }
}

void ttg_note_unchecked_write(const struct ttg_router *router, const struct ttg_transfer *transfer)
{
    struct ttg_buffer *buffer = ttg_buffer_at(&router->plan->memory->dram_buffers, transfer->target.address);
    if (!buffer || atomic_load_explicit(&buffer->ledger.touched, memory_order_relaxed))
        return;
    atomic_store(&buffer->ledger.touched, true);
    ttg_bring_into_play(router->plan->memory, buffer);
}
