#include "train/devices/devices.hpp"

#include "base/child_process.hpp"
#include "base/clocks.hpp"
#include "cli/command.hpp"
#include "train/devices/device_checks.hpp"

namespace c4::cli {
namespace {

/// This process never touches a card, since the children could then not use it.
Json list_devices() {
  Json devices;
  const auto look = [](const SendJson& send) {
    const Hardware& hardware = this_machine();
    if (const auto warning = hardware.unused_card_warning()) {
      fmt::print(stderr, "Warning: {}\n", *warning);
    }
    send({{"device", "cpu"}, {"name", "LibTorch on one core"}});
    for (int index = 0; index < std::ssize(hardware.gpus); ++index) {
      send({{"device", hardware.name_of({.gpu = index})},
            {"name", hardware.gpus[index].name},
            {"integrated", hardware.gpus[index].is_integrated}});
    }
  };
  if (const auto failure =
          in_child_process(look, [&](const Json& device) { devices.push_back(device); })) {
    throw std::runtime_error("cannot list the GPUs: " + *failure);
  }
  return devices;
}

void send_checks(Device device, const SendJson& send) {
  double start = wall_clock();
  check_device(device, [&](const DeviceCheck& check) {
    send({{"name", check.name},
          {"passed", check.passed()},
          {"error", check.error},
          {"limit", check.limit},
          {"speed", check.speed ? Json(*check.speed) : Json()},
          {"seconds", wall_clock() - start}});
    start = wall_clock();
  });
}

constexpr std::string_view check_columns = "{:<44}{:>9}{:>8}{:>9}  {}\n";

std::string check_line(const Json& check) {
  const auto number = [&](const char* key, fmt::format_string<double> format) {
    return check[key].is_number() ? fmt::format(format, check[key].get<double>()) : "";
  };
  return fmt::format(check_columns, "  " + check.value("name", ""), number("error", "{:.3g}"),
                     number("limit", "{:g}"), number("speed", "{:.1f}x"),
                     check["passed"] ? "ok" : "FAILED");
}

int check_devices(const Arguments& arguments) {
  const auto show = [&](const std::string& text) {
    fmt::print("{}", arguments.has("--json") ? "" : text);
    static_cast<void>(std::fflush(stdout));
  };
  Json devices = list_devices();
  bool all_passed = true;
  for (int index = 0; index < std::ssize(devices); ++index) {
    Json& device = devices[index];
    const bool is_integrated = device.value("integrated", false);
    show(fmt::format(check_columns,
                     fmt::format("{} ({})", device.value("device", ""), device.value("name", "")),
                     "Error", "Limit", "Speed", ""));
    const auto note = [&](const Json& check) {
      device["checks"].push_back(check);
      all_passed &= check["passed"] || is_integrated;
    };
    const auto failure = in_child_process(
        [&](const SendJson& send) {
          send_checks(index == 0 ? Device{} : Device{.gpu = index - 1}, send);
        },
        [&](const Json& check) {
          note(check);
          show(check_line(check));
        });
    if (failure) {
      note({{"name", *failure}, {"passed", false}});
      show(fmt::format("  FAILED: {}\n", *failure));
    }
    show(is_integrated
             ? "  It is part of the processor. A run uses it only if `device` gives its number.\n\n"
             : "\n");
  }
  arguments.print({{"passed", all_passed}, {"devices", devices}},
                  "Errors and speeds are against the fastest CPU path, on one core.\n");
  return all_passed ? 0 : 1;
}

}  // namespace

Command devices_command() {
  return {.name = "devices",
          .help = "List the GPUs, and check each device against the CPU",
          .examples = {"devices"},
          .run = check_devices};
}

}  // namespace c4::cli
