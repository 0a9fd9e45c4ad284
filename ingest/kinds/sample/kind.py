from ingest.kinds.files.kind import Files
from ingest.kinds.sample.request import NAME, SampleRequest


class Sample(Files):
    name, request = NAME, SampleRequest


KIND = Sample
