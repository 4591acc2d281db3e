#include "lab/commands/command.hpp"
#include "lab/output/caveats.hpp"
#include "lab/output/summary_record.hpp"
#include "lab/output/summary_text.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

Reply status_reply(const fs::path& folder, const Context& context) {
  const Summary status = read_status(folder);
  std::string text = fmt::format("{}: {}\n{}{}{}{}", status.plan.base.name, describe_status(status),
                                 lines("Caveat: ", caveats_of(status)), summary_text(status),
                                 lines("Warning: ", status.warnings()), findings_text(status));
  const auto is = [&](RunStatus which) { return status.status == which; };
  if (!is(RunStatus::finished) && !HeldFolder::is_held(whole_run_of(folder))) {
    text += fmt::format("{}o on with: {}\n", is(RunStatus::failed) ? "Once that is mended, g" : "G",
                        context.call("resume", whole_run_of(folder)));
  }
  return {record(status, context.first_column), text};
}

}  // namespace

extern Command status_command() {
  const auto folder = std::make_shared<fs::path>();
  return {.name = "status",
          .help = "Say where a run stands, also while it goes on",
          .examples = {"status runs/first"},
          .parameters = {parameter("DIR", *folder, "The run's folder")},
          .run = [=](Context& context) { return status_reply(*folder, context); }};
}

}  // namespace c4
