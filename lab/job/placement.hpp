#pragma once

#include <string>

#include "lab/config/config.hpp"
#include "train/devices/devices.hpp"

namespace c4 {

/// Where and how an arm trains on this machine.
struct Placement {
  Device device;
  BackendKind backend = BackendKind::eigen;
  std::string reason;   ///< why, if the device was left to us
  std::string warning;  ///< if the back end is not the one that was wanted
};

/// Throws InputError if the config names a device that is not here.
Placement place(const Config& config, const Hardware& hardware = this_machine());

/// The most threads that its training has work for.
int useful_threads(const Config& config);

/// How many of a study's seeds can play their rounds as one batch on a card; 1 if they cannot.
int seeds_in_a_batch(const Plan& study, const Hardware& hardware = this_machine());

bool uses_libtorch(const Plan& plan);

}  // namespace c4
