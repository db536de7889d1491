api_include = include_directories('.')

foreach folder : ['metal', 'ttgrid', 'ttk']
  install_subdir(folder, install_dir: resource_dir / 'api')
  run_command(
    'ln', '-sfn', meson.current_source_dir() / folder, meson.current_build_dir() / folder,
    check: true,
  )
endforeach

# Meson does this again when either file changes.
forwarders = meson.current_build_dir() / 'forwarders'
run_command(find_program('python3'), files('write_forwarders.py', 'forwarders.txt'), forwarders, check: true)
install_subdir(forwarders, install_dir: resource_dir / 'api')
