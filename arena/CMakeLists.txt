add_library(c4_arena STATIC
  exploits/hunt.cpp exploits/hunt_state.cpp exploits/scout.cpp
  grading/built_in_sets.cpp grading/diagnosis.cpp grading/grade.cpp grading/graded_set.cpp
  matches/match.cpp matches/openings.cpp matches/play_games.cpp matches/saved_games.cpp
  matches/tournament.cpp
  players/classical_players.cpp players/commentary.cpp players/effort.cpp players/faults.cpp
  players/player_names.cpp players/player_spec.cpp players/players.cpp
  players/outside/function_players.cpp players/outside/kaggle_players.cpp
  players/outside/outside_player.cpp players/outside/program_players.cpp
  ratings/bradley_terry.cpp ratings/elo.cpp ratings/ladder.cpp ratings/ratings.cpp ratings/scale.cpp)
target_link_libraries(c4_arena PUBLIC c4_nn PRIVATE Crc32c::crc32c Eigen3::Eigen)
find_path(C4LAB_BOOST boost/math/distributions.hpp REQUIRED)
target_include_directories(c4_arena SYSTEM PRIVATE "${C4LAB_BOOST}")
target_compile_definitions(c4_arena PRIVATE BOOST_MATH_STANDALONE)
c4_embed(c4_arena best_model "${PROJECT_SOURCE_DIR}/results/best/model.safetensors")
c4_embed(c4_arena gauge_model "${PROJECT_SOURCE_DIR}/data/gauge.safetensors")
c4_embed(c4_arena plateau_model "${PROJECT_SOURCE_DIR}/data/plateau.safetensors")
c4_embed(c4_arena grading_set "${PROJECT_SOURCE_DIR}/data/grading-set.txt")
foreach(part agent chance files fingerprint main)
  c4_embed(c4_arena host_${part} "${CMAKE_CURRENT_SOURCE_DIR}/players/outside/kaggle_host/${part}.py")
endforeach()
