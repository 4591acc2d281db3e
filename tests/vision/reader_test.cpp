#include "vision/reader.hpp"

#include <iostream>

#include <opencv2/imgproc.hpp>

#include "tests/support/helpers.hpp"
#include "tests/vision/scene.hpp"
#include "vision/board_view.hpp"

namespace c4::vision {
namespace {

Grid middle_game() { return parse_grid("......./......./...R.../..YY.../.RRY..R/YRYRY.Y"); }

std::vector<std::string> rows_read(const cv::Mat3b& picture) {
  return grid_rows(read_board(picture).reading.grid);
}

int variable(const char* name, int fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : fallback;
}

/// As `photo` decides it.
bool is_confident(const Reading& reading) {
  return reading.doubtful.empty() && position_of(reading.grid).game;
}

/// C4LAB_SCENES asks for more of them, and C4LAB_FIRST_SCENE for others.
TEST(Reader, ReadsMostRenderedBoardsAndDoubtsThoseThatItGetsWrong) {
  const int first = variable("C4LAB_FIRST_SCENE", 0);
  const int scenes = variable("C4LAB_SCENES", 30);
  std::map<std::string, int> counts;
  for (int number = first; number < first + scenes; ++number) {
    const Scene scene = random_scene(Rng(number));
    try {
      const Reading reading = read_board(render(scene)).reading;
      ++counts[fmt::format("{} and {}", is_right(reading.grid, scene) ? "right" : "wrong",
                           is_confident(reading) ? "sure" : "in doubt")];
    } catch (const InputError&) {
      ++counts["refused"];
    }
  }
  for (const auto& [outcome, count] : counts) {
    std::cout << outcome << ": " << count << '\n';
  }
  EXPECT_GE(counts["right and sure"] + counts["right and in doubt"], 0.8 * scenes);
  EXPECT_GE(counts["right and sure"], 0.6 * scenes);
  EXPECT_LE(counts["wrong and sure"], 0.01 * scenes);
}

TEST(Reader, TheBoardsOwnPlasticBehindEmptyHolesIsNoDisc) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Rng rng(seed);
    const Scene scene{.grid = parse_grid("......./......./......./......./...Y.../..RRY.."),
                      .back = rng.uniform(0.3, 1.4),
                      .tray = rng.uniform(1.3, 2.4),
                      .yaw = rng.uniform(-25, 25),
                      .clutter = 10,
                      .rng = rng};
    EXPECT_EQ(rows_read(render(scene)), grid_rows(scene.grid)) << seed;
  }
}

TEST(Reader, DarkDiscsAreNeverSurelyEmpty) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Scene scene{.yellow = {35, 32, 32}, .clutter = 15, .room_light = 0.6, .rng = Rng(seed)};
    scene.grid[seed % column_count] = Cell::yellow;
    scene.grid[(seed + 3) % column_count] = seed % 2 == 0 ? Cell::red : Cell::empty;
    const Reading reading = read_board(render(scene)).reading;
    EXPECT_TRUE(is_right(reading.grid, scene) || !is_confident(reading)) << seed;
  }
}

TEST(Reader, DoubtsADiscOfAThirdColour) {
  cv::Mat3b picture = render({.grid = middle_game()});
  const cv::Matx33d board = read_board(picture).to_picture;
  const cv::Point2d place = mapped(board, {5, 0});
  cv::circle(picture, place, cvRound(cv::norm(mapped(board, {5.38, 0}) - place)), {60, 170, 40},
             cv::FILLED);
  EXPECT_THAT(read_board(picture).reading.doubtful, testing::Contains(cell_index(5, 0)));
}

TEST(Reader, TellsRedAndBlackDiscsInAYellowFrameFromADarkTable) {
  const Scene scene{.grid = middle_game(),
                    .frame = {40, 200, 240},
                    .yellow = {30, 28, 28},
                    .yaw = 25,
                    .pitch = 15,
                    .clutter = 20};
  const Reading reading = read_board(render(scene)).reading;
  EXPECT_EQ(grid_rows(reading.grid), grid_rows(scene.grid));
  EXPECT_EQ(reading.red_looks, "red");
  EXPECT_EQ(reading.yellow_looks, "black");
}

TEST(Reader, ReadsAnEmptyBoardAndOneWithASingleDiscOfEitherSide) {
  for (const Cell cell : {Cell::empty, Cell::red, Cell::yellow}) {
    Scene scene{.roll = 8, .clutter = 25, .rng = Rng(3)};
    scene.grid[3] = cell;
    EXPECT_EQ(rows_read(render(scene)), grid_rows(scene.grid));
  }
}

TEST(Reader, GravityShowsWhichWayUpAPictureIs) {
  const cv::Mat3b upright = render({.grid = middle_game(), .clutter = 10});
  for (const auto turn :
       {cv::ROTATE_90_CLOCKWISE, cv::ROTATE_180, cv::ROTATE_90_COUNTERCLOCKWISE}) {
    cv::Mat3b turned;
    cv::rotate(upright, turned, turn);
    EXPECT_EQ(rows_read(turned), grid_rows(middle_game()));
  }
}

TEST(Reader, DoubtsWhatItCannotSee) {
  cv::Mat3b picture = render({.grid = middle_game()});
  cv::Mat3b grey;
  cv::transform(picture, grey, cv::Matx33f::all(1.0F / 3));
  const Reading in_grey = read_board(grey).reading;
  EXPECT_TRUE(in_grey.grid == middle_game() || !in_grey.doubtful.empty());
  const cv::Matx33d board = read_board(picture).to_picture;
  cv::rectangle(picture, mapped(board, {5.5, 1.5}), mapped(board, {7, -1}), {130, 160, 210},
                cv::FILLED);
  EXPECT_THAT(read_board(picture).reading.doubtful, testing::Contains(cell_index(6, 0)));
}

TEST(Reader, FindsASmallBoardInALargePicture) {
  EXPECT_EQ(rows_read(render({.grid = middle_game(), .width = 0.12, .size = {2400, 1500}})),
            grid_rows(middle_game()));
}

TEST(Reader, RefusesWhatIsNotAWholeBoard) {
  const Grid grid = middle_game();
  for (const auto& [scene, cause] : std::vector<std::pair<Scene, std::string>>{
           {{.grid = grid, .holes = {7, 7}}, "larger than"},
           {{.grid = grid, .holes = {8, 6}}, "larger than"},
           {{.grid = grid, .holes = {7, 5}}, "not all of"},
           {{.grid = grid, .holes = {6, 6}}, "not all of"},
           {{.grid = grid, .shift = {0.47, 0}}, "not all of"},
           {{.grid = grid, .shift = {0, -0.35}}, "not all of"},
           {{.grid = parse_grid("......./......./......./.RYRY../.YRYR../.RRYY.."),
             .holes = {6, 7}},
            "as the picture stands"},
           {{.has_square_holes = true}, "no grid"},
           {{.shift = {3, 0}, .clutter = 200}, "no grid"},
           {{.size = {2000, 2}}, "no grid"}}) {
    EXPECT_THAT(refusal([&] { read_board(render(scene)); }), HasSubstr(cause));
  }
}

TEST(Hint, TheArrowIsOverItsColumnAndOnlyDoubtfulCellsAreRinged) {
  const cv::Mat3b picture = render({.grid = middle_game(), .yaw = -20});
  ReadBoard board = read_board(picture);
  board.reading.doubtful = {cell_index(5, 0)};
  const cv::Mat3b hint = draw_hint(picture, board, 4);
  const auto is_drawn_on = [&](double column, double row) {
    const cv::Point place = mapped(board.to_picture, {column, row});
    return hint(place) != picture(place);
  };
  for (Column column = 0; column < column_count; ++column) {
    EXPECT_EQ(is_drawn_on(column, row_count), column == 4);
    EXPECT_EQ(is_drawn_on(column, -0.42), column == 5);
  }
}

}  // namespace
}  // namespace c4::vision
