// Only Quasar has a cache to keep in step.
#pragma once
#include <api/lock.h>
#include <ttgrid_cxx/base.h>

TTGRID_INLINE void scoped_lock_acquire_cache_ops(uintptr_t, uint32_t) {}
TTGRID_INLINE void scoped_lock_release_cache_ops(uintptr_t, uint32_t) {}
