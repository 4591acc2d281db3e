# NVIDIA's assembler and its driver's header, for scripts/checks/kernel-check. Their dependencies are left out.
name: c4lab-kernels
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-nvcc-tools=12.9
  - cuda-cudart-dev_linux-64=12.9
