#include "base/json.hpp"

#include "tests/support/helpers.hpp"

namespace c4 {
namespace {

TEST(JsonNumbers, AreReadUpToTheEndsOfTheirType) {
  EXPECT_EQ(Json::parse("18446744073709551615").get<std::uint64_t>(), UINT64_MAX);
  EXPECT_EQ(Json::parse("-9223372036854775808").get<std::int64_t>(), INT64_MIN);
  EXPECT_EQ(Json::parse("2147483647").get<int>(), INT32_MAX);
  EXPECT_EQ(Json::parse("2e3").get<int>(), 2000);
}

TEST(JsonNumbers, AreRefusedPastThem) {
  for (const char* text : {"[7e44]", "[-1]", "[-1.0]", "[18446744073709551616]"}) {
    EXPECT_THROW((void)Json::parse(text).get<std::vector<std::uint64_t>>(), Json::exception)
        << text;
  }
  for (const char* text : {"2147483648", "-2147483649", "4294967297", "-1e10"}) {
    EXPECT_THROW((void)SortedJson::parse(text).get<int>(), Json::exception) << text;
  }
}

}  // namespace
}  // namespace c4
