"""What a run of the language models writes into the manual, from made-up figures."""

from pathlib import Path

import language_page
import page
from language_page import Figure
from language_rows import Row

FIGURES = {
    Row("smollm", "Q4_0", "prompt"): Figure("900", "300", "3.00x", True),
    Row("smollm", "Q4_0", "kl"): Figure("0.3", "0.2", "1.50x", False),
    Row("wide", "F16", "batch8"): Figure("80", "40", "2.00x", True),
}


def test_saving_fills_its_own_place_in_the_manual_and_marks_each_miss(tmp_path: Path) -> None:
    manual = Path(__file__).parents[2] / "docs"
    (tmp_path / page.LANGUAGE.name).write_bytes((manual / page.LANGUAGE.name).read_bytes())
    language_page.save("Made-up figures.", FIGURES, tmp_path)
    before, after = page.LANGUAGE.text_around_figures(manual)
    text = (tmp_path / page.LANGUAGE.name).read_text(encoding="utf-8")
    assert text.removeprefix(before).removesuffix(after).splitlines()[2:-2] == [
        "Made-up figures.",
        "",
        "| Model | Format | Prompt of 512 | 8 sequences at 256 |",
        "| --- | --- | --- | --- |",
        "| SmolLM2-135M | Q4_0 | 900 / 300 (3.00x) |  |",
        "| 4 layers of 1.5B | F16 |  | 80 / 40 (2.00x) |",
        "",
        "| Model | Format | KL divergence |",
        "| --- | --- | --- |",
        "| SmolLM2-135M | Q4_0 | 0.3 / 0.2 (1.50x) **missed** |",
    ]
