#include "base/numbers.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "cli/command.hpp"
#include "cli/watcher.hpp"
#include "lab/bench/parts.hpp"

namespace c4::cli {
namespace {

Json measurement_record(BenchPart part, const Measurement& each) {
  Json json{{"part", bench_part_names.of(part)},
            {"name", each.name},
            {"threads", each.threads},
            {"unit", each.unit},
            {"per_second", each.timing.per_second()}};
  if (each.is_one_job) {
    json["seconds"] = each.timing.seconds_per_call();
  }
  if (each.share) {
    json.update({{"matrix_gflops", 2e-9 * each.share->matrix_rate},
                 {"matrix_share", each.share->made},
                 {"matrix_share_if_dense", each.share->if_dense}});
  }
  if (each.speed_up) {
    json["speed_up"] = *each.speed_up;
  }
  if (each.growth) {
    json.update({{"times_the_work", each.growth->work}, {"times_the_time", each.growth->time}});
  }
  return json;
}

std::string remark_on(const Measurement& each) {
  if (each.share) {
    return fmt::format("{:.0f}% of {:.0f} GFLOP/s ({:.0f}% if dense)", 100 * each.share->made,
                       2e-9 * each.share->matrix_rate, 100 * each.share->if_dense);
  }
  if (each.growth) {
    return fmt::format("{:.1f}x the time for {:.1f}x the work", each.growth->time,
                       each.growth->work);
  }
  return each.speed_up ? fmt::format("{:.2f}x one thread", *each.speed_up) : "";
}

std::vector<std::string> row_of(const Measurement& each) {
  return {"  " + each.name,
          std::to_string(each.threads),
          with_commas(std::llround(each.timing.per_second())),
          each.unit,
          each.is_one_job ? fmt::format("{:.3f} s", each.timing.seconds_per_call()) : "",
          remark_on(each)};
}

int bench(const Arguments& arguments) {
  const auto parse = [](std::string_view name) { return parse_word(bench_part_names, name); };
  const std::vector<BenchPart> parts = arguments.has("PART")
                                           ? mapped(arguments.all("PART"), parse)
                                           : mapped(bench_part_names.words, parse);
  const auto seconds = [](std::string_view text) { return parse_number(text, 0, 3600); };
  const BenchSettings settings{.seconds = arguments.parsed("--seconds", seconds).value_or(1),
                               .threads = arguments.threads()};
  Json measurements = Json::array();
  Rows rows{{"", "Threads", "Per second", "", "Time", ""}};
  const char* legend =
      contains(parts, BenchPart::learners)
          ? "A share is the multiply-adds made, against one core's rate on a dense matrix product\n"
            "with c4lab's own kernel. \"If dense\" also counts the zeros that were skipped.\n"
          : "";
  const auto print = [&](bool is_stopped) {
    const Json json{{"built_for", C4LAB_ARCH}, {"measurements", measurements}};
    arguments.print(is_stopped ? marked_as_stopped(json) : json,
                    fmt::format("{}{}Built for {}.\n", aligned(rows), legend, C4LAB_ARCH));
  };
  {
    std::atomic<std::size_t> done = 0;
    Watcher watcher({"parts", parts.size(), [&] { return done.load(); }, [&] { print(true); }});
    for (const BenchPart part : parts) {
      const std::vector<Measurement> found = measure(part, settings);
      watcher.keep([&] {
        rows.push_back({std::string(bench_part_names.of(part))});
        for (const Measurement& each : found) {
          measurements.push_back(measurement_record(part, each));
          rows.push_back(row_of(each));
        }
        ++done;
      });
    }
  }
  print(false);
  return 0;
}

}  // namespace

Command bench_command() {
  return {.name = "bench",
          .help = "Measure the speed of each part on this CPU",
          .examples = {"bench", "bench learners genetic --seconds 5"},
          .parameters = {{"PART",
                          fmt::format("Any of: {} (default: all)",
                                      fmt::join(bench_part_names.words, ", ")),
                          Takes::any_number},
                         {"--seconds", "The least time for each measurement (default 1)"},
                         threads_parameter()},
          .run = bench};
}

}  // namespace c4::cli
