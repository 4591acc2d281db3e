#include "nn/eigen/backend.hpp"
#include "nn/eigen/layers.hpp"
#include "nn/eigen/registers.hpp"

namespace c4::eigen {
namespace {

/// The inputs that are 1 in a position.
class ActiveInputs {
 public:
  ActiveInputs(const Board& board, Encoding encoding) {
    for_each_active_input(board, encoding, [&](int input) { indices_[count_++] = input; });
  }

  [[nodiscard]] std::span<const int> indices() const { return {indices_.data(), count_}; }

 private:
  std::array<int, input_count(Encoding::threats)> indices_;
  std::size_t count_ = 0;
};

}  // namespace

void sum_active_inputs(Encoding encoding, const LayerArrays& layer, std::span<const Board> boards,
                       float floor, Batch& out) {
  const Index rows = out.rows();
  const float* const weights = layer.weight.data();
  const float* const bias = layer.bias.data();
  std::uint64_t terms = 0;
  for (Index i = 0; i < out.cols(); ++i) {
    const ActiveInputs active(boards[i], encoding);
    terms += active.indices().size();
    float* const column = out.col(i).data();
    const Index done = for_each_strip<tallest_strip>(rows, [&]<int Height>(Index row) {
      Strip<Height> sums(bias + row);
      for (const int input : active.indices()) {
        sums.add(weights + (input * rows) + row);
      }
      sums.raise_to(floor);
      sums.store(column + row);
    });
    for (Index row = done; row < rows; ++row) {
      float sum = bias[row];
      for (const int input : active.indices()) {
        sum += weights[(input * rows) + row];
      }
      column[row] = std::max(sum, floor);
    }
  }
  multiply_adds_on_this_thread() += terms * rows;
}

void add_input_gradient(Encoding encoding, std::span<const Board> boards, const Batch& errors,
                        Eigen::MatrixXf& gradient) {
  const Index rows = gradient.rows();
  float* const first = gradient.data();
  std::uint64_t terms = 0;
  for (Index i = 0; i < errors.cols(); ++i) {
    const ActiveInputs active(boards[i], encoding);
    terms += active.indices().size();
    const float* const error = errors.col(i).data();
    const Index done = for_each_strip<tallest_strip>(rows, [&]<int Height>(Index row) {
      const Strip<Height> added(error + row);
      for (const int input : active.indices()) {
        Strip<Height> sums = added;
        sums.add(first + (input * rows) + row);
        sums.store(first + (input * rows) + row);
      }
    });
    for (Index row = done; row < rows; ++row) {
      for (const int input : active.indices()) {
        first[(input * rows) + row] += error[row];
      }
    }
  }
  multiply_adds_on_this_thread() += terms * rows;
}

}  // namespace c4::eigen
