#pragma once

#include <memory>
#include <span>

#include "nn/model_file.hpp"

namespace c4 {

/// Changes a pattern network's mind about single positions, and about others as little as it can.
/// It edits only rows of the tables, and rare rows most.
class TableEditor {
 public:
  /// The model must have a pattern layer, a value head and no policy head.
  explicit TableEditor(const Model& model);
  ~TableEditor();
  TableEditor(const TableEditor&) = delete;
  TableEditor& operator=(const TableEditor&) = delete;

  /// Values before their tanh. Several threads may ask at once.
  void logits(std::span<const Board> boards, std::span<float> results) const;

  /// Says which positions to disturb least. It must come before any edit.
  void spare(std::span<const Board> usual);

  /// Lowers one logit and raises the other, so that their gap moves by about `amount`.
  void separate(const Board& lower, const Board& higher, float amount);

  [[nodiscard]] Tensors weights() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace c4
