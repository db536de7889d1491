// Follows the kernel's last line.
#pragma once

// Global constructors may call the API, so constructors.ld keeps them from the loader and each launch runs them.
extern "C" __attribute__((visibility("hidden"))) void (*const ttgrid_constructors[])();
extern "C" __attribute__((visibility("hidden"))) void (*const ttgrid_constructors_end[])();

#if defined(TTGRID_COMPUTE) && !defined(TTGRID_TREE)
TTK_NO_FRAME int ckernel::ttgrid_detail::ttnn_release()
{
#if defined(TTGRID_RELEASE)
    return TTGRID_RELEASE;
#elif defined(TTGRID_API_COMPUTE)
    return 810;
#else
    return february_2026;
#endif
}
#endif

// Any kernel_main of the kernel's is a better match. Without one, the builder finds this undefined and says so.
template <class... None>
void kernel_main(None...);

// From here, lookup finds both a global kernel_main and the MAIN of the older `namespace NAMESPACE`.
namespace ttgrid_kernel
{
TTK_API void ttk_entry()
{
    my_x[0] = my_x[1] = ttk_this_core()->noc_x;
    my_y[0] = my_y[1] = ttk_this_core()->noc_y;
    for (auto ttgrid_next = ttgrid_constructors; ttgrid_next != ttgrid_constructors_end; ttgrid_next++)
        (*ttgrid_next)();
#ifdef TTGRID_KERNEL_CALL
    TTGRID_KERNEL_CALL;
#else
    kernel_main();
#endif
}
} // namespace ttgrid_kernel
