#include "lab/store/checkpoints.hpp"

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <utility>

#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "lab/store/upgrade.hpp"
#include "nn/safetensors.hpp"

namespace c4 {
namespace {

constexpr const char* extension = ".checkpoint";

/// By number, newest first.
using CheckpointFiles = std::map<std::uint64_t, fs::path, std::greater<>>;

CheckpointFiles checkpoints_in(const fs::path& folder, CheckpointFiles files = {}) {
  std::error_code missing;
  for (const fs::path& file : fs::directory_iterator(folder, missing)) {
    const std::optional<double> number = as_number(file.stem().string());
    if (file.extension() == extension && number > 0 && number < largest_whole_number) {
      files[static_cast<std::uint64_t>(*number)] = file;
    }
  }
  return files;
}

CheckpointFiles list_checkpoints(const fs::path& job_folder) {
  return checkpoints_in(job_folder / checkpoints_folder_name,
                        checkpoints_in(shared_checkpoints_of(job_folder)));
}

Safetensors verified(std::string_view bytes) {
  if (!has_right_checksum(bytes)) {
    throw InputError("its checksum does not match");
  }
  return read_safetensors(bytes);
}

}  // namespace

std::string save_checkpoint(const fs::path& job_folder, SavedState state, std::size_t kept) {
  const std::string bytes = write_with_checksum(
      {.metadata = {{"format", "c4lab-checkpoint"},
                    {"format_version", std::to_string(checkpoint_format_version)},
                    {"state", json_text(state.fields)}},
       .tensors = std::move(state.tensors)});
  const auto older = list_checkpoints(job_folder);
  const fs::path file =
      job_folder / checkpoints_folder_name /
      fmt::format("{:08}{}", older.empty() ? 1 : older.begin()->first + 1, extension);
  fs::create_directory(file.parent_path());
  replace_file(file, bytes);
  keep_latest_checkpoints(job_folder, kept);
  return file.lexically_relative(job_folder);
}

void keep_latest_checkpoints(const fs::path& job_folder, std::size_t count) {
  std::size_t seen = 0;
  for (const auto& [number, file] : checkpoints_in(job_folder / checkpoints_folder_name)) {
    if (++seen > count) {
      fs::remove(file);
    }
  }
}

std::optional<Checkpoint> load_checkpoint(const fs::path& job_folder, Context& context) {
  std::vector<std::string> faults;
  std::vector<fs::path> damaged;
  for (const auto& [number, file] : list_checkpoints(job_folder)) {
    // A file that cannot be read just now may well be whole, so that is no reason to go back.
    const std::string bytes = read_file(file, std::numeric_limits<std::size_t>::max());
    Safetensors contents;
    try {
      contents = verified(bytes);
    } catch (const InputError& error) {
      faults.push_back(fmt::format("{} is damaged ({})", shown(file), error.what()));
      damaged.push_back(file);
      continue;
    }
    const std::string& version = contents.metadata["format_version"];
    if (version != "1" && version != std::to_string(checkpoint_format_version)) {
      throw InputError(
          "{} has format version {}, and this c4lab reads up to version {}; update c4lab",
          shown(file), quote(version), checkpoint_format_version);
    }
    for (const std::string& fault : faults) {
      context.warn(fmt::format("{}; falling back to {}.", fault, file.filename().string()));
    }
    SavedState state{Json::parse(contents.metadata["state"]), std::move(contents.tensors)};
    if (version == "1" && !upgrade_checkpoint(state, fs::weakly_canonical(job_folder).filename())) {
      return std::nullopt;
    }
    return Checkpoint{file, std::move(state), damaged};
  }
  if (!faults.empty()) {
    throw InputError("{}, and no checkpoint before it is whole. The run's models are untouched",
                     faults.front());
  }
  return std::nullopt;
}

}  // namespace c4
