"""What R, pandas, spreadsheets and databases write where there is no value. Some of it is language codes too."""

from collections import Counter
from collections.abc import Callable

from ingest.formats.language.codes import standard_code
from ingest.formats.plurals import counted

_SPELLINGS = {
    *("", "-", "–", "—", ".", "?", "\\n", "n/a", "n.a.", "#n/a", "#na", "<na>", "-nan", "null", "none", "unknown"),
    *("na", "na-na", "na_na", "nan", "nat", "nil", "nul", "unk"),  # these would pass for languages
}
_MIN_NAN = {"zh-nan", "zh-min-nan"}  # BCP 47's other spellings of `nan`
_LOOKALIKES = {"na": "Nauruan is written na, in lower case.", "nan": "Min Nan is written zh-nan."}


def is_missing(cell: str) -> bool:
    return cell != "na" and cell.lower() in _SPELLINGS


def saved_language(cell: str) -> str | None:
    return "nan" if cell.lower().replace("_", "-") in _MIN_NAN else standard_code(cell)


class Gaps(Counter[str]):
    """The rows that were passed over, by what stood in the cell."""

    @property
    def spellings(self) -> str:
        return ", ".join(sorted(cell or "an empty cell" for cell in self))

    def tell(self, file_name: str, notify: Callable[[str], object]) -> None:
        if rows := self.total():
            hints = [hint for code, hint in _LOOKALIKES.items() if code in map(str.lower, self)]
            note = f"{file_name}: passed over {counted(rows, 'row')} with a missing value ({self.spellings})."
            notify(" ".join([note, *hints]))
