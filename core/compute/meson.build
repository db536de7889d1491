# The SFPU's loops vectorise only if the compiler may ignore errno and the exception flags, which nothing reads.
sfpu_lib = static_library(
  'sfpu',
  'vector/sfpu_table.c',
  c_args: ['-fno-math-errno', '-fno-trapping-math'],
  include_directories: [root_include, api_include],
)
sfpu_dep = declare_dependency(link_with: sfpu_lib, include_directories: api_include, dependencies: chip_dep)

compute_sources = files(
  'buffer_checks.c',
  'buffers.c',
  'dst.c',
  'dst_storage.c',
  'engine.c',
  'handshake.c',
  'launch.c',
  'matrix/matrix.c',
  'matrix/operations.c',
  'matrix/product_chain.c',
  'pack/pack.c',
  'print.c',
  'rounding.c',
  'semaphores.c',
  'setup.c',
  'unpack/feeds.c',
  'unpack/source.c',
  'unpack/unpack.c',
  'vector/lanes.c',
  'vector/routines.c',
  'vector/sfpu.c',
  'vector/sorting.c',
  'vector/statistics.c',
  '../checks/compute_watch.c',
  '../checks/l1_acc.c',
  '../checks/math_marks.c',
  '../checks/register_marks.c',
  '../checks/routine_marks.c',
)
