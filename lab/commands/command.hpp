#pragma once

#include "base/keys/codecs.hpp"
#include "base/workers.hpp"
#include "engine/game.hpp"
#include "lab/context.hpp"
#include "lab/output/findings.hpp"
#include "lab/store/records.hpp"

/// Each command is a typed function, from a request and a context to a result. A Command describes
/// one, so that the command line and Python can fill in its request and show its result.
namespace c4 {

/// What any result may have.
struct Outcome {
  bool is_stopped = false;     ///< then it has only what was done by that time
  bool falls_short = false;    ///< it ran to its end, but did not reach what it is for
  std::exception_ptr failure;  ///< to throw once the result has been shown

  /// A result is worth showing even if one of its files cannot be written.
  void attempt(const std::function<void()>& write);
};

/// A result as it is shown.
struct Reply {
  Json json;
  std::string text;
  Outcome outcome;
  std::vector<std::string> caveats;   ///< which come before the text
  std::vector<std::string> warnings;  ///< which come after it

  /// With the context's notes and warnings. Nobody then sees the text, so this tells the context
  /// the caveats and the warnings.
  [[nodiscard]] Json as_json(Context& context) const;
  [[nodiscard]] std::string as_text() const;
};

enum class Takes : std::uint8_t { nothing, one, at_most_one, any_number, any_number_or_none };

/// What a flag that takes `any_number_or_none` gets when it stands alone.
inline constexpr const char* no_value = "all";

/// A field of a request. On the command line it is a flag if its name begins with `--`, and
/// otherwise positional. One with no help is for Python alone.
struct Parameter {
  std::string name;
  std::string help;
  std::string value_name;  ///< for a flag's help
  Takes takes = Takes::at_most_one;
  std::function<void(const std::string&)> read;  ///< one value; throws InputError with the cause
  std::optional<std::int64_t> usual;             ///< if it is a number, and has a default
  std::vector<Setting>* keys = nullptr;          ///< where config keys go that are given as such

  /// An InputError begins with what the caller calls the parameter.
  void set(std::span<const std::string> values, std::string_view called) const;

  [[nodiscard]] Parameter taking(Takes count) && {
    takes = count;
    return std::move(*this);
  }
};

/// The field's type says how many values it takes, and its present value is the default.
template <class Field, class Parse = std::identity>
Parameter parameter(const char* name, Field& field, std::string help, const Parse& parse = {},
                    const char* value_name = "N") {
  Parameter made{.name = name, .help = std::move(help), .value_name = value_name};
  if constexpr (std::same_as<Field, bool>) {
    made.takes = Takes::nothing;
    made.read = [&field](const std::string& /*text*/) { field = true; };
  } else if constexpr (Vector<Field>) {
    made.takes = Takes::any_number;
    made.read = [&field, parse](const std::string& text) { field.emplace_back(parse(text)); };
  } else {
    made.read = [&field, parse](const std::string& text) { field = parse(text); };
    if constexpr (std::integral<Field>) {
      made.usual = field;
    } else if constexpr (requires { field.empty(); }) {
      made.takes = field.empty() ? Takes::one : Takes::at_most_one;
    }
  }
  return made;
}

inline constexpr std::identity as_given;

inline auto whole(std::int64_t low, std::int64_t high = largest_whole_number) {
  return [=](std::string_view text) { return parse_whole_number(text, low, high); };
}

/// Reads the name of a file that can be written. Besides its own `endings` it may have any that
/// promises no other format.
std::function<fs::path(const fs::path&)> output_file(std::vector<std::string> endings);

/// Throws InputError for a game that is over.
Game parse_open_position(std::string_view text);

Parameter seed_parameter(std::uint64_t& seed);
Parameter threads_parameter(int& threads);
Parameter start_parameter(Game& start);
Parameter memory_parameter(int& megabytes, const char* help = "Megabytes for the solver's table");

inline std::size_t megabytes(int count) { return static_cast<std::size_t>(count) << 20U; }

/// The boards that a command can be asked about.
enum class BoardScope : std::uint8_t { any, standard, none };

struct Command {
  std::string name;
  std::string help;
  std::vector<std::string> examples;  ///< what follows `c4lab`
  std::vector<Parameter> parameters;  ///< of a request that `run` owns, so it runs only once
  std::function<Reply(Context&)> run;
  BoardScope boards = BoardScope::any;

  /// Runs it. A damaged JSON file is bad input, like any other.
  [[nodiscard]] Reply reply(Context& context) const;
};

/// In the order of the help. Each has a new request.
std::vector<Command> library_commands();

/// Work that a caller who does not own the process can interrupt. The others have a Watcher.
Workers command_workers(int threads, const Context& context);

}  // namespace c4
