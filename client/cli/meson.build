# What ttgrid-run shares with ttgrid-submit.
option_sources = files('help.c', 'library_options.c', 'options.c')

cli_sources = option_sources + files(
  'compile.c',
  'explain.c',
  'main.c',
  'operation.c',
  'outcome.c',
  'run.c',
  'session.c',
  'status.c',
  'terminal.c',
)
