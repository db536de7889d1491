fuzz_targets = {
  'builds': [metal_builds_dep],
  'daemon': [daemon_dep, declare_dependency(link_args: '-Wl,--wrap=ttg_build_run,--wrap=ttg_grid_mend,--wrap=ttg_shm_reserve')],
  'host': [
    metal_device_dep,
    declare_dependency(
      link_args: '-Wl,--wrap=ttg_link_open,--wrap=ttg_link_reach,--wrap=ttg_host_launch,--wrap=ttg_metal_builds_find,--wrap=ttg_metal_kernel_add',
    ),
  ],
  'job': [job_dep],
  'narrow': [compiler_dep],
  'npy': [job_dep],
  'recording': [analysis_dep, declare_dependency(sources: files('../../bench/operations/recording.c'))],
  'router': [daemon_dep, noc_dep],
}
fuzzers = []
foreach name, dependencies : fuzz_targets
  fuzzers += executable(
    name,
    name + '.c',
    link_args: '-fsanitize=fuzzer',
    dependencies: dependencies,
  )
endforeach
alias_target('fuzzers', fuzzers)
