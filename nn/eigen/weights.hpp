#pragma once

#include <memory>
#include <vector>

#include <Eigen/Core>

#include "nn/device.hpp"
#include "nn/eigen/fixed_point.hpp"
#include "nn/eigen/program.hpp"
#include "nn/tensors.hpp"

namespace c4::eigen {

using Eigen::Index;

/// Where a program's arrays lie in one vector: those that are learned, then the tables, then the
/// rest. Weights, gradients and Adam's moments all have this layout.
class Layout {
 public:
  explicit Layout(Program program);

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] Index start(int array) const { return starts_[array]; }
  [[nodiscard]] Index tables_start() const { return tables_start_; }
  [[nodiscard]] Index learned_size() const { return learned_size_; }
  [[nodiscard]] Index size() const { return size_; }

  /// Both stop at the vector's end. Tensors past it are zeros.
  void read(const Tensors& tensors, Eigen::VectorXf& numbers) const;
  [[nodiscard]] Tensors tensors(const Eigen::VectorXf& numbers) const;

 private:
  Program program_;
  std::vector<Index> starts_;
  Index tables_start_ = 0;
  Index learned_size_ = 0;
  Index size_ = 0;
};

/// An array in the forms that operations compute with. Several may share it.
struct Prepared {
  Eigen::MatrixXf floats;
  Rounded for_products;
  Rounded for_sums;
};

class Weights {
 public:
  Weights(std::shared_ptr<const Layout> layout, const Tensors& tensors,
          Precision precision = Precision::float32);

  /// Fixed weights stay exact, since they may count discs.
  [[nodiscard]] bool rounds(Source source) const {
    return precision_ == Precision::int16 && program().arrays[source.index].is_learned();
  }
  [[nodiscard]] const Layout& layout() const { return *layout_; }
  [[nodiscard]] const Program& program() const { return layout_->program(); }

  /// After a change through any of these, the weights must be prepared again.
  Eigen::VectorXf& numbers() { return numbers_; }
  Eigen::Map<Eigen::MatrixXf> array(Source source);
  Prepared& prepared(Source source) { return prepared_[source.index]; }

  void load(const Tensors& tensors);
  /// Then call prepare(i), on any threads, for each i below what this returns.
  std::size_t begin_to_prepare();
  void prepare(std::size_t i);

  [[nodiscard]] Tensors tensors() const { return layout_->tensors(numbers_); }
  [[nodiscard]] Eigen::Map<const Eigen::MatrixXf> array(Source source) const {
    const Array& own = program().arrays[source.index];
    return {numbers_.data() + layout_->start(source.index), std::ssize(own.rows),
            std::ssize(own.columns)};
  }
  [[nodiscard]] const Prepared& prepared(Source source) const { return prepared_[source.index]; }
  /// No other weights have had it, nor these before they were last prepared.
  [[nodiscard]] std::uint64_t version() const { return version_; }

 private:
  std::shared_ptr<const Layout> layout_;
  Precision precision_;
  Eigen::VectorXf numbers_;
  std::vector<Prepared> prepared_;
  std::vector<const Step*> preparers_;  // one for each weight and operation
  std::uint64_t version_ = 0;
};

}  // namespace c4::eigen
