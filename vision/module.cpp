#include <thread>

#include <opencv2/imgproc.hpp>

#include "vision/reader.hpp"

namespace c4::vision {
namespace {

/// OpenCV takes a fifth of a second over its tables for Lab, which can pass while it decodes. They
/// have no lock, so this returns only when they are done.
cv::Mat3b decode_and_prepare(const std::string& bytes) {
  const std::jthread tables([] {
    cv::Mat3b pixel = cv::Mat3b::zeros(1, 1);
    cv::cvtColor(pixel, pixel, cv::COLOR_BGR2Lab);
  });
  return decode_picture(bytes);
}

class ReadPhoto final : public Photo {
 public:
  explicit ReadPhoto(const std::string& bytes)
      : picture_(decode_and_prepare(bytes)), board_(read_board(picture_)) {}

  [[nodiscard]] const Reading& reading() const override { return board_.reading; }

  [[nodiscard]] std::string with_hint(const Reading& reading, std::optional<Column> column,
                                      const std::string& extension) const override {
    return encode_picture(draw_hint(picture_, {reading, board_.to_picture}, column), extension);
  }

 private:
  cv::Mat3b picture_;
  ReadBoard board_;
};

}  // namespace
}  // namespace c4::vision

const c4::vision::Module* c4lab_vision_module() {
  using namespace c4::vision;
  static constexpr Module module{.read = [](const std::string& bytes) -> std::unique_ptr<Photo> {
    return std::make_unique<ReadPhoto>(bytes);
  }};
  return &module;
}
