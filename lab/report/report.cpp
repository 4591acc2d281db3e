#include "lab/report/report.hpp"

#include <map>
#include <vector>

#include <fmt/ranges.h>

#include "base/files.hpp"
#include "lab/report/comparison_plot.hpp"
#include "lab/report/markup.hpp"
#include "lab/report/opening.hpp"
#include "lab/status.hpp"
#include "lab/store/metrics_sample.hpp"
#include "lab/store/run_folder.hpp"
#include "lab/study/seed.hpp"
#include "lab/study/tables.hpp"
#include "lab/summary.hpp"
#include "lab/summary_text.hpp"

namespace c4::embedded {
std::string_view plotly();
std::string_view report_script();
std::string_view report_style();
}  // namespace c4::embedded

namespace c4 {
namespace {

namespace fs = std::filesystem;

Json run_data(const fs::path& folder, const Json& status, const fs::path& config) {
  const bool is_experiment = status.contains("arms");
  Json run{{"name", status.value("name", "")},
           {"folder", shown(folder)},
           {"config", read_file(config, 1U << 20U)},
           {"changes", status.value("changes", Json::array())},
           {"comparisons", is_experiment ? sample_metrics(folder) : Json::array()},
           {"arms", Json::array()}};
  const Json arms = arms_of(status);
  for (const auto& [name, summary] : arms.items()) {
    const fs::path arm_folder = is_experiment ? folder / name : folder;
    run["arms"].push_back({{"name", name},
                           {"looks_ahead", looks_ahead(summary)},
                           {"rows", sample_metrics(arm_folder)},
                           {"lineage", read_json_object(arm_folder / lineage_file_name)}});
  }
  return run;
}

/// Each seed is plotted as a run, for as long as the plots have room for its arms.
void add_seeds(Json& runs, const fs::path& folder) {
  const Plan study = stored_plan(folder);
  const auto room = static_cast<int>(2 * max_overlaid_runs / study.arms.size());
  for (int seed = 0;
       seed < std::clamp(room, 1, study.base.seeds) && runs.size() < max_overlaid_runs; ++seed) {
    const SeedState state = read_seed(study, folder, seed);
    const fs::path inner = seed_folder(folder, seed);
    if (!state.arms.empty()) {
      Json status = study.has_pair() ? job_status(study, folder, {.seed = seed}) : Json::object();
      status.update({{"name", inner.filename().string()}, {"arms", state.arms}});
      runs.push_back(run_data(inner, status, folder / config_file_name));
    }
  }
}

std::string html_table(const Rows& rows) {
  std::string table;
  for (const std::vector<std::string>& row : rows) {
    const char* tag = table.empty() ? "th" : "td";
    table += "<tr>";
    for (const std::string& cell : row) {
      table += fmt::format("<{0}>{1}</{0}>", tag, html(cell));
    }
    table += "</tr>\n";
  }
  return fmt::format("<div class=\"table\"><table>\n{}</table></div>\n", table);
}

std::string table_figure(std::string_view title, const Rows& rows, std::string_view note) {
  return rows.size() < 2 ? ""
                         : fmt::format("<figure class=\"study\"><h3>{}</h3>{}<p>{}</p></figure>\n",
                                       title, html_table(rows), html(note));
}

std::string study_section(const Json& status) {
  const Rows comparisons = comparison_table(status);
  if (comparisons.size() < 2) {
    return "";
  }
  return fmt::format(
      "<section><h2>Over the seeds</h2>\n<figure class=\"study\">{}{}</figure>\n{}{}{}</section>\n",
      comparison_plot(status), html_table(comparisons),
      table_figure("Elo at each share of the budget", curve_table(status),
                   "A number in brackets is inconclusive."),
      table_figure("Ratings", rating_table(status), scale_note()),
      table_figure("Cost and habits, as means", arm_table(status), arm_note(status)));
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
{verdicts}<main></main>
<noscript>The plots need JavaScript.</noscript>
<script type="application/json" id="runs">{runs}</script>
<script>{plotly}</script>
<script>{script}</script>
</body>
</html>
)";

}  // namespace

std::string report_page(std::span<const fs::path> folders) {
  Json runs = Json::array();
  std::string title;
  std::string verdicts;
  for (const fs::path& folder : folders) {
    const Json status = read_status(folder);
    if (status.contains("seeds")) {
      add_seeds(runs, folder);
    } else {
      runs.push_back(run_data(folder, status, folder / config_file_name));
    }
    title += (title.empty() ? "" : ", ") + status.value("name", "");
    verdicts += opening_of(status, status.value("name", ""), folders.size() > 1) +
                (status.contains("seeds") ? study_section(status) : "");
  }
  return fmt::format(
      page, fmt::arg("title", html(title)), fmt::arg("verdicts", verdicts),
      fmt::arg("runs", json_for_script(runs)), fmt::arg("style", embedded::report_style()),
      fmt::arg("plotly", embedded::plotly()), fmt::arg("script", embedded::report_script()));
}

}  // namespace c4
