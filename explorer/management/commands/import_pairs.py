from explorer.management.requesting import RequestCommand


class Command(RequestCommand):
    help = "Make a dataset from a table of source language, target language and count."
