#include "lab/bench/parts.hpp"
#include "lab/commands/watcher.hpp"

namespace c4 {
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

struct BenchRequest {
  std::vector<BenchPart> parts;
  BenchSettings settings{.threads = 0};
};

using BenchResult = std::vector<std::pair<BenchPart, std::vector<Measurement>>>;

Reply reply(const BenchResult& parts) {
  Json measurements = Json::array();
  Rows rows{{"", "Threads", "Per second", "", "Time", ""}};
  for (const auto& [part, found] : parts) {
    rows.push_back({std::string(bench_part_names.of(part))});
    for (const Measurement& each : found) {
      measurements.push_back(measurement_record(part, each));
      rows.push_back(row_of(each));
    }
  }
  const char* legend =
      contains(parts, BenchPart::learners, &BenchResult::value_type::first)
          ? "A share is the multiply-adds made, against one core's rate on a dense matrix product\n"
            "with c4lab's own kernel. \"If dense\" also counts the zeros that were skipped.\n"
          : "";
  return {{{"built_for", C4LAB_ARCH}, {"measurements", measurements}},
          fmt::format("{}{}Built for {}.\n", aligned(rows), legend, C4LAB_ARCH)};
}

BenchPart parse_part(std::string_view name) { return parse_word(bench_part_names, name); }

BenchResult bench(BenchRequest request, Context& context) {
  auto& [parts, settings] = request;
  parts = parts.empty() ? mapped(bench_part_names.words, parse_part) : parts;
  settings.threads = threads_or_all_cores(settings.threads);
  BenchResult all;
  Workers workers = command_workers(1, context);
  Watcher watcher(context, {"parts", parts.size(), counter(workers), [&] { return reply(all); }});
  workers.for_each_batch(parts.size(), 1, [&](std::size_t i, std::size_t /*length*/) {
    const std::vector<Measurement> found = measure(request.parts[i], request.settings);
    watcher.keep([&] { all.emplace_back(request.parts[i], found); });
  });
  return {all};  // a copy, since the watcher may still read them
}

}  // namespace

extern Command bench_command() {
  const auto request = std::make_shared<BenchRequest>();
  const auto seconds = [](std::string_view text) { return parse_number(text, 0, 3600); };
  return {.name = "bench",
          .help = "Measure the speed of each part on this CPU",
          .examples = {"bench", "bench learners genetic --seconds 5"},
          .parameters = {parameter("PART", request->parts,
                                   fmt::format("Any of: {} (default: all)",
                                               fmt::join(bench_part_names.words, ", ")),
                                   parse_part),
                         parameter("--seconds", request->settings.seconds,
                                   "The least time for each measurement (default 1)", seconds),
                         threads_parameter(request->settings.threads)},
          .run = [=](Context& context) { return reply(bench(*request, context)); }};
}

}  // namespace c4
