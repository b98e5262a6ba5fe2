"""What a run writes into the manual, from made-up figures."""

from pathlib import Path
from xml.etree import ElementTree

import chart
import page
import pytest
import report
import rows
from contenders import TENON
from costs import Cost
from timing import Timing

SOFTMAX, DENSE, RECORD = (rows.NAMED[name] for name in ("softmax", "dense_b1", "chain_record"))


def microseconds(ours: float, **peers: float) -> page.Timings:
    return {name: Timing(time / 1e6, 0.04) for name, time in {TENON: ours, **peers}.items()}


@pytest.fixture
def run() -> page.Run:
    run = page.Run("a made-up host", "Made-up figures.")
    run.add_row(DENSE, DENSE.sizes, microseconds(2, PyTorch=9, ORT=5), "a note")
    run.add_row(SOFTMAX, SOFTMAX.sizes, microseconds(200, PyTorch=150))
    run.costs["costs_size"] = Cost("Its size", "9.0 MB", "8 MB", met=False)
    return run


def test_one_table_has_the_rows_and_the_costs_and_marks_each_miss(run: page.Run) -> None:
    assert page.table(run).splitlines() == [
        "| Row | Work | Tenon | PyTorch | ORT | Ratio | Target |",
        "| --- | --- | --- | --- | --- | --- | --- |",
        "| `dense_b1` | relu(x W), batch 1, 256 to 128 (a note) "
        "| 2.00 ±4% | 9.00 ±4% | 5.00 ±4% | 2.50x | 2x |",
        "| `softmax` | Softmax of 1024 rows of 1024 "
        "| 200 ±4% | 150 ±4% |  | 0.75x | 1x **missed** |",
        "| `costs_size` | Its size | 9.0 MB |  |  |  | 8 MB **missed** |",
    ]


@pytest.mark.parametrize(("peer", "cell"), [(4.2, "2.10x"), (3.8, "1.90x **missed**")])
def test_the_worse_odd_size_is_held_to_its_rows_ratio(
    run: page.Run, peer: float, cell: str
) -> None:
    smaller, larger = DENSE.neighbours()
    run.add_row(DENSE, smaller, microseconds(2, ORT=8))
    run.add_row(DENSE, larger, microseconds(2, ORT=peer))
    titles, _, dense, *_ = page.table(run).splitlines()
    assert titles.endswith("| Target | Odd sizes |")
    assert dense.endswith(f"(a note) | 2.00 ±4% | 9.00 ±4% | 5.00 ±4% | 2.50x | 2x | {cell} |")


def test_a_row_with_no_peer_gives_its_time_an_op_and_has_no_bar() -> None:
    run = page.Run("", "")
    for sizes, time in {(128, 8): 6.4, (127, 7): 25.4, (129, 9): 6.45}.items():
        run.add_row(RECORD, sizes, microseconds(time))
    assert page.table(run).endswith("| 50 ns | 100 ns an op | 200 ns **missed** |")
    assert page.bars(run) == []


def test_the_chart_draws_a_loss_in_its_own_colour(run: page.Run, tmp_path: Path) -> None:
    page.save(run, tmp_path)
    labels = {
        shape.text: shape.get("fill") for shape in ElementTree.parse(tmp_path / page.CHART).iter()
    }
    assert (labels["2.50x"], labels["0.75x"]) == (chart.WIN, chart.LOSS)


def test_saving_replaces_the_figures_and_keeps_the_prose(run: page.Run, tmp_path: Path) -> None:
    path = tmp_path / page.MAIN.name
    path.write_text(f"Before.\n{page.MAIN.begin}\nOld figures.\n{page.END}\nAfter.\n")
    page.save(run, tmp_path)
    text = path.read_text(encoding="utf-8")
    assert text.startswith(f"Before.\n{page.MAIN.begin}\n\nMade-up figures.\n")
    assert text.endswith(f"{page.table(run)}\n\n{page.END}\nAfter.\n")
    assert "Old" not in text


def test_a_page_that_saving_made_can_be_saved_again(run: page.Run, tmp_path: Path) -> None:
    page.save(run, tmp_path / "new")
    first = (tmp_path / "new" / page.MAIN.name).read_bytes()
    page.save(run, tmp_path / "new")
    assert (tmp_path / "new" / page.MAIN.name).read_bytes() == first


@pytest.mark.parametrize("text", ["Prose.", page.MAIN.begin, page.END + page.MAIN.begin])
def test_a_page_without_its_markers_is_left_alone(run: page.Run, tmp_path: Path, text: str) -> None:
    (tmp_path / page.MAIN.name).write_text(text)
    with pytest.raises(SystemExit, match="needs the line"):
        page.save(run, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


@pytest.mark.parametrize("each", [page.MAIN, page.FOURIER, page.LINALG, page.LANGUAGE, page.ONNX])
def test_the_manual_has_a_place_for_the_figures(each: page.Page) -> None:
    before, after = each.text_around_figures(Path(__file__).parents[2] / "docs")
    assert before.startswith("# ")
    assert "## Method" in after


def test_every_row_is_described_in_its_own_words() -> None:
    assert len({row.work() for row in rows.ROWS}) == len(rows.ROWS)


def test_a_processor_is_named_with_its_generation_and_widest_vectors() -> None:
    cpuinfo = "cpu family\t: 25\nmodel\t\t: 17\nmodel name\t: AMD EPYC\nflags\t\t: avx2 avx512f\n"
    assert report.processor(cpuinfo) == "AMD EPYC (family 25, model 17, AVX-512)"


def test_the_fourier_rows_have_a_table_that_saves_alone(run: page.Run, tmp_path: Path) -> None:
    row, alone = rows.NAMED["fft_400"], page.Run("", "Later figures.")
    run.add_row(row, row.sizes, microseconds(100, PyTorch=130))
    alone.add_row(row, row.sizes, microseconds(100, PyTorch=170))
    page.save(run, tmp_path)
    first = (tmp_path / page.MAIN.name).read_text()
    page.save(alone, tmp_path)
    kept, second = ((tmp_path / each.name).read_text() for each in (page.MAIN, page.FOURIER))
    assert kept == first and "`softmax`" in first and "fft_400" not in first
    assert "1.70x" in second and "1.30x" not in second
