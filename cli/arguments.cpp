#include <algorithm>
#include <iostream>

#include <fmt/ranges.h>

#include "base/numbers.hpp"
#include "cli/command.hpp"
#include "engine/notation.hpp"
#include "engine/position_lines.hpp"
#include "lab/run/memory.hpp"

namespace c4::cli {

std::optional<int> Arguments::whole(const std::string& name, int low, int high) const {
  return parsed(name, [=](std::string_view value) {
    return static_cast<int>(parse_whole_number(value, low, high));
  });
}

Parameter seed_parameter() { return {"--seed", "Seeds every random choice (default 1)"}; }

std::uint64_t Arguments::seed() const {
  const auto parse = [](std::string_view value) {
    return parse_whole_number(value, 0, largest_whole_number);
  };
  return parsed("--seed", parse).value_or(1);
}

Parameter threads_parameter() { return {"--threads", "Threads to use (default: one a core)"}; }

int Arguments::threads() const {
  return threads_or_all_cores(whole("--threads", 0, max_threads).value_or(0));
}

Parameter positions_parameter() {
  return {"POSITION",
          "Moves as columns 1-7, such as 4453, or - for the empty board. With none, they are read "
          "from standard input, one a line",
          Takes::any_number};
}

std::vector<Game> Arguments::checked_positions(void (*check)(const Game&)) const {
  std::vector<Game> games;
  const auto add = [&](const Game& game, std::string_view /*rest*/) {
    check(game);
    games.push_back(game);
  };
  for (const std::string& position : all("POSITION")) {
    add(parse_moves_or_board(position), "");
  }
  if (games.empty()) {
    read_positions(std::cin, "standard input", add);
  }
  return games;
}

std::vector<Game> Arguments::positions() const {
  return checked_positions([](const Game& /*game*/) {});
}

std::vector<Game> Arguments::open_positions() const { return checked_positions(require_playing); }

Parameter memory_parameter(int default_megabytes) {
  return {"--memory",
          fmt::format("Megabytes for the solver's table (default {})", default_megabytes),
          Takes::at_most_one, "MB"};
}

std::size_t Arguments::table_bytes(int default_megabytes) const {
  const int most = static_cast<int>(std::min(memory_available() / (1U << 20U), 262'144.0));
  return static_cast<std::size_t>(whole("--memory", 1, most).value_or(default_megabytes)) << 20U;
}

std::optional<fs::path> Arguments::output_file(const std::string& name,
                                               const std::vector<std::string>& endings) const {
  static constexpr std::string_view formats =
      " .avif .bmp .bz2 .csv .doc .docx .eps .feather .gif .gz .h5 .heic .htm .html .ipynb .jpeg"
      " .jpg .json .jsonl .md .npy .npz .ods .odt .onnx .parquet .pdf .pkl .png .pptx .ps .pt .pth"
      " .py .safetensors .sqlite .svg .tar .tex .tif .tiff .toml .tsv .webp .xls .xlsx .xml .xz"
      " .yaml .yml .zip .zst ";
  return parsed(name, [&](const fs::path& path) {
    require_writable(path);
    const std::string ending = lower_case(path.extension().string());
    if (formats.find(' ' + ending + ' ') != std::string_view::npos && !contains(endings, ending)) {
      throw InputError("{} would not be a {} file; end its name in {}", quote(path.string()),
                       ending, fmt::join(endings, " or "));
    }
    return path;
  });
}

void Arguments::print(const Json& json, std::string_view text) const {
  fmt::print("{}", has("--json") ? json_text(json, 2) : text);
}

}  // namespace c4::cli
