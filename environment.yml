# Everything that builds, tests and checks c4lab. scripts/setup.sh reads the list of dependencies.
name: c4lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The core
  - libtorch=2.10.0=cpu_mkl*
  - eigen=5.0.1
  - cli11=2.7.2
  - yaml-cpp=0.8.0
  - nlohmann_json=3.12.0
  - fmt=12.1.0
  - tbb-devel=2023.1.0
  - libcrc32c=1.1.2
  - libboost-headers=1.88
  - libhwy=1.4.0
  - openmpi=5.0
  # It brings Protobuf and Abseil.
  - onnx=1.21
  - onnxruntime-cpp=1.24.2=*cpu
  - libopencv=4.13.0=headless*
  # The report page. This package is where plotly.js's makers ship its bundle.
  - plotly=7.1.0
  - esbuild=0.28.0
  # It packs the play page's engine and models.
  - zlib=1.3.2
  # The Python package
  - pybind11=3.0.1
  - scikit-build-core=1.1.1
  - patchelf=0.19.2
  - pandas=3.0.6
  - onnxscript=0.5.6
  # Building. The sysroot sets the oldest glibc that the binary runs on.
  - cxx-compiler=2.0.0
  - sysroot_linux-64=2.28
  - clang-22=22.1.0
  # It links the kernels for AMD cards.
  - lld=22.1.0
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  # Tests, checks and the PyTorch speed baseline
  - gtest=1.17.0
  - gmock=1.17.0
  - rapidcheck=2023.4.13
  - clang-tools=22.1.0
  - shellcheck=0.11.0
  - python=3.11
  - pytorch=2.10.0
  - numpy=2.4.6
  - safetensors=0.8.0
  - onnxruntime=1.26=*cpu
  - tensorboard=2.20.0
  - nodejs=22
  - geckodriver=0.37.1
  - pillow=12.3.0
  - matplotlib-base=3.11.2
  - pytest=9
  - ruff=0.16.9
  - mypy=2.3.0
  - pandas-stubs=3.0.0.260204
