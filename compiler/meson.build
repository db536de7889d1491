compiler_needs = [plan_dep, threads_dep, dependency('libxxhash'), dependency('libelf')]
compiler_lib = static_library(
  'compiler',
  'bindings.c',
  'build.c',
  'cache.c',
  'cache_folder.c',
  'choice.c',
  'command.c',
  'compile.c',
  'diagnostics.c',
  'inputs.c',
  'lacks.c',
  'object.c',
  'passes.c',
  'recipe.c',
  'release.c',
  'symbols.c',
  'task.c',
  'tokens.c',
  'unit.c',
  dependencies: compiler_needs,
)
compiler_dep = declare_dependency(link_with: compiler_lib, dependencies: compiler_needs)
