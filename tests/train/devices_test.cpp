#include "train/devices.hpp"

#include "base/files.hpp"
#include "lab/placement.hpp"
#include "nn/shapes.hpp"
#include "tests/support/helpers.hpp"
#include "train/backends.hpp"

namespace c4 {
namespace {

const Hardware cpu_build{.has_nvidia_card = true};
const Hardware no_driver{.platform = "cuda", .has_nvidia_card = true};
const Hardware two_radeons{.platform = "rocm", .gpus = {"one", "two"}, .has_amd_card = true};

TEST(Devices, AutoSaysWhatItChoseAndWhy) {
  EXPECT_THAT(choose_device("auto", cpu_build).reason, HasSubstr("no GPU support"));
  EXPECT_EQ(choose_device("auto", no_driver).device.gpu, std::nullopt);
  EXPECT_EQ(two_radeons.name_of(choose_device("auto", two_radeons).device), "rocm:0");
  const DeviceChoice objected = choose_device("auto", two_radeons, "too small");
  EXPECT_EQ(two_radeons.name_of(objected.device), "cpu");
  EXPECT_EQ(objected.reason, "too small");
}

TEST(Devices, AutoTakesAGpuOnlyForWorkThatRepaysIt) {
  const auto choice = [](const Config& config) {
    const Placement placement = place(config, two_radeons);
    return fmt::format("{} {}", two_radeons.name_of(placement.device),
                       backend_names.of(placement.backend));
  };
  EXPECT_EQ(choice({}), "rocm:0 stacked");
  EXPECT_EQ(choice({.network = {.kind = NetworkKind::residual}}), "rocm:0 torch");
  EXPECT_EQ(choice({.network = {.kind = NetworkKind::patterns}}), "cpu eigen");
  EXPECT_EQ(choice({.learner = {.update = UpdateAfter::game}}), "cpu eigen");
}

TEST(Devices, ANamedGpuNeverFallsBack) {
  const auto fault = [](const char* wanted, const Hardware& hardware) {
    return refusal([&] { choose_device(wanted, hardware); });
  };
  EXPECT_THAT(fault("cuda", cpu_build), HasSubstr("C4LAB_TORCH=cuda"));
  EXPECT_THAT(fault("rocm", no_driver), HasSubstr("C4LAB_TORCH=PATH"));
  EXPECT_THAT(fault("cuda", no_driver), HasSubstr("check the driver"));
  EXPECT_THAT(fault("rocm:2", two_radeons), HasSubstr("2 cards"));
  EXPECT_EQ(choose_device("cuda:1", two_radeons, "ignored").device.gpu, 1);
}

TEST(Devices, ACardThatTheBuildCannotUseIsNamed) {
  EXPECT_THAT(*cpu_build.unused_card_warning(), AllOf(HasSubstr("NVIDIA"), HasSubstr("=cuda")));
  EXPECT_EQ(two_radeons.unused_card_warning(), std::nullopt);
  EXPECT_EQ(Hardware().unused_card_warning(), std::nullopt);

  const TemporaryFolder bus;
  for (const auto& [vendor, kind] : {std::pair("0x1002", "0x030000\n"), {"0x10de", "0x040300\n"}}) {
    std::filesystem::create_directory(bus / vendor);
    write_file(bus / vendor / "vendor", std::string(vendor) + '\n');
    write_file(bus / vendor / "class", kind);
  }
  EXPECT_TRUE(has_pci_card(bus / "", "0x1002"));
  EXPECT_FALSE(has_pci_card(bus / "", "0x10de"));  // that one is a sound device
}

TEST(Devices, EachGetsItsFastestBackEnd) {
  const Architecture perceptron = build_architecture({});
  const Architecture residual = build_architecture({.kind = NetworkKind::residual});
  const Device gpu{.gpu = 0};
  EXPECT_EQ(choose_backend(BackendKind::automatic, perceptron, {}), BackendKind::eigen);
  EXPECT_EQ(choose_backend(BackendKind::automatic, perceptron, gpu), BackendKind::stacked);
  EXPECT_EQ(choose_backend(BackendKind::automatic, perceptron, gpu, LearnerKind::td),
            BackendKind::torch);
  EXPECT_EQ(choose_backend(BackendKind::automatic, residual, gpu), BackendKind::torch);
  EXPECT_THAT(refusal([&] { choose_backend(BackendKind::eigen, perceptron, gpu); }),
              HasSubstr("only on the CPU"));
}

}  // namespace
}  // namespace c4
