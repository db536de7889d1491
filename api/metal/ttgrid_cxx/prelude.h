// What every C++ kernel has before its first line. The builder defines the configuration ahead of it.
#pragma once
#include <ttgrid_cxx/configured.h>

#include <api/compile_time_args.h>

#ifdef TTGRID_COMPUTE
#include <ttgrid_cxx/triscs.h>

namespace ttgrid
{
struct FaceGeometry {
    uint32_t rows, faces;
};

constexpr FaceGeometry face_geometry(uint32_t cb)
{
    return {unpack_tile_face_r_dim[cb % NUM_CIRCULAR_BUFFERS], unpack_tile_num_faces[cb % NUM_CIRCULAR_BUFFERS]};
}
} // namespace ttgrid
#else
#include <api/dataflow/dataflow_api.h>
#include <ttgrid_cxx/habits.h>
#endif

#ifdef TTGRID_HAS_BINDINGS
#include <experimental/kernel_args.h>
#endif
