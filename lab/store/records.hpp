#pragma once

#include "arena/players/effort.hpp"
#include "arena/ratings/scale.hpp"
#include "base/record.hpp"
#include "base/words.hpp"
#include "lab/store/results.hpp"

/// Results as the JSON that scripts read. A key, once released, keeps its name and meaning.
namespace c4 {

void fields(auto& io, Is<Tally> auto& tally) {
  io.derived("games", tally.games());
  io.required("wins", tally.wins);
  io.required("draws", tally.draws);
  io.required("losses", tally.losses);
}

void fields(auto& io, Is<Elo> auto& elo) {
  io.required("elo", elo.estimate);
  io.bound("elo_low", elo.low, -HUGE_VAL);
  io.bound("elo_high", elo.high, HUGE_VAL);
}

void fields(auto& io, Is<EarlierMatch> auto& match) {
  io.required("after_games", match.after_games);
  fields(io, match.tally);
}

void fields(auto& io, Is<Rating> auto& rating) {
  io.required("rating", rating.estimate);
  io.required("rating_low", rating.low);
  io.required("rating_high", rating.high);
  io.derived("rating_text", rating_in_words(rating));
}

void fields(auto& io, Is<MatchResult> auto& match) {
  fields(io, match.all);
  fields(io, match.elo);
  io.derived("score", match.all.score());
  io.required("distinct_games", match.distinct_games);
  io.required("distinct_pairs", match.distinct_pairs);
  io.required("opening_plies", match.opening_plies);
  io.required("pairs", match.pairs);
  io.required("as_first", match.as_first);
  io.maybe("forfeited", match.forfeited);
}

void fields(RecordWriter& io, const Is<Faults> auto& faults) {
  io.derived("hangs", faults.hangs);
  io.derived("crashes", faults.crashes);
  io.derived("illegal_moves", faults.illegal_moves);
  io.derived("example", faults.example);
}

void fields(auto& io, Is<MistakeRate> auto& rate) {
  io.required("rate", rate.rate);
  io.required("low", rate.low);
  io.required("high", rate.high);
  io.required("random", rate.random);
}

void fields(auto& io, Is<Mistakes> auto& mistakes) {
  io.required("positions", mistakes.positions);
  io.required("mistakes", mistakes.made);
  io.required("possible", mistakes.possible);
  if (mistakes.made > mistakes.possible || mistakes.possible > mistakes.positions) {
    throw Json::out_of_range::create(406, "it has more mistakes than positions", nullptr);
  }
  auto of_all = mistakes.of_all();  // NOLINT(misc-const-correctness): a reader sets it

  io.required("of_all", of_all);
  io.derived("where_possible", mistakes.where_possible());
  if constexpr (Is<std::remove_reference_t<decltype(io)>, RecordReader>) {
    mistakes.expected_of_random = of_all ? of_all->random * mistakes.positions : 0;
  }
}

void fields(auto& io, Is<decltype(Grade::stages)> auto& stages) {
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    io.required(stage_names.words.at(stage), stages.at(stage));
  }
}

void fields(auto& io, Is<Grade> auto& grade) {
  Mistakes total = grade.total();
  fields(io, total);
  io.required("stages", grade.stages);
}

/// The means for one move.
void fields(RecordWriter& io, const Is<Effort> auto& effort) {
  const auto moves = static_cast<double>(effort.moves);
  io.derived("expansions", static_cast<double>(effort.expansions) / moves);
  io.derived("evaluations", static_cast<double>(effort.evaluations) / moves);
  io.derived("milliseconds", 1000 * effort.seconds / moves);
}

void fields(auto& io, Is<Habits> auto& habits) {
  io.required("takes", habits.takes);
  io.required("blocks", habits.blocks);
  io.required("column_use", habits.column_use);
  io.derived("top_column", habits.top_column() + io.first_column);
  io.derived("top_column_share", habits.top_column_share());
  io.derived("collapsed", habits.is_collapsed());
  io.maybe("looks_ahead", habits.looks_ahead);
}

void fields(auto& io, Is<Spent> auto& spent) {
  io.required("steps", spent.steps);
  io.required("games", spent.games);
  io.required("moves", spent.moves);
  io.maybe("evaluations", spent.evaluations);
  io.required("train_seconds", spent.train_seconds);
  io.required("cpu_seconds", spent.cpu_seconds);
}

void fields(auto& io, Is<ArmSpent> auto& arm) { fields(io, arm.spent); }

/// The key is the noun's plural.
inline void cycle_field(RecordWriter& io, const std::optional<Cycles>& cycles) {
  if (cycles) {
    io.derived(plural(cycles->noun), cycles->count);
  }
}

inline void cycle_field(RecordReader& io, std::optional<Cycles>& cycles) {
  for (const std::string_view noun : cycle_nouns()) {
    if (io.json.contains(plural(noun))) {
      cycles = {noun, io.json[plural(noun)]};
    }
  }
}

void fields(auto& io, Is<NamedMatch> auto& match) {
  io.required("a", match.pair.a);
  io.required("b", match.pair.b);
  fields(io, match.result);
  io.by_name("arms", match.arms);
  io.maybe("b_looks_ahead", match.b_looks_ahead);
}

void fields(auto& io, Is<ArmDiagnosis> auto& arm) {
  io.maybe_among("rating", arm.rating);
  io.maybe("rating_scale", arm.scale);
  io.derived("beats_random", arm.against_random.win_share());
  io.required("against_random", arm.against_random);
  fields(io, arm.habits);
  io.required("grade", arm.grade);
  io.maybe("loss_as_first", arm.loss_as_first);
  io.maybe("loss_as_second", arm.loss_as_second);
  io.required("against_earlier_self", arm.against_earlier_self);
  io.maybe("against_first_champion", arm.against_first_champion);
  cycle_field(io, arm.cycles);
  io.maybe("against", arm.against);
  io.maybe("against_earlier_champions", arm.against_earlier_champions);
}

void fields(auto& io, Is<DiagnosisRow> auto& row) {
  fields(io, row.spent);
  fields(io, row.diagnosis);
}

void fields(auto& io, Is<Moment> auto& moment) {
  io.required("games", moment.games);
  io.required("share_used", moment.share_used);
}

void fields(auto& io, Is<NotedChange> auto& change) {
  io.required("key", change.key);
  io.required("from", change.from);
  io.required("to", change.to);
  io.by_name("arms", change.arms);
}

void state_fields(auto& io, auto& state) {
  std::string status(run_status_names.of(state.status));
  io.required("status", status);
  if constexpr (Is<std::remove_reference_t<decltype(io)>, RecordReader>) {
    state.status = parse_word(run_status_names, status);
  }
  io.maybe("error", state.error);
}

void fields(auto& io, Is<RunState> auto& state) { state_fields(io, state); }

void fields(auto& io, Is<ArmSummary> auto& arm) {
  state_fields(io, arm);
  io.required("id", arm.id);
  io.required("checkpoint", arm.checkpoint);
  io.required("warnings", arm.warnings);
  io.required("changes", arm.changes);
  fields(io, arm.spent);
  io.required("trainer", arm.trainer);
  io.maybe("learner", arm.learner);
  io.maybe("device", arm.device);
  io.maybe("backend", arm.backend);
  io.maybe("precision", arm.precision);
  io.required("model", arm.model);
  cycle_field(io, arm.cycles);
  io.maybe("share_used", arm.share_used);
  io.maybe("diagnosis", arm.diagnosis);
  io.maybe("diagnosed_after", arm.diagnosed_after);
}

void fields(auto& io, Is<LiveProgress> auto& progress) {
  io.maybe("seconds_left", progress.seconds_left);
  io.maybe("spent", progress.spent);
}

}  // namespace c4
