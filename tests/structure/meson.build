test(
  'structure',
  import('python').find_installation(),
  args: ['-B', files('test_structure.py'), meson.project_source_root(), meson.project_build_root()],
  timeout: 300,
)
