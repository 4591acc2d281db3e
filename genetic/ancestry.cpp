#include "genetic/ancestry.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/numbers.hpp"
#include "train/saved_state.hpp"

namespace c4 {
namespace {

Json ancestor_record(const Lineage& lineage) {
  return joined(record(lineage), {{"depth", lineage.depth}, {"games", lineage.games}});
}

std::optional<std::uint64_t> optional_id(const Json& id) {
  return id.is_null() ? std::nullopt : std::optional(id.get<std::uint64_t>());
}

}  // namespace

void Ancestry::add(const Lineage& member) {
  const bool is_known = member.parent && kept_.contains(*member.parent);
  kept_[member.id] = {.lineage = member, .forebear = is_known ? member.parent : std::nullopt};
}

void Ancestry::keep_lines_of(std::span<const std::uint64_t> ids) {
  std::uint64_t deepest = 0;
  for (const std::uint64_t id : ids) {
    deepest = std::max(deepest, kept_.at(id).lineage.depth);
  }
  const std::uint64_t stride = std::bit_ceil(1 + (deepest / (most_in_a_line - 1)));
  std::map<std::uint64_t, Ancestor> still_kept;
  for (const std::uint64_t last : ids) {
    for (std::optional id = last; id && !still_kept.contains(*id);) {
      auto& [lineage, forebear] = still_kept[*id] = kept_.at(*id);
      while (forebear && kept_.at(*forebear).lineage.depth % stride != 0) {
        forebear = kept_.at(*forebear).forebear;
      }
      id = forebear;
    }
  }
  kept_ = std::move(still_kept);
}

const Lineage* Ancestry::find(std::uint64_t id) const {
  const auto found = kept_.find(id);
  return found == kept_.end() ? nullptr : &found->second.lineage;
}

Json Ancestry::line_of(std::uint64_t id) const {
  Json line = Json::array();
  for (std::optional next = id; next; next = kept_.at(*next).forebear) {
    line.insert(line.begin(), ancestor_record(kept_.at(*next).lineage));
  }
  return line;
}

Json Ancestry::save() const {
  return mapped(kept_, [](const auto& entry) {
    const auto& [lineage, forebear] = entry.second;
    return joined(ancestor_record(lineage), {{"forebear", forebear ? Json(*forebear) : Json()}});
  });
}

void Ancestry::load(const Json& saved) {
  kept_.clear();
  for (const Json& row : saved) {
    const Ancestor ancestor{.lineage = {.id = row.at("id"),
                                        .parent = optional_id(row.at("parent")),
                                        .born = row.at("born"),
                                        .traits = {.rate = row.at("rate_factor"),
                                                   .momentum = row.at("momentum_factor")},
                                        .values = row.value("values", LearnerValues()),
                                        .depth = row.at("depth"),
                                        .games = row.at("games")},
                            .forebear = optional_id(row.at("forebear"))};
    // Elders come first, so no line can loop.
    require_fit((!ancestor.forebear || kept_.contains(*ancestor.forebear)) &&
                    ancestor.lineage.depth <= ancestor.lineage.born &&
                    std::cmp_less(ancestor.lineage.born, largest_whole_number) &&
                    kept_.emplace(ancestor.lineage.id, ancestor).second,
                "its ancestry");
  }
}

}  // namespace c4
