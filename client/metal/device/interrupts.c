#include "client/metal/device/interrupts.h"

#include <stddef.h>
#include <unistd.h>

#include "client/metal/observer/python_calls.h"

/* Only the main thread runs handlers and pending calls. */
static _Thread_local struct {
    void *type, *value, *traceback;
    void *caller;     /* the frame that called the operation, or NULL */
    long instruction; /* of that call */
} kept;

static long instruction_of(void *frame)
{
    void *number = frame ? PyObject_GetAttrString(frame, "f_lasti") : NULL;
    const long instruction = number ? PyLong_AsLong(number) : -1;
    Py_DecRef(number);
    PyErr_Clear();
    return instruction;
}

/* Whether the Python code that is running, such as a finalizer, was called before the operation had returned. */
static bool is_inside_operation(void)
{
    void *frame = PyEval_GetFrame() ? PyFrame_GetBack(PyEval_GetFrame()) : NULL;
    while (frame && frame != kept.caller) {
        void *outer = PyFrame_GetBack(frame);
        Py_DecRef(frame);
        frame = outer;
    }
    const bool is_inside = frame && instruction_of(frame) == kept.instruction;
    Py_DecRef(frame);
    return is_inside;
}

/* Code inside the operation might swallow the exception, and the caller would then get a result that nothing wrote. */
static int raise_kept(void *unused)
{
    if (is_inside_operation() && Py_AddPendingCall(raise_kept, unused) == 0)
        return 0;
    Py_DecRef(kept.caller);
    PyErr_Restore(kept.type, kept.value, kept.traceback);
    kept.type = NULL;
    return -1;
}

/* An exception thrown through tt-metal could only become a RuntimeError. A pending call raises the handler's own, as
 * soon as the interpreter has control again. */
static void keep_exception(void)
{
    PyErr_Fetch(&kept.type, &kept.value, &kept.traceback);
    kept.caller = PyEval_GetFrame();
    kept.instruction = instruction_of(kept.caller);
    if (Py_AddPendingCall(raise_kept, NULL) == 0)
        Py_IncRef(kept.caller);
    else
        kept.type = NULL;
}

bool ttg_interrupts_poll(void)
{
    if (ttg_interrupted() || gettid() != getpid() || !Py_IsInitialized || !Py_IsInitialized())
        return false;
    const int state = PyGILState_Ensure();
    if (PyErr_CheckSignals() < 0)
        keep_exception();
    PyGILState_Release(state);
    return ttg_interrupted();
}

bool ttg_interrupted(void) { return kept.type != NULL; }
