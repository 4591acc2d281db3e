#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"
#include "lab/estimate/course.hpp"

namespace c4 {

struct DiskUse {
  double bytes = 0;       ///< once it has finished
  double peak_bytes = 0;  ///< on the way
};

/// Of one of its checkpoints.
double checkpoint_bytes(const Plan& run, const Course& course);

/// With a course for each of runs_of_a_seed().
DiskUse disk_use(const Plan& plan, std::span<const Course> courses);

/// The same with no trial, at a guessed speed. That matters only to the number of records.
DiskUse rough_disk_use(const Plan& plan);

/// A warning, if the disk lacks room for what the run has yet to write. The folder need not exist.
std::optional<std::string> disk_warning(const DiskUse& use, const fs::path& folder);

}  // namespace c4
