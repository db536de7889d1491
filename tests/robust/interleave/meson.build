# A second build of the real sources, whose atomic operations call the explorer. It goes before the first in the link.
explored_lib = static_library(
  'explored',
  'scenarios.c',
  meson.project_source_root() / 'analysis/hangs/proof.c',
  meson.project_source_root() / 'noc/router.c',
  meson.project_source_root() / 'proto/shared/park.c',
  c_args: ['-fsanitize=thread', '-Dsyscall=explored_syscall', cc.get_supported_arguments('-Wno-tsan')],
  dependencies: proto_dep,
  override_options: 'b_sanitize=none',
)
explorer_lib = static_library('explorer', 'explorer.c', include_directories: root_include, override_options: 'b_sanitize=none')

interleave_wraps = []
foreach step : ['check', 'source', 'land', 'count']
  interleave_wraps += '-Wl,--wrap=ttg_transfer_' + step
endforeach

test(
  'interleave',
  executable(
    'interleave',
    'test_interleavings.c',
    link_whole: [explored_lib, explorer_lib],
    link_args: interleave_wraps,
    dependencies: [criterion_dep, noc_dep],
  ),
  timeout: 600,
)
