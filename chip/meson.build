chip_lib = static_library('chip', 'format.c', include_directories: root_include, pic: true)
chip_dep = declare_dependency(link_with: chip_lib, include_directories: root_include, dependencies: m_dep)
