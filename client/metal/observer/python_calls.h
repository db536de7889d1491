/* Python's C interface, where the process has it: test Py_IsInitialized for NULL first. Every object is a pointer. */
#pragma once

#define TTG_PYTHON __attribute__((weak, visibility("default")))
TTG_PYTHON int Py_IsInitialized(void);
TTG_PYTHON int Py_AddPendingCall(int (*call)(void *), void *argument);
TTG_PYTHON void Py_IncRef(void *object);
TTG_PYTHON void Py_DecRef(void *object);
TTG_PYTHON void *PyGILState_GetThisThreadState(void);
TTG_PYTHON int PyGILState_Ensure(void);
TTG_PYTHON void PyGILState_Release(int state);
TTG_PYTHON int PyErr_CheckSignals(void);
TTG_PYTHON void PyErr_Clear(void);
TTG_PYTHON void PyErr_Fetch(void **type, void **value, void **traceback);
TTG_PYTHON void PyErr_Restore(void *type, void *value, void *traceback);
TTG_PYTHON void *PyEval_GetFrame(void);
TTG_PYTHON void *PyFrame_GetBack(void *frame);
TTG_PYTHON void *PyFrame_GetCode(void *frame);
TTG_PYTHON int PyFrame_GetLineNumber(void *frame);
TTG_PYTHON void *PyImport_GetModuleDict(void);
TTG_PYTHON void *PyDict_GetItemString(void *dictionary, const char *key);
TTG_PYTHON void *PyObject_GetAttrString(void *object, const char *name);
TTG_PYTHON void *PyUnicode_EncodeFSDefault(void *text);
TTG_PYTHON char *PyBytes_AsString(void *bytes);
TTG_PYTHON long PyLong_AsLong(void *number);
