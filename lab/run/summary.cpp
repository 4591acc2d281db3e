#include "lab/run/summary.hpp"

namespace c4 {

bool ArmSummary::looks_ahead() const {
  const LearnerKind* kind = learners().find(learner);
  return kind != nullptr && !kind->heads.policy;
}

ArmSummary ArmSummary::at(const DiagnosisRow& row) const {
  ArmSummary earlier = *this;
  earlier.spent = row.spent;
  earlier.diagnosis = row.diagnosis;
  if (cycles) {
    earlier.cycles->count = row.diagnosis.cycles.value_or(Cycles{}).count;
  }
  return earlier;
}

double Summary::mean_share_used(const Budget& whole) const {
  double mean = 0;
  for (const ArmSummary& arm : arms) {
    mean += std::min(1.0, whole.share_used(arm.spent)) / static_cast<double>(arms.size());
  }
  return mean;
}

}  // namespace c4
