#include "lab/store/opponents.hpp"

#include "arena/players/outside/outside_player.hpp"
#include "arena/players/players.hpp"
#include "base/input_error.hpp"
#include "lab/config/arm_pairs.hpp"
#include "lab/store/players.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

/// Empty if there is no folder yet.
fs::path kept_file(const std::string& player, const fs::path& folder, std::string_view ending) {
  const std::string name = fmt::format("{:016x}.{}", Rng().stream(player).next(), ending);
  return folder.empty() ? folder : folder / opponents_folder_name / name;
}

Opponent load_opponent(const std::string& name, const UserCode& code, const fs::path& folder,
                       bool keeps) try {
  const fs::path copy = kept_file(name, folder, "safetensors");
  const PlayerSpec spec =
      fs::exists(copy) ? with_model(name, load_model(copy)) : find_player(name, code);
  const std::shared_ptr<const Player> player = make_player(name, spec);

  const std::string digest = player->digest();
  const fs::path file = spec.model ? copy : kept_file(name, folder, "txt");
  if (!spec.model && fs::exists(file) && read_file(file, 1U << 20U) != digest) {
    throw InputError(
        "{:?} has changed since this run first met it, so its results would mix two players. Bring "
        "the old one back, or add the new one under another name",
        name);
  }
  if (keeps && !fs::exists(file) && (spec.model || !digest.empty())) {
    fs::create_directory(file.parent_path());
    replace_file(file, spec.model ? encode_model(*spec.model) : digest);
  }
  return {player, is_network(spec) ? std::optional(player->looks_ahead()) : std::nullopt};
} catch (const InputError& error) {
  throw InputError("compare.against: {}", error.what());
}

Opponents opponents_of(const Plan& plan, const fs::path& folder, bool keeps) {
  Opponents opponents;
  for (const auto& [arm, name] : outside_pairs(plan)) {
    if (!opponents.contains(name)) {
      opponents[name] = load_opponent(name, plan.arms.front().config.of<UserCode>(), folder, keeps);
    }
  }
  return opponents;
}

}  // namespace

void try_opponents(const Plan& plan, const fs::path& folder) {
  constexpr std::size_t tries = 10;
  const std::vector<Board> boards = sample_boards();
  for (const auto& [name, opponent] : opponents_of(plan, folder, false)) {
    const Player& player = *opponent.player;
    const auto has_only_crashed = [&] {
      const Faults faults = player.faults();
      return !faults.has_moved && faults.crashes == faults.total();
    };
    for (std::size_t i = 0; player.is_outside() && has_only_crashed(); ++i) {
      if (i == tries) {
        player.faults().raise(fmt::format("compare.against: {} never made a move: ", name));
      }
      moves_of(player, {&boards[i], 1});
    }
  }
}

Opponents load_opponents(const Plan& plan, const fs::path& folder) {
  return opponents_of(plan, folder, true);
}

}  // namespace c4
