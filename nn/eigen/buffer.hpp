#pragma once

#include <Eigen/Core>

namespace c4::eigen {

/// One column for each position of a batch.
using Batch = Eigen::Map<Eigen::MatrixXf>;

/// Room for a batch that only ever grows, so that the training loop does not allocate.
class Buffer {
 public:
  /// So many numbers past its end may be read and written too.
  static constexpr Eigen::Index slack = 16;

  Batch reshape(Eigen::Index rows, Eigen::Index columns) {
    if (storage_.size() < (rows * columns) + slack) {
      storage_.setZero((rows * columns) + slack);
    }
    return {storage_.data(), rows, columns};
  }

 private:
  Eigen::VectorXf storage_;
};

/// The same numbers in columns of another height.
inline Batch in_columns_of(Eigen::Index rows, Batch batch) {
  return {batch.data(), rows, rows == batch.rows() ? batch.cols() : batch.size() / rows};
}

}  // namespace c4::eigen
