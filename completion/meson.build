install_data(
  'ttgrid.bash',
  'ttgrid-submit.bash',
  rename: ['ttgrid', 'ttgrid-submit'],
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)
install_data('_ttgrid-submit', install_dir: get_option('datadir') / 'zsh' / 'site-functions')
