"""One line for each figure: what it is, its baseline, and whether its target holds."""


def heading(text):
    print(f"\n{text}", flush=True)


def note(label, text):
    print(f"  {label:<44}{text}", flush=True)


def at_least(label, figures, value, target, unit="×"):
    _verdict(label, figures, f"{value:,.1f}{unit}, target at least {target:,g}{unit}", value >= target)


def at_most(label, figures, value, target, unit="×"):
    _verdict(label, figures, f"{value:,.2f}{unit}, target at most {target:,g}{unit}", value <= target)


def _verdict(label, figures, comparison, holds):
    note(label, f"{figures:<36}{comparison:<42}{'holds' if holds else 'MISSED'}")
