#include "nn/model_file.hpp"

#include <cmath>

#include "arena/players/players.hpp"
#include "nn/networks/networks.hpp"
#include "nn/safetensors.hpp"
#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

Model small_model(std::string_view kind = "perceptron") {
  const Architecture architecture = build_architecture({.kind = kind,
                                                        .hidden = {2},
                                                        .blocks = 1,
                                                        .channels = 2,
                                                        .patterns = {.groups = 2, .cells = 4}});
  return {.architecture = architecture,
          .weights = initial_weights(architecture, Rng(1)),
          .origin = {.run = "<b>\"é\"", .seed = 7, .games = 100, .generation = 3}};
}

std::string with_metadata(const std::string& key, const std::string& value) {
  Safetensors contents = read_safetensors(encode_model(small_model()));
  contents.metadata[key] = value;
  return write_safetensors(contents);
}

TEST(ModelFile, ReadsBackWhole) {
  for (const std::string_view kind : networks().names()) {
    EXPECT_TRUE(decode_model(encode_model(small_model(kind))) == small_model(kind));
  }
}

TEST(ModelFile, IsCalledCutShortAtEveryLength) {
  const std::string bytes = encode_model(small_model());
  for (std::size_t length = 0; length < bytes.size(); ++length) {
    ASSERT_THAT(refusal([&] { decode_model(bytes.substr(0, length)); }), HasSubstr("cut short"));
  }
}

TEST(ModelFile, OtherFilesNameTheirFault) {
  const auto fault = [](const std::string& bytes) { return refusal([&] { decode_model(bytes); }); };
  EXPECT_THAT(fault("seed: 1\nthreads: 2\n"), HasSubstr("not a model file"));
  EXPECT_THAT(fault(with_metadata("format", "pt")), HasSubstr("not a c4lab model"));
  EXPECT_THAT(fault(with_metadata("format_version", "99")), HasSubstr("update c4lab"));
  EXPECT_THAT(fault(with_metadata("encoding", "threats")), HasSubstr("does not fit"));
  EXPECT_THAT(fault(encode_model(small_model()) + "more"), HasSubstr("damaged"));
  Model broken = small_model();
  broken.weights["policy.bias"].values[0] = NAN;
  EXPECT_THAT(fault(encode_model(broken)), HasSubstr("not finite"));
}

RC_GTEST_PROP(ModelFile, ADamagedHeaderIsRefusedOrStillPlays, (std::uint64_t seed, bool patterns)) {
  Rng rng(seed);
  std::string bytes = encode_model(small_model(patterns ? "patterns" : "residual"));
  bytes[rng.below(bytes.find("]}}"))] = "0123456789-\"{x"[rng.below(14)];
  std::array<Column, 1> move{};
  const std::string fault = refusal([&] {
    make_model_player(decode_model(bytes))
        ->choose(std::array{board_of("111111")}, std::span(&rng, 1), move);
  });
  RC_ASSERT(fault != "no error" || (move[0] > 0 && move[0] < column_count));
}

}  // namespace
}  // namespace c4
