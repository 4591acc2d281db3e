#pragma once

#include <functional>

#include "genetic/ancestry.hpp"
#include "genetic/operators.hpp"
#include "train/saved_state.hpp"

namespace c4 {

/// Who the members are, whom they descend from, and how the latest generations went.
class Family {
 public:
  /// It numbers them.
  explicit Family(std::vector<Lineage> founders);

  /// Of the member in this place.
  [[nodiscard]] const Lineage& operator[](int member) const { return members_[member]; }
  /// Finished ones.
  [[nodiscard]] std::uint64_t generations() const { return generations_; }
  [[nodiscard]] const GenerationReport& latest() const { return latest_; }

  struct Cull {
    const Ranking& ranking;
    std::span<const std::uint64_t> wins;
    std::span<const Replacement> replacements;
    std::uint64_t games = 0;  ///< played so far
  };
  /// Each child has its parent's traits and values until `vary` changes them.
  void end_generation(const Cull& cull, const std::function<void(Lineage&)>& vary);

  // What a Trainer reports, for the trainer that has this family.
  [[nodiscard]] Json metrics(const Population& population) const;
  [[nodiscard]] Json file_contents() const;
  [[nodiscard]] std::string warning() const;

  [[nodiscard]] Json save() const;
  void load(const Json& saved);
  /// Of the members that were saved, in the order of their places.
  static std::vector<std::uint64_t> ids_in(const Json& saved);

 private:
  void remember(const Cull& cull);

  std::vector<Lineage> members_;
  Ancestry ancestry_;
  std::uint64_t generations_ = 0;
  std::uint64_t next_id_ = 0;
  std::optional<std::uint64_t> winner_;
  GenerationReport latest_;
  Json recent_generations_ = Json::array();
  std::uint64_t diverged_members_ = 0;
};

/// Members by their points, with ties in random order and those that have diverged last. Throws
/// Diverged, with the `remedy`, if all have.
Ranking rank_members(const Population& population, std::span<const std::uint64_t> points, Rng ties,
                     const char* remedy);

}  // namespace c4
