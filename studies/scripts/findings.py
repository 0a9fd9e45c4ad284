from studies.index import Index
from studies.scripts.tables import LIBRARIES
from studies.scripts.trust import SCRIPT_HOSTS
from studies.tables.selection import Selection
from studies.tables.wording import percent


def headline(index: Index) -> str:
    sentences = [
        f"{row['library']} is the most used library, on at least {percent(row['page_share'])} of pages."
        for row in Selection(LIBRARIES, index, {}).rows(1)
    ] + [
        f"The most trusted host is {row['host']}: {percent(row['domain_share'])} of domains run its code."
        for row in Selection(SCRIPT_HOSTS, index, {}).rows(1, sort="-domains")
    ]
    return " ".join(sentences) or "No page in this sample loads a known library or an external script."
