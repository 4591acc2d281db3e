#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "vision/board_view.hpp"
#include "vision/reader.hpp"

namespace c4::vision {
namespace {

// As blue, green and red.
const cv::Scalar black(0, 0, 0);
const cv::Scalar white(255, 255, 255);
const cv::Scalar magenta(255, 0, 255);
const cv::Scalar green(60, 220, 40);

/// Draws in a board's coordinates. All it draws has an outline, to stand out from any picture.
class Pen {
 public:
  Pen(cv::Mat3b canvas, const cv::Matx33d& to_picture)
      : canvas_(std::move(canvas)), to_picture_(to_picture) {}

  void letter(cv::Point2d place, char text, const cv::Scalar& ink, const cv::Scalar& paper) {
    const double size = 0.22 * step_at(place);
    cv::circle(canvas_, at(place), cvRound(size * 1.12) + 1, ink, cv::FILLED, cv::LINE_AA);
    cv::circle(canvas_, at(place), cvRound(size), paper, cv::FILLED, cv::LINE_AA);
    const int weight = std::max(1, cvRound(size / 6));
    const cv::Size box = cv::getTextSize({text}, cv::FONT_HERSHEY_SIMPLEX, size / 19, 1, nullptr);
    cv::putText(canvas_, {text}, at(place) + cv::Point(-box.width / 2, box.height / 2),
                cv::FONT_HERSHEY_SIMPLEX, size / 19, ink, weight, cv::LINE_AA);
  }

  void ring(cv::Point2d place, double radius, const cv::Scalar& ink) {
    const double step = step_at(place);
    for (const auto& [colour, width] : {std::pair(black, 0.1), {ink, 0.06}}) {
      cv::circle(canvas_, at(place), cvRound(radius * step), colour, cvCeil(width * step),
                 cv::LINE_AA);
    }
  }

  /// Where the picture has no room above the board, it moves down over the column.
  void arrow(Column column) {
    constexpr double length = 1.3;
    cv::Point2d tip(column, row_count - 0.45);
    while (tip.y > 3 &&
           !cv::Rect({}, canvas_.size()).contains(at(tip + cv::Point2d(0, length / 2)))) {
      tip.y -= 0.1;
    }
    std::vector<cv::Point> outline;
    for (const cv::Point2d corner : {cv::Point2d(0, 0),
                                     {0.5, 0.6},
                                     {0.2, 0.6},
                                     {0.2, length},
                                     {-0.2, length},
                                     {-0.2, 0.6},
                                     {-0.5, 0.6}}) {
      outline.push_back(at(tip + corner));
    }
    cv::fillPoly(canvas_, outline, green, cv::LINE_AA);
    cv::polylines(canvas_, outline, true, black, cvCeil(0.05 * step_at(tip)), cv::LINE_AA);
  }

 private:
  [[nodiscard]] cv::Point at(cv::Point2d place) const { return mapped(to_picture_, place); }
  [[nodiscard]] double step_at(cv::Point2d place) const {
    return std::min(cv::norm(at(place + cv::Point2d(1, 0)) - at(place)),
                    cv::norm(at(place + cv::Point2d(0, 1)) - at(place)));
  }

  cv::Mat3b canvas_;
  cv::Matx33d to_picture_;
};

}  // namespace

cv::Mat3b draw_hint(const cv::Mat3b& picture, const ReadBoard& board,
                    std::optional<Column> column) {
  const cv::Mat3b canvas = picture.clone();
  Pen pen(canvas, board.to_picture);
  if (column) {
    pen.arrow(*column);
  }
  for (int cell = 0; cell < cell_count; ++cell) {
    const cv::Point2d place = place_of(cell);
    const Cell value = board.reading.grid[cell];
    if (value == Cell::red) {
      pen.letter(place, 'R', white, {30, 30, 200});
    } else if (value == Cell::yellow) {
      pen.letter(place, 'Y', black, {0, 225, 255});
    } else {
      pen.ring(place, 0.03, white);
    }
    if (std::ranges::count(board.reading.doubtful, cell) > 0) {
      pen.ring(place, 0.44, magenta);
      pen.letter(place + cv::Point2d(0.36, 0.36), '?', white, magenta);
    }
  }
  return canvas;
}

}  // namespace c4::vision
