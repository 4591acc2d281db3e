#include "genetic/family.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "train/trainer.hpp"

namespace c4 {

Family::Family(std::vector<Lineage> founders) : members_(std::move(founders)) {
  for (Lineage& founder : members_) {
    founder.id = next_id_++;
    ancestry_.add(founder);
  }
}

void Family::end_generation(const Cull& cull, const std::function<void(Lineage&)>& vary) {
  ++generations_;
  remember(cull);
  const std::vector<Lineage> elders = members_;
  for (const Replacement& replacement : cull.replacements) {
    const Lineage& parent = elders[replacement.parent];
    Lineage& child = members_[replacement.removed] = parent;
    child.id = next_id_++;
    child.parent = parent.id;
    child.born = generations_;
    child.games = cull.games;
    ++child.depth;
    vary(child);
    ancestry_.add(child);
  }
  std::vector<std::uint64_t> ids = mapped(members_, &Lineage::id);
  // A tournament can cull the winner.
  ids.push_back(winner_.emplace(elders[cull.ranking.members.front()].id));
  ancestry_.keep_lines_of(ids);
}

void Family::remember(const Cull& cull) {
  constexpr std::size_t most = 12;
  latest_ = {.number = generations_,
             .culled = static_cast<int>(cull.replacements.size()),
             .diverged = cull.ranking.diverged};
  Json recent{{"generation", latest_.number}, {"culled", latest_.culled}};
  for (const int member : cull.ranking.members) {
    latest_.ranking.push_back(
        {.lineage = members_[member],
         .wins = cull.wins[member],
         .is_culled = contains(cull.replacements, member, &Replacement::removed)});
    recent["ranking"].push_back(record(latest_.ranking.back()));
  }
  recent_generations_.push_back(std::move(recent));
  if (recent_generations_.size() > most) {
    recent_generations_.erase(0);
  }
  diverged_members_ += latest_.diverged;
}

Json Family::metrics(const Population& population) const {
  const auto size = static_cast<int>(members_.size());
  return joined(record(latest_), {{"diversity", population.diversity(size)},
                                  {"play_diversity", population.diversity_of_play(0, size)}});
}

Json Family::file_contents() const {
  if (generations_ == 0) {
    return {};
  }
  return {{"generations", recent_generations_},
          {"members", mapped(members_, &Lineage::id)},
          {"ancestry", winner_ ? ancestry_.line_of(*winner_) : Json::array()}};
}

std::string Family::warning() const {
  return diverged_members_ == 0 ? ""
                                : fmt::format("culled {} whose weights were huge or not finite.",
                                              counted(diverged_members_, "member"));
}

Json Family::save() const {
  Json saved{
      {"generations", generations_},           {"next_id", next_id_},
      {"diverged_members", diverged_members_}, {"recent_generations", recent_generations_},
      {"ancestry", ancestry_.save()},          {"winner", winner_ ? Json(*winner_) : Json()}};
  for (const Lineage& member : members_) {
    saved["lineages"].push_back({member.id, member.parent ? Json(*member.parent) : Json(),
                                 member.born, member.traits.rate, member.traits.momentum});
  }
  return saved;
}

void Family::load(const Json& saved) {
  generations_ = saved.at("generations");
  next_id_ = saved.at("next_id");
  diverged_members_ = saved.at("diverged_members");
  recent_generations_ = saved.at("recent_generations");
  require_fit(recent_generations_.is_array(), "its family tree");
  require_fit(saved.at("lineages").size() == members_.size(), "its population");
  ancestry_.load(saved.at("ancestry"));
  std::ranges::transform(saved.at("lineages"), members_.begin(), [&](const Json& row) {
    const Lineage* member = ancestry_.find(row.at(0));
    require_fit(member != nullptr && member->id < next_id_, "its population");
    return *member;  // NOLINT(clang-analyzer-core.NonNullParamChecker): require_fit has thrown
  });
  const Json& winner = saved.at("winner");
  winner_ = winner.is_null() ? std::nullopt : std::optional(winner.get<std::uint64_t>());
  require_fit(!winner_ || ancestry_.find(*winner_) != nullptr, "its ancestry");
}

std::vector<std::uint64_t> Family::ids_in(const Json& saved) {
  return mapped(saved.at("lineages"),
                [](const Json& row) { return row.at(0).get<std::uint64_t>(); });
}

Ranking rank_members(const Population& population, std::span<const std::uint64_t> points, Rng ties,
                     const char* remedy) {
  std::vector<int> members = rank_by_wins(points, ties);
  const auto diverged = std::ranges::stable_partition(
      members, [&](int member) { return population.is_sound(member); });
  if (diverged.size() == members.size()) {
    throw Diverged("every member's", remedy);
  }
  return {.members = members, .diverged = static_cast<int>(diverged.size())};
}

}  // namespace c4
