/* Transfers and barriers. A call only appends to the thread's ring. The router checks and moves the bytes. */
#include <string.h>

#include "chip/format.h"
#include "core/checks/cb_window.h"
#include "core/checks/stray_transfers.h"
#include "core/movement/movement.h"
#include "core/movement/own_transfers.h"
#include "proto/shared/segments.h"
#include "ttk/dataflow.h"

_Static_assert((int)TTK_MULTICAST == TTG_MULTICAST && (int)TTK_LOOPBACK == TTG_LOOPBACK &&
                   (int)TTK_LINKED == TTG_LINKED && (int)TTK_POSTED == TTG_POSTED &&
                   (int)TTK_SEMAPHORE == TTG_SEMAPHORE,
               "route flags pass through");
_Static_assert(TTK_READS_LANDED == 1 << TTG_READS_LANDED && TTK_WRITES_SENT == 1 << TTG_WRITES_SENT &&
                   TTK_WRITES_LANDED == 1 << TTG_WRITES_LANDED && TTK_POSTED_SENT == 1 << TTG_POSTED_SENT &&
                   TTK_ATOMICS_LANDED == 1 << TTG_ATOMICS_LANDED,
               "barrier masks pass through");

enum { ROUTE_FLAGS = TTK_MULTICAST | TTK_LOOPBACK | TTK_LINKED | TTK_POSTED | TTK_SEMAPHORE };

static struct noc_state {
    uint32_t issued, routed;            /* requests in all, and up to the last that the router is to carry out */
    uint32_t counts[TTG_COUNTERS];      /* requests issued, by the counter that they belong to */
    uint32_t carried_out[TTG_COUNTERS]; /* how many of them the thread has done itself, which the router leaves out */
    uint32_t covered[TTG_COUNTERS];     /* how many of them a barrier has waited for */
    uint32_t last_site[TTG_NOCS][TTG_STAGES];
    uint32_t barrier_site, issued_at_barrier;
    bool replied[TTG_REQUEST_KINDS]; /* a semaphore wait has followed the last request of that kind */
    struct {
        uint64_t page;
        uint32_t base, stride;
    } origin;
    struct local_range {
        uint32_t site, end, cb;
    } last[2]; /* the last that was read, and the last that was written */
} states[TTG_PROCESSORS];

static struct noc_state *own_state(void) { return &states[ttg_self->processor]; }

void ttg_noc_begin(struct ttg_thread *thread)
{
    states[thread->processor] = (struct noc_state){0};
    if (thread->options.check)
        ttg_stray_transfers_begin();
}

static void await_router(struct ttg_thread *thread, uint32_t requests)
{
    ttg_wait(thread, &(struct ttg_condition){TTG_WAIT_COMPLETED, 0, requests, thread->site});
}

void ttg_noc_drain(struct ttg_thread *thread)
{
    if (thread->processor == TTG_COMPUTE)
        return;
    await_router(thread, own_state()->routed);
    if (thread->options.shuffle)
        atomic_fetch_add(&thread->view.block->rings[thread->processor].handovers, 1);
}

void ttg_noc_note_origin(uint64_t page, uint32_t base, uint32_t stride)
{
    struct noc_state *state = own_state();
    state->origin.page = page;
    state->origin.base = base;
    state->origin.stride = stride;
}

void ttg_noc_note_reply(void) { own_state()->replied[TTG_WRITE] = own_state()->replied[TTG_INCREMENT] = true; }

static void check_route(struct ttg_thread *thread, uint32_t noc, uint32_t transaction, uint32_t transactions)
{
    if (thread->processor == TTG_COMPUTE)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED), "{0} uses the NoC from a compute kernel.");
    if (noc >= TTG_NOCS || transaction >= transactions)
        ttg_fault(thread, ttg_here(thread, TTG_NOC_BAD_TARGET),
                  "{0} names NoC %u and transaction id %u; there are NoCs 0 and 1, and ids 0 to 15.", noc, transaction);
}

static void check_tile_fits(struct ttg_thread *thread, uint32_t cb, uint32_t bytes)
{
    const struct ttg_cb_config *config = &thread->cbs[cb];
    const struct ttg_format_info *format = ttg_format_info(config->format);
    /* Much smaller pages are those of a scratch buffer. */
    if (bytes > config->page_bytes && bytes / 4 <= config->page_bytes && format &&
        bytes == ttg_tile_bytes(format, config->tile) && thread->cb_windows[cb].reserved == 1 && !config->on_tensor &&
        !thread->launch->stock)
        ttg_fault(thread, ttg_here(thread, TTG_CB_BAD_CONFIG),
                  "{0} reads a %s tile of %u bytes into CB %u, whose pages have %u. Correct the page_size or the "
                  "data_format.",
                  format->metal_name, bytes, cb, config->page_bytes);
}

/* The local end must stay in its CB, and in the window there. */
static void check_local_range(struct ttg_thread *thread, uint32_t address, uint32_t bytes, bool store)
{
    if (address < TTG_L1_MAPPED_FROM)
        ttg_fault(thread, ttg_here(thread, TTG_NOC_BAD_TARGET),
                  "{0} gives 0x%x as the local address of a transfer, which belongs to the firmware. get_write_ptr and "
                  "get_read_ptr turn a CB's index into an address.",
                  address);
    ttg_l1(thread, address, bytes);
    if (thread->skips_checks)
        return;
    struct local_range *last = &own_state()->last[store];
    bool continues = last->site == thread->site && last->end == address;
    uint32_t cb = ttg_cb_meant(thread, address, continues ? last->cb : TTG_MAX_CBS);
    *last = (struct local_range){thread->site, address + bytes, cb};
    if (cb == TTG_MAX_CBS)
        return;
    if (store)
        check_tile_fits(thread, cb, bytes);
    if (thread->options.check)
        ttg_stray_transfers_see(thread, cb, address, bytes, store);
    /* The router knows a tensor's extent, which may be larger than its CB's. */
    const struct ttg_cb_config *config = &thread->cbs[cb];
    if (address + bytes <= ttg_round_up(config->address + config->bytes, thread->chip->arch->dram_alignment))
        ttg_window_transfer(thread, cb, address, bytes, store);
    else if (!config->on_tensor)
        ttg_cb_report_overrun(thread, cb, address + bytes, store);
}

static struct ttg_request make_request(struct ttg_thread *thread, enum ttg_request_kind kind, uint64_t remote,
                                       uint32_t bytes, struct ttk_route route)
{
    struct noc_state *state = own_state();
    check_route(thread, route.noc, route.transaction, TTG_TRANSACTION_IDS);
    uint32_t packet = thread->chip->arch->max_packet_bytes;
    if (route.flags & TTK_ONE_PACKET && bytes > packet)
        ttg_fault_unless_stock(thread, ttg_here(thread, TTG_BUFFER_OVERRUN),
                               "{0} moves %u bytes as one packet, which holds %u on %s.", bytes, packet,
                               thread->chip->arch->title);
    bool from_accessor = remote - state->origin.page < state->origin.stride;
    return (struct ttg_request){
        .remote = remote,
        .bytes = bytes,
        .site = thread->site,
        .origin = from_accessor ? state->origin.base : 0,
        .origin_stride = from_accessor ? state->origin.stride : 0,
        .destinations = (uint16_t)(route.destinations < UINT16_MAX ? route.destinations : UINT16_MAX),
        .kind = (uint8_t)kind,
        .flags = route.flags & ROUTE_FLAGS,
        .noc = route.noc,
        .vc = route.vc,
        .transaction = route.transaction,
    };
}

/* The release of issued pairs with the router's acquire, and publishes the slot and the source bytes. */
static void issue(struct ttg_thread *thread, struct ttg_request *request)
{
    struct noc_state *state = own_state();
    struct ttg_ring *ring = &thread->view.block->rings[thread->processor];
    const uint32_t completed = atomic_load(&ring->completed);
    if (state->issued - completed >= TTG_RING_SLOTS)
        await_router(thread, state->issued);
    if (thread->options.events)
        TTG_LOG_EVENT(thread, (struct ttg_event){.kind = TTG_EVENT_ISSUE,
                                                 .stream = (uint8_t)thread->stream,
                                                 .site = thread->site,
                                                 .issue = {*request, state->issued}});
    /* It must not overtake what the router still has to do. */
    const bool carried_out =
        thread->launch->carries_out && (int32_t)(completed - state->routed) >= 0 && ttg_carry_out(thread, request);
    request->flags |= carried_out ? TTG_CARRIED_OUT : 0;
    ring->slots[state->issued % TTG_RING_SLOTS] = *request;
    atomic_store_explicit(&ring->issued, ++state->issued, memory_order_release);
    state->routed = carried_out ? state->routed : state->issued;
    thread->has_new_requests |= !carried_out || state->issued - completed >= TTG_RING_SLOTS / 2;

    uint32_t stages = ttg_request_stages(request);
    for (uint32_t stage = 0; stage < TTG_STAGES; stage++) {
        if (stages & 1U << stage) {
            const uint32_t own = ttg_counter(request->noc, stage, request->transaction),
                           any = ttg_counter(request->noc, stage, TTG_ANY_TRANSACTION);
            state->counts[own]++;
            state->counts[any]++;
            state->carried_out[own] += carried_out;
            state->carried_out[any] += carried_out;
            state->last_site[request->noc][stage] = thread->site;
        }
    }
    state->replied[request->kind] = false;
}

TTG_HOT void ttk_noc_read(uint64_t source, uint32_t destination, uint32_t bytes, struct ttk_route route)
{
    struct ttg_thread *thread = TTG_ENTER();
    struct ttg_request request = make_request(thread, TTG_READ, source, bytes, route);
    check_local_range(thread, destination, bytes, true);
    request.local = destination;
    issue(thread, &request);
}

TTG_HOT void ttk_noc_write(uint32_t source, uint64_t destination, uint32_t bytes, struct ttk_route route)
{
    struct ttg_thread *thread = TTG_ENTER();
    struct ttg_request request = make_request(thread, TTG_WRITE, destination, bytes, route);
    check_local_range(thread, source, bytes, false);
    request.local = source;
    /* Silicon reads a flag within a few cycles, long before the kernel can change it. */
    if (bytes == sizeof request.value) {
        memcpy(&request.value, ttg_l1(thread, source, bytes), bytes);
        request.flags |= TTG_CAPTURED;
    }
    issue(thread, &request);
}

void ttk_noc_write_word(uint64_t destination, uint32_t value, uint32_t byte_enables, struct ttk_route route)
{
    struct ttg_thread *thread = TTG_ENTER();
    struct ttg_request request = make_request(thread, TTG_WRITE, destination, sizeof value, route);
    request.flags |= TTG_INLINE;
    request.value = value;
    request.byte_enables = byte_enables & 0xF;
    issue(thread, &request);
}

void ttk_noc_increment(uint64_t destination, uint32_t amount, struct ttk_route route)
{
    struct ttg_thread *thread = TTG_ENTER();
    struct ttg_request request = make_request(thread, TTG_INCREMENT, destination, sizeof amount, route);
    request.value = amount;
    issue(thread, &request);
}

static void cover(uint32_t noc, uint32_t stage, uint32_t transaction)
{
    struct noc_state *state = own_state();
    for (uint32_t id = 0; id < TTG_TRANSACTION_IDS; id++)
        if (transaction == id || transaction == TTG_ANY_TRANSACTION)
            state->covered[ttg_counter(noc, stage, id)] = state->counts[ttg_counter(noc, stage, id)];
}

TTG_HOT void ttk_noc_barrier(uint32_t stages, uint32_t noc, uint32_t transaction)
{
    struct noc_state *state = own_state();
    struct ttg_thread *thread = TTG_ENTER();
    check_route(thread, noc, transaction, TTG_ANY_TRANSACTION + 1);
    state->barrier_site = thread->site;
    state->issued_at_barrier = state->issued;
    stages &= TTK_ALL_DONE;
    if (stages & TTK_WRITES_LANDED)
        stages |= TTK_WRITES_SENT;
    /* From the last stage down, so that a write barrier blocks once. */
    for (uint32_t stage = TTG_STAGES; stage-- > 0;) {
        if (stages & 1U << stage) {
            const uint32_t counter = ttg_counter(noc, stage, transaction);
            const uint32_t routed = state->counts[counter] - state->carried_out[counter];
            ttg_wait(thread, &(struct ttg_condition){TTG_WAIT_COUNTER, counter, routed, thread->site});
            cover(noc, stage, transaction);
        }
    }
    if (thread->options.events)
        TTG_LOG_EVENT(thread, (struct ttg_event){.kind = TTG_EVENT_BARRIER,
                                                 .stream = (uint8_t)thread->stream,
                                                 .site = thread->site,
                                                 .barrier = {stages, noc, transaction}});
}

static uint32_t uncovered(uint32_t noc, uint32_t stage)
{
    struct noc_state *state = own_state();
    uint32_t count = 0;
    for (uint32_t id = 0; id < TTG_TRANSACTION_IDS; id++)
        count += state->counts[ttg_counter(noc, stage, id)] - state->covered[ttg_counter(noc, stage, id)];
    return count;
}

void ttg_noc_end(struct ttg_thread *thread)
{
    struct noc_state *state = own_state();
    static const struct {
        const char *noun, *standing, *barrier;
        enum ttg_level level;
    } pending[TTG_STAGES] = {
        [TTG_READS_LANDED] = {"read", "outstanding", "noc_async_read_barrier", TTG_ERROR},
        [TTG_WRITES_SENT] = {"write", "outstanding", "noc_async_write_barrier", TTG_ERROR},
        [TTG_WRITES_LANDED] = {"write", "sent but not acknowledged", "noc_async_write_barrier", TTG_WARNING},
        [TTG_POSTED_SENT] = {"posted write", "not flushed", "noc_async_posted_writes_flushed", TTG_ERROR},
        [TTG_ATOMICS_LANDED] = {"increment", "outstanding", "noc_async_atomic_barrier", TTG_WARNING},
    };
    for (uint32_t noc = 0; noc < TTG_NOCS; noc++) {
        for (uint32_t stage = 0; stage < TTG_STAGES; stage++) {
            uint32_t count = uncovered(noc, stage);
            if (count == 0 || (stage == TTG_WRITES_LANDED && uncovered(noc, TTG_WRITES_SENT) > 0))
                continue;
            /* A reply shows that an increment has landed, and its acknowledgement is no slower than the reply. */
            const enum ttg_level level = stage == TTG_ATOMICS_LANDED && state->replied[TTG_INCREMENT] ? TTG_NOTE
                                         : stage != TTG_READS_LANDED && state->replied[TTG_WRITE]
                                             ? TTG_WARNING
                                             : pending[stage].level;
            uint32_t barrier = state->issued_at_barrier == state->issued ? state->barrier_site : 0;
            ttg_report(thread, level,
                       (struct ttg_blame){TTG_NOC_PENDING_AT_EXIT, state->last_site[noc][stage], barrier},
                       "The kernel returned with %u %s%s %s on NoC %u, the last from {0}.%s Add %s.", count,
                       pending[stage].noun, ttg_plural(count), pending[stage].standing, noc,
                       barrier ? " The call at {1} does not wait for that." : "", pending[stage].barrier);
        }
    }
}
