#include "train/kernels/driver.hpp"

#include <future>

#include <dlfcn.h>
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "train/devices/device_checks.hpp"

namespace c4::kernels {
namespace {

using testing::HasSubstr;

class OnAStandIn : public testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] static std::string image() {
    return read_file(C4LAB_BUILD_FOLDER "/kernels." + GetParam(), 100'000'000);
  }

  [[nodiscard]] std::optional<std::string> fault_of(int gpu, const std::string& code) const {
    std::unique_ptr<Launcher> loaded;
    return find_kernel_fault({}, [&](std::optional<int> /*cpu*/) -> const Launcher& {
      // A run loads them on one thread and launches them on others.
      loaded = std::async(std::launch::async, [&] { return driver_.load(gpu, code); }).get();
      return *loaded;
    });
  }

  Driver driver_{GetParam(), dlopen(("libc4lab_stand_in_" + GetParam() + ".so").c_str(), RTLD_NOW)};
};

TEST_P(OnAStandIn, CardsAreToldFromIntegratedGpus) {
  EXPECT_TRUE(driver_.describe(0).is_integrated);
  EXPECT_FALSE(driver_.describe(0).has_bfloat16);
  const Gpu card = driver_.describe(1);
  EXPECT_EQ(card.name, "A stand-in card");
  EXPECT_FALSE(card.is_integrated);
  EXPECT_TRUE(card.has_bfloat16);
}

TEST_P(OnAStandIn, WholeRoundsRunThroughTheDriver) {
  EXPECT_EQ(fault_of(1, image()), std::nullopt);
}

TEST_P(OnAStandIn, ARefusalIsToldInTheVendorsWords) {
  EXPECT_THAT(fault_of(1, "no code").value_or(""),
              HasSubstr("ModuleLoadData failed: invalid argument"));
  EXPECT_THAT(fault_of(2, image()).value_or(""), HasSubstr("failed: invalid argument"));
}

TEST(AmdChips, OnlyThoseWithMatrixUnitsGetBfloat16) {
  const Driver driver("rocm", dlopen("libc4lab_stand_in_rocm.so", RTLD_NOW));
  const auto has_bfloat16 = [&](const char* chip) {
    setenv("STAND_IN_CHIP", chip, 1);
    return driver.describe(1).has_bfloat16;
  };
  for (const char* chip : {"gfx900:xnack-", "gfx906:sramecc+:xnack-", "gfx1010", "gfx1030"}) {
    EXPECT_FALSE(has_bfloat16(chip)) << chip;
  }
  for (const char* chip : {"gfx908", "gfx90a:sramecc+:xnack-", "gfx942", "gfx950", "gfx1100"}) {
    EXPECT_TRUE(has_bfloat16(chip)) << chip;
  }
  unsetenv("STAND_IN_CHIP");
}

INSTANTIATE_TEST_SUITE_P(Driver, OnAStandIn, testing::Values("cuda", "rocm"));

}  // namespace
}  // namespace c4::kernels
