project(
  'ttgrid',
  'c',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: [
    'c_std=c11',
    'warning_level=3',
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
resources_in_prefix = 'libexec' / 'ttgrid'
resource_dir = resources_in_prefix
bin_dir = get_option('bindir')
lib_dir = get_option('libdir')
library_version = {'version': meson.project_version()}

# In a wheel the Python package is the prefix. A wheel cannot hold the links of a versioned library.
if get_option('wheel')
  python = import('python').find_installation(pure: false)
  package_dir = python.get_install_dir() / 'ttgrid'
  resource_dir = package_dir / resources_in_prefix
  bin_dir = package_dir / 'bin'
  lib_dir = package_dir / 'lib'
  library_version = {}
endif

subdir('chip')
subdir('proto')
subdir('plan')
subdir('api')
subdir('kernels')
subdir('core')
subdir('compiler')
subdir('noc')
subdir('analysis')
subdir('daemon')

ttgrid = executable(
  'ttgrid',
  'daemon/main.c',
  c_args: '-DTTG_RESOURCES_FROM_BIN="../@0@"'.format(resources_in_prefix),
  dependencies: daemon_dep,
  install: true,
  install_dir: bin_dir,
)

subdir('client/lib')
subdir('client/ops')

# ttgrid-submit shares more with the library than it exports, so it links the same objects.
client_deps = [plan_dep, proto_dep, jansson_dep, m_dep, dependency('dl')]
client_lib = static_library('client', lib_sources, ops_sources, dependencies: client_deps, pic: true)
client_dep = declare_dependency(link_with: client_lib, include_directories: root_include, dependencies: client_deps)

libttgrid = shared_library(
  'ttgrid',
  link_whole: client_lib,
  dependencies: client_deps,
  link_args: '-Wl,--version-script=' + export_list,
  link_depends: export_list,
  install: true,
  install_dir: lib_dir,
  kwargs: library_version,
)
libttgrid_dep = declare_dependency(link_with: libttgrid, include_directories: root_include)

subdir('bench')
subdir('client/job')
subdir('client/cli')

ttgrid_submit = executable(
  'ttgrid-submit',
  cli_sources,
  dependencies: job_dep,
  install: true,
  install_dir: bin_dir,
)

subdir('client/metal')

ttgrid_run = executable('ttgrid-run', run_sources, dependencies: run_deps, install: true, install_dir: bin_dir)

if get_option('wheel')
  subdir('client/python')
else
  install_headers('client/include/ttgrid.h')
  import('pkgconfig').generate(
    name: 'ttgrid',
    description: 'Tensors, programs and operations on an emulated Tensix grid',
    libraries: ['-L${libdir}', '-lttgrid'],
  )
  subdir('completion')
  subdir('man')
endif

if get_option('tests')
  subdir('tests')
endif
if get_option('fuzz')
  subdir('tests/fuzz')
endif
