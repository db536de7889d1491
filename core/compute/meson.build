# The SFPU's loops vectorise only if the compiler may ignore errno and the exception flags, which nothing reads.
sfpu_lib = static_library(
  'sfpu',
  'vector/sfpu_table.c',
  c_args: ['-fno-math-errno', '-fno-trapping-math'],
  include_directories: [root_include, api_include],
)
sfpu_dep = declare_dependency(link_with: sfpu_lib, include_directories: api_include, dependencies: chip_dep)

compute_sources = files(
  'buffers.c',
  'dst.c',
  'engine.c',
  'layout.c',
  'matrix/matrix.c',
  'matrix/pooling.c',
  'matrix/product_chain.c',
  'pack/pack.c',
  'pack/pack_queue.c',
  'print.c',
  'rounding.c',
  'setup.c',
  'unpack/unpack.c',
  'vector/routines.c',
  'vector/sfpu.c',
  'vector/sorting.c',
  'vector/statistics.c',
  '../checks/l1_acc.c',
  '../checks/math_marks.c',
  '../checks/register_marks.c',
  '../checks/routine_marks.c',
)
