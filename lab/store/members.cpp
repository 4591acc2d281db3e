#include "lab/store/members.hpp"

#include <algorithm>
#include <numeric>

#include "lab/store/checkpoints.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

std::vector<std::uint64_t> ids_of_members(const TrainerKind& trainer, const Json& saved_arm) {
  if (trainer.member_ids != nullptr) {
    return trainer.member_ids(saved_arm.at("trainer"));
  }
  std::vector<std::uint64_t> places(saved_arm.at("members").at("optimiser_steps").size());
  std::iota(places.begin(), places.end(), 0);
  return places;
}

Model take_member(Model champion, SavedState arm, std::string_view id) {
  std::vector<std::uint64_t> ids =
      ids_of_members(trainer_named(champion.origin.trainer), arm.fields);
  const auto found =
      std::ranges::find(ids, id, [](std::uint64_t own) { return std::to_string(own); });
  if (ids.empty()) {
    throw InputError("its trainer has no members");
  }
  if (found == ids.end()) {
    std::ranges::sort(ids);
    throw InputError(
        "there is no member {}; the living ones are {}", quote(id),
        listed(mapped(ids, [](std::uint64_t own) { return fmt::format("member{}", own); })));
  }
  if (arm.fields.contains(blank_member_name)) {
    champion.architecture = decode_model(arm.take_bytes(blank_member_name)).architecture;
  }
  champion.weights = arm.take_tensors(fmt::format("members/{}/weights", found - ids.begin()));
  champion.origin.games = arm.fields.at("spent").at("games");
  if (!has_shapes_of(champion.weights, champion.architecture) || !all_finite(champion.weights)) {
    throw InputError("member {} has diverged, or is damaged", id);
  }
  return champion;
}

}  // namespace

Model load_member(const fs::path& arm_folder, std::string_view id, Context& context) {
  const Model champion = load_model(arm_folder / model_file_name);
  std::optional<Checkpoint> checkpoint = load_checkpoint(arm_folder, context);
  if (!checkpoint) {
    throw InputError("members are kept in checkpoints, and {} has none", shown(arm_folder));
  }
  try {
    return take_member(champion, checkpoint->state.take_part("arms/" + champion.origin.arm), id);
  } catch (const Json::exception&) {
    throw InputError("{} does not have the members of {}", shown(checkpoint->file),
                     shown(arm_folder));
  }
}

}  // namespace c4
