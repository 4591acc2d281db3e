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

void list_values(Json& json, std::vector<Json*>& all) {
  all.push_back(&json);
  if (json.is_structured()) {
    std::ranges::for_each(json, [&](Json& inner) { list_values(inner, all); });
  }
}

/// Each three bytes pick a value, and what becomes of it. Changes to the text itself would seldom
/// get past the JSON parser, and so to an upgrade.
Json edited(Json json, std::string_view edits) {
  static const Json others =
      Json::parse(R"([null, "", "x", true, -1, 0, 1, 7, 0.5, 1e18, 1e300, [], {}])");
  for (; edits.size() >= 3; edits.remove_prefix(3)) {
    const auto byte = [&](int i) -> std::size_t { return static_cast<unsigned char>(edits[i]); };
    std::vector<Json*> values;
    list_values(json, values);
    Json& value = *values[((256 * byte(0)) + byte(1)) % values.size()];
    const std::size_t how = byte(2);
    if (how >= 128 && value.is_structured() && !value.empty()) {
      value.erase(std::next(value.begin(), static_cast<int>(how % value.size())));
    } else if (how > 0) {
      value = others[how % others.size()];
    }
  }
  return json;
}

std::string edited(OldFile kind, const std::string& bytes, std::string_view edits) {
  if (kind == OldFile::checkpoint) {
    Safetensors contents = read_safetensors(bytes);
    contents.metadata["state"] = json_text(edited(Json::parse(contents.metadata["state"]), edits));
    contents.metadata.erase("checksum");
    return write_with_checksum(contents);
  }
  if (kind != OldFile::metrics) {
    return json_text(edited(Json::parse(bytes), edits));
  }
  const Json rows = Json::parse('[' + escaped(trimmed(bytes), {{'\n', ","}}) + ']');
  return fmt::to_string(
      fmt::join(mapped(edited(rows, edits), [](const Json& row) { return json_text(row); }), ""));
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
    return number++ + (kind == OldFile::config ? read_file(C4LAB_STORED / file, 1U << 20U)
                                               : std::string(9, '\0'));
  });
}

void read_old_run(OldFile kind, const std::string& input) {
  const std::vector<fs::path> files = files_of(kind);
  const fs::path& file = files[static_cast<unsigned char>(input[0]) % files.size()];
  const std::string rest = input.substr(input.empty() ? 0 : 1);
  const TemporaryFolder copy;
  const fs::path run = copy / *file.begin();
  fs::copy(C4LAB_STORED / *file.begin(), run,
           fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  replace_file(
      copy / file,
      kind == OldFile::config ? rest : edited(kind, read_file(copy / file, 1U << 20U), rest),
      Flush::to_system);
  if (kind == OldFile::checkpoint) {
    resume_and_stop(run);
  }
  show_in_every_way(kind == OldFile::config ? (copy / file).parent_path() : run);
}

}  // namespace c4::fuzz
