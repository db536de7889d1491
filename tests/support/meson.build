support_lib = static_library(
  'support',
  'campaign.c',
  'device.c',
  'process.c',
  'scratch.c',
  c_args: [
    '-DTEST_BUILD_DIR="@0@"'.format(meson.project_build_root()),
    '-DTEST_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  ],
  dependencies: [criterion, libttgrid_dep],
)
support_dep = declare_dependency(link_with: support_lib, dependencies: [criterion_dep, libttgrid_dep, m_dep])
