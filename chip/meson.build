chip_lib = static_library('chip', 'arch.c', 'format.c', 'noc_address.c', 'pages.c', include_directories: root_include, pic: true)
chip_dep = declare_dependency(link_with: chip_lib, include_directories: root_include, dependencies: m_dep)
