#pragma once

#include <map>

#include "train/hardening/strategy.hpp"

namespace c4 {

/// In this position, the network must prefer one column to another.
struct Preference {
  Board board;
  Column better = 0;
  Column worse = 0;
};

/// By the key of the worse move.
using Preferences = std::map<MoveKey, Preference>;

/// The smallest changes of mind that keep a network from all of its strategy's mistakes. It can
/// play better there, or turn off on each way that leads there, which costs least at a close call.
/// `taught` is what earlier rounds asked.
std::vector<Preference> detours(const TableEditor& network, const Strategy& strategy,
                                const Preferences& taught, solver::Solver& solver,
                                Workers& workers);

}  // namespace c4
