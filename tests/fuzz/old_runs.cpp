#include "tests/fuzz/old_runs.hpp"

#include "lab/commands/runs.hpp"
#include "lab/output/report/parts.hpp"
#include "lab/output/report/report.hpp"
#include "lab/output/summary_record.hpp"
#include "nn/safetensors.hpp"
#include "tests/support/temporary_folder.hpp"

namespace c4::fuzz {
namespace {

std::vector<fs::path> files_of(OldFile kind) {
  switch (kind) {
    case OldFile::config:
      return {"fallen-v1/config.yaml", "run-v1/config.yaml", "run-v1/genetic/config.yaml"};
    case OldFile::summary:
      return {"run-v1/summary.json", "run-v1/genetic/summary.json",
              "stopped-pair-v1/plain/summary.json", "study-v1/summary.json"};
    case OldFile::metrics:
      return {"run-v1/metrics.jsonl", "run-v1/genetic/metrics.jsonl"};
    case OldFile::matches:
      return {"stopped-jobs-v1/seed-1/matches.json"};
    case OldFile::lineage:
      return {"run-v1/genetic/lineage.json"};
    case OldFile::checkpoint:
      break;
  }
  return {"run-v1/checkpoints/00000001.checkpoint",
          "stopped-pair-v1/checkpoints/00000003.checkpoint"};
}

/// With the checksum put right, as a program that edits a checkpoint would.
std::string as_checkpoint(const std::string& input) {
  Safetensors contents = read_safetensors(with_length(input));
  contents.metadata.erase("checksum");
  return write_with_checksum(contents);
}

void show_in_every_way(const fs::path& run) {
  const Summary status = read_status(run);
  record(status);
  opening_of(status, "run", false);
  losses_of(status, "run", false);
  plot_data(run, status, "run");
  numbers_csv(std::array{run});
  metric_rows(run, 0);
}

/// It opens the jobs and saves them again, but trains nothing.
void resume_and_stop(const fs::path& run) try {
  Context stopped;
  stopped.stop = true;
  resume({.folder = run}, stopped);
} catch (const std::runtime_error& error) {
  if (std::string_view(error.what()).find(has_diverged_words) == std::string_view::npos) {
    throw;
  }
}

}  // namespace

std::vector<std::string> old_samples(OldFile kind) {
  char number = 0;
  return mapped(files_of(kind), [&](const fs::path& file) {
    const std::string bytes = read_file(C4LAB_STORED / file, 1U << 20U);
    return number++ + (kind == OldFile::checkpoint ? without_length(bytes) : bytes);
  });
}

void read_old_run(OldFile kind, const std::string& input) {
  const std::vector<fs::path> files = files_of(kind);
  const fs::path& file = files[static_cast<unsigned char>(input[0]) % files.size()];
  const std::string bytes = input.substr(input.empty() ? 0 : 1);
  const TemporaryFolder copy;
  const fs::path run = copy / *file.begin();
  fs::copy(C4LAB_STORED / *file.begin(), run,
           fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  replace_file(copy / file, kind == OldFile::checkpoint ? as_checkpoint(bytes) : bytes,
               Flush::to_system);
  if (kind == OldFile::config) {
    // It may rightly ask for all of the machine's memory, so it is only read.
    return show_in_every_way((copy / file).parent_path());
  }
  show_in_every_way(run);
  if (kind != OldFile::lineage && kind != OldFile::matches) {
    resume_and_stop(run);
  }
}

}  // namespace c4::fuzz
