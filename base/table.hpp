#pragma once

#include <string>
#include <vector>

namespace c4 {

using Rows = std::vector<std::vector<std::string>>;

/// Columns padded to line up: the first to the left, the others to the right.
std::string aligned(const Rows& rows);

/// A text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string csv_text_field(std::string text);

}  // namespace c4
