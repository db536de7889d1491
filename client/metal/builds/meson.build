stand_in = executable(
  'ttgrid-stand-in',
  'stand_in.c',
  include_directories: root_include,
  install: true,
  install_dir: resource_dir / 'client/metal/builds',
)

metal_builds_lib = static_library('metal-builds', 'builds.c', dependencies: client_dep, pic: true)
metal_builds_dep = declare_dependency(link_with: metal_builds_lib, dependencies: client_dep)
