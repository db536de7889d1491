# What workers need. It links nothing else, so that they start quickly.
shared_lib = static_library(
  'shared',
  'shared/event.c',
  'shared/finding.c',
  'shared/marks.c',
  'shared/park.c',
  'wire/descriptors.c',
  dependencies: chip_dep,
  pic: true,
)
shared_dep = declare_dependency(link_with: shared_lib, dependencies: chip_dep)

subdir('wire')
