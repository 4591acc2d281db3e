#include "lab/output/report/report.hpp"

#include "lab/commands/runs.hpp"
#include "lab/experiment/summary.hpp"

namespace c4 {

fs::path report(const ReportRequest& request, Context& context) {
  const auto& [folders, out, arms] = request;
  if (folders.empty() || folders.size() > max_overlaid_runs) {
    throw InputError("report takes from 1 to {} run folders", max_overlaid_runs);
  }
  const fs::path file = out.value_or(folders.front() / report_file_name);
  const std::string ending = lower_case(file.extension().string());
  if (ending == ".svg") {
    const Summary status = read_status(folders.front());
    if (folders.size() > 1 || !status.plan.is_study()) {
      throw InputError(
          "an .svg file takes one experiment, with several seeds or more than two arms");
    }
    write_file(file, comparison_plot(status, arms));
  } else if (!arms.empty()) {
    throw InputError("{} is for a plot; name an .svg file with {}", context.argument("--arm"),
                     context.argument("--out"));
  } else {
    write_file(file, ending == ".csv" ? numbers_csv(folders) : report_page(folders));
  }
  return file;
}

extern Command report_command() {
  const auto request = std::make_shared<ReportRequest>();
  return {
      .name = "report",
      .help = "Write a run's report, or one that overlays several runs",
      .examples = {"report runs/first", "report runs/first runs/second --out both.html",
                   "report runs/first --out numbers.csv"},
      .parameters = {parameter("DIR", request->folders, "A run's folder"),
                     parameter("--out", request->out,
                               "The page (default: report.html in the first folder), a .csv of the "
                               "numbers, or an .svg plot of a study",
                               output_file({".html", ".htm", ".svg", ".csv"}), "FILE"),
                     parameter("--arm", request->arms,
                               "Plot only this arm's comparisons; may be repeated", as_given,
                               "NAME")},
      .run = [=](Context& context) {
        const std::string file = report(*request, context);
        return Reply{{{"report", file}}, file + '\n'};
      }};
}

}  // namespace c4
