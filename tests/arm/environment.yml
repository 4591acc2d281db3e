# The libraries that scripts/checks/arm-check links to. It installs them for aarch64.
name: c4lab-arm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - fmt=12.1.0
  - yaml-cpp=0.8.0
  - libcrc32c=1.1.2
