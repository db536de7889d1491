/* The worker process: one Tensix core. */
#pragma once
#include "core/thread.h"

struct ttg_worker {
    struct ttg_chip chip;
    uint32_t core;
    struct ttg_core_block *block;
    struct ttg_hub *hub;
};

/* Fixed before the kernel threads start. */
extern struct ttg_worker ttg_worker;

/* Starts the thread that runs this processor's kernels for the life of the process. Returns 0 or an errno. */
int ttg_thread_start(enum ttg_processor processor);

/* Tells the daemon that the thread is done with this launch. */
void ttg_thread_finish(struct ttg_thread *thread, enum ttg_outcome outcome);

/* Whether the calling thread is between the start of a kernel and its end. */
bool ttg_in_kernel(void);

/* Claims the addresses of L1 before anything else can. Returns 0 or an errno. */
int ttg_l1_claim(void);

/* Maps the running client's L1, if another's is mapped, and sets thread->shadow. */
void ttg_l1_attach(struct ttg_thread *thread);

typedef void ttg_kernel_entry(void);

/* Loads the launch's module or resets its globals, and sets thread->module. */
ttg_kernel_entry *ttg_module_prepare(struct ttg_thread *thread);

/* Turn a kernel's crash into a finding. The first is for the process and the second for each kernel thread. */
void ttg_crash_install(void);
int ttg_crash_prepare_thread(void);

/* Reports the worker's pid to the client and waits until a debugger has attached. */
void ttg_await_debugger(struct ttg_thread *thread);

/* A data-movement thread's part in a launch, and its call on the router to look at its new requests. */
void ttg_noc_begin(struct ttg_thread *thread);
void ttg_noc_end(struct ttg_thread *thread);
void ttg_noc_announce(struct ttg_thread *thread);

/* Waits until the router has taken every request of the thread. Silicon would have, by the time that another thread
 * could react to what this one does next. */
void ttg_noc_drain(struct ttg_thread *thread);

/* Notes the accessor that the next transfer's address probably comes from. */
void ttg_noc_note_origin(uint64_t page, uint32_t base, uint32_t stride);

/* Notes that the thread has seen a semaphore change, which may have been the reply to its writes. */
void ttg_noc_note_reply(void);

/* Fails with arg-mismatch unless the thread was given that runtime argument. */
void ttg_check_argument(struct ttg_thread *thread, bool common, uint32_t index);

void ttg_semaphores_begin(void);
void ttg_accesses_begin(void);

void ttg_print(struct ttg_thread *thread, const char *text, uint32_t length);

/* For data movement, or the stream that stands for compute as a whole. */
static inline uint8_t ttg_main_stream(const struct ttg_thread *thread)
{
    return (uint8_t)(thread->processor == TTG_COMPUTE ? TTG_STREAM_MATH : thread->processor);
}

/* Lets everything else go on while this thread polls. */
void ttg_give_way(struct ttg_thread *thread);
