/* The linker must let a module leave the worker's exports undefined, so it cannot object to other missing symbols. */
#pragma once
#include "compiler/task.h"

/* Fails the task if the module lacks an entry point, or uses something that nothing will define. */
bool ttg_check_symbols(struct ttg_task *task, const char *module);

/* Few objects do, and reading the libraries is most of a link's time. */
bool ttg_needs_libraries(const char *object);
