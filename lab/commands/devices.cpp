#include "train/devices/devices.hpp"

#include "lab/commands/command.hpp"
#include "train/devices/backends.hpp"
#include "train/devices/probe.hpp"

namespace c4 {
namespace {

Json list_devices(Context& context) {
  const Hardware& hardware = this_machine();
  if (const auto warning = hardware.unused_card_warning()) {
    context.warn(*warning);
  }
  const std::vector<Gpu> gpus = hardware.gpus();
  Json devices;
  devices.push_back({{"device", "cpu"}, {"name", "LibTorch on one core"}});
  for (int index = 0; index < std::ssize(gpus); ++index) {
    devices.push_back({{"device", hardware.name_of({.gpu = index})},
                       {"name", gpus[index].name},
                       {"integrated", gpus[index].is_integrated}});
  }
  return devices;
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

Reply check_devices(Context& context) {
  const auto show = [&](const std::string& text) { context.handle(Answered{{.text = text}}); };
  torch_module();  // if it must be built first, that is not on a probe's time
  Json devices = list_devices(context);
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
    const auto failure = run_probe(Probe::checks, index == 0 ? Device{} : Device{.gpu = index - 1},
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
  return {{{"passed", all_passed}, {"devices", devices}},
          "Errors and speeds are against the fastest CPU path, on one core.\n",
          {.falls_short = !all_passed}};
}

}  // namespace

extern Command devices_command() {
  return {.name = "devices",
          .help = "List the GPUs, and check each device against the CPU",
          .examples = {"devices"},
          .run = check_devices};
}

}  // namespace c4
