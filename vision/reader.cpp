#include "vision/reader.hpp"

#include <opencv2/imgproc.hpp>

#include "base/input_error.hpp"
#include "vision/board_view.hpp"
#include "vision/disc_model.hpp"

namespace c4::vision {
namespace {

constexpr double dull = 25;

std::string colour_word(const std::optional<Colour>& colour) {
  if (!colour) {
    return "";
  }
  if (colour->vividness() < dull) {
    return colour->light < 4 ? "black" : "white";
  }
  constexpr std::array<std::pair<double, const char*>, 7> up_to_hue{{{-165, "green"},
                                                                     {-55, "blue"},
                                                                     {-15, "purple"},
                                                                     {48, "red"},
                                                                     {72, "orange"},
                                                                     {112, "yellow"},
                                                                     {181, "green"}}};
  return std::ranges::find_if(up_to_hue,
                              [&](const auto& range) { return colour->hue() < range.first; })
      ->second;
}

/// The side for which this is higher is called red: a reddish one, or else the darker.
double claim_to_red(const std::optional<Colour>& colour) {
  constexpr double of_no_discs = -4.2;  // between a dark colour and yellow
  if (!colour) {
    return of_no_discs;
  }
  const double from_red = std::abs(colour->hue() - 25);
  return colour->vividness() >= dull && from_red < 45 ? 45 - from_red : -colour->light;
}

Reading named(const Labelling& labelling, const DiscModel& model) {
  Grid grid = labelling.grid;
  const auto colour_of = [&](Cell side) {
    std::vector<Colour> rims;
    for (int cell = 0; cell < cell_count; ++cell) {
      if (grid[cell] == side) {
        rims.push_back(model.look(cell).rim);
      }
    }
    // Strong light shifts a hue, so the darker half tells it.
    std::ranges::sort(rims, {}, &Colour::light);
    rims.resize((rims.size() + 1) / 2);
    return rims.empty() ? std::nullopt : std::optional(median(rims));
  };
  if (claim_to_red(colour_of(Cell::yellow)) > claim_to_red(colour_of(Cell::red))) {
    grid = with_sides_swapped(grid);
  }
  return {.grid = grid,
          .doubtful = labelling.doubtful,
          .red_looks = colour_word(colour_of(Cell::red)),
          .yellow_looks = colour_word(colour_of(Cell::yellow))};
}

cv::Mat3b scaled_lab(const cv::Mat3b& picture, double scale) {
  cv::Mat3b lab = picture;
  const auto scale_by = [&](double factor) {
    cv::Mat3b scaled;
    cv::resize(lab, scaled, {}, factor, factor, factor < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
    lab = scaled;
    scale /= factor;
  };
  while (scale < 0.5) {
    scale_by(0.5);  // several times as fast as any other factor
  }
  scale_by(scale);
  cv::cvtColor(lab, lab, cv::COLOR_BGR2Lab);
  return lab;
}

/// Gravity tells which of the views is the right way up, though few pictures are upside down.
ReadBoard read_views(std::span<const BoardView> views, double scale) {
  constexpr double cost_of_upside_down = 15;
  constexpr std::size_t most_doubts_if_turned = 3;
  ReadBoard board;
  double least = INFINITY;
  for (const BoardView& view : views) {
    const DiscModel model(looks_of(view));
    const Labelling labelling = label_cells(model);
    const double sinking = view.up().y / cv::norm(view.up());
    // Only a clear stack of discs shows that this is not a board of 6 columns by 7 rows.
    if (sinking > -0.6 &&
        (labelling.grid == Grid{} || labelling.doubtful.size() > most_doubts_if_turned)) {
      continue;
    }
    if (const double cost = labelling.cost + (sinking > 0.6 ? cost_of_upside_down : 0);
        cost < least) {
      least = cost;
      board = {.reading = named(labelling, model),
               .to_picture = cv::Matx33d::diag({1 / scale, 1 / scale, 1}) * view.to_picture};
    }
  }
  if (std::isinf(least)) {
    throw InputError(
        "no whole board was found: the grid is not 7 columns by 6 rows as the picture stands");
  }
  return board;
}

}  // namespace

ReadBoard read_board(const cv::Mat3b& picture) {
  std::string why_none;
  // The second size is for a board that is small in the picture.
  for (const double size : {1000, 1800}) {
    const double scale = size / std::max(picture.cols, picture.rows);
    if (scale * std::min(picture.cols, picture.rows) < cell_count) {
      continue;
    }
    const Search search = find_board(scaled_lab(picture, scale));
    if (!search.views.empty()) {
      return read_views(search.views, scale);
    }
    why_none = why_none.empty() ? search.why_none : why_none;
  }
  throw InputError("no whole board was found: {}",
                   why_none.empty() ? "the picture shows no grid of round holes" : why_none);
}

}  // namespace c4::vision
