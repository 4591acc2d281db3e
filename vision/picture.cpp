#include <vector>

#include <opencv2/imgcodecs.hpp>
#include <sys/mman.h>
#include <unistd.h>

#include "base/input_error.hpp"
#include "vision/reader.hpp"

namespace c4::vision {
namespace {

/// While it lives, the complaints that the codecs print go nowhere.
class Complaints {
 public:
  Complaints() { dup2(kept_, STDERR_FILENO); }
  ~Complaints() {
    dup2(real_, STDERR_FILENO);
    close(real_);
    close(kept_);
  }
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;

 private:
  int real_ = dup(STDERR_FILENO);
  int kept_ = memfd_create("complaints", MFD_CLOEXEC);
};

std::string why_unreadable(std::string_view bytes) {
  const auto has = [&](std::size_t place, std::string_view mark) {
    return bytes.size() >= place && bytes.substr(place).starts_with(mark);
  };
  if (has(4, "ftyphe") || has(4, "ftypmif1") || has(4, "ftypmsf1")) {
    return "c4lab cannot read HEIC. Convert it, as with `heif-convert IN.heic OUT.jpg`, or set an "
           "iPhone's camera to Formats > Most Compatible";
  }
  if (has(0, "\xFF\xD8") || has(0, "\x89PNG") || has(8, "WEBP")) {
    return "the picture is cut short or damaged";
  }
  return bytes.empty() ? "the file is empty" : "this is not a JPEG, PNG or WebP picture";
}

}  // namespace

cv::Mat3b decode_picture(const std::string& bytes) {
  cv::Mat picture;
  try {
    const Complaints unwanted;
    picture = cv::imdecode(
        {reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())},
        cv::IMREAD_COLOR);
  } catch (const cv::Exception& error) {
    if (error.err.find("CV_IO_MAX_IMAGE") != std::string::npos) {
      throw InputError("the picture is past the limit of {} megapixels; scale it down",
                       max_megapixels);
    }
  }
  if (picture.empty() || (bytes.starts_with("\xFF\xD8") && is_damaged_jpeg(bytes))) {
    throw InputError("{}", why_unreadable(bytes));
  }
  return picture;
}

std::string encode_picture(const cv::Mat3b& picture, const std::string& extension) {
  const std::vector<int> lossy{cv::IMWRITE_WEBP_QUALITY, 90};
  std::vector<unsigned char> bytes;
  const Complaints unwanted;
  if (!cv::imencode(extension, picture, bytes, extension == ".webp" ? lossy : std::vector<int>())) {
    throw InputError("this picture does not fit in a {} file", extension);
  }
  return {bytes.begin(), bytes.end()};
}

}  // namespace c4::vision
