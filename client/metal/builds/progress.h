/* A line on the terminal while a launch waits long for its kernels. */
#pragma once
#include <stdbool.h>

/* Zero it for each launch. */
struct ttg_build_progress {
    double since;
    bool shown;
};

/* Call it often while the kernels are built. It does nothing if standard error is no terminal. `operation` may be NULL.
 */
void ttg_build_progress_show(struct ttg_build_progress *progress, const char *operation);
void ttg_build_progress_clear(struct ttg_build_progress *progress);
