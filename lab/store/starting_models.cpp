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

void read_starting_models(Plan& plan, const fs::path& folder, Context& context) {
  for (ArmPlan& arm : plan.arms) {
    if (auto& [module, from, start] = arm.config.of<NetworkSource>(); from) {
      const fs::path copy = copy_of(*from, folder);
      start = fs::exists(copy) ? std::make_shared<const Model>(load_model(copy))
                               : parse_model(*from, context);
    }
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
