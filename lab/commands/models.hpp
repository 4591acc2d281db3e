#pragma once

#include "lab/commands/command.hpp"
#include "train/hardening/progress.hpp"
#include "vision/module.hpp"

/// The commands that put a trained model to use.
namespace c4 {

struct ExportRequest {
  std::vector<std::string> players;
  fs::path out;
  std::vector<std::string> names;  ///< what a page calls them
};

/// Returns the size of the file.
std::size_t export_players(const ExportRequest& request, Context& context);

struct HardenRequest {
  std::string model;
  fs::path out;
  int rounds = 40;
  Game start;
  std::optional<fs::path> lessons;
  int threads = 0;
};

struct HardenResult : Outcome {
  std::optional<std::uint64_t> mistakes;  ///< of the model in the file, once a round has ended
  std::vector<HardeningRound> rounds;
};

HardenResult harden(const HardenRequest& request, Context& context);

struct PhotoRequest {
  std::optional<std::string> picture;
  std::string player = "perfect";
  std::optional<vision::Cell> to_move;
  std::optional<fs::path> out;
  std::vector<vision::Correction> corrections;
  std::optional<vision::Grid> grid;
  std::uint64_t seed = 1;
};

struct PhotoResult {
  vision::Reading reading;
  bool is_confident = false;
  vision::Position position;
  std::optional<Column> column;
  MoveScores scores;  ///< if there is a column
};

PhotoResult photo(const PhotoRequest& request, Context& context);

}  // namespace c4
