#include "lab/output/report/report.hpp"

#include "cli/command.hpp"
#include "lab/run/status.hpp"
#include "lab/store/run_folder.hpp"

namespace c4::cli {
namespace {

std::string plot_of_study(std::span<const fs::path> folders, std::span<const std::string> arms) {
  const Summary status = read_status(folders.front());
  if (folders.size() > 1 || !status.study) {
    throw InputError("an .svg file takes one experiment, with several seeds or more than two arms");
  }
  return comparison_plot(*status.study, arms);
}

int write_report(const Arguments& arguments) {
  const std::vector<std::string>& names = arguments.all("DIR");
  if (names.empty() || names.size() > max_overlaid_runs) {
    throw InputError("report takes from 1 to {} run folders", max_overlaid_runs);
  }
  const std::vector<fs::path> folders(names.begin(), names.end());
  const auto named = arguments.output_file("--out", {".html", ".htm", ".svg", ".csv"});
  const fs::path file = named.value_or(folders.front() / report_file_name);
  const std::string ending = lower_case(file.extension().string());
  if (ending == ".svg") {
    write_file(file, plot_of_study(folders, arguments.all("--arm")));
  } else if (arguments.has("--arm")) {
    throw InputError("--arm is for a plot; name an .svg file with --out");
  } else {
    write_file(file, ending == ".csv" ? numbers_csv(folders) : report_page(folders));
  }
  arguments.print({{"report", file.string()}}, file.string() + '\n');
  return 0;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .help = "Write a run's report, or one that overlays several runs",
          .examples = {"report runs/first", "report runs/first runs/second --out both.html",
                       "report runs/first --out numbers.csv"},
          .parameters = {{"DIR", "A run's folder", Takes::any_number},
                         {"--out",
                          "The page (default: report.html in the first folder), a .csv of the "
                          "numbers, or an .svg plot of a study",
                          Takes::at_most_one, "FILE"},
                         {"--arm", "Plot only this arm's comparisons; may be repeated",
                          Takes::any_number, "NAME"}},
          .run = write_report};
}

}  // namespace c4::cli
