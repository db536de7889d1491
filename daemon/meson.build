subdir('build')

libuv_dep = dependency('libuv')

daemon_deps = [analysis_dep, build_dep, libuv_dep, proto_dep, threads_dep]
daemon_lib = static_library(
  'daemon',
  'allocator.c',
  'client.c',
  'estimate.c',
  'failure.c',
  'grid.c',
  'job.c',
  'launch.c',
  'listen.c',
  'memory.c',
  'observers.c',
  'prints.c',
  'program.c',
  'queue.c',
  'reply.c',
  'report.c',
  'routers.c',
  'run.c',
  'server.c',
  'shadow.c',
  'shm.c',
  'wind_down.c',
  dependencies: daemon_deps,
)
daemon_dep = declare_dependency(link_with: daemon_lib, dependencies: daemon_deps)
