test(
  'report',
  executable(
    'report',
    'page.c',
    'test_programs.c',
    'test_thinning.c',
    dependencies: [support_dep, analysis_dep],
  ),
  depends: ttgrid_submit,
  timeout: 600,
)

# It is skipped where there is no Chromium.
test(
  'report-browser',
  import('python').find_installation(),
  args: ['-B', files('in_browser.py'), ttgrid_submit],
  env: {'XDG_CACHE_HOME': meson.project_build_root() / 'test-cache'},
  timeout: 600,
)
