#pragma once

#include "lab/commands/command.hpp"
#include "lab/estimate/estimate.hpp"
#include "lab/experiment/start.hpp"
#include "lab/tune/tuning.hpp"

/// The commands that make runs, and read them.
namespace c4 {

struct ConfigRequest {
  std::optional<std::string> config;  ///< a file or a preset
  std::vector<Setting> keys;          ///< or else the config itself
  std::vector<Setting> overrides;
  std::optional<fs::path> out;

  [[nodiscard]] ConfigSource source(const Context& context) const;
  [[nodiscard]] std::vector<Parameter> parameters(std::string config_help, std::string out_help);
};

struct StartRequest : ConfigRequest {
  RunKind kind = RunKind::train;
  std::vector<std::string> trusted;  ///< opponents that are code
  bool resume = false;
};

struct RunResult : Outcome {
  Ending ending;
};

/// `train` and `experiment`.
RunResult start(const StartRequest& request, Context& context);

/// What start() would do, and what that would cost. Writes nothing.
std::pair<Plan, Estimate> dry_run(const StartRequest& request, Context& context);

struct ResumeRequest {
  fs::path folder;
  std::vector<Setting> overrides;
  std::vector<Setting> functions;  ///< the user's, by their keys, which the run must have
  std::vector<std::string> trusted;
  bool allow_changes = false;
};

/// The folder holds a run, and not a search.
RunResult resume(const ResumeRequest& request, Context& context);

Tuning tune(const ConfigRequest& request, Context& context);
Reply tuning_reply(const Tuning& tuning, const Context& context);

struct ReportRequest {
  std::vector<fs::path> folders;
  std::optional<fs::path> out;
  std::vector<std::string> arms;
};

/// Returns the file that it wrote.
fs::path report(const ReportRequest& request, Context& context);

}  // namespace c4
