// ASSERT is checked unless the kernel has the define TTGRID_ASSERTS=0.
#pragma once
#include <ttgrid_cxx/base.h>

namespace ttgrid
{
extern const bool checks_asserts; // configured.h defines it
}
#define ASSERT_ENABLED 1

#define ASSERT(condition, ...) (!(condition) && ::ttgrid::checks_asserts ? ttk_assert_failed(#condition) : void())

// The watcher's breadcrumbs. A hang report gives each thread's line instead.
#define WAYPOINT(letters) (void(sizeof(letters)))
#define WATCHER_RING_BUFFER_PUSH(word) (void(sizeof(word)))

// It stops a core only under the watcher. --debug-core and a breakpoint do that here.
#define PAUSE()
