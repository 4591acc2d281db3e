find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(rapidcheck REQUIRED PATH_SUFFIXES share/rapidcheck/cmake)
include(GoogleTest)
# clang-tidy looks for it beside the batches.
configure_file(.clang-tidy .clang-tidy COPYONLY)

add_executable(c4lab_tests
  arena/exploits/hunt_test.cpp
  arena/grading/grade_test.cpp
  arena/matches/match_test.cpp arena/matches/tournament_test.cpp
  arena/ratings/ratings_test.cpp arena/ratings/scale_test.cpp
  base/json_test.cpp base/numbers_test.cpp
  engine/guided_search_test.cpp engine/rules_test.cpp engine/search_test.cpp engine/solver_test.cpp
  genetic/population_based_test.cpp genetic/strategies_test.cpp
  fuzz/mutations_test.cpp fuzz/old_runs.cpp fuzz/targets.cpp
  genetic/family_test.cpp genetic/genetic_test.cpp genetic/options_test.cpp
  lab/every_kind_test.cpp
  lab/config/arms_test.cpp lab/config/config_test.cpp
  lab/output/caveats_test.cpp lab/output/champions_test.cpp
  lab/experiment/run_test.cpp lab/experiment/schedule_test.cpp lab/experiment/starting_line_test.cpp
  lab/experiment/teams_test.cpp lab/experiment/verdict_test.cpp
  lab/store/checkpoint_test.cpp
  nn/backends_test.cpp nn/fixed_point_test.cpp nn/model_file_test.cpp nn/patterns_test.cpp
  nn/products_test.cpp
  train/devices/devices_test.cpp
  train/hardening/hardening_test.cpp
  train/learners/experience_test.cpp train/learners/last_move_test.cpp
  train/populations/score_test.cpp train/populations/shared_rounds_test.cpp
  train/populations/stacked_test.cpp
  vision/position_test.cpp)
target_link_libraries(c4lab_tests PRIVATE c4_commands c4_kernels GTest::gmock_main rapidcheck)
target_precompile_headers(c4lab_tests PRIVATE <gmock/gmock.h> <rapidcheck.h>)
# The tests' own code needs no speed, and compiles three times as fast without it.
target_compile_options(c4lab_tests PRIVATE -O0)
add_dependencies(c4lab_tests c4_modules)
gtest_discover_tests(c4lab_tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")

# A program of its own, so that the other tests do not wait for OpenCV to load.
if(C4LAB_VISION)
  add_executable(c4lab_vision_tests vision/reader_test.cpp vision/scene.cpp)
  target_link_libraries(c4lab_vision_tests PRIVATE c4_vision GTest::gmock_main rapidcheck)
  target_compile_options(c4lab_vision_tests PRIVATE -O0)
  gtest_discover_tests(c4lab_vision_tests DISCOVERY_MODE PRE_TEST)
endif()

add_subdirectory(kernels)

# It links only in the `fuzz` preset.
add_executable(c4lab_fuzz EXCLUDE_FROM_ALL fuzz/main.cpp fuzz/old_runs.cpp fuzz/targets.cpp)
target_link_libraries(c4lab_fuzz PRIVATE c4_commands)
target_link_options(c4lab_fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(c4lab_fuzz PROPERTIES UNITY_BUILD OFF)
foreach(target c4lab_tests c4lab_fuzz)
  target_compile_definitions(${target} PRIVATE C4LAB_STORED="${CMAKE_CURRENT_SOURCE_DIR}/stored")
endforeach()

# tests/boards/check.py compiles it for each board. Here it is only for clang-tidy and editors.
add_library(c4_engine_check OBJECT EXCLUDE_FROM_ALL boards/engine_check.cpp)
target_link_libraries(c4_engine_check PRIVATE c4_engine)

# The command tests load it to act out the faults of other file systems.
add_library(c4lab_faulty_files MODULE support/faulty_files.cpp)
target_link_libraries(c4lab_faulty_files PRIVATE ${CMAKE_DL_LIBS})

foreach(name bench boards caveats ci commands completion conversations devices docs estimates evolution exploit
             export extensions folders freshness gpu_check help install interrupts kaggle_host keys
             launcher learners mishaps numbers one_shape opponents
             outputs outside_players photo play players ranks rate resume runs search seeds stages
             starting_models stored study tune)
  add_test(NAME cli.${name}
           COMMAND Python3::Interpreter -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/cli/test_${name}.py")
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT "C4LAB=$<TARGET_FILE:c4lab>")
endforeach()

# A sanitizer must be the first library to load, which it cannot be under Python.
if(C4LAB_PYTHON AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  foreach(name boards calls chance commands environments examples installation models networks players programs
               results rules settings threads trainer_faults trainer_state trainers)
    add_test(NAME python.${name} COMMAND Python3::Interpreter -m pytest -q
                                         "${CMAKE_CURRENT_SOURCE_DIR}/python/test_${name}.py")
    set_tests_properties(python.${name} PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
  endforeach()
endif()
