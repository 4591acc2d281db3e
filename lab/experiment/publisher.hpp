#pragma once

#include "lab/experiment/runner.hpp"

namespace c4 {

/// The share of the budget at which all the arms have been compared, in all the seeds.
double share_compared(const Summary& summary);

/// Writes the summaries of a run and its seeds, and the report. All can be made again from its
/// jobs.
class Publisher {
 public:
  Publisher(const Plan& plan, const HeldFolder& folder, const Renderers& renderers,
            Context& context)
      : plan_(plan), folder_(folder), renderers_(renderers), context_(context) {}

  /// Any thread may call.
  void note_news() { has_news_ = is_report_stale_ = true; }

  /// Publishes any news, unless that has lately taken its share of the time.
  void refresh();

  /// `state` applies unless all has finished.
  Ending conclude(const RunState& state);

  /// For a file that training can do without. If it fails, there is one warning, which it returns.
  std::string attempt(const char* name, const std::function<void()>& write);

 private:
  Summary write_summaries(const RunState& state);
  void tell_new_comparison(const Summary& summary);
  std::string write_report();

  const Plan& plan_;
  const HeldFolder& folder_;
  const Renderers& renderers_;
  Context& context_;
  std::atomic<bool> has_news_ = true;
  std::atomic<bool> is_report_stale_ = true;
  Throttle summaries_{.part = 0.02};
  Throttle reports_{.part = 0.01, .least_pause = 3};  // the page is megabytes
  // How each seed stood when its summary was written.
  std::map<fs::path, std::tuple<RunStatus, std::size_t, std::vector<double>>> written_;
  std::optional<double> share_told_;
};

}  // namespace c4
