from studies.scripts.rules import LIBRARY_RULES, rules_of


def load_rules(extra=None):
    return rules_of({LIBRARY_RULES.name: LIBRARY_RULES.read(extra)})
