from studies.scripts.recognition.rules import rules_of
from studies.scripts.rule_list import LIBRARY_RULES


def load_rules(extra=None):
    return rules_of({LIBRARY_RULES.name: LIBRARY_RULES.read(extra)})
