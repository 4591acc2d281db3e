#include <cstdio>
#include <memory>
#include <vector>

// It needs <cstdio> first.
#include <jpeglib.h>
// And this needs that.
#include <jerror.h>

#include "vision/reader.hpp"

namespace c4::vision {
namespace {

struct Damage {};

/// Other warnings, such as of spare bytes between the file's parts, do no harm.
void stop_at_damage(j_common_ptr decoder, int /*level*/) {
  switch (decoder->err->msg_code) {
    case JWRN_HIT_MARKER:
    case JWRN_HUFF_BAD_CODE:
    case JWRN_JPEG_EOF:
    case JWRN_MUST_RESYNC:
      throw Damage();
    default:
      break;
  }
}

}  // namespace

bool is_damaged_jpeg(std::string_view bytes) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct decoder{.err = jpeg_std_error(&errors)};
  errors.emit_message = stop_at_damage;
  errors.error_exit = [](j_common_ptr) { throw Damage(); };
  jpeg_create_decompress(&decoder);
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(
      &decoder, jpeg_destroy_decompress);
  try {
    jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&decoder, TRUE);
    decoder.scale_denom = 8;  // every byte is still read
    jpeg_start_decompress(&decoder);
    std::vector<JSAMPLE> row(std::size_t{decoder.output_width} * decoder.output_components);
    for (JSAMPROW start = row.data(); decoder.output_scanline < decoder.output_height;) {
      jpeg_read_scanlines(&decoder, &start, 1);
    }
    return false;
  } catch (const Damage&) {
    return true;
  }
}

}  // namespace c4::vision
