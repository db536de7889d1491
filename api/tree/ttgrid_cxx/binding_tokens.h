// How each release makes the tokens of job_bindings.h.
#pragma once
#include <api/tensor/tensor_binding_token.h>

#ifdef TTGRID_HAS_BINDINGS
#include <api/dataflow/dataflow_buffer.h>
#include <api/scratchpad.h>

#if TTGRID_RELEASE >= 810
#define TTGRID_DFB_TOKEN DFBBindingToken<>
#else
#define TTGRID_DFB_TOKEN DFBBindingToken
#endif

#if TTGRID_RELEASE >= 800
#define TTGRID_LOOKS_UP_TOKENS
#define TTGRID_SEM_TOKEN(name, id)                                                                                     \
    SemaphoreBindingToken name { id, SemScope::LOCAL_NONATOMIC }
#elif TTGRID_RELEASE >= 790
#define TTGRID_SEM_TOKEN(name, id)                                                                                     \
    SemaphoreBindingToken<id, SemScope::LOCAL_NONATOMIC> name {}
#else
#define TTGRID_SEM_TOKEN(name, id) uint32_t name = id
#endif
#if TTGRID_RELEASE >= 790
#include <api/dataflow/semaphore_binding_token.h>
#endif

// Only the launch knows the size.
#define TTGRID_SCRATCH_TOKEN(name, cb)                                                                                 \
    const ScratchpadBindingToken name                                                                                  \
    {                                                                                                                  \
        ttgrid::cb_start_arguments + cb, get_local_cb_interface(cb).fifo_size << cb_addr_shift                         \
    }
#endif
