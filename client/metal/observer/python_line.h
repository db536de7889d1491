/* The line of Python that the calling thread is in. */
#pragma once
#include "client/metal/observer/observer.h"

/* Sets the file and line, to nothing if the thread runs no Python. It takes the GIL, so hold no other lock. */
void ttg_python_line(struct ttg_operation_note *note);
