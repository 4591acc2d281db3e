#pragma once

#include "vision/cell_looks.hpp"

/// How probable a look is, as a density over colours. The constants suit the tests' rendered
/// boards.
namespace c4::vision {

/// The lower the `freedom`, the more it allows for surprises.
double density(const Look& seen, const Look& usual, double freedom);

/// Of the colours in rooms, and of the board's own plastic, as its back or its foot may show it.
double room_density(const Look& look);
double plastic_density(const Look& look, const Colour& frame, double freedom);

/// From 0 for the colour of no game's discs to 1 for bright plastic. Black is in between.
double disc_appeal(const Look& look, const Colour& frame);
double disc_colour_density(const Look& look, double appeal);

/// How much likelier it is that two discs fill their holes so alike than that any two things do.
double shape_odds(const Look& one, const Look& other);

/// How unlike two holes are, place by place: about 2 for twins, and 28 for nothing in common.
double patch_distance(const Look& one, const Look& other, double more_light_on_one);

}  // namespace c4::vision
