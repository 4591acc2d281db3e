#pragma once

#include <optional>

#include "vision/reader.hpp"

namespace c4::vision {

/// A copy of the picture with a letter on each disc, a dot in each empty hole, a ring and a
/// question mark at each doubtful cell, and an arrow over the column.
cv::Mat3b draw_hint(const cv::Mat3b& picture, const ReadBoard& board, std::optional<Column> column);

}  // namespace c4::vision
