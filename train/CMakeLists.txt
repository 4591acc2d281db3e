add_library(c4_train STATIC
  normal_trainer.cpp saved_state.cpp user_trainer.cpp
  devices/backends.cpp devices/device_checks.cpp devices/devices.cpp devices/kernel_check.cpp
  devices/probe.cpp
  hardening/detours.cpp hardening/hardening.cpp hardening/progress.cpp hardening/softener.cpp
  hardening/strategy.cpp
  learners/alphazero.cpp learners/examples.cpp learners/last_move.cpp learners/learner.cpp
  learners/learner_values.cpp learners/temporal_difference.cpp
  populations/host_population.cpp populations/noise.cpp populations/population.cpp
  populations/shared_rounds.cpp populations/spread_population.cpp)
target_link_libraries(c4_train PUBLIC c4_arena)
target_compile_definitions(c4_train PRIVATE C4LAB_GPU_PLATFORM="${C4LAB_GPU_PLATFORM}")
