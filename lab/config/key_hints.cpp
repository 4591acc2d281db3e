#include "lab/config/key_hints.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <sstream>

#include "base/text.hpp"
#include "lab/config/options.hpp"

namespace c4 {
namespace {

std::vector<std::string> other_names(const std::string& key) {
  static const std::map<std::string, std::vector<std::string>> names{
      {"seed", {"random_seed", "random_state"}},
      {"seeds", {"runs", "repeats", "trials", "num_seeds"}},
      {"threads", {"workers", "num_workers", "num_threads", "cores", "cpus", "n_jobs"}},
      {"device", {"gpu", "cuda", "accelerator"}},
      {"budget.time", {"duration", "time_limit", "max_time", "timeout"}},
      {"budget.games", {"epochs", "episodes", "steps", "iterations", "generations", "num_games"}},
      {"checkpoint.every", {"save_every", "save_interval", "checkpoint_interval"}},
      {"compare.every", {"eval_every", "eval_interval"}},
      {"compare.games", {"eval_games"}},
      {"compare.against", {"opponent", "opponents"}},
      {"network.kind", {"model", "architecture", "network_type"}},
      {"network.hidden", {"layers", "hidden_layers", "hidden_size", "num_layers", "neurons"}},
      {"network.channels", {"filters"}},
      {"learner.kind", {"algorithm", "method", "learner_type"}},
      {"learner.rate", {"learning_rate", "lr", "step_size"}},
      {"learner.explore", {"exploration", "epsilon", "exploration_rate", "epsilon_greedy"}},
      {"learner.moves", {"temperature"}},
      {"learner.decay.to", {"lr_decay", "learning_rate_decay", "scheduler"}},
      {"learner.adam.beta1", {"momentum"}},
      {"learner.replay.positions", {"buffer_size", "replay_buffer"}},
      {"series.games", {"batch_size"}},
      {"genetic.population", {"population_size", "pop_size"}},
      {"genetic.tournament", {"tournament_size"}},
      {"genetic.elite", {"elitism"}},
      {"genetic.mutation.sigma", {"mutation_std", "mutation_strength"}}};
  return names.contains(key) ? names.at(key) : std::vector<std::string>();
}

/// The name with no section left out, then one, and so on. Separators do not count.
std::vector<std::string> endings_of(const std::string& name) {
  std::vector<std::string> endings;
  std::istringstream sections(lower_case(name));
  for (std::string section; std::getline(sections, section, '.');) {
    std::erase_if(section, [](char letter) { return letter == '_' || letter == '-'; });
    endings.emplace_back();
    for (std::string& ending : endings) {
      ending += section;
    }
  }
  return endings;
}

std::size_t distance_to(const std::string& key, const std::vector<std::string>& typed) {
  constexpr std::size_t per_letter = 4;
  constexpr std::size_t per_wrong_section = 5;
  std::vector<std::pair<std::string, std::size_t>> spellings;
  for (const std::string& ending : endings_of(key)) {
    spellings.emplace_back(ending, spellings.empty() ? 0 : 1);
  }
  for (const std::string& name : other_names(key)) {
    spellings.emplace_back(endings_of(name).front(), 0);
  }
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (std::size_t dropped = 0; dropped < typed.size(); ++dropped) {
    for (const auto& [spelling, cost] : spellings) {
      least = std::min(least, (per_letter * edit_distance(typed[dropped], spelling)) +
                                  (per_wrong_section * dropped) + cost);
    }
  }
  return least;
}

}  // namespace

std::string nearest_key(const std::string& unknown) {
  const std::vector<std::string> typed = endings_of(unknown.substr(0, 100));
  // Of keys that are equally near, one in the same section is likelier.
  const std::string section = unknown.substr(0, unknown.find('.')) + '.';
  return std::ranges::min_element(all_options(), {},
                                  [&](const Option& option) {
                                    return std::pair(distance_to(option.key, typed),
                                                     !option.key.starts_with(section));
                                  })
      ->key;
}

}  // namespace c4
