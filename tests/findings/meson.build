manual = executable('manual', 'manual.c', dependencies: plan_dep)
executable('known_digests', 'known_digests.c', dependencies: plan_dep)

test(
  'findings',
  executable(
    'test_findings',
    files('long_runs.c', 'many.c', 'reports.c', 'rig.c', 'shuffle.c', 'verdicts.c'),
    dependencies: support_dep,
  ),
  depends: manual,
  timeout: 300,
)
