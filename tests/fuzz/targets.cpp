#include "tests/fuzz/targets.hpp"

#include <sstream>

#include "arena/exploits/hunt_state.hpp"
#include "base/files.hpp"
#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "engine/notation.hpp"
#include "engine/position_lines.hpp"
#include "engine/solver/book.hpp"
#include "lab/commands/runs.hpp"
#include "lab/config/options.hpp"
#include "lab/config/plan.hpp"
#include "lab/config/read.hpp"
#include "lab/job/arm.hpp"
#include "lab/store/players.hpp"
#include "nn/safetensors.hpp"
#include "tests/fuzz/old_runs.hpp"
#include "tests/support/temporary_folder.hpp"
#include "vision/grid.hpp"

namespace c4::fuzz {
namespace {

namespace fs = std::filesystem;
using Samples = std::vector<std::string>;

void require(bool holds, const char* what) {
  if (!holds) {
    throw std::logic_error(what);
  }
}

/// A safetensors file with a newline in place of its header's length, which a change to the header
/// would otherwise have to match.
std::string without_length(const std::string& file) {
  std::uint64_t length = 0;
  std::memcpy(&length, file.data(), sizeof length);
  return file.substr(sizeof length).insert(length, "\n");
}

std::string with_length(std::string input) {
  const std::uint64_t length = input.find('\n');
  if (length == std::string::npos) {
    return input;
  }
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) +
         input.erase(length, 1);
}

/// A finished run of each shape of checkpoint.
struct TinyRuns {
  TinyRuns() {
    for (const char* kind :
         {"learner.kind=last-move", "genetic={pairing: swiss, hall_of_fame: 1, population: 3}",
          "learner={kind: alphazero, search.simulations: 2, replay: {positions: 4, batch: 4}}"}) {
      const std::vector<std::string> sets{"network.hidden=[1]",
                                          "series.games=2",
                                          "genetic.population=2",
                                          "budget.games=10",
                                          "compare.games=2",
                                          "compare.every=never",
                                          "threads=1",
                                          kind};
      StartRequest request{{.config = "genetic", .out = folder(plans.size())}};
      for (const std::string& set : sets) {
        append(request.overrides, read_override(set));
      }
      start(request, quiet);
      plans.push_back(stored_plan(*request.out));
    }
    quiet.stop = true;
  }

  [[nodiscard]] fs::path folder(std::size_t number) const { return root / std::to_string(number); }

  TemporaryFolder root;
  Context quiet;
  std::vector<Plan> plans;
};

TinyRuns& tiny_runs() {
  static TinyRuns runs;
  return runs;
}

void read_position_lines(const std::string& input) {
  std::istringstream lines(input);
  read_positions(lines, "input", [](const Game& game, std::string_view /*rest*/) {
    require(parse_position(position_text(game)).board() == game.board(), "it reads back changed");
  });
}

Samples model_samples() {
  Samples samples;
  for (const std::string_view kind : networks().names()) {
    const Architecture architecture = build_architecture(
        {.kind = kind, .hidden = {2}, .blocks = 1, .channels = 1, .patterns = {1, 4}},
        {.policy = kind == "perceptron", .value = true});
    samples.push_back(without_length(encode_model(
        {.architecture = architecture, .weights = initial_weights(architecture, Rng())})));
  }
  return samples;
}

void read_model(const std::string& input) {
  const Model model = decode_model(with_length(input));
  require(decode_model(encode_model(model)).weights == model.weights, "it reads back changed");
  const Board board = parse_position("1111114453").board();
  for (const int expansions : {0, 3}) {
    Rng rng;
    Column move = -1;
    const std::unique_ptr<Player> player = make_model_player(model, expansions);
    player->choose({&board, 1}, {&rng, 1}, {&move, 1});
    require(move == forfeit ? player->faults().total() > 0  // as it must if it gives NaN
                            : move >= 0 && move < column_count && board.can_play(move),
            "its move is illegal");
  }
}

/// Each begins with the number of its run.
Samples checkpoint_samples() {
  Samples samples;
  for (std::size_t number = 0; number < tiny_runs().plans.size(); ++number) {
    const fs::path file = *fs::directory_iterator(tiny_runs().folder(number) / "checkpoints");
    samples.push_back(static_cast<char>(number) + without_length(read_file(file, 1U << 20U)));
  }
  return samples;
}

/// With the checksum put right, as a program that edits a checkpoint would.
void read_checkpoint(const std::string& input) {
  TinyRuns& runs = tiny_runs();
  const std::size_t number = static_cast<unsigned char>(input[0]) % runs.plans.size();
  auto [metadata, tensors] = read_safetensors(with_length(input.substr(input.empty() ? 0 : 1)));
  SavedState state{.fields = Json::parse(metadata["state"]), .tensors = tensors};
  const TemporaryFolder copy;
  fs::copy(runs.folder(number) / "config.yaml", copy / "config.yaml");
  save_checkpoint(copy / "", state, 3);
  try {
    resume({.folder = copy / ""}, runs.quiet);
    Arm arm(runs.plans[number].base, "fuzz", HeldFolder(copy / ""), 1, {});
    arm.open(state.take_part("arms/genetic"));
    for (int step = 0; step < 3; ++step) {
      arm.step(std::atomic(false));
    }
  } catch (const std::runtime_error& error) {
    if (std::string_view(error.what()).find("has diverged") == std::string_view::npos) {
      throw;
    }
  }
}

/// A `$` stands for a run's folder, and no other path is tried.
void read_player(const std::string& input) {
  const std::string folder = tiny_runs().folder(0).string();
  const std::string name = escaped(input, {{'/', ""}, {'$', folder}});
  short_name(name, find_player(name));
}

void read_duration(const std::string& input) {
  const double seconds = parse_duration(input);
  require(parse_duration(exact_duration(seconds)) == seconds, "it reads back changed");
  require(!rough_duration(seconds).empty(), "it cannot be shown");
}

Samples config_samples() {
  Samples samples{
      "x-a: &a {rate: 1e-2}\nlearner: {<<: *a}\nsweep: {network.hidden: [[8], [4, 4]]}"};
  std::ranges::copy(std::views::values(presets()), std::back_inserter(samples));
  std::erase(samples, presets().at("study"));  // its arms take too long to plan
  std::erase_if(samples,
                [](const std::string& text) { return text.find("\nboard:") != std::string::npos; });
  return samples;
}

void read_yaml(const std::string& input) {
  const std::string resolved = plan_yaml(read_plan(input, "input"));
  try {
    require(plan_yaml(read_plan(resolved, "resolved")) == resolved, "it reads back changed");
  } catch (const InputError& error) {
    require(false, error.what());
  }
}

Samples book_samples() {
  solver::Book book;
  book.add(Board(), {.score = 1, .best_columns = 8});
  book.add(Board().after(0), {.score = 2, .best_columns = 8});
  return {book.encode()};
}

void read_book(const std::string& input) {
  solver::Book book = solver::Book::decode(input);
  book.add(Board().after(6), {});
  require(solver::Book::decode(book.encode()).find(Board().after(0).key()).has_value(),
          "it loses an entry");
}

Samples hunt_samples() {
  HuntState state = HuntState::at({}, Side::first);
  state.lost = parse_position("41");
  const TemporaryFolder folder;
  save_hunt(state, "player", folder / "hunt");
  return {read_file(folder / "hunt", 1U << 20U)};
}

void read_hunt(const std::string& input) {
  const TemporaryFolder folder;
  replace_file(folder / "hunt", input, Flush::to_system);
  const HuntState fresh = HuntState::at({}, Side::first);
  require(load_hunt(fresh, "player", folder / "hunt").waiting == fresh.waiting, "it is changed");
}

void read_grid(const std::string& input) {
  const vision::Grid grid = vision::parse_grid(input);
  if (const std::optional<Game> game = vision::position_of(grid).game) {
    require(game->board().ply() + std::ranges::count(grid, vision::Cell::empty) == cell_count,
            "its game has other discs");
  }
}

}  // namespace

bool Parser::accepts(const std::string& input) const {
  try {
    read(input);
    return true;
  } catch (const InputError&) {
    return false;
  } catch (const Json::exception&) {  // as Command::reply() takes it
    return false;
  }
}

std::span<const Parser> parsers() {
  static constexpr auto all = std::to_array<Parser>({
      {"position", [] { return Samples{"4453 a note\r\n# b\n-\n", "1212121"}; },
       read_position_lines},
      {"model", model_samples, read_model},
      {"checkpoint", checkpoint_samples, read_checkpoint},
      {"player",
       [] {
         return Samples{"minimax:depth=6,heuristic=weighted,blunder=5%", "$:search=9", "$@10games",
                        "$@0.1s"};
       },
       read_player},
      {"duration", [] { return Samples{"1h30m", "1.5 hours", "20_000 ms"}; }, read_duration},
      {"config", config_samples, read_yaml},
      {"book", book_samples, read_book},
      {"hunt", hunt_samples, read_hunt},
      {"grid", [] { return Samples{"......./......./...R.../...Y.../..RYY../..YRR.."}; },
       read_grid},
      old_run_parser<OldFile::config>("old-config"),
      old_run_parser<OldFile::summary>("old-summary"),
      old_run_parser<OldFile::metrics>("old-metrics"),
      old_run_parser<OldFile::matches>("old-matches"),
      old_run_parser<OldFile::lineage>("old-lineage"),
      old_run_parser<OldFile::checkpoint>("old-checkpoint"),
  });
  return all;
}

}  // namespace c4::fuzz
