# What ttgrid-run does around a command. These need no ttnn; tests/metal has those that do.
foreach candidate : ['/usr/bin/python3', 'python3']
  python = import('python').find_installation(candidate, modules: ['pytest'], required: false)
  if python.found()
    test(
      'launcher',
      python,
      args: ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir()],
      env: {'PYTEST_DISABLE_PLUGIN_AUTOLOAD': '1', 'TTGRID_BUILD': meson.project_build_root()},
      timeout: 300,
    )
    subdir_done()
  endif
endforeach
warning('The tests of ttgrid-run are left out: they need pytest.')
