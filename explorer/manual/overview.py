"""What `crawl-atlas --help` prints. It loads no command, since that would take seconds."""

PURPOSES = {
    "Run the site": {
        "start": "Serve the site, with its workers and a demo.",
        "sign_in": "Print a link that signs in to the admin.",
    },
    "Get data": {
        "ingest": "Read a sample, chosen sites, a census, a web graph or your own archives.",
        "import_statistics": "Import the size of each language in every crawl since 2018.",
        "import_pairs": "Import counts of links between languages.",
        "open": "Make a dataset of a pack.",
        "check_sources": "Say which ways to data work from this network.",
    },
    "Work on a dataset": {
        "slice": "Cut a smaller dataset out of it.",
        "study": "Measure how its graph of links grows.",
        "import_languages": "Give it the languages of the hosts that it links to.",
        "import_ranks": "Give it the ranks of the top million domains.",
        "import_advisories": "Fetch the known flaws of libraries, for later versions.",
        "reindex": "Count it again, with today's rules and lists.",
        "reread": "Read its files again, for facts that were not kept.",
    },
    "Hand results on": {
        "export": "Write a table, a chart, the report or all tables.",
        "sql": "Run a query over its tables.",
        "describe": "Give it a title, an author, a licence and a DOI.",
        "pack": "Write it as one file that anyone can open.",
        "page_tables": "List the files of its pages, for another engine.",
        "withdraw": "Delete one of its versions.",
    },
    "Operate": {
        "worker": "Add this machine to a fleet.",
        "sweep": "Keep a fleet's queues true to the database.",
        "health": "Check the database and the workers.",
        "reference": "Print every command, setting, table and chart.",
    },
}


def overview() -> str:
    width = max(len(name) for commands in PURPOSES.values() for name in commands)
    groups = (
        "\n".join([f"{purpose}:", *(f"  {name:<{width}}  {does}" for name, does in commands.items())])
        for purpose, commands in PURPOSES.items()
    )
    closing = "`crawl-atlas COMMAND --help` gives a command's options. Django's own commands run too."
    return "\n\n".join(["Usage: crawl-atlas COMMAND [OPTIONS]", *groups, closing])
