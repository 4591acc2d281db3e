#include "nn/eigen/weights.hpp"

#include <atomic>
#include <numeric>
#include <set>
#include <utility>

#include "nn/eigen/operations.hpp"
#include "nn/flush_denormals.hpp"

namespace c4::eigen {
namespace {

constexpr Index floats_in_a_cache_line = 16;

/// Calls `visit(place in the array, place in its tensor)` for each number.
void for_each_place(const Array& array, auto visit) {
  const int height = static_cast<int>(array.rows.size());
  const bool is_in_order =
      std::ranges::is_sorted(array.rows) && array.rows.back() - array.rows.front() == height - 1;
  for (Index start = 0; const int column : array.columns) {
    const Index first = column + array.rows.front();
    for (int i = 0; is_in_order && i < height; ++i) {
      visit(start + i, first + i);
    }
    for (int i = 0; !is_in_order && i < height; ++i) {
      visit(start + i, column + array.rows[i]);
    }
    start += height;
  }
}

}  // namespace

Layout::Layout(Program program) : program_(std::move(program)), starts_(program_.arrays.size()) {
  const auto lay_out = [&](auto belongs) {
    for (std::size_t i = 0; i < starts_.size(); ++i) {
      if (const Array& array = program_.arrays[i];
          belongs(array.is_learned(), i == 0 && program_.patterns)) {
        starts_[i] = size_;
        size_ += (array.size() + floats_in_a_cache_line - 1) & -floats_in_a_cache_line;
      }
    }
    return size_;
  };
  tables_start_ = lay_out([](bool is_learned, bool is_table) { return is_learned && !is_table; });
  learned_size_ = lay_out([](bool is_learned, bool is_table) { return is_learned && is_table; });
  lay_out([](bool is_learned, bool /*is_table*/) { return !is_learned; });
}

void Layout::read(const Tensors& tensors, Eigen::VectorXf& numbers) const {
  for (std::size_t i = 0; i < starts_.size(); ++i) {
    if (const Array& array = program_.arrays[i]; starts_[i] < numbers.size()) {
      const auto& all = array.tensor.empty() ? array.constants : tensors.at(array.tensor).values;
      for_each_place(array, [to = &numbers[starts_[i]], from = all.data()](Index own, Index place) {
        to[own] = from[place];
      });
    }
  }
}

Tensors Layout::tensors(const Eigen::VectorXf& numbers) const {
  Tensors tensors;
  for (const auto& [name, shape] : program_.shapes) {
    const auto count = std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
    tensors[name] = {.shape = shape, .values = std::vector<float>(count)};
  }
  for (std::size_t i = 0; i < starts_.size(); ++i) {
    if (const Array& array = program_.arrays[i];
        starts_[i] < numbers.size() && !array.tensor.empty()) {
      for_each_place(
          array, [to = tensors.at(array.tensor).values.data(), from = numbers.data() + starts_[i]](
                     Index own, Index place) { to[place] = from[own]; });
    }
  }
  return tensors;
}

Weights::Weights(std::shared_ptr<const Layout> layout, const Tensors& tensors, Precision precision)
    : layout_(std::move(layout)),
      precision_(precision),
      numbers_(Eigen::VectorXf::Zero(layout_->size())),
      prepared_(program().arrays.size()) {
  std::set<std::pair<int, const Operation*>> seen;
  for (const Route* route : {&program().playing, &program().learning}) {
    for (const Step& step : route->steps) {
      // The last input but one is the weight.
      if (step.operation->prepare != nullptr &&
          seen.emplace(step.inputs.end()[-2].index, step.operation).second) {
        preparers_.push_back(&step);
      }
    }
  }
  load(tensors);
}

Eigen::Map<Eigen::MatrixXf> Weights::array(Source source) {
  const auto seen = std::as_const(*this).array(source);
  return {&numbers_[layout_->start(source.index)], seen.rows(), seen.cols()};
}

void Weights::load(const Tensors& tensors) {
  layout_->read(tensors, numbers_);
  for (std::size_t i = 0, count = begin_to_prepare(); i < count; ++i) {
    prepare(i);
  }
}

std::size_t Weights::begin_to_prepare() {
  static std::atomic<std::uint64_t> versions = 0;
  version_ = ++versions;
  return preparers_.size();
}

void Weights::prepare(std::size_t i) {
  const FlushDenormals flush;
  preparers_[i]->operation->prepare(*preparers_[i], *this);
}

}  // namespace c4::eigen
