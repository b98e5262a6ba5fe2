"""The language models' rows: each measure of each model in each format."""

from dataclasses import dataclass

MODELS = {"smollm": "SmolLM2-135M", "wide": "4 layers of 1.5B"}
FORMATS = ("Q8_0", "Q4_0", "Q4_K_M", "F16", "BF16")
PROMPT = 512


@dataclass(frozen=True)
class Work:
    """Each sequence has `past` tokens in its cache, and reads `count` more in a run."""

    title: str
    sequences: int
    past: int
    count: int


# A depth counts the new token, since llama.cpp rounds that sum up to a multiple of 256.
SPEEDS = {
    "prompt": Work(f"Prompt of {PROMPT}", 1, 0, PROMPT),
    "decode256": Work("Decoding at 256", 1, 255, 1),
    "decode2048": Work("Decoding at 2,048", 1, 2047, 1),
    "batch8": Work("8 sequences at 256", 8, 255, 1),
}
COSTS = {"memory": "Peak memory", "first": "First token", "kl": "KL divergence"}


@dataclass(frozen=True)
class Row:
    model: str
    format: str
    measure: str

    @property
    def name(self) -> str:
        return f"{self.model}_{self.format.lower()}_{self.measure}"

    def target(self, has_vnni: bool) -> float:
        """Of a speed, over llama.cpp's."""
        if self.measure != "prompt":
            return 1.5 if self.measure == "batch8" else 1.2
        return 1.4 if self.format.endswith("F16") else 2.5 if has_vnni else 1.5


ROWS = [
    Row(model, format, measure)
    for model in MODELS
    for format in FORMATS
    for measure in [*SPEEDS, *COSTS]
    if format != "BF16" or measure == "prompt"
]
