# What the command's processes link, to hear from ttgrid-run and to answer it.
metal_launcher_lib = static_library(
  'metal_launcher',
  'environment.c',
  'litter.c',
  'paths.c',
  'tree.c',
  dependencies: client_dep,
  pic: true,
)
metal_launcher_dep = declare_dependency(link_with: metal_launcher_lib, dependencies: client_dep)

run_sources = option_sources + files(
  'ask.c',
  'backlog.c',
  'boards.c',
  'choice.c',
  'command_report.c',
  'course.c',
  'inbox.c',
  'main.c',
  'ops_csv.c',
  'overlay.c',
  'python.c',
  'supervisor.c',
  'tally.c',
  'variables.c',
  'views.c',
)
run_deps = [job_dep, metal_launcher_dep, dependency('libxxhash').partial_dependency(compile_args: true)]
