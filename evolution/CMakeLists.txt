add_library(c4_evolution STATIC
  population_based.cpp population_based_kind.cpp strategies.cpp strategies_kind.cpp)
target_link_libraries(c4_evolution PUBLIC c4_genetic PRIVATE Eigen3::Eigen)
target_link_libraries(c4_trainers INTERFACE c4_evolution)
