libuv_dep = dependency('libuv')

daemon_deps = [analysis_dep, compiler_dep, libuv_dep, proto_dep, threads_dep]
daemon_lib = static_library(
  'daemon',
  'memory/adoption.c',
  'memory/allocator.c',
  'memory/descriptions.c',
  'memory/memory.c',
  'memory/shm.c',
  'memory/written.c',
  'run/build_step.c',
  'run/estimate.c',
  'run/grid.c',
  'run/job.c',
  'run/kernel.c',
  'run/launch.c',
  'run/observers.c',
  'run/prints.c',
  'run/program.c',
  'run/report.c',
  'run/routers.c',
  'run/run.c',
  'run/tensor_marks.c',
  'run/wind_down.c',
  'server/client.c',
  'server/listen.c',
  'server/memory_requests.c',
  'server/queue.c',
  'server/reply.c',
  'server/server.c',
  dependencies: daemon_deps,
)
daemon_dep = declare_dependency(link_with: daemon_lib, dependencies: daemon_deps)
