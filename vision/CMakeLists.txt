add_library(c4_grid STATIC grid.cpp other_games.cpp position.cpp)
target_link_libraries(c4_grid PUBLIC c4_engine)
target_compile_options(c4_grid PRIVATE -O1)

# The rest is a module that is loaded on first use, because OpenCV brings some forty libraries.
if(C4LAB_VISION)
  find_package(OpenCV REQUIRED COMPONENTS calib3d imgcodecs imgproc)
  find_package(JPEG REQUIRED)
  add_library(c4_vision STATIC
    blobs.cpp board_finder.cpp cell_looks.cpp densities.cpp disc_model.cpp doubt.cpp hint.cpp
    jpeg_check.cpp labelling.cpp lattice.cpp lighting.cpp picture.cpp reader.cpp)
  target_link_libraries(c4_vision PUBLIC c4_grid ${OpenCV_LIBS} PRIVATE JPEG::JPEG)
  target_compile_options(c4_vision PRIVATE -O2)
  add_library(c4lab_vision MODULE module.cpp)
  target_link_libraries(c4lab_vision PRIVATE c4_vision)
  target_compile_options(c4lab_vision PRIVATE -O1)
  add_dependencies(c4_modules c4lab_vision)
endif()
