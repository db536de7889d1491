// Tells a compute kernel's mailbox calls which of UNPACK, MATH and PACK they are written in.
//
// A macro does not expand within its own expansion. So inside MATH, and only there, the probe's MATH(...) is left as a
// call of the function below. The probe is made anew as each macro around the call expands, and ends in TTGRID_PROBE.
#pragma once
#include <ckernel.h>

namespace ttgrid::probe
{
struct Caller {
    ttk_processor processor = TTK_ANY_TRISC;
    constexpr Caller operator|(Caller outer) const { return processor == TTK_ANY_TRISC ? outer : *this; }
    constexpr Caller operator()(Caller anyone) const { return anyone; }
};
constexpr Caller UNPACK(Caller) { return {TTK_UNPACK}; }
constexpr Caller MATH(Caller) { return {TTK_MATH}; }
constexpr Caller PACK(Caller) { return {TTK_PACK}; }
} // namespace ttgrid::probe

using TTGRID_PROBE = ttgrid::probe::Caller;

// clang-format off
#define TTGRID_DELAY()
#define TTGRID_PROBE() TTGRID_PROBE_NOW
#define TTGRID_PROBE_NOW(anyone) UNPACK(MATH(PACK(anyone))) | TTGRID_PROBE TTGRID_DELAY() () (anyone)
#define TTGRID_CALLER (TTGRID_PROBE_NOW(::ttgrid::probe::Caller{})).processor
// clang-format on

#define mailbox_read(...) mailbox_read(__VA_ARGS__, TTGRID_CALLER)
#define mailbox_write(...) mailbox_write(__VA_ARGS__, TTGRID_CALLER)
