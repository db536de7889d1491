/* What a worker shares with the daemon beside its L1: its core's control block, and the hub that all cores share.
 *
 * A kernel can scribble on both. So the daemon rewrites them at every launch, and copies and checks what it reads. */
#pragma once
#include <stdatomic.h>

#include "chip/arch.h"
#include "chip/finite.h"
#include "chip/format.h"
#include "proto/maxima.h"
#include "proto/shared/event.h"
#include "proto/shared/finding.h"
#include "proto/shared/marks.h"

/* What a thread prints, before its process's id, when its core is the one to debug. */
#define TTG_DEBUGGER_PROMPT "waiting for a debugger: gdb -p "

enum {
    TTG_RING_SLOTS = 256,
    TTG_PRINT_BYTES = 8192,
    TTG_THREAD_FINDINGS = 8,
    TTG_MODULE_PATH_BYTES = 1024,
    TTG_MAILBOXES = TTG_STREAMS * TTG_STREAMS,
    TTG_MAX_ROUTERS = 16,
    TTG_KEPT_FRAMES = 32,
};

/* One thread appends and one router takes. The indices run freely and wrap modulo 2^32. */
struct ttg_ring {
    _Alignas(64) _Atomic uint32_t issued;
    _Alignas(64) _Atomic uint32_t completed; /* earlier requests have landed, unless a shuffle holds them */
    _Atomic uint32_t counters[TTG_COUNTERS];
    _Atomic uint32_t handovers; /* under a shuffle: the pushes, pops and semaphore sets of its thread */
    _Alignas(64) struct ttg_request slots[TTG_RING_SLOTS];
};

/* The comments say what subject and value are. */
enum ttg_wait_kind {
    TTG_WAIT_NONE,
    TTG_WAIT_CB_PAGES,      /* a CB; pages at its front */
    TTG_WAIT_CB_SPACE,      /* a CB; free pages */
    TTG_WAIT_WORD_EQUALS,   /* an L1 address; its value */
    TTG_WAIT_WORD_AT_LEAST, /* the same */
    TTG_WAIT_COUNTER,       /* a counter of the thread's ring; its value */
    TTG_WAIT_COMPLETED,     /* nothing; the ring's completed index */
    TTG_WAIT_MAIL,          /* a mailbox; words sent to it in all */
    TTG_WAIT_MAIL_ROOM,     /* a mailbox; words taken from it in all */
    /* Only the compute thread itself can end these. */
    TTG_WAIT_DST,
    TTG_WAIT_OPERANDS,        /* nothing; the site of the oldest that math has not taken */
    TTG_WAIT_TRISC_SEMAPHORE, /* its index; 0 while it is zero, 1 while it is at its maximum */
    TTG_WAIT_KINDS,
};

struct ttg_condition {
    uint32_t kind, subject, value;
    uint32_t site;
};

struct ttg_shared_condition {
    _Atomic uint32_t kind, subject, value, site;
};

struct ttg_compute_config {
    uint32_t phases;    /* 1 for LoFi to 4 for HiFi4 */
    uint8_t dst_format; /* an enum ttg_dst_format */
    uint8_t full_sync, approximate, precise_bfp;
    uint64_t unpack_to_dest; /* a mask of CBs */
};

/* The daemon fills this in before it starts the thread. */
struct ttg_thread_launch {
    uint32_t noc;
    uint32_t stock;           /* the kernel is one of ttnn's own, unchanged */
    uint32_t builtin;         /* or one of ttgrid's own */
    uint32_t successor;       /* the processor that it wakes once it has to wait, or TTG_PROCESSORS */
    uint32_t follower;        /* the thread of another core that it wakes when it ends, or TTG_MAX_THREADS */
    uint32_t wakes_late;      /* it wakes its core's other threads only once it has to wait */
    uint32_t carries_out;     /* it moves the bytes of its own transfers with DRAM */
    struct ttg_xy first_core; /* of the kernel's cores */
    uint32_t args, arg_count; /* an L1 address, and words */
    uint32_t common_args, common_arg_count;
    uint32_t args_room; /* the bytes from args on that are the thread's */
    struct ttg_compute_config compute;
    uint32_t compile_time_arg_count;
    char module[TTG_MODULE_PATH_BYTES];
    uint32_t compile_time_args[TTG_MAX_COMPILE_TIME_ARGS];
};

enum ttg_outcome { TTG_RETURNED, TTG_FAULTED, TTG_STOPPED };

struct ttg_thread_block {
    /* The thread runs when started takes a new serial whose complement is in started_check. */
    _Alignas(64) _Atomic uint32_t started;
    _Atomic uint32_t started_check;
    _Atomic uint32_t finished; /* that serial, once it is done */
    _Atomic uint32_t outcome;
    _Atomic int32_t tid; /* for the signal that stops a spinning kernel */

    _Atomic uint32_t park;                         /* a futex word and a generation: odd while the thread is parked */
    struct ttg_shared_condition waits[TTG_TRISCS]; /* a data mover has only the first */
    _Atomic uint32_t watched_since; /* word_updates when it last waited on or set the word that it waits on */
    _Atomic uint32_t released;      /* the update, now overwritten, that the router ended an equality wait with */

    _Alignas(64) _Atomic uint32_t progress; /* counts the calls that changed something */
    _Atomic uint32_t last_site;
    _Atomic uint32_t finding_count, findings_taken;
    _Atomic uint32_t printed, print_taken; /* bytes */
};

struct ttg_cb_config {
    uint32_t address, bytes;
    uint32_t page_bytes, pages; /* 0 pages: not declared on this core */
    uint32_t format;
    uint32_t on_tensor; /* its memory holds data that outlasts the program */
    struct ttg_tile_shape tile;
};

enum ttg_cb_call { TTG_CB_RESERVE, TTG_CB_PUSH, TTG_CB_WAIT, TTG_CB_POP, TTG_CB_CALLS };

enum ttg_cb_side { TTG_CB_PRODUCER, TTG_CB_CONSUMER, TTG_CB_SIDES };
enum ttg_stray_kind { TTG_STRAY_TILE, TTG_STRAY_TRANSFER, TTG_STRAY_RELEASE, TTG_STRAY_KINDS };

/* A thread's first use of a page outside its window that no CB call orders with the other side. */
struct ttg_stray {
    uint64_t time_ns;
    uint32_t site;        /* 0 if there was none */
    uint32_t window_site; /* the call that opened the window, or closed it */
    uint32_t page, held;  /* after the pointer: the page that it used, and how many it had */
    uint32_t given;       /* pages before the pointer, in all */
    uint8_t kind;
    uint8_t informed, signalled; /* it had heard from another thread: through a CB, through anything else */
};

struct ttg_cb_block {
    struct ttg_cb_config config;
    _Atomic uint32_t pushed, popped;
    _Atomic uint32_t write_address_taken; /* by a data mover, which may then have filled it */
    _Atomic uint32_t stale_waits;         /* waits for pages that an earlier wait covered and no pop has freed */
    _Atomic uint32_t awaited;             /* the pages of all waits, added up */
    _Atomic uint32_t last_site[TTG_CB_CALLS][TTG_PROCESSORS];  /* 0 if the thread never made that call */
    _Atomic uint32_t last_turn[TTG_CB_CALLS], first_push_turn; /* how many calls of any kind the caller had made */
    _Atomic uint32_t releases[TTG_CB_SIDES];                   /* pushes and pops, counted as calls */
    _Atomic uint32_t unpushed_site; /* of a pack that ran off the end because no push had moved the pointer */
    struct ttg_stray strays[TTG_CB_SIDES][TTG_PROCESSORS];
};

/* The calls of the DST handshake that a hang could be put down to. 0 if there is none. */
struct ttg_handshake_sites {
    uint32_t open_acquire, open_wait; /* with no commit or release yet */
    uint32_t last_commit;
    uint32_t dropped_acquire, dropped_wait; /* another came before its commit or release */
    uint32_t unwaited_release;
};

/* The roundings of the compute engine that a run can leave out. */
enum ttg_rounding { TTG_ROUNDING_FIDELITY = 1, TTG_ROUNDING_DST = 2, TTG_ROUNDING_REGISTERS = 4 };

/* What a launch asks of every thread. */
struct ttg_launch_options {
    uint8_t events, check, time, strict, shuffle;
    uint8_t fast_math, skip_math;
    uint8_t isa;         /* an enum ttg_isa: the most that tile arithmetic may use */
    uint8_t marks;       /* the shadow plane is kept: a checked run that does its arithmetic */
    uint8_t unrounded;   /* a mask of enum ttg_rounding */
    uint8_t unoptimised; /* the kernels of all cores are built for a debugger */
    uint8_t wait_for_debugger;
    uint8_t check_finite;
};

/* Where a processor of a checked kernel had the most on its stack. */
struct ttg_deepest_call {
    uint32_t host_bytes;
    uint32_t variable_bytes, variable_site; /* of arrays of variable length; in a function that has one */
    uint32_t sites[TTG_KEPT_FRAMES];        /* in each frame, from the innermost; then zeros */
};

/* Its first load or store outside L1 that was not aligned on the host. */
struct ttg_unaligned_variable {
    uint32_t site; /* 0 if there was none */
    uint8_t bytes, surplus, store, local;
};

struct ttg_core_block {
    struct ttg_thread_block threads[TTG_PROCESSORS];
    _Atomic uint32_t stop;         /* threads leave their kernels at their next call */
    _Atomic uint32_t word_updates; /* single words that the router has stored in this core */
    uint32_t l1_serial;            /* names the L1 segment; a new one is waiting on the worker's socket */
    uint32_t router;
    uint32_t on_one_thread;  /* a mask of the processors whose kernels all run on the compute thread, or 0 */
    _Atomic uint32_t asleep; /* that thread's futex word */
    uint32_t skips_checks;   /* they are all built in too, so even the checks that are always on can be left out */
    uint32_t above_cbs;      /* where the first scratch memory or tensor above the circular buffers begins */
    uint32_t semaphores[TTG_SEMAPHORES]; /* for ttg_semaphore_address */
    uint8_t core_of_l1_bank[TTG_MAX_CORES];
    struct ttg_launch_options options;
    struct ttg_handshake_sites handshake;
    uint32_t non_finite_sites[TTG_NON_FINITE_KINDS]; /* the compute call that made the first to be packed, or 0 */
    _Atomic uint32_t mail_sent[TTG_MAILBOXES], mail_taken[TTG_MAILBOXES];
    struct ttg_deepest_call deepest[TTG_STREAMS];
    struct ttg_unaligned_variable unaligned[TTG_STREAMS];
    struct ttg_cb_block cbs[TTG_MAX_CBS];
    struct ttg_ring rings[TTG_DATA_MOVERS];
    struct ttg_thread_launch launches[TTG_PROCESSORS];
    struct ttg_finding findings[TTG_PROCESSORS][TTG_THREAD_FINDINGS];
    char prints[TTG_PROCESSORS][TTG_PRINT_BYTES]; /* a line of compute begins with its stream, as a byte */
};

enum { TTG_RING_MASK_WORDS = (TTG_MAX_CORES * TTG_DATA_MOVERS + 63) / 64 };

struct ttg_doorbell {
    _Alignas(64) _Atomic uint32_t asleep;        /* a futex word */
    _Atomic uint32_t attention;                  /* something other than a ring needs a look */
    _Atomic uint64_t rings[TTG_RING_MASK_WORDS]; /* those with new requests */
};

/* Threads are numbered core by core. */
enum { TTG_MAX_THREADS = TTG_MAX_CORES * TTG_PROCESSORS };
enum { TTG_BELL_THREADS = 32, TTG_LAUNCH_BELLS = (TTG_MAX_THREADS + TTG_BELL_THREADS - 1) / TTG_BELL_THREADS };

struct ttg_hub {
    /* Idle threads share these futex words, each under its own bit, so that one system call starts many. */
    _Atomic uint32_t launch_bells[TTG_LAUNCH_BELLS];
    struct ttg_doorbell doorbells[TTG_MAX_ROUTERS];
    _Alignas(64) _Atomic uint32_t unfinished;    /* threads; the last one calls the first router */
    _Atomic uint32_t unstarted;                  /* threads that have yet to start their kernels */
    _Atomic uint32_t starts_awaited;             /* a router holds a request back until there are none */
    _Atomic uint32_t uncalled[TTG_LAUNCH_BELLS]; /* masks of those that are left for their predecessors to wake */
    /* Cores on one thread that are ready to run and are not running yet. While there are enough to keep the host's
     * processors busy, requests are left to pile up, so that a router is woken once for many. */
    _Alignas(64) _Atomic int32_t queued_cores;
    int32_t enough_queued;
    uint32_t routers;
    struct ttg_mark_table marks;
    struct ttg_log log;
};

/* The control segment is the hub, then each core's block, all on page boundaries of any page size. */
static inline uint64_t ttg_hub_bytes(void) { return ttg_round_up(sizeof(struct ttg_hub), 1 << 16); }
static inline uint64_t ttg_block_bytes(void) { return ttg_round_up(sizeof(struct ttg_core_block), 1 << 16); }
static inline uint64_t ttg_block_offset(uint32_t core) { return ttg_hub_bytes() + core * ttg_block_bytes(); }

#define TTG_STOP_SIGNAL SIGUSR2

/* A worker inherits these descriptors. On the socket it sends an errno, 0 once it is ready, and receives each new L1
 * segment. It exits when the socket closes. */
enum { TTG_WORKER_SOCKET_FD = 3, TTG_WORKER_CONTROL_FD = 4 };

/* The exit status of a worker that touched shared memory for which the host had no room. */
enum { TTG_WORKER_RAN_SHORT = 75 };

/* Pages at a CB's front: negative if more were popped than pushed. */
static inline int32_t ttg_cb_fill(const struct ttg_cb_block *cb)
{
    return (int32_t)(atomic_load(&cb->pushed) - atomic_load(&cb->popped));
}

static inline bool ttg_cbs_overlap(const struct ttg_cb_config *a, const struct ttg_cb_config *b)
{
    return a->pages && b->pages && a->address < b->address + b->bytes && b->address < a->address + a->bytes;
}

/* The CB that holds an address, or TTG_MAX_CBS. Of several that do, it is the one that ends last. */
static inline uint32_t ttg_cb_holding(const struct ttg_cb_config *cbs, uint32_t count, uint64_t address)
{
    uint32_t found = TTG_MAX_CBS, found_end = 0;
    for (uint32_t cb = 0; cb < count; cb++) {
        if (address - cbs[cb].address < cbs[cb].bytes && cbs[cb].address + cbs[cb].bytes > found_end) {
            found = cb;
            found_end = cbs[cb].address + cbs[cb].bytes;
        }
    }
    return found;
}
