libdw_dep = dependency('libdw')

analysis_lib = static_library(
  'analysis',
  'core_set.c',
  'digest.c',
  'hang_proof.c',
  'hang_report.c',
  'races/access.c',
  'races/clock.c',
  'races/fifos.c',
  'races/history.c',
  'races/memory.c',
  'races/races.c',
  'races/transfers.c',
  'races/verdict.c',
  'races/words.c',
  'source.c',
  'timing/timeline.c',
  'wait_graph.c',
  dependencies: [noc_dep, libdw_dep],
)
analysis_dep = declare_dependency(link_with: analysis_lib, dependencies: [noc_dep, libdw_dep])
