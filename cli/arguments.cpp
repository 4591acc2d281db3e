#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/ranges.h>
#include <poll.h>
#include <unistd.h>

#include "base/caller.hpp"
#include "base/numbers.hpp"
#include "cli/command.hpp"
#include "engine/notation.hpp"
#include "engine/position_lines.hpp"
#include "lab/output/console.hpp"
#include "lab/run/memory.hpp"

namespace c4::cli {
namespace {

/// Calls a function whenever it is about to wait for more.
class StandardInput final : public std::streambuf {
 public:
  explicit StandardInput(std::function<void()> before_waiting)
      : before_waiting_(std::move(before_waiting)) {}

 protected:
  int_type underflow() override {
    if (pollfd input{.fd = STDIN_FILENO, .events = POLLIN}; poll(&input, 1, 0) == 0) {
      before_waiting_();
    }
    const ssize_t count = read(STDIN_FILENO, bytes_.data(), bytes_.size());
    if (count < 0) {
      throw InputError("standard input is unreadable: {}", std::strerror(errno));
    }
    setg(bytes_.data(), bytes_.data(), bytes_.data() + count);
    return count == 0 ? traits_type::eof() : traits_type::to_int_type(bytes_.front());
  }

 private:
  std::function<void()> before_waiting_;
  std::array<char, BUFSIZ> bytes_{};
};

}  // namespace

std::optional<int> Arguments::whole(const std::string& name, int low, int high) const {
  return parsed(name, [=](std::string_view value) {
    return static_cast<int>(parse_whole_number(value, low, high));
  });
}

Parameter set_parameter() {
  return {"--set", "Changes one config key; may be repeated", Takes::any_number, "KEY=VALUE"};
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

void Arguments::take_positions(Openness openness, const TakePositions& take) const {
  std::vector<Game> games;
  const auto add = [&](const Game& game, std::string_view /*rest*/) {
    if (openness == Openness::required) {
      require_playing(game);
    }
    games.push_back(game);
  };
  const auto pass_on = [&] { take(std::exchange(games, {})); };
  for (const std::string& position : all("POSITION")) {
    add(parse_moves_or_board(position), "");
  }
  if (games.empty()) {
    StandardInput input(has("--json") ? std::function([] {}) : pass_on);
    std::istream lines(&input);
    lines.exceptions(std::ios::badbit);  // or the stream would swallow what `take` throws
    read_positions(lines, "standard input", add);
  }
  pass_on();
}

Parameter start_parameter() {
  return {"--from", "Cover only what follows this position", Takes::at_most_one, "POSITION"};
}

Game Arguments::start_position() const {
  const Game game = parsed("--from", parse_position).value_or(Game());
  require_playing(game);
  return game;
}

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
  Json whole = json;
  Remarks& remarks = remarks_of();
  const std::scoped_lock lock(remarks.mutex);
  for (const auto& [key, lines] :
       {std::pair("warnings", remarks.warnings), std::pair("notes", remarks.notes)}) {
    for (const std::string& line : lines) {
      if (!contains(whole[key], Json(line))) {
        whole[key].push_back(line);
      }
    }
  }
  print_out(has("--json") ? json_text(whole, 2) : text);
}

void print_out(std::string_view text, Caller* caller) {
  if (caller != nullptr) {
    caller->answer += text;
  } else {
    fmt::print("{}", text);
  }
}

Workers command_workers(int threads) {
  return Workers(threads, Caller::here() != nullptr ? &Caller::here()->stop : nullptr);
}

}  // namespace c4::cli
