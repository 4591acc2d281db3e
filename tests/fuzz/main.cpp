#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "base/files.hpp"
#include "tests/fuzz/targets.hpp"

// libFuzzer's entry points. The last argument is the folder of inputs, named after the parser.
namespace {

const c4::fuzz::Parser* chosen = nullptr;

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::filesystem::path inputs = (*arguments)[*count - 1];
  for (const c4::fuzz::Parser& parser : c4::fuzz::parsers()) {
    chosen = inputs.filename() == parser.name ? &parser : chosen;
  }
  if (chosen == nullptr) {
    fmt::print(stderr, "there is no parser named {}\n", inputs.filename().string());
    std::exit(2);
  }
  std::filesystem::create_directories(inputs);
  for (int number = 0; const std::string& sample : chosen->samples()) {
    c4::write_file(inputs / fmt::format("sample-{}", ++number), sample);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static_cast<void>(chosen->accepts({data, data + size}));
  return 0;
}
