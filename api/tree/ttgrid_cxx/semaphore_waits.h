// The tree's Semaphore::down polls its word itself, where the worker could neither order it nor say what it waits for.
// It passes a waypoint first, so around the class that is a wait, after which the poll succeeds at once.
#pragma once
#include <api/dataflow/noc.h>

// What the name finds in the functions that do not poll.
constexpr std::nullptr_t ttgrid_polled_word = nullptr;

namespace ttgrid
{
TTGRID_INLINE void wait_before_poll(const char *waypoint, volatile uint32_t *word, uint32_t value)
{
    if (word && waypoint[3] == 'W')
        noc_semaphore_wait_min(word, value);
}
} // namespace ttgrid
