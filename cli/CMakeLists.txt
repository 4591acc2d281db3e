# The program runs this, and so does the Python package's `c4lab` command.
add_library(c4_cli STATIC
  command_line.cpp completion.cpp play.cpp terminal.cpp terminal_board.cpp terminal_game.cpp)
target_link_libraries(c4_cli PUBLIC c4_commands PRIVATE CLI11::CLI11)
foreach(shell bash fish zsh)
  c4_embed(c4_cli ${shell}_completion "${CMAKE_CURRENT_SOURCE_DIR}/shells/c4lab.${shell}")
endforeach()

add_executable(c4lab main.cpp processor_check.cpp)
target_link_libraries(c4lab PRIVATE c4_cli)
target_compile_options(c4lab PRIVATE -O1)
