subdir('math')

chip_lib = static_library(
  'chip',
  files('arch.c', 'convert.c', 'finite.c', 'format.c', 'math/tile_math.c', 'noc_address.c', 'pages.c', 'timing.c'),
  math_sources,
  files('math/unrounded.c'),
  files('sfpu/elementary.c', 'sfpu/statistics.c', 'sfpu/topk.c', 'sfpu/welford.c'),
  files('vector_unit/arithmetic.c', 'vector_unit/builder.c', 'vector_unit/decode.c', 'vector_unit/graph.c'),
  files('vector_unit/machine.c', 'vector_unit/opcodes.c', 'vector_unit/schedule.c', 'vector_unit/transfers.c'),
  include_directories: root_include,
  link_whole: math_variants,
  override_options: math_options,
  pic: true,
)
chip_dep = declare_dependency(link_with: chip_lib, include_directories: root_include, dependencies: m_dep)
