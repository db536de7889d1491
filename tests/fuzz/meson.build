fuzz_targets = {
  'daemon': [daemon_dep, declare_dependency(link_args: '-Wl,--wrap=ttg_build_run,--wrap=ttg_grid_mend,--wrap=ttg_shm_reserve')],
  'job': [job_dep],
  'npy': [job_dep],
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
