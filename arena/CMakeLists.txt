add_library(c4_arena STATIC
  bradley_terry.cpp classical_players.cpp commentary.cpp diagnosis.cpp effort.cpp elo.cpp grade.cpp
  graded_set.cpp match.cpp openings.cpp play_games.cpp player_names.cpp
  player_spec.cpp players.cpp quantiles.cpp ratings.cpp saved_games.cpp scale.cpp tournament.cpp
  value_player.cpp)
target_link_libraries(c4_arena PUBLIC c4_nn PRIVATE Eigen3::Eigen)
c4_embed(c4_arena best_model "${PROJECT_SOURCE_DIR}/results/best/model.safetensors")
c4_embed(c4_arena gauge_model "${PROJECT_SOURCE_DIR}/data/gauge.safetensors")
c4_embed(c4_arena grading_set "${PROJECT_SOURCE_DIR}/data/grading-set.txt")
