# c4_embed(TARGET NAME FILE) builds the file into the target, as
# `std::string_view c4::embedded::NAME()`.
function(c4_embed target name file)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in" "${source}" @ONLY)
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${file}"
                                                     SKIP_PRECOMPILE_HEADERS ON
                                                     SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE "${source}")
endfunction()

# The same for a TypeScript program, bundled from its first file.
find_program(C4LAB_ESBUILD esbuild REQUIRED)
function(c4_embed_script target name entry)
  set(entry "${PROJECT_SOURCE_DIR}/${entry}")
  cmake_path(GET entry PARENT_PATH folder)
  file(GLOB sources "${folder}/*.ts" "${folder}/../*.ts")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${name}.js")
  add_custom_command(OUTPUT "${script}" DEPENDS ${sources} VERBATIM
    COMMAND "${C4LAB_ESBUILD}" "${entry}" --bundle --minify --target=es2022 --log-level=warning
            "--outfile=${script}")
  c4_embed(${target} ${name} "${script}")
endfunction()
