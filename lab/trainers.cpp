#include "lab/config/config.hpp"

namespace c4 {

const Registry<TrainerKind>& trainers() {
  static const Registry<TrainerKind> all{{
      C4_KIND(TrainerKind, normal_trainer),
      C4_KIND(TrainerKind, genetic_trainer),
  }};
  return all;
}

}  // namespace c4
