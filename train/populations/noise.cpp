#include "train/populations/noise.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "engine/normal.hpp"

namespace c4 {

std::span<const float> noise_table(std::size_t weights) {
  static std::mutex mutex;
  static std::map<std::size_t, std::vector<float>> tables;
  const std::scoped_lock lock(mutex);
  std::vector<float>& table = tables[weights];
  if (table.empty()) {
    Rng rng = Rng().stream("noise");
    table.resize(noise_offsets + weights);
    std::ranges::generate(table, [&] { return static_cast<float>(standard_normal(rng)); });
  }
  return table;
}

void add_noise(Tensors& weights, std::span<const float> sizes, NoisyCopy copy) {
  std::span<const float> noise = noise_table(weight_count(weights)).subspan(copy.offset);
  auto size = sizes.begin();
  for (auto& [name, tensor] : weights) {
    if (!is_buffer(name)) {
      std::vector<float>& values = tensor.values;
      std::ranges::transform(values, noise, values.begin(),
                             [factor = copy.sign * *size++](float weight, float draw) {
                               return weight + (factor * draw);
                             });
      noise = noise.subspan(values.size());
    }
  }
}

}  // namespace c4
