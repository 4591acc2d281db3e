add_library(c4_base STATIC
  files.cpp installation.cpp modules.cpp numbers.cpp outside_clock.cpp program.cpp ranks.cpp text.cpp
  user_code.cpp workers.cpp keys/codecs.cpp)
target_link_libraries(c4_base
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE Crc32c::crc32c TBB::tbb)

# What modules.hpp loads. The page's module is apart, since it needs Emscripten.
add_custom_target(c4_modules)

if(C4LAB_MPI)
  # Found without Open MPI's compiler wrapper, which would want its own compiler.
  find_library(C4LAB_MPI_LIBRARY mpi PATH_SUFFIXES openmpi/lib REQUIRED)
  find_path(C4LAB_MPI_HEADERS mpi.h PATH_SUFFIXES openmpi REQUIRED)
  add_library(c4lab_mpi MODULE mpi/module.cpp)
  target_include_directories(c4lab_mpi SYSTEM PRIVATE "${C4LAB_MPI_HEADERS}")
  target_compile_definitions(c4lab_mpi PRIVATE OMPI_SKIP_MPICXX)
  target_link_libraries(c4lab_mpi PRIVATE "${C4LAB_MPI_LIBRARY}" Threads::Threads)
  add_dependencies(c4_modules c4lab_mpi)
endif()
