#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/caller.hpp"
#include "base/files.hpp"
#include "base/input_error.hpp"
#include "base/workers.hpp"
#include "engine/game.hpp"
#include "engine/move_scores.hpp"
#include "lab/output/records.hpp"

namespace c4::cli {

enum class Takes : std::uint8_t { nothing, one, at_most_one, any_number, any_number_or_none };

/// What a flag that takes `any_number_or_none` has when it stands alone.
inline constexpr std::string_view no_value = "all";

/// A flag, if its name begins with `--`, or else a positional argument.
struct Parameter {
  std::string name;
  std::string help;
  Takes takes = Takes::at_most_one;
  std::string value_name = "N";  ///< for a flag's help
};

/// Whether a game that is over is refused.
enum class Openness : bool { any, required };
using TakePositions = std::function<void(std::span<const Game>)>;

/// What the user gave for each parameter, as text.
class Arguments {
 public:
  explicit Arguments(std::map<std::string, std::vector<std::string>> values)
      : values_(std::move(values)) {}

  [[nodiscard]] bool has(const std::string& name) const { return !all(name).empty(); }
  [[nodiscard]] const std::vector<std::string>& all(const std::string& name) const {
    return values_.at(name);
  }
  [[nodiscard]] const std::string& text(const std::string& name) const { return all(name).back(); }

  /// The value if it was given. An InputError from `parse` gets the parameter's name.
  template <class Parse>
  [[nodiscard]] auto parsed(const std::string& name, Parse parse) const
      -> std::optional<decltype(parse(text(name)))> {
    try {
      return has(name) ? std::optional(parse(text(name))) : std::nullopt;
    } catch (const InputError& error) {
      throw InputError("{}: {}", name, error.what());
    }
  }
  [[nodiscard]] std::optional<int> whole(const std::string& name, int low, int high) const;

  /// For the shared parameters below.
  [[nodiscard]] std::uint64_t seed() const;
  [[nodiscard]] int threads() const;
  [[nodiscard]] Game start_position() const;
  [[nodiscard]] std::size_t table_bytes(int default_megabytes) const;

  /// Passes on the positions in batches, some of which may be empty. Without `--json`, a batch ends
  /// wherever standard input pauses, so that another program can wait for each answer.
  void take_positions(Openness openness, const TakePositions& take) const;

  /// The file if one was named, once it is known to be writable. Besides its own `endings` it may
  /// have any that promises no other format.
  [[nodiscard]] std::optional<fs::path> output_file(const std::string& name,
                                                    const std::vector<std::string>& endings) const;

  /// Prints the JSON if `--json` was given, or else the text.
  void print(const Json& json, std::string_view text) const;

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

/// For the JSON of a command that a signal has cut short.
inline Json marked_as_stopped(const Json& json) { return joined(json, {{"stopped", true}}); }

/// To standard output, or to the Caller.
void print_out(std::string_view text, Caller* caller = Caller::here());

/// Which a Caller can interrupt.
Workers command_workers(int threads);

Parameter seed_parameter();
Parameter threads_parameter();
Parameter memory_parameter(int default_megabytes);
Parameter positions_parameter();
Parameter start_parameter();
Parameter set_parameter();

/// Commands are plain data, so that only command_line.cpp pays for compiling CLI11.
struct Command {
  std::string name;
  std::string help;
  std::vector<std::string> examples;         ///< what follows `c4lab`
  std::vector<Parameter> parameters;         ///< besides `--json`, which all have
  std::function<int(const Arguments&)> run;  ///< returns the exit status
};

Command experiment_command();
Command train_command();
Command tune_command();
Command resume_command();
Command status_command();
Command report_command();
Command init_command();
Command compare_command();
Command tournament_command();
Command rate_command();
Command grade_command();
Command exploit_command();
Command harden_command();
Command move_command();
Command evaluate_command();
Command play_command();
Command export_command();
Command photo_command();
Command solve_command();
Command replay_command();
Command sample_command();
Command book_command();
Command devices_command();
Command bench_command();
Command show_command();
Command perft_command();
Command keys_command();
Command completion_command();

/// `resume`, for the folder of a `tune`.
int resume_tuning(const Arguments& arguments, const fs::path& folder);

/// The hidden first argument with which the scripts in shells/ ask.
inline constexpr std::string_view completion_request = "__complete";

/// What the last of the words after `c4lab` could become, one a line. A last line of `:files` says
/// that it could be a path too.
std::string complete(std::span<const Command> commands, std::span<const std::string> words);

/// What a command says about one position.
struct Answer {
  Json fields;
  std::string text;  ///< follows the position on its line

  /// Appends `s1 ... s7`, with `x` or null for a full column.
  void add_scores(const MoveScores& scores);
};

/// One of the positions that a command was given.
struct Question {
  const Game& game;
  const Board& board;
  std::size_t number = 0;  ///< from 0
  Workers& workers;        ///< its own share of the threads
};

/// How the threads share the work.
enum class Sharing : std::uint8_t { by_position, by_position_if_many, within_each };

/// Answers the positions, none of which may be over. Prints each, in order, as soon as it can: as a
/// line, or with `--json` as part of one object.
void print_answers(const Arguments& arguments, int threads, Sharing sharing,
                   const std::function<Answer(const Question&)>& answer);

}  // namespace c4::cli
