#include "lab/store/starting_models.hpp"

#include "lab/config/plan.hpp"
#include "lab/store/players.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {
namespace {

fs::path copy_of(const std::string& player, const fs::path& folder) {
  return folder / starts_folder_name /
         fmt::format("{:016x}.safetensors", Rng().stream(player).next());
}

}  // namespace

void read_starting_model(Config& config, const fs::path& folder) {
  auto& [module, from, start] = config.of<NetworkSource>();
  if (from) {
    const fs::path copy = copy_of(*from, folder);
    start = !folder.empty() && fs::exists(copy) ? std::make_shared<const Model>(load_model(copy))
                                                : parse_model(*from);
  }
}

void read_starting_models(Plan& plan, const fs::path& folder) {
  for (ArmPlan& arm : plan.arms) {
    read_starting_model(arm.config, folder);
  }
  share_objections(plan.arms);
}

void keep_starting_models(const Plan& plan, const fs::path& folder) {
  for (const ArmPlan& arm : plan.arms) {
    const auto& [module, from, start] = arm.config.of<NetworkSource>();
    if (start && !fs::exists(copy_of(*from, folder))) {
      fs::create_directory(folder / starts_folder_name);
      save_model(*start, copy_of(*from, folder));
    }
  }
}

}  // namespace c4
