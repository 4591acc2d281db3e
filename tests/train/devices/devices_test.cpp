#include "train/devices/devices.hpp"

#include "base/files.hpp"
#include "base/installation.hpp"
#include "lab/config/plan.hpp"
#include "lab/job/placement.hpp"
#include "nn/networks/networks.hpp"
#include "tests/support/helpers.hpp"
#include "train/devices/backends.hpp"
#include "train/devices/probe.hpp"

namespace c4 {
namespace {

auto found(const std::vector<Gpu>& gpus) {
  return [gpus] { return gpus; };
}

const Hardware cpu_build{.has_nvidia_card = true};
const Hardware no_driver{.platform = "cuda", .has_nvidia_card = true};
const Hardware two_radeons{
    .platform = "rocm", .gpus = found({{"one"}, {"two"}}), .has_amd_card = true};

TEST(Devices, AutoSaysWhatItChoseAndWhy) {
  EXPECT_THAT(choose_device("auto", cpu_build).reason, HasSubstr("no GPU support"));
  EXPECT_EQ(choose_device("auto", no_driver).device.gpu, std::nullopt);
  EXPECT_EQ(two_radeons.name_of(choose_device("auto", two_radeons).device), "rocm:0");
  const DeviceChoice objected = choose_device("auto", two_radeons, "too small");
  EXPECT_EQ(two_radeons.name_of(objected.device), "cpu");
  EXPECT_EQ(objected.reason, "too small");
}

Config config_with(const std::string& keys) { return read_plan('{' + keys + '}', "test").base; }

std::string placed(const std::string& keys, const Hardware& hardware = two_radeons) {
  const Placement placement = place(config_with(keys), hardware);
  return fmt::format("{} {} {}", hardware.name_of(placement.device),
                     backend_names.of(placement.backend),
                     precision_names.of(placement.device.precision));
}

TEST(Devices, AutoTakesAGpuOnlyForWorkThatRepaysIt) {
  const std::string on_the_card = "rocm:0 stacked bfloat16";
  const std::string on_the_cpu = "cpu eigen int16";
  EXPECT_EQ(placed(""), on_the_cpu);
  EXPECT_THAT(place({}, two_radeons).reason, HasSubstr("plays 100 games at once"));
  EXPECT_EQ(placed("series.games: 1000"), on_the_card);
  EXPECT_EQ(placed("trainer: genetic"), on_the_card);
  EXPECT_EQ(placed("learner.kind: td, series.games: 4096"), on_the_card);
  EXPECT_EQ(placed("learner.update: game, series.games: 4096"), "cpu eigen float32");
  EXPECT_EQ(placed("precision: int16, series.games: 4096"), on_the_cpu);
  EXPECT_EQ(placed("learner.kind: alphazero, series.games: 4096"), on_the_cpu);
  EXPECT_EQ(placed("network.kind: residual"), on_the_card);
  EXPECT_EQ(placed("network.kind: residual, learner.kind: alphazero"), "rocm:0 torch bfloat16");
}

TEST(Devices, ANetworkThatTheKernelsWouldGetWrongIsNotStacked) {
  const Architecture plain = build_architecture({.hidden = {8, 8, 8}});
  const auto chosen = [&](const auto& change) {
    Architecture changed = plain;
    change(changed.layers[2]);
    return choose_backend(BackendKind::automatic, changed, {.gpu = 0});
  };
  EXPECT_EQ(chosen([](Layer&) {}), BackendKind::stacked);
  EXPECT_EQ(chosen([](Layer& layer) { layer.activation = Activation::tanh; }), BackendKind::torch);
  EXPECT_EQ(chosen([](Layer& layer) { layer.skip = 0; }), BackendKind::torch);
  EXPECT_EQ(chosen([](Layer& layer) { layer.source = 0; }), BackendKind::torch);
}

TEST(Devices, AutoKeepsAnExperimentsArmsTogether) {
  const auto on_cards = [](const std::string& keys) {
    return std::ranges::count_if(
        read_plan("arms.normal.seed: 1\n" + keys, "test").arms,
        [](const ArmPlan& arm) { return place(arm.config, two_radeons).device.gpu.has_value(); });
  };
  EXPECT_EQ(on_cards(""), 0);
  EXPECT_EQ(on_cards("arms.normal.series.games: 2000"), 2);
  EXPECT_EQ(on_cards("arms.normal.device: rocm"), 2);
  EXPECT_EQ(on_cards("arms.normal.device: cpu"), 1);
}

TEST(Devices, ProductsAreBfloat16WhereACardIsMadeForItOrTheConfigAsks) {
  const Hardware older{.platform = "cuda", .gpus = found({{.has_bfloat16 = false}})};
  EXPECT_EQ(placed("device: cuda", older), "cuda:0 stacked float32");
  EXPECT_EQ(placed("device: rocm, precision: float32"), "rocm:0 stacked float32");
  EXPECT_EQ(placed("device: cpu, precision: bfloat16"), "cpu torch bfloat16");
}

TEST(Devices, NoRankIsGivenAnIntegratedGpu) {
  const Gpu integrated{.is_integrated = true};
  Hardware ryzen{.platform = "rocm", .gpus = found({integrated, {}, {}})};
  for (const int expected : {1, 2, 1, 2}) {
    EXPECT_EQ(choose_device("auto", ryzen).device.gpu, expected);
    EXPECT_EQ(choose_device("rocm", ryzen).device.gpu, expected);
    ++ryzen.rank_on_machine;
  }
  ryzen.gpus = found({integrated});
  EXPECT_THAT(choose_device("auto", ryzen).reason, HasSubstr("part of the processor"));
  EXPECT_THAT(refusal([&] { choose_device("rocm", ryzen); }), HasSubstr("rocm:0"));
  EXPECT_EQ(choose_device("rocm:0", ryzen).device.gpu, 0);
}

TEST(Devices, KernelsThatFailTheirCheckGiveWayToTorch) {
  Hardware faulty = two_radeons;
  faulty.kernel_fault = [](Device device) {
    return device.gpu == 1 ? std::optional("a wrong sum") : std::nullopt;
  };
  EXPECT_EQ(place(config_with("device: rocm:0"), faulty).warning, "");
  const std::string keys = "device: rocm:1, backend: stacked";
  EXPECT_EQ(placed(keys, faulty), "rocm:1 torch bfloat16");
  EXPECT_THAT(place(config_with(keys), faulty).warning, HasSubstr("rocm:1: a wrong sum"));
}

TEST(Devices, KernelsThatFaultInAProbeAreNotLaunchedHere) {
  const auto fault_if_it = [](const std::string& script) {
    installation().command = {"/bin/sh", "-c", script};
    std::optional<std::string> fault;
    const LaunchCount here =
        torch_module().count_launches([&] { fault = probe_for_kernel_fault({}); });
    installation() = {};
    EXPECT_EQ(here.launches == 0, fault.has_value());
    return fault;
  };
  const std::string reaches = R"(echo chatter; echo '{"passed": true}'; )";
  EXPECT_EQ(fault_if_it(reaches + "kill -s KILL $$"), "its process died (Killed)");
  EXPECT_EQ(fault_if_it(reaches + R"(echo '{"failure": "illegal address"}')"), "illegal address");
  EXPECT_EQ(fault_if_it(reaches), std::nullopt);
  EXPECT_EQ(fault_if_it(R"(echo '{"failure": "the card is busy"}')"), std::nullopt);
}

TEST(Devices, SeedsShareABatchWhileItFitsOnTheCard) {
  const auto seeds = [](const std::string& keys) {
    return seeds_in_a_batch(read_plan("arms.normal.seed: 1\nseeds: 40\n" + keys, "test"),
                            two_radeons);
  };
  EXPECT_EQ(seeds("device: rocm"), 16);
  EXPECT_EQ(seeds("device: rocm\nseries.games: 10000"), 3);
  EXPECT_EQ(seeds("device: rocm\nseries.games: 100000"), 1);
  EXPECT_EQ(seeds("device: rocm\nbackend: torch"), 1);
  EXPECT_EQ(seeds("backend: stacked\ndevice: cpu"), 1);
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

TEST(Devices, WhoeverInstalledWithPipIsToldWhatToGivePip) {
  const Hardware cpu_pytorch{.has_nvidia_card = true, .is_from_pip = true};
  for (const std::string& advice :
       {*cpu_pytorch.unused_card_warning(), refusal([&] { choose_device("cuda", cpu_pytorch); })}) {
    EXPECT_THAT(advice,
                AllOf(HasSubstr("`pip install torch`"), testing::Not(HasSubstr("scripts/"))));
  }
}

TEST(Devices, ARunThatStaysOnTheCpuDoesNotWaitForLibTorch) {
  const Hardware offline{.platform = "cuda", .gpus = []() -> std::vector<Gpu> {
                           throw std::runtime_error("the module cannot be built");
                         }};
  EXPECT_EQ(placed("", offline), "cpu eigen int16");
  EXPECT_EQ(placed("device: cpu, series.games: 1000", offline), "cpu eigen int16");
  EXPECT_THROW(placed("series.games: 1000", offline), std::runtime_error);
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
  const Architecture residual = build_architecture({.kind = "residual"});
  const Device gpu{.gpu = 0};
  EXPECT_EQ(choose_backend(BackendKind::automatic, perceptron, {}), BackendKind::eigen);
  EXPECT_EQ(choose_backend(BackendKind::automatic, residual, {}), BackendKind::eigen);
  EXPECT_EQ(choose_backend(BackendKind::automatic, perceptron, gpu), BackendKind::stacked);
  EXPECT_EQ(choose_backend(BackendKind::automatic, perceptron, gpu, "alphazero"),
            BackendKind::torch);
  EXPECT_EQ(choose_backend(BackendKind::automatic, residual, gpu, "td"), BackendKind::stacked);
  EXPECT_THAT(refusal([&] { choose_backend(BackendKind::eigen, perceptron, gpu); }),
              HasSubstr("only on the CPU"));
  EXPECT_THAT(refusal([&] {
                choose_backend(BackendKind::torch, perceptron, {.precision = Precision::int16});
              }),
              HasSubstr("only the back end eigen"));
}

}  // namespace
}  // namespace c4
