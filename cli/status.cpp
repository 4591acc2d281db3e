#include "lab/run/status.hpp"

#include "base/text.hpp"
#include "cli/command.hpp"
#include "lab/output/summary_record.hpp"
#include "lab/output/summary_text.hpp"
#include "lab/store/players.hpp"
#include "lab/store/run_folder.hpp"

namespace c4::cli {
namespace {

int show_status(const Arguments& arguments) {
  const std::string& folder = arguments.text("DIR");
  const Summary status = read_status(folder);
  std::string text = fmt::format("{}: {}\n{}{}", status.name, describe_status(status),
                                 summary_text(status), findings_text(status));
  const auto is = [&](RunStatus which) { return status.status == which; };
  if (!is(RunStatus::running) && !is(RunStatus::finished)) {
    text += fmt::format("{}o on with: {}\n", is(RunStatus::failed) ? "Once that is mended, g" : "G",
                        command_to_type("resume " + path_word(resumable_run_of(folder))));
  }
  arguments.print(record(status), text);
  return 0;
}

}  // namespace

Command status_command() {
  return {.name = "status",
          .help = "Say where a run stands, also while it goes on",
          .examples = {"status runs/first"},
          .parameters = {{"DIR", "The run's folder", Takes::one}},
          .run = show_status};
}

}  // namespace c4::cli
