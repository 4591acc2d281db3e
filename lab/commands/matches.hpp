#pragma once

#include "arena/players/player_spec.hpp"
#include "lab/commands/measures.hpp"

namespace c4 {

/// The players that a command measures.
struct Field {
  Field(const std::vector<std::string>& given, Context& context);

  /// Adds caveats for models that have collapsed, or that differ in looking ahead.
  void examine(Workers& workers);

  /// With the players' faults so far. Throws instead if one has crashed, and never made a move.
  [[nodiscard]] Measured measured() const;

  /// Throws unless the player has made a legal move, or was not asked for any.
  void require_a_move(std::size_t player) const;

  std::vector<std::string> names;
  std::vector<PlayerSpec> specs;
  std::vector<std::unique_ptr<Player>> players;
  std::vector<std::string> caveats;
};

/// With the caveats and the faults.
Reply measured_reply(const Measured& result, Json json, std::string text);

/// Adds those that `compare` and `tournament` share.
std::vector<Parameter> with_match_parameters(MatchRequest& request, std::vector<Parameter> own);

/// The pairs of a match that have ended, to hand over if it is stopped.
class MatchSoFar {
 public:
  void add(std::span<const SeatedGame> pairs) { batches_[pairs.data()] = pairs; }

  /// In the match's order.
  [[nodiscard]] std::vector<SeatedGame> games() const;

  /// It has no games until a pair has ended.
  [[nodiscard]] MatchResult result(const MatchSettings& settings) const;

 private:
  std::map<const SeatedGame*, std::span<const SeatedGame>> batches_;
};

}  // namespace c4
