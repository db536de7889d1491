noc_lib = static_library(
  'noc',
  'check.c',
  'deliver.c',
  'path.c',
  'progress.c',
  'router.c',
  'sharing.c',
  'shuffle.c',
  'target.c',
  'transfer_marks.c',
  dependencies: [plan_dep, threads_dep],
)
noc_dep = declare_dependency(link_with: noc_lib, dependencies: [plan_dep, threads_dep])
