metal_device_deps = [metal_builds_dep, metal_notes_dep, metal_launcher_dep, metal_saving_dep, threads_dep]
metal_device_lib = static_library(
  'metal_device',
  'ahead.c',
  'assembly.c',
  'bank_tables.c',
  'board.c',
  'captures.c',
  'core_launch.c',
  'interrupts.c',
  'launch.c',
  'layout.c',
  'link.c',
  'node.c',
  'ops_row.c',
  'pci.c',
  dependencies: metal_device_deps,
  pic: true,
)
metal_device_dep = declare_dependency(link_with: metal_device_lib, dependencies: metal_device_deps)

ttsim_exports = meson.current_source_dir() / 'libttsim.map'
metal_device = shared_module(
  'ttsim',
  'abi.c',
  c_args: '-fexceptions',
  dependencies: metal_device_dep,
  link_args: '-Wl,--version-script=' + ttsim_exports,
  link_depends: ttsim_exports,
  install: true,
  install_dir: metal_dir / 'device',
)
