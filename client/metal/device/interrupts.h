/* Python's signal handlers, during a launch. Its own handler of a signal only leaves a note, so without these calls
 * Ctrl-C or a test's time limit would wait for the kernels. In any other program the calls do nothing. */
#pragma once
#include <stdbool.h>

/* Runs the handlers that are due, and returns whether one has now raised an exception. That is kept, and raised again
 * when the operation returns to Python. */
bool ttg_interrupts_poll(void);

/* Whether an exception is kept for this thread. Nothing that the operation computes will then be seen. */
bool ttg_interrupted(void);
