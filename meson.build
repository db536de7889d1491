project(
  'ttgrid',
  'c',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=3', 'werror=true', 'buildtype=debugoptimized', 'libdir=lib'],
)

cc = meson.get_compiler('c')

# Contraction is off because a fused multiply-add would make results depend on the host.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DTTG_VERSION="@0@"'.format(meson.project_version()),
  '-ffp-contract=off',
  '-fvisibility=hidden',
  '-Wconversion',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wvla',
  language: 'c',
)

root_include = include_directories('.')
m_dep = cc.find_library('m')
threads_dep = dependency('threads')

# The worker, kernel modules and kernel headers are installed here, laid out as they are in the build directory.
resource_dir = 'libexec' / 'ttgrid'

subdir('chip')
subdir('proto')
subdir('kernels')
subdir('bench')
subdir('client/job')
subdir('client/cli')

if get_option('tests')
  subdir('tests')
endif
