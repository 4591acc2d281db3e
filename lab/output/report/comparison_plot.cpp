#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "base/input_error.hpp"
#include "lab/output/findings.hpp"
#include "lab/output/report/parts.hpp"
#include "lab/output/report/report.hpp"
#include "lab/output/summary_text.hpp"

namespace c4 {
namespace {

constexpr double row_height = 26;
constexpr double plot_width = 420;
constexpr double letter_width = 7.2;

std::vector<Comparison> chosen_comparisons(const Summary& study,
                                           std::span<const std::string> arms) {
  const auto& all = study.comparisons;
  std::vector<Comparison> chosen(arms.empty() ? all.begin() : all.end(), all.end());
  for (const std::string& arm : arms) {
    const std::size_t before = chosen.size();
    std::ranges::copy_if(all, std::back_inserter(chosen),
                         [&](const Comparison& comparison) { return comparison.pair.a == arm; });
    if (chosen.size() == before) {
      throw InputError("no comparison has {} as its first arm", quote(arm));
    }
  }
  return chosen;
}

std::string row_label(const Comparison& comparison) {
  return fmt::format("{} against {}{}", comparison.pair.a, comparison.pair.b,
                     at_share(comparison.share));
}

/// From Elo to pixels. It spans zero, every seed and every interval.
struct Scale {
  double left = 0;
  double low = -10;
  double high = 10;

  [[nodiscard]] double x(double elo) const {
    return left + (plot_width * (elo - low) / (high - low));
  }
  [[nodiscard]] double tick_step() const {
    const double power = std::pow(10, std::floor(std::log10((high - low) / 4)));
    const double steps = (high - low) / power;
    return power * (steps > 20 ? 5 : 1 + static_cast<int>(steps > 8));
  }
};

Scale scale_for(std::span<const Comparison> comparisons) {
  Scale scale;
  for (const Comparison& comparison : comparisons) {
    scale.low = std::min(scale.low, comparison.elo.value_or(Elo{}).closed().low);
    scale.high = std::max(scale.high, comparison.elo.value_or(Elo{}).closed().high);
    scale.left = std::max(scale.left, 24 + (letter_width * std::ssize(row_label(comparison))));
    for (const SeedMatch& match : comparison.by_seed) {
      scale.low = std::min(scale.low, match.elo);
      scale.high = std::max(scale.high, match.elo);
    }
  }
  const double margin = (scale.high - scale.low) / 20;
  return {.left = scale.left, .low = scale.low - margin, .high = scale.high + margin};
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format("<text x=\"{:.0f}\" y=\"{:.0f}\" text-anchor=\"{}\">{}</text>\n", x, y + 4,
                     anchor, html(text));
}

std::string draw_row(const Comparison& comparison, const Scale& scale, double y) {
  std::string row = text_at(scale.left - 12, y, "end", row_label(comparison));
  for (const SeedMatch& match : comparison.by_seed) {
    row += fmt::format(R"(<circle cx="{:.1f}" cy="{}" r="2.5" fill="#000" opacity=".3"/>)",
                       scale.x(match.elo), y + 6);
  }
  if (comparison.elo) {
    const Elo elo = *comparison.elo;
    const char* side = elo.estimate > 0 ? "#0072b2" : "#d55e00";
    const int way = int{std::isinf(elo.high)} - int{std::isinf(elo.low)};
    const std::string arrow =
        way == 0 ? "" : fmt::format("m0 -6h{0}m{1} -5l{2} 5l{1} 5", 16 * way, -6 * way, 6 * way);
    row += fmt::format(
        R"(<path d="M{0:.1f} {3}H{1:.1f}M{2:.1f} {4}v12{6}" stroke="{5}" stroke-width="3" fill="none"/>)",
        scale.x(elo.closed().low), scale.x(elo.closed().high), scale.x(elo.estimate), y - 1, y - 7,
        elo.is_conclusive() ? side : "#767676", arrow);
    row += text_at(scale.left + plot_width + 12, y, "start",
                   fmt::format("{:+} ({})", std::lround(elo.estimate), interval_text(elo)));
  }
  return row;
}

}  // namespace

std::string comparison_plot(const Summary& study, std::span<const std::string> arms) {
  const std::vector<Comparison> comparisons = chosen_comparisons(study, arms);
  const Scale scale = scale_for(comparisons);
  const double bottom = 12 + (row_height * static_cast<double>(comparisons.size()));
  const double width = scale.left + plot_width + 180;
  std::string body;
  const double step = scale.tick_step();
  for (long tick = std::lround(std::ceil(scale.low / step)); tick * step <= scale.high; ++tick) {
    const double x = scale.x(tick * step);
    body += fmt::format(R"(<path d="M{:.1f} 8V{}" stroke="{}"/>)", x, bottom,
                        tick == 0 ? "#1a1a1a" : "#e0e0e0");
    body += text_at(x, bottom + 10, "middle", fmt::format("{:g}", tick * step));
  }
  for (std::size_t i = 0; i < comparisons.size(); ++i) {
    body += draw_row(comparisons[i], scale, 22 + (row_height * static_cast<double>(i)));
  }
  body += text_at(width / 2, bottom + 34, "middle",
                  "Elo of the first arm. A dot is a seed, and a grey bar is inconclusive.");
  body += text_at(width / 2, bottom + 52, "middle", comparison_note(study));
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{0:.0f}\" viewBox=\"0 0 "
      "{0:.0f} {1:.0f}\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\">\n"
      "<title>Elo differences between arms</title>\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{2}</svg>\n",
      width, bottom + 68, body);
}

}  // namespace c4
