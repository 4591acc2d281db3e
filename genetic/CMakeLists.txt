add_library(c4_genetic STATIC genetic_trainer.cpp pairing.cpp selection.cpp variation.cpp)
target_link_libraries(c4_genetic PUBLIC c4_train)
