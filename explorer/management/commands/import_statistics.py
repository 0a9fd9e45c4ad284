from explorer.management.requesting import RequestCommand


class Command(RequestCommand):
    help = "Make a dataset of Common Crawl's own table of the pages in each language, for every crawl since 2018."
