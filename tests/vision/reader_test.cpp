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

/// C4LAB_SCENES asks for more of them.
TEST(Reader, ReadsMostRenderedBoardsAndDoubtsThoseThatItGetsWrong) {
  const char* wanted = std::getenv("C4LAB_SCENES");
  const int scenes = wanted != nullptr ? std::stoi(wanted) : 20;
  std::map<std::string, int> counts;
  for (int number = 0; number < scenes; ++number) {
    const Scene scene = random_scene(Rng(number));
    try {
      const Reading reading = read_board(render(scene)).reading;
      ++counts[fmt::format("{} and {}", reading.grid == scene.grid ? "right" : "wrong",
                           reading.doubtful.empty() ? "sure" : "in doubt")];
    } catch (const InputError&) {
      ++counts["refused"];
    }
  }
  for (const auto& [outcome, count] : counts) {
    std::cout << outcome << ": " << count << '\n';
  }
  EXPECT_GE(counts["right and sure"] + counts["right and in doubt"], 0.8 * scenes);
  EXPECT_GE(counts["right and sure"], 0.5 * scenes);
  EXPECT_LE(counts["wrong and sure"], 0.05 * scenes);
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
