# The SFPU's loops vectorise only if the compiler may ignore errno and the exception flags, which nothing reads.
sfpu_lib = static_library(
  'sfpu',
  'sfpu_table.c',
  c_args: ['-fno-math-errno', '-fno-trapping-math'],
  include_directories: [root_include, api_include],
)

compute_sources = files(
  'buffers.c',
  'dst.c',
  'engine.c',
  'l1_acc.c',
  'layout.c',
  'matrix.c',
  'pack.c',
  'pack_queue.c',
  'pooling.c',
  'print.c',
  'product_chain.c',
  'rounding.c',
  'routines.c',
  'setup.c',
  'sfpu.c',
  'shadow.c',
  'shadow_math.c',
  'shadow_routines.c',
  'sorting.c',
  'statistics.c',
  'unpack.c',
)
compute_deps = [
  declare_dependency(
    link_with: sfpu_lib,
    include_directories: api_include,
    dependencies: chip_dep,
  ),
]
