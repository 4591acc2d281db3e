#pragma once

#include "lab/commands/command.hpp"
#include "lab/output/console.hpp"

namespace c4::cli {

/// The command line as a caller: results on standard output, events on standard error, and signals
/// as the way to stop. A process has one.
class Terminal final : public Console {
 public:
  explicit Terminal(bool wants_json);
  ~Terminal() override;

  /// Prints the result, and returns the exit status or throws its failure.
  int finish(const Reply& reply);

  void handle(const Event& event) override;
  void expect_stop(bool saves) override;
  bool trusts(const std::string& player) override;
  /// Without JSON, a batch ends wherever standard input pauses, so that another program can wait
  /// for each answer.
  void read_positions(bool must_be_playing,
                      const std::function<void(std::span<const Game>)>& take) override;
  [[nodiscard]] std::string call(std::string_view command, const fs::path& path) const override;

  const bool as_json;

 protected:
  void write(std::string_view text) override;
  [[nodiscard]] std::size_t width() const override;

 private:
  void print_part(const Reply& answer);

  bool has_open_list_ = false;  // of positions, in the JSON on standard output
};

/// Prints what the work throws, and then returns the exit status for that.
int reporting_errors(const std::function<int()>& work);

}  // namespace c4::cli
