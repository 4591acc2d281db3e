#include "train/devices.hpp"

#include "base/table.hpp"
#include "cli/command.hpp"
#include "train/device_checks.hpp"

namespace c4::cli {
namespace {

int check_devices(const Arguments& arguments) {
  const Hardware& hardware = this_machine();
  if (const auto warning = hardware.unused_card_warning()) {
    fmt::print(stderr, "Warning: {}\n", *warning);
  }
  Json devices;
  std::string text;
  bool all_passed = true;
  for (int index = -1; index < std::ssize(hardware.gpus); ++index) {
    const Device device = index < 0 ? Device{} : Device{.gpu = index};
    const std::string card = index < 0 ? "LibTorch on one core" : hardware.gpus[index];
    Json checks;
    Rows rows{
        {fmt::format("{} ({})", hardware.name_of(device), card), "Error", "Limit", "Speed", ""}};
    try {
      for (const DeviceCheck& check : check_device(device)) {
        all_passed &= check.passed();
        checks.push_back({{"name", check.name},
                          {"passed", check.passed()},
                          {"error", check.error},
                          {"limit", check.limit},
                          {"speed", check.speed ? Json(*check.speed) : Json()}});
        rows.push_back({"  " + check.name, fmt::format("{:.1g}", check.error),
                        fmt::format("{:g}", check.limit),
                        check.speed ? fmt::format("{:.1f}x", *check.speed) : "",
                        check.passed() ? "ok" : "FAILED"});
      }
    } catch (const std::exception& error) {
      all_passed = false;
      checks.push_back({{"name", error.what()}, {"passed", false}});
      rows.push_back({fmt::format("  FAILED: {}", error.what())});
    }
    devices.push_back({{"device", hardware.name_of(device)}, {"name", card}, {"checks", checks}});
    text += aligned(rows) + '\n';
  }
  arguments.print({{"passed", all_passed}, {"devices", devices}},
                  text + "Errors and speeds are against the fastest CPU path, on one core.\n");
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
