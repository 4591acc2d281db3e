add_executable(c4lab
  command_line.cpp answers.cpp arguments.cpp main.cpp signals.cpp
  terminal_board.cpp terminal_game.cpp
  book.cpp compare.cpp devices.cpp evaluate.cpp export.cpp grade.cpp init.cpp keys.cpp move.cpp
  perft.cpp photo.cpp play.cpp replay.cpp report.cpp sample.cpp show.cpp solve.cpp status.cpp
  tournament.cpp train.cpp)
target_link_libraries(c4lab PRIVATE c4_grid c4_lab CLI11::CLI11)
c4_light_work(c4lab)
add_dependencies(c4lab c4_modules)
