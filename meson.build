project(
  'ttgrid',
  'c',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: [
    'c_std=c11',
    'warning_level=3',
    'werror=true',
    'buildtype=debugoptimized',
    'libdir=lib',
    'pkgconfig.relocatable=true',
  ],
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
jansson_dep = dependency('jansson', version: '>=2.14')

# The worker, kernel modules and kernel headers are installed here, laid out as they are in the build directory.
resource_dir = 'libexec' / 'ttgrid'

subdir('chip')
subdir('proto')
subdir('kernels')
subdir('core')
subdir('noc')
subdir('analysis')
subdir('daemon')

ttgrid = executable(
  'ttgrid',
  'daemon/main.c',
  c_args: '-DTTG_RESOURCES_FROM_BIN="../@0@"'.format(resource_dir),
  dependencies: daemon_dep,
  install: true,
)

subdir('client/lib')
subdir('client/ops')

libttgrid = shared_library(
  'ttgrid',
  lib_sources,
  ops_sources,
  dependencies: [proto_dep, jansson_dep, dependency('dl')],
  link_args: '-Wl,--version-script=' + export_list,
  link_depends: export_list,
  version: meson.project_version(),
  install: true,
)
libttgrid_dep = declare_dependency(link_with: libttgrid, include_directories: root_include)
install_headers('client/include/ttgrid.h')
import('pkgconfig').generate(
  name: 'ttgrid',
  description: 'Tensors, programs and operations on an emulated Tensix grid',
  libraries: ['-L${libdir}', '-lttgrid'],
)

subdir('bench')
subdir('client/job')
subdir('client/cli')

ttgrid_submit = executable(
  'ttgrid-submit',
  cli_sources,
  dependencies: [job_dep, libttgrid_dep, shared_dep],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
subdir('completion')
subdir('man')

if get_option('tests')
  subdir('tests')
endif
