#include "proto/shared/event.h"

#include "proto/shared/futex.h"

const char *const ttg_stream_names[TTG_STREAMS] = {"RISCV_0", "RISCV_1", "unpack", "math", "pack"};

enum { NAP_NS = 2000000, CALL_READER_EVERY = 4096 };

void ttg_log_call_reader(struct ttg_log *log)
{
    atomic_store(&log->reader_call, 1);
    ttg_futex_wake(&log->reader_call);
}

void ttg_log_nap(struct ttg_log *log)
{
    ttg_futex_wait(&log->reader_call, 0, NAP_NS);
    atomic_store(&log->reader_call, 0);
}

/* The release of stamp pairs with the reader's acquire of it, and the reader's store to consumed with the load here,
 * which keeps a slot from being overwritten while it is copied out. */
bool ttg_log_append(struct ttg_log *log, const struct ttg_event *events, uint32_t count, const _Atomic uint32_t *stop)
{
    uint32_t first = atomic_fetch_add(&log->claimed, count), end = first + count;
    for (uint32_t consumed; end - (consumed = atomic_load(&log->consumed)) > TTG_LOG_SLOTS;) {
        if (atomic_load(stop))
            return false;
        atomic_store(&log->writers_waiting, 1);
        ttg_futex_wait(&log->consumed, consumed, 10 * NAP_NS);
    }
    for (uint32_t position = first; position != end; position++) {
        struct ttg_log_slot *slot = &log->slots[position % TTG_LOG_SLOTS];
        slot->event = *events++;
        atomic_store_explicit(&slot->stamp, position + 1, memory_order_release);
    }
    if (first / CALL_READER_EVERY != end / CALL_READER_EVERY)
        ttg_log_call_reader(log);
    return true;
}

uint32_t ttg_log_read(struct ttg_log *log, uint32_t *position, struct ttg_event *events, uint32_t capacity)
{
    uint32_t count = 0;
    for (; count < capacity; count++, ++*position) {
        struct ttg_log_slot *slot = &log->slots[*position % TTG_LOG_SLOTS];
        if (atomic_load_explicit(&slot->stamp, memory_order_acquire) != *position + 1)
            break;
        events[count] = slot->event;
    }
    atomic_store(&log->consumed, *position);
    /* Waiting until there is much room saves waking every writer for a few slots each. */
    bool roomy = count < capacity || atomic_load(&log->claimed) - *position < TTG_LOG_SLOTS / 2;
    if (roomy && atomic_exchange(&log->writers_waiting, 0))
        ttg_futex_wake(&log->consumed);
    return count;
}

void ttg_log_reset(struct ttg_log *log)
{
    uint32_t used = atomic_exchange(&log->claimed, 0);
    for (uint32_t i = 0; i < used && i < TTG_LOG_SLOTS; i++)
        atomic_store_explicit(&log->slots[i].stamp, 0, memory_order_relaxed);
    atomic_store(&log->consumed, 0);
    atomic_store(&log->writers_waiting, 0);
}
