#pragma once

#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/modules.hpp"
#include "vision/grid.hpp"

namespace c4::vision {

/// Cameras that are sold as 50 megapixels give up to 51.1.
inline constexpr int max_megapixels = 52;
inline constexpr std::size_t max_picture_bytes = 200U << 20U;

struct Reading {
  Grid grid{};
  std::vector<int> doubtful;  ///< cells
  std::string red_looks;      ///< the colour of that side's discs in a word, if it has any
  std::string yellow_looks;
};

/// A picture in which a board was found.
class Photo {
 public:
  virtual ~Photo() = default;
  [[nodiscard]] virtual const Reading& reading() const = 0;

  /// The picture with a reading drawn on it and an arrow over the column, as a file of this kind.
  [[nodiscard]] virtual std::string with_hint(const Reading& reading, std::optional<Column> column,
                                              const std::string& extension) const = 0;
};

struct Module {
  /// Throws InputError if the bytes are no picture, or it shows no whole board.
  std::unique_ptr<Photo> (*read)(const std::string& bytes);
};

}  // namespace c4::vision

extern "C" const c4::vision::Module* c4lab_vision_module();

namespace c4::vision {

inline const Module& load() {
  // OpenCV reads this as it loads, and then refuses a larger picture by its header alone.
  setenv("OPENCV_IO_MAX_IMAGE_PIXELS", std::to_string(max_megapixels * 1'000'000).c_str(), 1);
  return *load_module<decltype(c4lab_vision_module)>("vision")();
}

}  // namespace c4::vision
