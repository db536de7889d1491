metal_launcher_lib = static_library('metal_launcher', 'environment.c', dependencies: client_dep, pic: true)
metal_launcher_dep = declare_dependency(link_with: metal_launcher_lib, dependencies: client_dep)
