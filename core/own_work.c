/* How often a kernel goes round a loop that polls depends on the host. So that the count does not, a load of an address
 * that was read since the last store or call is free, and so is the code that led to it from the load before. */
#include "core/own_work.h"

#include "core/wrapping.h"

enum { REMEMBERED_LOADS = 251 /* a prime, since flags lie powers of two apart */ };

struct tally {
    struct ttg_own_work work;
    uint32_t site;
};

static struct counter {
    _Alignas(64) struct tally now;
    struct tally at_last_load;
    uint64_t stretch; /* advances at each store and call */
    struct load {
        uint64_t stretch;
        uint32_t address;
    } loads[REMEMBERED_LOADS];
} counters[TTG_STREAMS];

static void restart(struct counter *counter)
{
    counter->now = (struct tally){0};
    counter->stretch++;
}

void ttg_own_work_begin(const struct ttg_thread *thread)
{
    for (uint32_t stream = 0; stream < TTG_STREAMS; stream++)
        if (ttg_stream_processor(stream) == thread->processor)
            restart(&counters[stream]);
}

/* The compiler calls this at the start of each basic block. NOLINTNEXTLINE(bugprone-reserved-identifier) */
TTK_API void __sanitizer_cov_trace_pc(void)
{
    if (!ttg_self->options.time)
        return;
    struct tally *now = &counters[ttg_self->stream].now;
    /* The last such block is past the middle of the work, and so most likely in its longest loop. */
    now->work.blocks++;
    if ((now->work.blocks & (now->work.blocks - 1)) == 0)
        now->site = (uint32_t)((uintptr_t)__builtin_return_address(0) - ttg_self->module);
}

static void count_load(struct counter *counter, uint32_t address, size_t words)
{
    struct load *known = &counter->loads[address % REMEMBERED_LOADS];
    if (known->stretch == counter->stretch && known->address == address) {
        counter->now = counter->at_last_load;
        return;
    }
    *known = (struct load){counter->stretch, address};
    counter->now.work.loads += words;
    counter->at_last_load = counter->now;
}

void ttg_own_work_access(const struct ttg_thread *thread, uintptr_t address, size_t bytes, bool store)
{
    struct counter *counter = &counters[thread->stream];
    const size_t words = (bytes + 3) / 4;
    if (!ttg_in_l1(address))
        return;
    if (store) {
        counter->now.work.stores += words;
        counter->stretch++;
    } else if (address - thread->launch->args < thread->launch->args_room) { /* nobody polls an argument */
        counter->now.work.loads += words;
    } else {
        count_load(counter, (uint32_t)address, words);
    }
}

void ttg_own_work_poll(const struct ttg_thread *thread, uint32_t subject)
{
    count_load(&counters[thread->stream], subject, 1);
}

bool ttg_own_work_take(const struct ttg_thread *thread, struct ttg_event *event)
{
    struct counter *counter = &counters[thread->stream];
    const struct tally tally = counter->now;
    restart(counter);
    if (tally.work.blocks <= 1 && tally.work.loads == 0 && tally.work.stores == 0)
        return false;
    *event = (struct ttg_event){.kind = TTG_EVENT_OWN_WORK,
                                .stream = (uint8_t)thread->stream,
                                .core = (uint16_t)thread->core,
                                .site = tally.site,
                                .own_work = tally.work};
    return true;
}
