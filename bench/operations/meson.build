# The daemon, but it also saves what it gives the time model.
recorder = executable(
  'recorder',
  '../../daemon/main.c',
  'recorder.c',
  'recording.c',
  c_args: '-DTTG_RESOURCES_FROM_BIN="../.."',
  link_args: '-Wl,--wrap=ttg_replay',
  dependencies: daemon_dep,
)
replay = executable('replay', 'replay.c', 'recording.c', dependencies: analysis_dep)
