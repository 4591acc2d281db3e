#include "lab/store/checkpoints.hpp"

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <utility>

#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "lab/store/run_folder.hpp"
#include "nn/safetensors.hpp"

namespace c4 {
namespace {

constexpr const char* extension = ".checkpoint";

/// By number, newest first.
auto list_checkpoints(const fs::path& run_folder) {
  std::map<std::uint64_t, fs::path, std::greater<>> files;
  std::error_code missing;
  for (const fs::path& file :
       fs::directory_iterator(run_folder / checkpoints_folder_name, missing)) {
    const std::optional<double> number = as_number(file.stem().string());
    if (file.extension() == extension && number > 0 && number < largest_whole_number) {
      files[static_cast<std::uint64_t>(*number)] = file;
    }
  }
  return files;
}

std::string name_of(const fs::path& file) {
  return (checkpoints_folder_name / file.filename()).string();
}

Safetensors verified(std::string_view bytes) {
  if (!has_right_checksum(bytes)) {
    throw InputError("its checksum does not match");
  }
  return read_safetensors(bytes);
}

}  // namespace

std::string save_checkpoint(const fs::path& run_folder, SavedState state, std::size_t kept) {
  const std::string bytes = write_with_checksum(
      {.metadata = {{"format", "c4lab-checkpoint"},
                    {"format_version", std::to_string(checkpoint_format_version)},
                    {"state", json_text(state.fields)}},
       .tensors = std::move(state.tensors)});
  const auto older = list_checkpoints(run_folder);
  const fs::path file =
      run_folder / checkpoints_folder_name /
      fmt::format("{:08}{}", older.empty() ? 1 : older.begin()->first + 1, extension);
  fs::create_directory(file.parent_path());
  replace_file(file, bytes);
  keep_latest_checkpoints(run_folder, kept);
  return name_of(file);
}

void keep_latest_checkpoints(const fs::path& run_folder, std::size_t count) {
  std::size_t seen = 0;
  for (const auto& [number, file] : list_checkpoints(run_folder)) {
    if (++seen > count) {
      fs::remove(file);
    }
  }
}

std::optional<Checkpoint> load_checkpoint(const fs::path& run_folder, Context& context) {
  std::vector<std::string> faults;
  std::vector<fs::path> damaged;
  for (const auto& [number, file] : list_checkpoints(run_folder)) {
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
    if (contents.metadata["format_version"] != std::to_string(checkpoint_format_version)) {
      throw InputError("{} has format version {}, and this c4lab reads version {}; update c4lab",
                       shown(file), quote(contents.metadata["format_version"]),
                       checkpoint_format_version);
    }
    for (const std::string& fault : faults) {
      context.warn(fmt::format("{}; falling back to {}.", fault, file.filename().string()));
    }
    return Checkpoint{.name = name_of(file),
                      .state = {.fields = Json::parse(contents.metadata["state"]),
                                .tensors = std::move(contents.tensors)},
                      .damaged = damaged};
  }
  if (!faults.empty()) {
    throw InputError("{}, and no checkpoint before it is whole. The run's models are untouched",
                     faults.front());
  }
  return std::nullopt;
}

}  // namespace c4
