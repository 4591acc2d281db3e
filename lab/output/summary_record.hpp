#pragma once

#include "lab/experiment/runner.hpp"

namespace c4 {

void fields(RecordWriter& io, const Is<Judged> auto& judged) {
  io.derived("share", judged.share);
  io.derived("seeds", judged.seeds);
  io.derived("verdict", judged.verdict);
  io.maybe_among("elo", judged.elo);
}

void fields(RecordWriter& io, const Is<SeedMatch> auto& match) {
  io.derived("seed", match.seed);
  io.derived("elo", match.elo);
  fields(io, match.tally);
}

void fields(RecordWriter& io, const Is<Comparison> auto& comparison) {
  io.derived("a", comparison.pair.a);
  io.derived("b", comparison.pair.b);
  fields(io, static_cast<const Judged&>(comparison));
  io.derived("by_seed", comparison.by_seed);
  io.derived("curve", comparison.curve);
}

/// The contents of summary.json.
Json record(const Summary& summary, int first_column = 1);

/// Each line that a run's jobs and seeds have logged, with its `arm` and a study's `seed`.
Json metric_rows(const fs::path& folder, int first_column);

/// What a run writes its summaries and its report with.
Renderers renderers();

}  // namespace c4
