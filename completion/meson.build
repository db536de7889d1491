install_data(
  'ttgrid.bash',
  'ttgrid-run.bash',
  'ttgrid-submit.bash',
  rename: ['ttgrid', 'ttgrid-run', 'ttgrid-submit'],
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)
install_data('_ttgrid-run', '_ttgrid-submit', install_dir: get_option('datadir') / 'zsh' / 'site-functions')
