#pragma once

#include "train/devices/torch_module.hpp"

namespace c4 {

LaunchCount count_launches(const std::function<void()>& work);

}  // namespace c4
