/* Standing in for a function of tt-metal. Its name holds the types of its parameters, so in a release that changes one,
 * the wrapper is not called. An exception may pass through any wrapper, so none may hold anything. */
#pragma once
#include "client/metal/observer/metal_calls.h"

#define TTG_EXPORTED __attribute__((visibility("default")))
#define TTG_CALLER __builtin_return_address(0)

/* Declares the function that stands in for the one with this mangled name. */
#define TTG_WRAPPER(result, function, parameters, name)                                                                \
    static const char function##_name[] = name;                                                                        \
    static void (*_Atomic function##_original)(void);                                                                  \
    TTG_EXPORTED result function parameters __asm__(name)

#define TTG_ORIGINAL(function)                                                                                         \
    ((__typeof__(&(function)))ttg_metal_original(function##_name, TTG_CALLER, &function##_original))
