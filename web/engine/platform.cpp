// What a native build has from its linker and from oneTBB.
#include <string_view>

#include "base/workers.hpp"

namespace c4 {

namespace embedded {

// NOLINTNEXTLINE(misc-use-internal-linkage): engine/solver/book.cpp declares it
std::string_view opening_book() {
#pragma clang diagnostic ignored "-Wc23-extensions"
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): the size is the file's
  static constexpr unsigned char bytes[] = {
#embed "../../data/opening-book.bin"
  };
  return {reinterpret_cast<const char*>(bytes), sizeof bytes};
}

}  // namespace embedded

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& task) {
  for (std::size_t index = 0; index < count; ++index) {
    task(index);
  }
}

}  // namespace c4
