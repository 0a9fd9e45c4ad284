"""One request for a source on S3. Common Crawl's bucket can have keys of its own, since storage may be elsewhere."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from http import HTTPStatus
from typing import Any

import urllib3
from botocore import exceptions
from botocore.config import Config
from botocore.session import Session
from django.conf import settings

from ingest.errors import InputError, MissingFileError
from ingest.models.network import Trouble
from ingest.network.answers import CHUNK_BYTES, CONNECT_SECONDS, USER_AGENT, Answer, Question, SetbackError
from ingest.network.servers import S3

_CRAWL_BUCKET = "commoncrawl"
_CRAWL_REGION = "us-east-1"
_CRAWL_ADVICE = (
    "Set ATLAS_CC_ACCESS_KEY_ID and ATLAS_CC_SECRET_ACCESS_KEY, "
    "or read https://data.commoncrawl.org, which needs no account."
)
_ADVICE = "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."


@contextmanager
def ask(question: Question) -> Iterator[Answer]:
    bucket, _, key = question.url.removeprefix(S3).partition("/")
    is_crawl = bucket == _CRAWL_BUCKET
    advice = _CRAWL_ADVICE if is_crawl else _ADVICE
    wanted = {"Range": question.byte_range} if question.byte_range else {}
    try:
        reply = client(is_crawl, question.stall_seconds).get_object(Bucket=bucket, Key=key, **wanted)
    except (exceptions.NoCredentialsError, exceptions.PartialCredentialsError):
        client.cache_clear()  # or it would never look for them again
        raise InputError(f"{question.name} is on S3, which needs AWS credentials. {advice}") from None
    except exceptions.ParamValidationError:
        raise InputError(f"{question.name} is not the address of a file on S3.") from None
    except (exceptions.ConnectionError, exceptions.HTTPClientError):
        raise SetbackError(Trouble.UNREACHABLE) from None
    except exceptions.BotoCoreError as error:  # its text may name local files, and a shard's reason is public
        raise InputError(f"{question.name} was not read: the AWS settings fail with {type(error).__name__}.") from None
    except exceptions.ClientError as error:
        reply = error.response

    status, headers = reply["ResponseMetadata"]["HTTPStatusCode"], reply["ResponseMetadata"]["HTTPHeaders"]
    if status == HTTPStatus.FORBIDDEN:
        raise InputError(f"{question.name} may not be read with these AWS credentials. {advice}")
    if status == HTTPStatus.NOT_FOUND and is_crawl and reply["Error"]["Code"] == "NoSuchBucket":
        raise InputError(f"{question.name} is at Amazon, and the S3 endpoint that is set is another. {advice}")
    if status == HTTPStatus.NOT_FOUND:
        raise MissingFileError(f"{question.name} does not exist.")
    if "Body" not in reply:
        yield Answer(status, headers, bytes)
        return
    with closing(reply["Body"]) as body:
        yield Answer(status, headers, lambda: _read(body))


@cache
def client(is_crawl: bool, stall_seconds: float) -> Any:
    has_own_keys = is_crawl and bool(settings.ATLAS_CC_ACCESS_KEY_ID)
    config = Config(
        connect_timeout=min(CONNECT_SECONDS, stall_seconds),
        read_timeout=stall_seconds,
        retries={"total_max_attempts": 1},  # the download does the waiting, for the whole fleet
        user_agent_extra=USER_AGENT,
        response_checksum_validation="when_required",  # some stores send the whole file's with a range
        ignore_configured_endpoint_urls=has_own_keys or None,
    )
    if not is_crawl:
        return Session().create_client("s3", config=config)
    return Session().create_client(
        "s3",
        _CRAWL_REGION,
        endpoint_url=settings.ATLAS_CC_S3_ENDPOINT,
        aws_access_key_id=settings.ATLAS_CC_ACCESS_KEY_ID,
        aws_secret_access_key=settings.ATLAS_CC_SECRET_ACCESS_KEY,
        config=config,
    )


def _read(body: Any) -> bytes:
    try:
        return bytes(body.read(CHUNK_BYTES))
    except exceptions.ReadTimeoutError:
        raise SetbackError(Trouble.STALLED) from None
    except (exceptions.BotoCoreError, urllib3.exceptions.HTTPError):
        raise SetbackError(Trouble.BROKEN) from None
