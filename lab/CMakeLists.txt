# The presets are built into the binary.
foreach(name alphazero best es genetic gpu gpu-strong large normal original polish quick small
             strong study)
  set(file "${PROJECT_SOURCE_DIR}/configs/${name}.yaml")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  string(APPEND preset_entries "{\"${name}\", R\"preset(${text})preset\"},\n")
endforeach()
configure_file(config/presets.cpp.in presets.cpp @ONLY)

add_library(c4_lab STATIC
  trainers.cpp
  config/arm_pairs.cpp config/budget.cpp config/changes.cpp config/check.cpp config/config_text.cpp
  config/draft.cpp config/expand.cpp config/idle_keys.cpp config/jobs.cpp config/key_hints.cpp
  config/lab_keys.cpp config/options.cpp config/plan.cpp config/read.cpp config/resolve.cpp
  config/settings.cpp config/sweep.cpp config/upgrade.cpp
  store/checkpoints.cpp store/held_folder.cpp store/members.cpp store/metrics_log.cpp
  store/milestones.cpp store/opponents.cpp store/players.cpp store/run_folder.cpp
  store/starting_models.cpp store/tensorboard.cpp store/upgrade.cpp
  job/arm.cpp job/comparison.cpp job/job.cpp job/memory.cpp job/placement.cpp
  experiment/announcement.cpp experiment/comparisons.cpp experiment/failures.cpp
  experiment/job_queue.cpp experiment/launch.cpp experiment/progress.cpp experiment/publisher.cpp
  experiment/runner.cpp experiment/schedule.cpp experiment/seed.cpp experiment/stages.cpp
  experiment/start.cpp experiment/summary.cpp experiment/teams.cpp experiment/users_code.cpp
  experiment/verdict.cpp
  estimate/disk.cpp estimate/estimate.cpp estimate/trials.cpp
  tune/ranges.cpp tune/search.cpp tune/tuning.cpp
  output/caveats.cpp output/console.cpp output/findings.cpp output/report/champions.cpp
  output/report/comparison_plot.cpp output/report/comparisons.cpp output/report/losses.cpp
  output/report/numbers.cpp output/report/opening.cpp output/report/plot_data.cpp
  output/report/report.cpp output/study_tables.cpp output/summary_record.cpp output/summary_text.cpp
  output/tuning_output.cpp output/verdict_text.cpp
  bench/parts.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/presets.cpp")
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/presets.cpp" PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(c4_lab PUBLIC c4_genetic PRIVATE yaml-cpp::yaml-cpp Crc32c::crc32c)
target_compile_definitions(c4_lab PUBLIC C4LAB_VERSION="${PROJECT_VERSION}")

# So is the report's page.
find_file(C4LAB_PLOTLY plotly.min.js REQUIRED PATHS ${CMAKE_PREFIX_PATH}
          PATH_SUFFIXES lib/python3.11/site-packages/plotly/package_data)
c4_embed(c4_lab plotly "${C4LAB_PLOTLY}")
c4_embed_script(c4_lab report_script web/report/main.ts)
c4_embed(c4_lab report_style "${PROJECT_SOURCE_DIR}/web/report/report.css")

add_library(c4_commands STATIC
  commands/bench.cpp commands/board_choice.cpp
  commands/book.cpp commands/command.cpp commands/compare.cpp
  commands/devices.cpp commands/evaluate.cpp commands/exploit.cpp commands/export.cpp
  commands/grade.cpp commands/harden.cpp commands/init.cpp commands/keys.cpp commands/matches.cpp
  commands/move.cpp commands/page_players.cpp commands/perft.cpp commands/photo.cpp
  commands/rate.cpp commands/replay.cpp commands/report.cpp commands/sample.cpp commands/show.cpp
  commands/solve.cpp commands/status.cpp commands/tournament.cpp commands/train.cpp
  commands/tune.cpp commands/watcher.cpp)
target_link_libraries(c4_commands PUBLIC c4_grid c4_lab)
target_compile_definitions(c4_commands PUBLIC C4LAB_ARCH="${C4LAB_ARCH}")
