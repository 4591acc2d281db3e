# The parts that trainers share, and then a folder for each trainer.
add_library(c4_genetic STATIC
  ancestry.cpp family.cpp lineage.cpp pairing.cpp selection.cpp variation.cpp
  algorithm/genetic_trainer.cpp algorithm/kind.cpp
  climbing/climbing_trainer.cpp
  population_based/kind.cpp population_based/population_based.cpp
  strategies/kind.cpp strategies/strategies.cpp)
target_link_libraries(c4_genetic PUBLIC c4_train PRIVATE Eigen3::Eigen)
