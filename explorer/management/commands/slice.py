from explorer.management.requesting import RequestCommand


class Command(RequestCommand):
    help = (
        "Make a dataset of the pages of another that pass all the filters, with no download. Run again, it takes in "
        "what the parent has gained."
    )
