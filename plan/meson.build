plan_lib = static_library(
  'plan',
  'codes.c',
  'failure.c',
  'file.c',
  'findings.c',
  'in_play.c',
  'json_text.c',
  'known.c',
  'l1_fit.c',
  'landmarks.c',
  'ledger.c',
  'plan.c',
  'tensor_pages.c',
  dependencies: [shared_dep, jansson_dep, dependency('libxxhash').partial_dependency(compile_args: true)],
  pic: true,
)
plan_dep = declare_dependency(link_with: plan_lib, dependencies: [shared_dep, jansson_dep])
