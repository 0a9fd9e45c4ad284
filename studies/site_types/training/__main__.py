"""Train the model, write its weights, and print how it does on the domains that were held out."""

import argparse
import json
from pathlib import Path

from studies.site_types.lists import WEIGHTS_FILE
from studies.site_types.model import CLASSES, Model
from studies.site_types.training.examples import read_examples
from studies.site_types.training.fitting import train
from studies.site_types.training.measuring import report

_CREDIT = (
    "Trained on the page types of the Web Content Extraction Benchmark (WCXB) by Murrough Foley, "
    "https://github.com/Murrough-Foley/web-content-extraction-benchmark, under CC BY 4.0, "
    "https://creativecommons.org/licenses/by/4.0/, which were mapped to five types; and on model-labelled pages."
)


def _as_text(model: Model) -> str:
    """JSON with a line for each feature, so that a change can be read."""
    head = {"credit": _CREDIT, "classes": CLASSES, "margins": model.margins, "foreign_margins": model.foreign_margins}
    fields = "".join(f"{json.dumps(name)}: {json.dumps(value)},\n" for name, value in head.items())
    weights = ",\n".join(f"{json.dumps(feature)}: {weights}" for feature, weights in model.weights.items())
    return f'{{\n{fields}"weights": {{\n{weights}\n}}\n}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of reference data, with site-types/ and web-sample/.")
    examples = read_examples(parser.parse_args().data)
    model = train([one for one in examples if one.is_for_training])
    WEIGHTS_FILE.write_text(_as_text(model), encoding="utf-8")
    print(*report(model, examples), sep="\n\n")


if __name__ == "__main__":
    main()
