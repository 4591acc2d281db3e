# shellcheck shell=bash
# The kit: the kernels, which need clang, and the libraries that a GPU's machine may lack.

kit=$root/gpu-kit
# Services that copy a job to a GPU take only so much. This leaves room for the checkout beside it.
largest_kit_mib=32

kit_sources() {
  (cd "$root" && find arena base engine nn train -name "*.hpp" -o -name "*.cu" | LC_ALL=C sort |
    xargs cat environment.yml scripts/gpu_check/kit.sh | sha256sum)
}

require_current_kit() {
  [[ -e $kit/sources.sum ]] || fail "there is no $kit; run scripts/gpu-check --pack where there is a network."
  [[ $(kit_sources) == "$(<"$kit/sources.sum")" ]] ||
    fail "$kit is of other sources; run scripts/gpu-check --pack again."
}

pack_libraries() {
  local staged=$build_folder/kit
  rm -rf "$staged"
  mkdir "$staged"
  (cd "$CONDA_PREFIX" && cp -a --parents -t "$staged" bin/{esbuild,protoc*} \
    include/{absl,CLI,crc32c,eigen3,fmt,google,nlohmann,oneapi,onnxruntime,pybind11,tbb,yaml-cpp} \
    include/{utf8_*,zconf,zlib}.h \
    include/boost/math/{*.hpp,ccmath,constants,distributions,policies,special_functions,tools} \
    include/hwy/{*.h,ops/{generic_ops,inside,set_macros,shared,x86_*}-inl.h} \
    lib/cmake/{absl,Crc32c,fmt,TBB,yaml-cpp} \
    share/{cmake/{CLI11,nlohmann_json,pybind11},eigen3} \
    lib/lib{absl_*,crc32c,fmt,gcc_s,onnxruntime,proto{buf,c},stdc++,tbb*,utf8_*,yaml-cpp,z}.so* \
    lib/lib{protobuf-lite,utf8_validity}.a \
    lib/python3.11/site-packages/{onnx/onnx.proto,plotly/package_data/plotly.min.js})
  strip --strip-debug "$staged"/lib/libstdc++.so.6.* "$staged/lib/libgcc_s.so.1"
  # Its three names are three copies.
  ln -sf libonnxruntime.so.1 "$staged/lib/libonnxruntime.so"
  rm "$staged"/lib/libonnxruntime.so.1.*
  tar -C "$staged" -c . | zstd -q -9 --long=27 -f -o "$kit/libraries.new"
  mv "$kit/libraries.new" "$1"
  rm -r "$staged"
}

pack_kit() {
  enter_environment torch onnx page python
  build release c4lab_kernels_cuda c4lab_kernels_rocm
  local digest libraries size
  digest=$(cat "${BASH_SOURCE[0]}" - <<<"$CONDA_PREFIX" | sha256sum)
  libraries=$kit/libraries-${digest:0:12}.tar.zst
  if [[ ! -e $libraries ]]; then
    rm -rf "$kit"
    mkdir "$kit"
    pack_libraries "$libraries"
  fi
  cp -p "$build_folder"/kernels.{cuda,rocm} "$kit"
  kit_sources >"$kit/sources.sum"
  size=$(du -sm --apparent-size "$kit" | cut -f1)
  echo "Packed $size MiB in $kit"
  ((size <= largest_kit_mib)) || fail "the kit must stay within $largest_kit_mib MiB."
}
