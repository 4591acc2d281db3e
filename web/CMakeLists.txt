# The play page is a module that is built on request, so that only an export needs Emscripten.
if(NOT C4LAB_PAGE)
  return()
endif()
set(C4LAB_EMSCRIPTEN em++ CACHE STRING "Emscripten's C++ compiler")

# Two batches, since each pays for the libraries' headers once.
set(rules
  base/text
  engine/board_size engine/history engine/notation
  engine/search/alpha_beta engine/search/graph_search engine/search/lookahead
  engine/search/one_ahead engine/solver/advice engine/solver/book engine/solver/search
  engine/solver/solver engine/solver/table
  arena/matches/openings arena/players/classical_players arena/players/commentary
  arena/players/effort arena/players/faults arena/players/player_spec arena/players/players
  web/engine/platform)
set(networks
  nn/architecture nn/encoding nn/model_file nn/patterns nn/safetensors nn/tensors nn/eigen/dense
  nn/eigen/elementwise nn/eigen/fixed_point nn/eigen/forward nn/eigen/gather nn/eigen/input_layer nn/eigen/layers nn/eigen/pass
  nn/eigen/pattern_layer nn/eigen/products nn/eigen/weights nn/eigen/winograd
  web/engine/entry web/engine/graphs)
# With -msse4.2, Eigen's intrinsics become WebAssembly SIMD.
set(flags -std=gnu++20 ${board_flags} -O3 -DNDEBUG -DFMT_HEADER_ONLY -msimd128 -msse4.2 -Wno-psabi
          "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=" "-I${PROJECT_SOURCE_DIR}"
          "-idirafter${C4LAB_HIGHWAY}")
foreach(library Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json)
  list(APPEND flags
       "-idirafter$<JOIN:$<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-idirafter>")
endforeach()
foreach(name rules networks)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
  set(file "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  list(JOIN ${name} ".cpp\"\n#include \"" includes)
  file(CONFIGURE OUTPUT "${file}" CONTENT "#include \"${includes}.cpp\"\n")
  add_custom_command(OUTPUT "${object}" DEPENDS "${file}" environment.yml DEPFILE "${object}.d"
    COMMAND "${C4LAB_EMSCRIPTEN}" ${flags} -MD -MF "${object}.d" -c "${file}" -o "${object}"
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND objects "${object}")
endforeach()

# Exceptions are off and ASSERTIONS on because Emscripten comes with its system libraries in that
# form, and takes minutes to build another. Its binaryen is too old to link above -O1.
set(engine "${CMAKE_CURRENT_BINARY_DIR}/engine")
add_custom_command(OUTPUT "${engine}.js" "${engine}.wasm" DEPENDS ${objects} engine/graphs.js VERBATIM
  COMMAND "${C4LAB_EMSCRIPTEN}" ${objects} -o "${engine}.js" -O1 -msimd128 --no-entry -sASSERTIONS
          -sMODULARIZE -sEXPORT_NAME=createEngine -sENVIRONMENT=web,worker
          --js-library "${CMAKE_CURRENT_SOURCE_DIR}/engine/graphs.js"
          -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
          -sEXPORTED_FUNCTIONS=_c4_answer,_c4_room_for_model -sEXPORTED_RUNTIME_METHODS=ccall,HEAPU8
  COMMAND "${C4LAB_ESBUILD}" "${engine}.js" --minify --log-level=error --allow-overwrite
          "--outfile=${engine}.js")

# Never built. It puts these files in compile_commands.json, for clang-tidy and editors.
add_library(c4_page_engine OBJECT EXCLUDE_FROM_ALL
  engine/entry.cpp engine/graphs.cpp engine/platform.cpp)
target_link_libraries(c4_page_engine PRIVATE c4_arena)

set(runtime "${CMAKE_CURRENT_BINARY_DIR}/runtime")
add_custom_command(OUTPUT "${runtime}.js" "${runtime}.wasm" DEPENDS runtime.cmake VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-Desbuild=${C4LAB_ESBUILD}" -P "${CMAKE_CURRENT_SOURCE_DIR}/runtime.cmake")

find_package(absl REQUIRED)
find_package(ZLIB REQUIRED)
add_library(c4lab_page MODULE EXCLUDE_FROM_ALL page.cpp)
target_link_libraries(c4lab_page PRIVATE c4_nn absl::strings ZLIB::ZLIB)
target_compile_options(c4lab_page PRIVATE -O1)
c4_embed(c4lab_page play_engine "${engine}.js")
c4_embed(c4lab_page play_wasm "${engine}.wasm")
c4_embed(c4lab_page play_runtime "${runtime}.js")
c4_embed(c4lab_page play_runtime_wasm "${runtime}.wasm")
c4_embed(c4lab_page play_body "${CMAKE_CURRENT_SOURCE_DIR}/play/body.html")
c4_embed(c4lab_page play_style "${CMAKE_CURRENT_SOURCE_DIR}/play/play.css")
c4_embed(c4lab_page play_board_style "${CMAKE_CURRENT_SOURCE_DIR}/play/board.css")
c4_embed_script(c4lab_page play_worker web/play/worker.ts)
c4_embed_script(c4lab_page play_script web/play/main.ts)
