# A sanitized library cannot be loaded into an interpreter that was built without the sanitizer.
if get_option('b_sanitize') != 'none'
  subdir_done()
endif

# Debian's packages serve /usr/bin/python3, which need not be the first on the path.
foreach candidate : ['/usr/bin/python3', 'python3']
  python = import('python').find_installation(
    candidate,
    modules: ['distributed', 'numpy', 'pytest', 'tqdm', 'xdist'],
    required: false,
  )
  if python.found()
    test(
      'python',
      python,
      args: ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir()],
      env: {
        'PYTEST_DISABLE_PLUGIN_AUTOLOAD': '1',
        'PYTEST_PLUGINS': 'ttgrid.pytest_plugin',
        'PYTHONPATH': meson.project_source_root() / 'client' / 'python',
        'TTGRID_LIBRARY': libttgrid.full_path(),
        'XDG_CACHE_HOME': meson.project_build_root() / 'test-cache',
      },
      timeout: 600,
    )
    subdir_done()
  endif
endforeach
warning('The Python tests are left out: they need the Python packages in scripts/packages.')
