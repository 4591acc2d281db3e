add_library(c4_engine STATIC
  board_size.cpp history.cpp notation.cpp perft.cpp position_lines.cpp
  search/alpha_beta.cpp search/graph_search.cpp search/lookahead.cpp search/one_ahead.cpp
  search/tree_search.cpp
  solver/advice.cpp solver/book.cpp solver/book_builder.cpp solver/search.cpp solver/solver.cpp
  solver/table.cpp)
target_link_libraries(c4_engine PUBLIC c4_base)
# Vectors pass only between inline functions, so their calling convention does not matter.
target_compile_options(c4_engine PUBLIC -Wno-psabi)
c4_embed(c4_engine opening_book "${PROJECT_SOURCE_DIR}/data/opening-book.bin")
