from studies.scripts.lists import LIBRARY_RULES
from studies.scripts.recognition.rules import rules_of


def load_rules(extra=None):
    return rules_of({LIBRARY_RULES.name: LIBRARY_RULES.read(extra)})
