#include "train/hardening/progress.hpp"

#include "base/input_error.hpp"
#include "base/record.hpp"
#include "engine/history.hpp"
#include "engine/notation.hpp"

namespace c4 {
namespace {

constexpr const char* progress_key = "hardening";

}  // namespace

std::string hardening_task(const Model& model, const Board& start) {
  return fmt::format("{} {}", fingerprint_of(model), start.key());
}

void save_progress(const HardeningProgress& progress, const fs::path& file) {
  Json lessons = Json::array();
  for (const auto& [key, lesson] : progress.taught) {
    lessons.push_back({position_text(game_behind(lesson.board)), lesson.better, lesson.worse});
  }
  Safetensors contents = model_contents(progress.model);
  contents.metadata[progress_key] = json_text({{"task", progress.task},
                                               {"written", progress.written},
                                               {"lessons", lessons},
                                               {"rounds", record(progress.rounds)}});
  write_file(file, write_with_checksum(std::move(contents)));
}

std::optional<HardeningProgress> load_progress(const fs::path& file) try {
  if (!fs::exists(file)) {
    return std::nullopt;
  }
  HardeningProgress progress{.model = load_model(file)};
  const Json saved =
      Json::parse(read_safetensors(read_file(file, 512U << 20U)).metadata[progress_key]);
  progress.task = saved.at("task");
  saved.at("written").get_to(progress.written);
  RecordReader::read(saved.at("rounds"), progress.rounds);
  for (const Json& lesson : saved.at("lessons")) {
    const Game game = parse_position(lesson.at(0).get<std::string>());
    const Preference preference{game.board(), lesson.at(1), lesson.at(2)};
    for (const Column column : {preference.better, preference.worse}) {
      if (column < 0 || column >= column_count || !game.board().can_play(column)) {
        throw InputError("{} is damaged; choose another --out", file.string());
      }
    }
    progress.taught[Move{game.board(), preference.worse}.key()] = preference;
  }
  return progress;
} catch (const Json::exception&) {
  throw InputError("{} is no checkpoint of a hardening; choose another --out", file.string());
}

}  // namespace c4
