#pragma once

#include <string>

#include <opencv2/core.hpp>

namespace c4::vision {

/// Upright, as its EXIF data says. Throws InputError with the cause.
cv::Mat3b decode_picture(const std::string& bytes);

std::string encode_picture(const cv::Mat3b& picture, const std::string& extension);

}  // namespace c4::vision
