#pragma once

#include "base/files.hpp"
#include "lab/output/records.hpp"
#include "lab/study/outcome.hpp"

namespace c4 {

/// The contents of summary.json.
Json record(const Summary& summary, int first_column = 1);
Json record(const StudyComparison& comparison);

void write_summary(const Summary& summary, const fs::path& folder);
/// Empty if the run has not written one yet. Throws InputError if it is damaged or from a later
/// c4lab. Of a study, it reads only the status and the error, since the rest is in its jobs.
std::optional<Summary> read_summary(const fs::path& folder);

}  // namespace c4
