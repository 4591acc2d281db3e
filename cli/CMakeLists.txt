# The program and the Python package both run these.
add_library(c4_commands STATIC
  command_line.cpp answers.cpp arguments.cpp matches.cpp page_players.cpp signals.cpp
  terminal_board.cpp terminal_game.cpp watcher.cpp
  bench.cpp book.cpp compare.cpp completion.cpp devices.cpp evaluate.cpp exploit.cpp export.cpp
  grade.cpp harden.cpp init.cpp keys.cpp move.cpp perft.cpp photo.cpp play.cpp rate.cpp replay.cpp
  report.cpp sample.cpp show.cpp solve.cpp status.cpp tournament.cpp train.cpp tune.cpp)
target_link_libraries(c4_commands PUBLIC c4_grid c4_lab PRIVATE CLI11::CLI11)
target_compile_definitions(c4_commands PUBLIC C4LAB_ARCH="${C4LAB_ARCH}")
foreach(shell bash fish zsh)
  c4_embed(c4_commands ${shell}_completion "${CMAKE_CURRENT_SOURCE_DIR}/shells/c4lab.${shell}")
endforeach()

add_executable(c4lab main.cpp processor_check.cpp)
target_link_libraries(c4lab PRIVATE c4_commands)
target_compile_options(c4lab PRIVATE -O1)
