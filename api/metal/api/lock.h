#pragma once

template <class Release>
class Lock
{
    Release release;

public:
    Lock(Release on_exit) : release(on_exit) {}
    Lock(const Lock &) = delete;
    ~Lock() { release(); }
};

namespace ttgrid
{
// On a device, a scoped lock only tells the NoC debugger which memory is in use. The race analysis sees every access.
struct [[maybe_unused]] InUse {
};
} // namespace ttgrid
