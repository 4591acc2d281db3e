#include "tests/vision/scene.hpp"

#include <array>

#include <opencv2/calib3d.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "base/lists.hpp"
#include "engine/game.hpp"

namespace c4::vision {
namespace {

constexpr int pixels_per_step = 48;
constexpr double margin = 0.75;  // from the outer holes' middles to the frame's edge

cv::Scalar opaque(const cv::Scalar& colour, double brightness = 1) {
  return {colour[0] * brightness, colour[1] * brightness, colour[2] * brightness, 255};
}

/// Mostly dull, as rooms are.
cv::Scalar room_colour(Rng& rng) {
  const double level = rng.uniform(15, 235);
  const double tint = rng.uniform() < 0.15 ? 0.8 : 0.12;
  const double warmth = rng.uniform(0, 0.2);
  const auto part = [&](double lean) { return level * (1 + lean + rng.uniform(-tint, tint / 2)); };
  return {part(-warmth), part(0), part(warmth / 2)};
}

cv::Mat3b room(const Scene& scene, Rng rng) {
  cv::Mat3b picture(scene.size);
  picture.setTo(room_colour(rng));
  const auto anywhere = [&] {
    return cv::Point2f{static_cast<float>(rng.uniform(0, picture.cols)),
                       static_cast<float>(rng.uniform(0, picture.rows))};
  };
  picture.rowRange(cvRound(picture.rows * rng.uniform(0.3, 0.8)), picture.rows)
      .setTo(room_colour(rng));
  for (int thing = 0; thing < scene.clutter; ++thing) {
    const auto length = [&] {
      return static_cast<float>(picture.rows * 0.5 * std::pow(rng.uniform(0.15, 1), 2));
    };
    const cv::RotatedRect place{
        anywhere(), {length(), length()}, static_cast<float>(rng.uniform(0, 180))};
    std::array<cv::Point2f, 4> corners;
    place.points(corners.data());
    if (thing % 3 == 0) {
      cv::ellipse(picture, place, room_colour(rng), cv::FILLED);
    } else {
      cv::fillConvexPoly(picture, std::vector<cv::Point>(corners.begin(), corners.end()),
                         room_colour(rng));
    }
  }
  cv::blur(picture, picture, {5, 5});
  return picture * scene.room_light;
}

cv::Point on_layer(int column, int row_from_top) {
  return cv::Point2d(column + margin, row_from_top + margin) * pixels_per_step;
}

cv::Mat4b empty_layer(const Scene& scene) {
  const cv::Point corner = on_layer(scene.holes.width - 1, scene.holes.height - 1) + on_layer(0, 0);
  return cv::Mat4b::zeros(corner.y, corner.x);
}

cv::Mat4b plate(const Scene& scene, double brightness) {
  cv::Mat4b layer = empty_layer(scene);
  layer.setTo(opaque(scene.frame, brightness));
  const int radius = cvRound(scene.radius * pixels_per_step);
  for (int hole = 0; hole < scene.holes.area(); ++hole) {
    const cv::Point middle = on_layer(hole % scene.holes.width, hole / scene.holes.width);
    const cv::Point corner(radius, radius);
    if (scene.has_square_holes) {
      cv::rectangle(layer, middle - corner, middle + corner, {}, cv::FILLED);
    } else {
      cv::circle(layer, middle, radius + 2, opaque(scene.frame, 0.8 * brightness), cv::FILLED);
      cv::circle(layer, middle, radius, {}, cv::FILLED);
    }
  }
  return layer;
}

cv::Mat4b discs(const Scene& scene, Rng rng) {
  cv::Mat4b layer = empty_layer(scene);
  const double embossing = rng.uniform(0.7, 1);
  const int rays = rng.below(3) == 0 ? 4 : 0;  // of a pattern, which each disc has at its own angle
  for (int cell = 0; cell < cell_count; ++cell) {
    if (scene.grid[cell] != Cell::empty) {
      const cv::Scalar colour = scene.grid[cell] == Cell::red ? scene.red : scene.yellow;
      const cv::Point play{cvRound(rng.uniform(-2, 2)), cvRound(rng.uniform(-2, 2))};
      const cv::Point middle =
          on_layer(cell % column_count, scene.holes.height - 1 - (cell / column_count)) + play;
      const double brightness = rng.uniform(0.85, 1.05);
      cv::circle(layer, middle, pixels_per_step / 2, opaque(colour, brightness), cv::FILLED);
      cv::circle(layer, middle, pixels_per_step / 4, opaque(colour, brightness * embossing), 3);
      for (int ray = 0; ray < rays; ++ray) {
        const double way = rng.uniform(0, 2 * CV_PI);
        const cv::Point2d reach = cv::Point2d(std::cos(way), std::sin(way)) * pixels_per_step / 4;
        cv::line(layer, middle, middle + cv::Point(reach),
                 opaque(colour, brightness * rng.uniform(0.55, 1.3)), 3);
      }
      if (scene.middles) {
        cv::circle(layer, middle, pixels_per_step / 4,
                   opaque(scene.middles->at(scene.grid[cell] == Cell::red ? 0 : 1), brightness),
                   cv::FILLED);
      }
      if (rng.uniform() < scene.glare) {
        cv::circle(layer, middle + cv::Point(-6, -7), 4, opaque({250, 250, 250}), cv::FILLED);
      }
    }
  }
  return layer;
}

cv::Mat4b loose_discs(const Scene& scene, Rng rng) {
  cv::Mat4b layer = empty_layer(scene);
  for (int disc = 0; disc < scene.loose_discs; ++disc) {
    const cv::Point2d middle{rng.uniform(0, layer.cols),
                             layer.rows - rng.uniform(0, 1.3 * pixels_per_step)};
    cv::ellipse(layer, middle, {pixels_per_step / 2, pixels_per_step / 5}, 0, 0, 360,
                opaque(disc % 2 == 0 ? scene.red : scene.yellow, 0.8), cv::FILLED);
  }
  return layer;
}

cv::Mat4b tray(const Scene& scene, Rng rng) {
  cv::Mat4b layer = empty_layer(scene);
  layer.rowRange(layer.rows - cvRound(scene.tray * pixels_per_step), layer.rows)
      .setTo(opaque(scene.frame, rng.uniform(0.4, 1.4)));
  return layer;
}

/// Draws a layer that is so many steps behind the front of the board.
void place(cv::Mat3b& picture, const cv::Mat4b& layer, const Scene& scene, double depth) {
  constexpr double distance = 16;
  cv::Matx33d turn;
  cv::Matx33d roll;
  cv::Rodrigues(cv::Vec3d(scene.pitch, scene.yaw, 0) * (CV_PI / 180), turn);
  cv::Rodrigues(cv::Vec3d(0, 0, scene.roll) * (CV_PI / 180), roll);
  const double zoom = scene.width * picture.rows * distance * pixels_per_step / layer.cols;
  const cv::Point2d middle =
      (cv::Point2d(picture.cols, picture.rows) / 2) + (scene.shift * picture.rows);
  std::vector<cv::Point2f> from;
  std::vector<cv::Point2f> to;
  for (const cv::Point2d corner : {cv::Point2d(0, 0), {1, 0}, {1, 1}, {0, 1}}) {
    from.emplace_back(corner.x * layer.cols, corner.y * layer.rows);
    const cv::Vec3d point = roll * turn *
                            cv::Vec3d((corner.x - 0.5) * layer.cols / pixels_per_step,
                                      (corner.y - 0.5) * layer.rows / pixels_per_step, depth);
    to.emplace_back(middle + (cv::Point2d(point[0], point[1]) * (zoom / (distance + point[2]))));
  }
  cv::Mat seen;
  cv::warpPerspective(layer, seen, cv::getPerspectiveTransform(from, to), picture.size());
  cv::Mat cover;
  cv::extractChannel(seen, cover, 3);
  cv::cvtColor(255 - cover, cover, cv::COLOR_GRAY2BGR);
  cv::cvtColor(seen, seen, cv::COLOR_BGRA2BGR);
  picture = picture.mul(cover, 1 / 255.0) + seen;
}

void photograph(cv::Mat3b& picture, const Scene& scene, Rng rng) {
  // Light varies slowly, so it is worked out on a coarse grid.
  cv::Mat3f gain(15, 20);
  cv::Mat3f haze(gain.size());
  const double way = rng.uniform(0, 2 * CV_PI);
  const cv::Point2d spot{rng.uniform(0.3, 0.7), rng.uniform(0.3, 0.7)};
  for (int i = 0; i < gain.size().area(); ++i) {
    const cv::Point2d at((i % gain.cols) / 19.0, std::floor(i / 20.0) / 14);
    const double side = 0.5 + (std::cos(way) * (at.x - 0.5)) + (std::sin(way) * (at.y - 0.5));
    gain(i) = cv::Vec3d(1 - scene.warmth, 1, 1 + (scene.warmth / 2)) * scene.exposure *
              (1 - (scene.shade * side));
    gain(i) *= 1 + (scene.flash * std::exp(-25 * (at - spot).dot(at - spot)));
    haze(i) = cv::Vec3d::all(110 * scene.glare * std::exp(-60 * (at - spot).dot(at - spot)));
  }
  cv::resize(gain, gain, picture.size());
  cv::resize(haze, haze, picture.size());
  cv::Mat3f light;
  picture.convertTo(light, CV_32F);
  cv::GaussianBlur(light.mul(gain) + haze, light, {}, scene.blur);
  cv::RNG(rng.next())
      .fill(haze, cv::RNG::UNIFORM, cv::Scalar::all(-2 * scene.noise),
            cv::Scalar::all(2 * scene.noise));
  cv::Mat(light + haze).convertTo(picture, CV_8U);
  if (scene.is_grey) {
    cv::Mat grey;
    cv::cvtColor(picture, grey, cv::COLOR_BGR2GRAY);
    cv::cvtColor(grey, picture, cv::COLOR_GRAY2BGR);
  }
  std::vector<unsigned char> bytes;
  cv::imencode(".jpg", picture, bytes, {cv::IMWRITE_JPEG_QUALITY, 80});
  picture = cv::imdecode(bytes, cv::IMREAD_COLOR);
}

}  // namespace

Scene random_scene(Rng rng) {
  const cv::Scalar red(35, 35, 205);
  const cv::Scalar yellow(30, 205, 240);
  const std::vector<std::array<cv::Scalar, 3>> makes{
      {{{170, 70, 20}, red, yellow}},
      {{{95, 40, 25}, red, yellow}},
      {{{120, 50, 30}, {20, 95, 235}, {60, 160, 50}}},
      {{{40, 200, 240}, red, {30, 28, 28}}},
      {{{40, 200, 240}, red, {170, 80, 20}}},
      {{{115, 165, 205}, {190, 110, 30}, yellow}},
      {{{232, 235, 235}, red, {170, 80, 20}}},
      {{{35, 32, 32}, red, yellow}},
      {{{200, 105, 35}, red, {35, 32, 32}}},
      {{{232, 235, 235}, {75, 35, 25}, yellow}}};
  const auto [frame, first, second] = makes[rng.below(makes.size())];
  Scene scene{.frame = frame,
              .red = first,
              .yellow = second,
              .thickness = rng.uniform(0.15, 0.5),
              .radius = rng.uniform(0.32, 0.42),
              .width = rng.uniform(0.35, 0.8),
              .shift = {rng.uniform(-0.15, 0.15), rng.uniform(-0.04, 0.04)},
              .yaw = rng.uniform(-35, 35),
              .pitch = rng.uniform(-10, 40),
              .roll = rng.uniform(-12, 12),
              .clutter = static_cast<int>(rng.below(50)),
              .loose_discs = rng.below(4) == 0 ? 6 : 0,
              .flash = std::pow(rng.uniform(), 3),
              .exposure = rng.uniform(0.55, 1.15),
              .shade = rng.uniform(0, 0.45),
              .warmth = rng.uniform(-0.1, 0.25),
              .glare = std::pow(rng.uniform(), 2),
              .blur = rng.uniform(0.5, 1.8),
              .noise = rng.uniform(1, 6),
              .rng = rng.stream("render")};
  if (rng.below(6) == 0) {
    const auto any = [&] {
      return cv::Scalar{rng.uniform(60, 240), rng.uniform(60, 240), rng.uniform(60, 240)};
    };
    scene.middles = {any(), any()};
  }
  scene.back = rng.below(3) == 0 ? rng.uniform(0.3, 1.4) : scene.back;
  scene.tray = rng.below(6) == 0 ? rng.uniform(0.8, 2.5) : 0;
  scene.room_light = rng.below(8) == 0 ? rng.uniform(0.25, 0.6) : 1;
  scene.is_grey = rng.below(40) == 0;
  Game game;
  std::array<int, column_count> heights{};
  const Cell opener = rng.below(2) == 0 ? Cell::red : Cell::yellow;
  for (int plies = static_cast<int>(rng.below(40)); plies > 0 && game.board().safe_moves() != 0;
       --plies) {
    const Bitboard quiet = game.board().playable() & ~game.board().winning_moves();
    if (quiet != 0) {
      const Column column = random_column(quiet, rng);
      scene.grid[cell_index(column, heights[column]++)] =
          game.board().first_to_move() ? opener : opposite(opener);
      game.play(column);
    }
  }
  return scene;
}

bool is_right(const Grid& reading, const Scene& scene) {
  const bool has_both = contains(scene.grid, Cell::red) && contains(scene.grid, Cell::yellow);
  return reading == scene.grid || ((scene.is_grey || scene.middles || !has_both) &&
                                   std::ranges::equal(reading, scene.grid, {}, opposite));
}

cv::Mat3b render(const Scene& scene) {
  cv::Mat3b picture = room(scene, scene.rng.stream("room"));
  place(picture, loose_discs(scene, scene.rng.stream("loose")), scene, 1);
  place(picture, tray(scene, scene.rng.stream("tray")), scene, 0.8);
  place(picture, plate(scene, scene.back), scene, scene.thickness);
  place(picture, discs(scene, scene.rng.stream("discs")), scene, 0.35 * scene.thickness);
  place(picture, plate(scene, 0.65), scene, 0.2 * scene.thickness);
  place(picture, plate(scene, 1), scene, 0);
  photograph(picture, scene, scene.rng.stream("camera"));
  return picture;
}

}  // namespace c4::vision
