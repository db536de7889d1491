test(
  'cli',
  executable(
    'cli',
    'fixtures.c',
    'test_commands.c',
    'test_expect.c',
    'test_job_forms.c',
    'test_job_refusals.c',
    'test_npy.c',
    'test_operations.c',
    'test_outputs.c',
    'test_programs.c',
    dependencies: [support_dep, job_dep],
  ),
  depends: ttgrid_submit,
  timeout: 600,
)
