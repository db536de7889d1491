test(
  'metal_device',
  executable('test-metal-device', 'board.c', 'layout.c', 'pci.c', dependencies: [metal_device_dep, support_dep]),
  depends: metal_device,
  timeout: 300,
)
