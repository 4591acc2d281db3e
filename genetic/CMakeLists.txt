add_library(c4_genetic STATIC
  ancestry.cpp family.cpp genetic_trainer.cpp kind.cpp lineage.cpp pairing.cpp selection.cpp
  variation.cpp)
target_link_libraries(c4_genetic PUBLIC c4_train)
target_link_libraries(c4_trainers INTERFACE c4_genetic)
