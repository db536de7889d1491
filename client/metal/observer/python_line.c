#include "client/metal/observer/python_line.h"

#include <stdio.h>
#include <string.h>

#include "client/metal/observer/python_calls.h"

static void read_path(void *object, const char *name, char *path, size_t size)
{
    void *text = object ? PyObject_GetAttrString(object, name) : NULL;
    void *bytes = text ? PyUnicode_EncodeFSDefault(text) : NULL;
    snprintf(path, size, "%s", bytes ? PyBytes_AsString(bytes) : "");
    PyErr_Clear();
    Py_DecRef(bytes);
    Py_DecRef(text);
}

static void find_callers_frame(struct ttg_operation_note *note)
{
    char package[sizeof note->file];
    read_path(PyDict_GetItemString(PyImport_GetModuleDict(), "ttnn"), "__file__", package, sizeof package);
    const char *slash = strrchr(package, '/');
    void *frame = PyEval_GetFrame();
    Py_IncRef(frame);
    while (frame) {
        /* Reading f_code would run audit hooks, and so signal handlers, whose exceptions would be lost here. */
        void *code = PyFrame_GetCode(frame);
        read_path(code, "co_filename", note->file, sizeof note->file);
        const bool in_ttnn = slash && strncmp(note->file, package, (size_t)(slash + 1 - package)) == 0;
        if (!in_ttnn)
            note->line = (uint32_t)PyFrame_GetLineNumber(frame);
        void *outer = in_ttnn ? PyFrame_GetBack(frame) : NULL;
        Py_DecRef(code);
        Py_DecRef(frame);
        frame = outer;
    }
    if (note->line == 0)
        note->file[0] = '\0';
}

void ttg_python_line(struct ttg_operation_note *note)
{
    note->file[0] = '\0';
    note->line = 0;
    if (!Py_IsInitialized || !Py_IsInitialized() || !PyGILState_GetThisThreadState())
        return;
    const int state = PyGILState_Ensure();
    void *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    find_callers_frame(note);
    PyErr_Restore(type, value, traceback);
    PyGILState_Release(state);
}
