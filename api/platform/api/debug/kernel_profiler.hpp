// Profiler zones and events, which appear in traces.
#pragma once
#include <ttgrid_cxx/base.h>

namespace ttgrid
{
struct Zone {
    TTGRID_INLINE explicit Zone(const char *name) { ttk_zone_begin(name); }
    TTGRID_INLINE ~Zone() { ttk_zone_end(); }
    Zone(const Zone &) = delete;
};
} // namespace ttgrid

#define TTGRID_PASTE(a, b) a##b
#define TTGRID_JOIN(a, b) TTGRID_PASTE(a, b)

#define DeviceZoneScopedN(name) const ::ttgrid::Zone TTGRID_JOIN(ttgrid_zone_, __COUNTER__)(name)
#define DeviceZoneScopedNIf(name, active) DeviceZoneScopedN(name)
#define DeviceZoneScopedMainN(name) DeviceZoneScopedN(name)
#define DeviceZoneScopedMainChildN(name) DeviceZoneScopedN(name)
#define DeviceZoneScopedSumN1(name) DeviceZoneScopedN(name)
#define DeviceZoneScopedSumN2(name) DeviceZoneScopedN(name)

// An event is a zone of no length. Its data is not kept.
#define DeviceTimestampedData(name, data) (void(sizeof(data)), void(::ttgrid::Zone(name)))
#define DeviceRecordEvent(event) (void(sizeof(event)), void(::ttgrid::Zone("event " #event)))

// The profiler's record of waits, which a trace has anyway.
#define SYNC_WAIT(name, key)
#define SYNC_SIGNAL(name, key)
#define SYNC_SIGNAL_NOC_ADDR(name, address, noc)
