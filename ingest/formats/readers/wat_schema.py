"""The few parts of a WAT record that are read. Any key may be missing."""

from msgspec import Struct, field

Headers = dict[str, str | list[str] | None]


class Reference(Struct, gc=False):
    path: str = ""
    url: str = ""
    href: str = ""  # in place of `url`, for an address in CSS


class Link(Struct, gc=False):
    url: str = ""
    rel: str = ""


class Script(Struct, gc=False):
    url: str = ""
    type: str = ""


class Meta(Struct, gc=False):
    name: str = ""
    property: str = ""
    content: str = ""


class Head(Struct, rename="pascal"):
    base: str = ""
    link: list[Link] = []
    metas: list[Meta] = []
    scripts: list[Script] = []


class Html(Struct, rename="pascal"):
    head: Head = field(default_factory=Head)
    links: list[Reference] = []


class Message(Struct, rename="pascal"):
    status: str = ""
    method: str = ""


class Request(Struct):
    message: Message = field(default_factory=Message, name="Request-Message")
    headers: Headers = field(default_factory=dict, name="Headers")


class Response(Struct):
    message: Message = field(default_factory=Message, name="Response-Message")
    headers: Headers = field(default_factory=dict, name="Headers")
    length: str | int = field(default="", name="Entity-Length")
    html: Html = field(default_factory=Html, name="HTML-Metadata")


class MetadataField(Struct, rename="pascal"):
    name: str = ""
    value: str = ""


class Metadata(Struct):
    fields: list[MetadataField] = field(default_factory=list, name="Metadata-Records")


class Payload(Struct):
    request: Request = field(default_factory=Request, name="HTTP-Request-Metadata")
    response: Response | None = field(default=None, name="HTTP-Response-Metadata")
    metadata: Metadata = field(default_factory=Metadata, name="WARC-Metadata-Metadata")


class Header(Struct):
    type: str = field(default="", name="WARC-Type")
    url: str = field(default="", name="WARC-Target-URI")
    record_id: str = field(default="", name="WARC-Record-ID")
    concurrent_to: str | list[str] = field(default="", name="WARC-Concurrent-To")
    identified_type: str | None = field(default=None, name="WARC-Identified-Payload-Type")
    date: str = field(default="", name="WARC-Date")
    digest: str = field(default="", name="WARC-Payload-Digest")
    segment: str | None = field(default=None, name="WARC-Segment-Number")
    profile: str = field(default="", name="WARC-Profile")
    refers_to_url: str = field(default="", name="WARC-Refers-To-Target-URI")
    refers_to_date: str = field(default="", name="WARC-Refers-To-Date")
    resource_type: str = field(default="", name="WARC-Resource-Type")


class Envelope(Struct):
    header: Header = field(default_factory=Header, name="WARC-Header-Metadata")
    payload: Payload = field(default_factory=Payload, name="Payload-Metadata")


class WatRecord(Struct, rename="pascal"):
    envelope: Envelope = field(default_factory=Envelope)


class Cld2Language(Struct):
    code: str = ""
    share_of_text: float = field(default=1, name="text-covered")


class Cld2Result(Struct):
    reliable: bool = True
    languages: list[Cld2Language] = []
