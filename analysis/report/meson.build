# Each module comes after those that it imports.
viewer_modules = []
foreach name : [
  'text',
  'dom',
  'program',
  'source',
  'summary',
  'findings',
  'hang',
  'core',
  'map',
  'lanes',
  'rows',
  'pane',
  'timeline',
  'profile',
  'prints',
  'command',
  'course',
  'overview',
  'main',
]
  viewer_modules += files('page' / name + '.js')
endforeach

report_sources = [
  files(
    'cb_levels.c',
    'faults.c',
    'files.c',
    'layout.c',
    'report.c',
    'time.c',
    'tracks.c',
    'transcript.c',
    'transfers.c',
    'writer.c',
  ),
  custom_target(
    input: ['page/page.html', 'page/colours.css', 'page/style.css', 'page/drawings.css', 'page/command.css', viewer_modules],
    output: 'viewer.c',
    command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'],
  ),
]
