#include "train/devices/probe.hpp"

#include <cstdio>

#include <unistd.h>

#include "base/clocks.hpp"
#include "base/input_error.hpp"
#include "base/installation.hpp"
#include "base/numbers.hpp"
#include "base/program.hpp"
#include "nn/networks/networks.hpp"
#include "train/devices/backends.hpp"
#include "train/devices/device_checks.hpp"

namespace c4 {
namespace {

constexpr Names<Probe, 2> probe_names{{"checks", "kernels"}};
constexpr int minutes_for_a_check = 5;  // AMD's library compiles each convolution on first use

void check_kernels(Device device, const CheckReport& report) {
  const Architecture architecture = build_architecture({});
  torch_module().make_network(architecture, zero_tensors(architecture), device);
  report({.name = "LibTorch reaches the device"});
  if (const auto fault = find_kernel_fault(device, torch_module().launcher_of)) {
    throw std::runtime_error(*fault);
  }
}

}  // namespace

std::optional<std::string> run_probe(Probe probe, Device device,
                                     const std::function<void(const Json&)>& receive) {
  std::vector<std::string> words = installation().command;
  words.insert(words.end(), {std::string(probe_request), std::string(probe_names.of(probe)),
                             device.gpu ? std::to_string(*device.gpu) : "cpu",
                             std::string(precision_names.of(device.precision))});
  Program program(words);
  for (;;) {
    const Program::Reply reply = program.listen(60 * minutes_for_a_check);
    if (reply.silence == Program::Silence::too_long) {
      return fmt::format("a check took over {} minutes", minutes_for_a_check);
    }
    if (reply.silence == Program::Silence::ended) {
      return program.wait();
    }
    // Python's start-up files may print before the probe begins.
    const Json said = Json::parse(reply.line, nullptr, /*allow_exceptions=*/false);
    if (said.contains("failure")) {
      return said["failure"].get<std::string>();
    }
    if (said.contains("passed")) {
      receive(said);
    }
  }
}

int be_a_probe(std::span<const std::string> words) {
  if (words.size() != 3 || !probe_names.find(words[0]) || !precision_names.find(words[2])) {
    throw InputError("usage: {} checks|kernels cpu|GPU PRECISION", probe_request);
  }
  Device device{.precision = *precision_names.find(words[2])};
  if (words[1] != "cpu") {
    device.gpu = static_cast<int>(parse_whole_number(words[1], 0, 127));
  }
  const int answers = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // a library's chatter must not get among them
  const auto say = [&](const Json& what) { dprintf(answers, "%s", json_text(what).c_str()); };
  double start = wall_clock();
  const auto report = [&](const DeviceCheck& check) {
    say({{"name", check.name},
         {"passed", check.passed()},
         {"error", check.error},
         {"limit", check.limit},
         {"speed", check.speed ? Json(*check.speed) : Json()},
         {"seconds", wall_clock() - start}});
    start = wall_clock();
  };
  try {
    (probe_names.find(words[0]) == Probe::checks ? check_device : check_kernels)(device, report);
  } catch (const std::exception& error) {
    say({{"failure", error.what()}});
    return 1;
  }
  return 0;
}

std::optional<std::string> probe_for_kernel_fault(Device device) {
  if (!installation().command.empty()) {
    bool has_reached_it = false;
    std::optional<std::string> fault =
        run_probe(Probe::kernels, device, [&](const Json& /*check*/) { has_reached_it = true; });
    // A cluster's card may serve one process at a time, and this one may be it.
    if (fault && has_reached_it) {
      return fault;
    }
  }
  // This also starts the card's libraries, so that the first arm's clock does not pay for that.
  return find_kernel_fault(device, torch_module().launcher_of);
}

}  // namespace c4
