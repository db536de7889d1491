api_include = include_directories('.')

foreach folder : ['llk', 'metal', 'platform', 'sfpi', 'tree', 'ttgrid', 'ttk']
  install_subdir(folder, install_dir: resource_dir / 'api')
  run_command(
    'ln', '-sfn', meson.current_source_dir() / folder, meson.current_build_dir() / folder,
    check: true,
  )
endforeach

# Meson does this again when a list or the script changes.
foreach name, listing : {
  'forwarders': 'forwarders.txt',
  'llk_forwarders': 'llk/forwarders.txt',
  'tree_forwarders': 'tree/forwarders.txt',
}
  folder = meson.current_build_dir() / name
  run_command(find_program('python3'), files('write_forwarders.py', listing), folder, check: true)
  install_subdir(folder, install_dir: resource_dir / 'api')
endforeach
