/* The machine that ttgrid runs on. */
#pragma once
#include <sched.h>
#include <stdint.h>

/* Those that the caller may run on. */
static inline uint32_t ttg_host_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
}
