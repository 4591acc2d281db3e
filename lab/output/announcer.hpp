#pragma once

#include <deque>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "base/files.hpp"
#include "lab/config/changes.hpp"
#include "lab/config/config.hpp"
#include "lab/context.hpp"
#include "lab/run/comparison.hpp"

namespace c4 {

// What a run can tell about its future from its speed so far.

/// An arm's training time from here to the end of its budget. Empty while that depends on a speed
/// not yet measured.
std::optional<double> seconds_left(const Budget& budget, const Spent& spent);

/// The same for arms of which `lanes` train at once.
std::optional<double> seconds_left(const Budget& budget, std::span<const Spent> arms, int lanes);

/// A warning, if the arm's budget will end before its trainer's first cycle does.
std::optional<std::string> short_budget_warning(const ArmPlan& arm, const Spent& spent);

/// Tells the user how a run is going.
class Announcer {
 public:
  Announcer(const Plan& plan, const std::deque<Arm>& arms, int lanes, Context& context)
      : plan_(plan), arms_(arms), lanes_(lanes), context_(context) {}

  void start(const fs::path& folder, int threads_on_offer, std::span<const Change> changes,
             bool is_in_a_study);

  /// Says what had to wait for the arms' speeds to be known.
  void forecast();

  /// Each arm's first, since the later ones only count on.
  void warnings();

  void progress();
  void comparing(std::size_t games_and_positions);
  void comparison(const Summary& summary);

  [[nodiscard]] std::optional<double> time_left() const;
  [[nodiscard]] double share_done() const;

 private:
  void say_when_it_ends();

  const Plan& plan_;
  const std::deque<Arm>& arms_;
  int lanes_;
  Context& context_;
  std::set<std::string> warned_;
  bool end_is_said_ = false;
};

}  // namespace c4
