import struct
import zlib

import pytest
from PIL import Image, ImageDraw

# Red is to move, and wins in column 5.
ROWS = [".......", ".......", ".......", ".......", ".YY....", "YRRR..."]


def board(rows=ROWS):
    picture = Image.new("RGB", (900, 800), "#d8d2c8")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((80, 140, 820, 780), "#1d4fb8")
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            colour = {".": "#d8d2c8", "R": "#cf2222", "Y": "#f2cd1c"}[letter]
            pen.circle((150 + 100 * x, 210 + 100 * y), 38, colour)
    return picture


@pytest.mark.parametrize("kind", ["jpg", "png", "webp"])
def test_a_picture_as_a_phone_saves_it_gives_the_grid_the_move_and_a_hint(lab, kind):
    exif = Image.Exif()
    exif[0x0112] = 6  # the phone was held upright
    board().rotate(90, expand=True).save(lab.folder / f"my board.{kind}", exif=exif)
    answer = lab.json("photo", f"my board.{kind}", "--out", f"hint.{kind}")
    assert (answer["grid"], answer["column"], answer["confident"]) == (ROWS, 5, True)
    assert (answer["to_move"], answer["to_move_assumed"]) == ("red", True)
    [solved] = lab.json("solve", answer["position"], "--all-moves")["positions"]
    assert answer["scores"] == solved["scores"]
    hint = Image.open(lab.folder / f"hint.{kind}")
    greens = [hint.getpixel((150 + 100 * x, 100)) for x in range(7)]
    assert [green > red + 100 for red, green, _ in greens] == [x == 4 for x in range(7)]


def test_the_user_has_the_last_word(lab):
    board().save(lab.folder / "b.png")
    advice = ["photo", "b.png", "--player", "negamax:depth=4"]
    assert "red (assumed" in lab.run(*advice).stdout
    answer = lab.json(*advice, "--to-move", "Yellow")
    assert (answer["to_move"], answer["to_move_assumed"], answer["column"]) == ("yellow", False, 5)
    assert answer["first"] == "yellow"
    won = lab.json(*advice, "--cell", "5,1=red")
    assert (won["grid"][5], won["column"]) == ("YRRRR..", None)
    assert won["reason"] == "red has four in a row"
    assert lab.json("show", won["position"])["status"] == "first_won"
    floating = lab.json(*advice, "--cell", "1,1=empty", "--cell", "7,6=y", "--out", "hint.png")
    assert (floating["position"], floating["column"], floating["confident"]) == (None, None, False)

    (lab.folder / "grid.txt").write_text("\r\n".join(ROWS).lower(), encoding="utf-8-sig")
    for grid in ("/".join(ROWS), "\n".join(ROWS), "grid.txt", "-"):
        typed = lab.json("photo", "--grid", grid, "--player", "negamax", stdin="\n".join(ROWS))
        assert (typed["grid"], typed["column"]) == (ROWS, 5)


def covered(rows, column):
    """With a thumb over the column's lowest hole."""
    picture = board(rows)
    ImageDraw.Draw(picture).rectangle((column * 100 - 5, 655, column * 100 + 105, 800), "#d2a082")
    return picture


def test_there_is_a_move_only_if_the_doubtful_cells_cannot_change_it(lab):
    # Red wins in column 5, unless the thumb hides a disc there.
    rows = [".......", ".......", ".......", ".......", "..Y....", "YRRR..Y"]
    covered(rows, 5).save(lab.folder / "b.png")
    advice = ["photo", "b.png", "--player", "negamax:depth=4"]
    unsure = lab.json(*advice, "--out", "hint.png")
    assert unsure["doubtful"] == [{"column": 5, "row": 1}]
    assert (unsure["grid"], unsure["column"], unsure["scores"]) == (rows, None, None)
    assert "in doubt" in unsure["reason"]
    assert lab.json(*advice, "--cell", "5,1=empty")["column"] == 5

    # Whatever is in the corner, either side must play in column 5.
    covered(ROWS, 7).save(lab.folder / "b.png")
    unmoved = lab.json(*advice)
    assert (unmoved["confident"], unmoved["column"]) == (False, 5)


def test_a_grey_picture_gets_no_move(lab):
    board().convert("L").save(lab.folder / "grey.jpg")
    answer = lab.json("photo", "grey.jpg")
    assert (answer["confident"], answer["column"]) == (False, None)
    lowest_row = [f"--cell={x + 1},1={letter}" for x, letter in enumerate(ROWS[-1])]
    assert not lab.json("photo", "grey.jpg", *lowest_row)["confident"]


def with_spare_bytes(jpeg):
    """libjpeg warns of them, but they do no harm."""
    tables = jpeg.index(b"\xff\xdb")
    return jpeg[:tables] + b"spare" + jpeg[tables:]


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_harmless_warning_neither_stops_a_jpeg_nor_hides_damage(lab, options):
    file = lab.folder / "b.jpg"
    board().save(file, **options)
    jpeg = with_spare_bytes(file.read_bytes())
    file.write_bytes(jpeg + b"a video, as some phones add")
    assert lab.json("photo", file, "--player", "random")["grid"] == ROWS
    for end in (b"", b"\xff\xd9"):
        file.write_bytes(jpeg[:-1500] + end)
        assert "cut short" in lab.refusal("photo", file)


def png_header(width, height):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    size = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + size + chunk(b"IDAT", zlib.compress(b"0")) + chunk(b"IEND", b"")


def test_a_bad_file_is_refused_with_its_cause(lab):
    files = {
        b"": "empty",
        b"YRRR...\n": "not a JPEG, PNG or WebP",
        b"\0\0\0\x18ftypheic\0\0\0\0mif1heic": "heif-convert",
        png_header(9000, 6000): "52 megapixels",
        png_header(900_000, 900_000): "52 megapixels",
    }
    for kind in ("jpg", "png", "webp"):
        board().save(lab.folder / f"whole.{kind}")
        whole = (lab.folder / f"whole.{kind}").read_bytes()
        files |= {whole[: int(len(whole) * share)]: "cut short" for share in (0.01, 0.5, 0.97)}
    jpeg = (lab.folder / "whole.jpg").read_bytes()
    files[jpeg[:-3000] + jpeg[-2:]] = "cut short"
    for contents, cause in files.items():
        (lab.folder / "bad.jpg").write_bytes(contents)
        assert cause in lab.refusal("photo", "bad.jpg", "--out", "hint.png")
    board().crop((0, 0, 680, 800)).save(lab.folder / "part.png")
    assert "no whole board" in lab.refusal("photo", "part.png", "--out", "hint.png")
    assert lab.json("photo", "part.png", "--grid", "/".join(ROWS))["grid"] == ROWS


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a picture"),
        (["missing.jpg"], "missing.jpg"),
        (["b.png", "--out", "b.png"], "the picture itself"),
        (["b.png", "--out", "hint.gif"], ".png"),
        (["b.png", "--to-move", "empty"], "neither red nor yellow"),
        (["b.png", "--cell", "0,1=red"], "--cell"),
        (["b.png", "--player", "nobody"], "no such player"),
        (["--grid", "RY"], "row 1"),
        (["--grid", "missing.txt"], "missing.txt"),
        (["--grid", "/".join(ROWS), "--out", "hint.png"], "needs a picture"),
    ],
)
def test_bad_arguments_are_refused(lab, arguments, cause):
    board().save(lab.folder / "b.png")
    assert cause in lab.refusal("photo", *arguments)
