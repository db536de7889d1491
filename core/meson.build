subdir('compute')

# A kernel call passes through many small checks in as many files, which cost more to reach than to run.
whole_program = math_options.length() > 0 and cc.get_id() == 'gcc' and cc.has_link_argument('-flto') ? ['-flto=auto', '-fno-tree-slp-vectorize'] : []

worker = executable(
  'ttgrid-core',
  'arguments.c',
  'cb.c',
  'checks/access.c',
  'checks/assembly.c',
  'checks/atomics.c',
  'checks/cb_window.c',
  'checks/frames.c',
  'checks/indexing.c',
  'checks/l1_bounds.c',
  'checks/report.c',
  'checks/runtime_library.c',
  'checks/stray_transfers.c',
  'common_calls.c',
  'coroutine.c',
  'crash.c',
  'debugger.c',
  'division.c',
  'launch.c',
  'mailbox_calls.c',
  'main.c',
  'module.c',
  'movement/address_calls.c',
  'movement/cb_calls.c',
  'movement/noc_calls.c',
  'movement/own_transfers.c',
  'movement/semaphore_calls.c',
  'one_thread.c',
  'own_work.c',
  'print.c',
  'thread.c',
  'triscs.c',
  'worker.c',
  'wrapping.c',
  compute_sources,
  include_directories: api_include,
  # With the usual model the linker rewrites an instruction whose flags GCC's UBSan tests, and it sees a null pointer.
  # A fortified longjmp refuses to change stacks.
  c_args: ['-ftls-model=local-exec', '-U_FORTIFY_SOURCE', whole_program],
  dependencies: [shared_dep, threads_dep, cc.find_library('dl'), sfpu_dep],
  # Kernel modules bind to the ttk_ calls. A position-independent worker leaves the addresses of L1 free.
  export_dynamic: true,
  pie: true,
  link_args: ['-static-libgcc', whole_program],
  install: true,
  install_dir: resource_dir / 'core',
)
