#include "lab/output/report/report.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <vector>

#include <fmt/format.h>

#include "lab/experiment/summary.hpp"
#include "lab/output/report/parts.hpp"
#include "lab/store/run_folder.hpp"

namespace c4::embedded {
std::string_view plotly();
std::string_view report_script();
std::string_view report_style();
}  // namespace c4::embedded

namespace c4 {
namespace {

/// Runs of one name go by their folders' names, and if need be by number.
std::vector<std::string> run_names(std::span<const fs::path> folders,
                                   std::span<const Summary> statuses) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    const auto name_of = [](const Summary& status) { return status.plan.base.name; };
    const bool is_shared = std::ranges::count(statuses, name_of(statuses[i]), name_of) > 1;
    names.push_back(unlike(names, is_shared
                                      ? fs::canonical(whole_run_of(folders[i])).filename().string()
                                      : name_of(statuses[i])));
  }
  return names;
}

/// A config or a warning may name a file, and a report gets passed on.
std::string without_home(std::string text) {
  const char* home = std::getenv("HOME");
  const std::string folder = (fs::path(home != nullptr ? home : "/") / "").string();
  for (std::size_t at = text.find(folder); folder.size() > 1 && at != std::string::npos;
       at = text.find(folder, at + 1)) {
    // In /data/root/x, /root/ is no home folder.
    if (at == 0 || std::isalnum(static_cast<unsigned char>(text[at - 1])) == 0) {
      text.replace(at, folder.size(), "~/");
    }
  }
  return text;
}

constexpr std::string_view page = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:">
<title>{title} - c4lab</title>
<style>{style}</style>
</head>
<body>
{openings}<main></main>
{losses}<noscript>The plots need JavaScript.</noscript>
<script type="application/json" id="runs">{runs}</script>
<script type="application/json" id="landmarks">{landmarks}</script>
<script>{plotly}</script>
<script>{script}</script>
</body>
</html>
)";

}  // namespace

std::string report_page(std::span<const fs::path> folders) {
  const std::vector<Summary> statuses = mapped(folders, read_status);
  const std::vector<std::string> names = run_names(folders, statuses);
  Json runs = Json::array();
  std::string openings;
  std::string losses;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    runs.push_back(plot_data(folders[i], statuses[i], names[i]));
    openings += opening_of(statuses[i], names[i], folders.size() > 1);
    losses += losses_of(statuses[i], names[i], folders.size() > 1);
  }
  return fmt::format(
      page, fmt::arg("title", html(listed(names))), fmt::arg("openings", without_home(openings)),
      fmt::arg("losses", losses), fmt::arg("runs", without_home(json_for_script(runs))),
      fmt::arg("landmarks", json_for_script(landmarks())),
      fmt::arg("style", embedded::report_style()), fmt::arg("plotly", embedded::plotly()),
      fmt::arg("script", embedded::report_script()));
}

}  // namespace c4
