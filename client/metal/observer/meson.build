# This is loaded into every process of the command, so it uses nothing but the C library.
metal_observer = shared_module(
  'ttgrid-observer',
  'dispatch.c',
  'live.c',
  'metal_calls.c',
  'operands.c',
  'python_line.c',
  'wrappers.c',
  include_directories: root_include,
  dependencies: [threads_dep, dependency('dl')],
  override_options: ['b_sanitize=none'],
  install: true,
  install_dir: metal_dir / 'observer',
)

metal_notes_lib = static_library('metal_notes', 'description.c', 'notes.c', dependencies: client_dep, pic: true)
metal_notes_dep = declare_dependency(link_with: metal_notes_lib, dependencies: client_dep)
