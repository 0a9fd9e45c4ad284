from studies.scripts.rule_list import LIBRARY_RULES
from studies.scripts.rules import rules_of


def load_rules(extra=None):
    return rules_of({LIBRARY_RULES.name: LIBRARY_RULES.read(extra)})
