#include "client/metal/device/interrupts.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

/* All of these are in Python's stable ABI. */
struct python {
    int (*is_initialized)(void);
    int (*lock)(void);
    void (*unlock)(int state);
    int (*check_signals)(void);
    void (*fetch)(void **type, void **value, void **traceback);
    void (*restore)(void *type, void *value, void *traceback);
    int (*add_pending_call)(int (*call)(void *), void *argument);
};

/* Only the main thread runs handlers and pending calls. */
static _Thread_local struct {
    void *type, *value, *traceback;
    void (*restore)(void *type, void *value, void *traceback);
} kept;

static bool find(void *function, const char *name)
{
    void *symbol = dlsym(RTLD_DEFAULT, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

static bool find_python(struct python *python)
{
    return find(&python->is_initialized, "Py_IsInitialized") && find(&python->lock, "PyGILState_Ensure") &&
           find(&python->unlock, "PyGILState_Release") && find(&python->check_signals, "PyErr_CheckSignals") &&
           find(&python->fetch, "PyErr_Fetch") && find(&python->restore, "PyErr_Restore") &&
           find(&python->add_pending_call, "Py_AddPendingCall") && python->is_initialized();
}

static int raise_kept(void *unused)
{
    (void)unused;
    kept.restore(kept.type, kept.value, kept.traceback);
    kept.type = NULL;
    return -1;
}

/* An exception thrown through tt-metal could only become a RuntimeError. A pending call raises the handler's own, as
 * soon as the interpreter has control again. */
bool ttg_interrupts_poll(void)
{
    struct python python;
    if (ttg_interrupted() || gettid() != getpid() || !find_python(&python))
        return false;
    const int state = python.lock();
    if (python.check_signals() < 0) {
        python.fetch(&kept.type, &kept.value, &kept.traceback);
        kept.restore = python.restore;
        if (python.add_pending_call(raise_kept, NULL) < 0)
            kept.type = NULL;
    }
    python.unlock(state);
    return ttg_interrupted();
}

bool ttg_interrupted(void) { return kept.type != NULL; }
