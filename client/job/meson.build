job_sources = files(
  'blame.c',
  'buffers.c',
  'claims.c',
  'document.c',
  'expect.c',
  'job.c',
  'kernel.c',
  'lenient.c',
  'lookup.c',
  'npy.c',
  'npy_values.c',
  'op_step.c',
  'outputs.c',
  'parts.c',
  'program_step.c',
  'run.c',
  'settings.c',
  'tensor.c',
  'transfer.c',
  'values.c',
)
job_lib = static_library('job', job_sources, dependencies: client_dep)
job_dep = declare_dependency(link_with: job_lib, dependencies: client_dep)
