cli_sources = files(
  'compile.c',
  'explain.c',
  'help.c',
  'main.c',
  'operation.c',
  'options.c',
  'outcome.c',
  'run.c',
  'session.c',
  'status.c',
  'terminal.c',
)
