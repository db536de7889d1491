/* Behind each header of compute_kernel_api/. Like all.h, it is read each time. */
#include "ttgrid_compute/all.h"

namespace ckernel
{
using namespace ttgrid_detail::vector_modes;
}
