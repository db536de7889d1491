api_include = include_directories('.')

foreach folder : ['metal', 'ttgrid', 'ttk']
  install_subdir(folder, install_dir: resource_dir / 'api')
  run_command(
    'ln', '-sfn', meson.current_source_dir() / folder, meson.current_build_dir() / folder,
    check: true,
  )
endforeach
