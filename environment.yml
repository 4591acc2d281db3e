# Everything that builds, tests and checks c4lab. The scripts install each [part] when it is first needed.
name: c4lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  # [core] The program
  - eigen=5.0.1
  - cli11=2.7.2
  - yaml-cpp=0.8.0
  - nlohmann_json=3.12.0
  - fmt=12.1.0
  - tbb-devel=2023.1.0
  - libcrc32c=1.1.2
  - libboost-headers=1.88
  - libhwy=1.4.0
  # The report page. This package is where plotly.js's makers ship its bundle.
  - plotly=7.1.0
  - esbuild=0.28.0
  # For opponents that are scripts
  - python=3.11
  - numpy=2.4.6
  # clang uses GCC's standard library. The sysroot sets the oldest glibc that the binary runs on.
  - clang-22=22.1.0
  - libgcc-devel_linux-64=15.3.0
  - libstdcxx-devel_linux-64=15.3.0
  - sysroot_linux-64=2.28
  - binutils=2.46.1
  - cmake=4.4.4
  - ninja=1.13.2
  # [torch] LibTorch
  - libtorch=2.10.0=cpu_mkl*
  # It links the kernels for AMD cards.
  - lld=22.1.0
  # [onnx] ONNX
  - onnx=1.21
  - onnxruntime-cpp=1.24.2=*cpu
  - libprotobuf-static=6.33.5
  # [vision] OpenCV
  - libopencv=4.13.0=headless*
  # [mpi] Open MPI
  - openmpi=5.0
  # [page] The play page's tools
  - nodejs=22
  - libabseil=20260107.1
  - zlib=1.3.2
  # [python] The Python package's libraries
  - pytorch=2.10.0
  - pybind11=3.0.1
  - scikit-build-core=1.1.1
  - patchelf=0.19.2
  - pandas=3.0.6
  - onnxscript=0.5.6
  - threadpoolctl=3.7.0
  - matplotlib-base=3.11.2
  - gymnasium=1.2.3
  # [tests] The test tools
  - gtest=1.17.0
  - gmock=1.17.0
  - rapidcheck=2023.4.13
  - pytest=9
  - safetensors=0.8.0
  - onnxruntime=1.26=*cpu
  - tensorboard=2.20.0
  - pillow=12.3.0
  - stable-baselines3=2.7.1
  # [checks] The linters
  - clang-tools=22.1.0
  - shellcheck=0.11.0
  - geckodriver=0.37.1
  - ruff=0.16.9
  - mypy=2.3.0
  - pandas-stubs=3.0.0.260204
