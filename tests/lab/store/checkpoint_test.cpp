#include "lab/store/checkpoints.hpp"
#include "tests/support/runs.hpp"

namespace c4 {
namespace {

TEST(Checkpoint, OneThatDoesNotFitItsRunIsRefusedThoughItsChecksumHolds) {
  const TemporaryFolder runs;
  run_preset("genetic", runs / "run",
             {"learner={kind: alphazero, search.simulations: 2}", "network.hidden=[2]",
              "genetic.population=2", "series.games=2", "budget.games=4", "compare.games=2"});
  Context quiet;
  quiet.stop = true;
  const SavedState whole = load_checkpoint(runs / "run", quiet)->state;
  const auto fault = [&](const SavedState& state) {
    save_checkpoint(runs / "run", state, 3);
    return refusal([&] { resume({.folder = runs / "run"}, quiet); });
  };
  const auto with_field = [&](const char* pointer, const Json& value) {
    SavedState state = whole;
    state.fields["arms/genetic"][Json::json_pointer(pointer)] = value;
    return fault(state);
  };
  const auto with_tensor = [&](const std::string& name, const std::vector<float>& values) {
    SavedState state = whole;
    state.tensors.at("arms/genetic/" + name) = {.shape = {std::ssize(values)}, .values = values};
    return fault(state);
  };
  for (const std::string& message :
       {with_field("/trainer/round", 7), with_field("/trainer/round", -1),
        with_field("/trainer/wins", Json::array({1})),
        with_field("/trainer/lineages/2", Json::array({9, nullptr, 0})),
        with_field("/members/optimiser_steps/0", -1), with_field("/trainer/recent_generations", 5),
        with_tensor("members/1/weights/hidden1.weight", {1}),
        with_tensor("members/0/second_moments/value.weight", {1}),
        with_tensor("trainer/champion/hidden1.weight", {1}),
        with_tensor("earlier_self/hidden1.weight", {1}), with_tensor("members/0/memory", {1}),
        with_tensor("members/0/memory", std::vector<float>(15, 127)),
        with_tensor("members/0/memory", std::vector<float>(15, -1))}) {
    EXPECT_THAT(message, HasSubstr("does not fit"));
  }
  EXPECT_EQ(fault(whole), "no error");
}

}  // namespace
}  // namespace c4
