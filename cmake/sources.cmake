# What an installed c4lab needs to build itself for another board, or its modules for another PyTorch.
function(c4_install_sources destination)
  list(FILTER folders EXCLUDE REGEX /)
  install(DIRECTORY ${folders} cmake configs data DESTINATION ${destination}
          PATTERN __pycache__ EXCLUDE PATTERN c4lab EXCLUDE)
  install(DIRECTORY scripts/setup DESTINATION ${destination}/scripts USE_SOURCE_PERMISSIONS
          PATTERN __pycache__ EXCLUDE)
  install(PROGRAMS scripts/prepare scripts/setup.sh DESTINATION ${destination}/scripts)
  install(FILES CMakeLists.txt CMakePresets.json environment.yml DESTINATION ${destination})
  install(FILES results/best/model.safetensors DESTINATION ${destination}/results/best)
endfunction()
