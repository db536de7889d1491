#include "client/metal/observer/python_line.h"

#include <stdio.h>
#include <string.h>

/* Python's stable interface, where the process has it. Every object is a pointer. */
#define PYTHON __attribute__((weak, visibility("default")))
PYTHON int Py_IsInitialized(void);
PYTHON void *PyGILState_GetThisThreadState(void);
PYTHON int PyGILState_Ensure(void);
PYTHON void PyGILState_Release(int state);
PYTHON void PyErr_Fetch(void **type, void **value, void **traceback);
PYTHON void PyErr_Restore(void *type, void *value, void *traceback);
PYTHON void *PyEval_GetFrame(void);
PYTHON int PyFrame_GetLineNumber(void *frame);
PYTHON void *PyImport_GetModuleDict(void);
PYTHON void *PyDict_GetItemString(void *dictionary, const char *key);
PYTHON void *PyObject_GetAttrString(void *object, const char *name);
PYTHON void *PyUnicode_EncodeFSDefault(void *text);
PYTHON char *PyBytes_AsString(void *bytes);
PYTHON void PyErr_Clear(void);
PYTHON void Py_IncRef(void *object);
PYTHON void Py_DecRef(void *object);

/* A new reference, or NULL. */
static void *attribute(void *object, const char *name)
{
    void *value = object ? PyObject_GetAttrString(object, name) : NULL;
    PyErr_Clear();
    return value;
}

static void read_path(void *object, const char *name, char *path, size_t size)
{
    void *text = attribute(object, name);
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
        /* The outermost frame's f_back is None, which has no code. */
        void *code = attribute(frame, "f_code");
        read_path(code, "co_filename", note->file, sizeof note->file);
        const bool in_ttnn = slash && strncmp(note->file, package, (size_t)(slash + 1 - package)) == 0;
        if (code && !in_ttnn)
            note->line = (uint32_t)PyFrame_GetLineNumber(frame);
        void *outer = in_ttnn ? attribute(frame, "f_back") : NULL;
        Py_DecRef(code);
        Py_DecRef(frame);
        frame = outer;
    }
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
