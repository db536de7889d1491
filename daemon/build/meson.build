build_needs = [proto_dep, threads_dep, dependency('libxxhash'), dependency('libelf')]
build_lib = static_library(
  'build',
  'aliases.c',
  'bindings.c',
  'build.c',
  'cache.c',
  'command.c',
  'compile.c',
  'recipe.c',
  'symbols.c',
  'task.c',
  'tokens.c',
  'trisc_branches.c',
  'unit.c',
  dependencies: build_needs,
)
build_dep = declare_dependency(link_with: build_lib, dependencies: build_needs)
