#pragma once

#include <memory>

#include "train/devices/torch_module.hpp"

namespace c4 {

std::unique_ptr<Population> make_stacked_population(const PopulationSettings& settings,
                                                    Workers& workers, const Launcher& launcher,
                                                    SharedRounds* shared);

LaunchCount count_launches(const std::function<void()>& work);

}  // namespace c4
