validate_cases = files('noc_case.c', 'rows.c')
validate = executable(
  'validate',
  'main.c',
  'matmul_case.c',
  validate_cases,
  dependencies: [analysis_dep, libttgrid_dep],
)
