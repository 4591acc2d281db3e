#pragma once

#include <optional>
#include <string>

#include <opencv2/core.hpp>

#include "vision/module.hpp"

namespace c4::vision {

struct ReadBoard {
  Reading reading;
  cv::Matx33d to_picture;  ///< from (column, row)
};

/// Throws InputError unless the picture shows a whole board.
ReadBoard read_board(const cv::Mat3b& picture);

/// A copy of the picture with a letter on each disc, a dot in each empty hole, a ring and a
/// question mark at each doubtful cell, and an arrow over the column.
cv::Mat3b draw_hint(const cv::Mat3b& picture, const ReadBoard& board, std::optional<Column> column);

/// Upright, as its EXIF data says. Throws InputError with the cause.
cv::Mat3b decode_picture(const std::string& bytes);

/// Whether part of the picture is missing. libjpeg fills that in and only warns, and OpenCV lets it
/// print no warning but the first.
bool is_damaged_jpeg(std::string_view bytes);

std::string encode_picture(const cv::Mat3b& picture, const std::string& extension);

}  // namespace c4::vision
