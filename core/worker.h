/* The worker process: one Tensix core. This is its top layer, which loads and launches kernels. */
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

/* Claims the addresses of L1 before anything else can. Returns 0 or an errno. */
int ttg_l1_claim(void);

/* Maps the running client's L1, if another's is mapped, and sets thread->shadow. */
void ttg_l1_attach(struct ttg_thread *thread);

/* Loads the launch's module or resets its globals, and sets thread->module. Returns its entry, or those of its three
 * passes. */
ttg_kernel_entry *const *ttg_module_prepare(struct ttg_thread *thread);

/* Turn a kernel's crash into a finding. The first is for the process and the second for each kernel thread. */
void ttg_crash_install(void);
int ttg_crash_prepare_thread(enum ttg_processor processor);

/* Reports the worker's pid to the client and waits until a debugger has attached. */
void ttg_await_debugger(struct ttg_thread *thread);

/* Makes stdout and stderr print as the calling kernel does. Returns 0 or an errno. */
int ttg_capture_stdio(void);
