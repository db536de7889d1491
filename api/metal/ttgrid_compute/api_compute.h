/* Behind each header of api/compute/. Like all.h, it is read each time. */
#define TTGRID_API_COMPUTE
#include "ttgrid_compute/all.h"
#include "ttgrid_compute/newer.h"

/* VectorMode was then a plain enum. Later kernels have an R and a C of their own. */
#if defined(TTGRID_RELEASE) && TTGRID_RELEASE < 720
namespace ckernel
{
using namespace ttgrid_detail::vector_modes;
}
#endif
