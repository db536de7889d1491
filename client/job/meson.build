job_sources = files(
  'blame.c',
  'document.c',
  'expect.c',
  'files.c',
  'job.c',
  'kernel.c',
  'lenient.c',
  'names.c',
  'npy.c',
  'op_step.c',
  'problem.c',
  'program_step.c',
  'run.c',
  'settings.c',
  'tensor.c',
  'transfer.c',
  'values.c',
)
job_deps = [jansson_dep, m_dep]
job_lib = static_library('job', job_sources, include_directories: root_include, dependencies: job_deps)
job_dep = declare_dependency(link_with: job_lib, include_directories: root_include, dependencies: job_deps)
