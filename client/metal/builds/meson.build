stand_in = executable(
  'ttgrid-stand-in',
  'stand_in.c',
  include_directories: root_include,
  install: true,
  install_dir: metal_dir / 'builds',
)

metal_builds_needs = [client_dep, metal_launcher_dep, dependency('dl'), dependency('nettle')]
metal_builds_lib = static_library(
  'metal_builds',
  'builds.c',
  'descriptors.c',
  'progress.c',
  'record.c',
  'replaced.c',
  'stock.c',
  dependencies: metal_builds_needs,
  pic: true,
)
metal_builds_dep = declare_dependency(link_with: metal_builds_lib, dependencies: metal_builds_needs)
