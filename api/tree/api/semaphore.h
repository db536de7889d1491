// The tree's header, with the waits of ttgrid_cxx/semaphore_waits.h.
#pragma once
#ifndef TTGRID_COMPUTE
#include <ttgrid_cxx/semaphore_waits.h>
#endif
#pragma push_macro("WAYPOINT")
#pragma push_macro("sem_addr")
#ifndef TTGRID_COMPUTE
#undef WAYPOINT
#define WAYPOINT(letters) ::ttgrid::wait_before_poll(letters, sem_addr, value)
#define sem_addr ttgrid_polled_word
#endif
TTGRID_BEGIN_INLINING
#include_next <api/semaphore.h>
TTGRID_END_INLINING
#pragma pop_macro("sem_addr")
#pragma pop_macro("WAYPOINT")
