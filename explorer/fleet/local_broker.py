"""kombu's SQLite transport, made quick to answer and kept small."""

from typing import Any

from kombu.transport import sqlalchemy as base
from sqlalchemy import URL, Engine, create_engine, event

from explorer.fleet.celery_app import LOCAL_BROKER_FILE


class Channel(base.Channel):
    def _engine_from_config(self) -> Engine:
        engine = create_engine(URL.create("sqlite", database=str(LOCAL_BROKER_FILE)), connect_args={"timeout": 30})
        # Losing the file loses nothing, since the sweep sends again whatever the rows still need.
        event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = OFF"))
        return engine

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # kombu would keep delivered messages for ever.
        self._query_all(queue).filter_by(visible=False).delete()  # type: ignore[attr-defined]
        super()._put(queue, payload, **kwargs)


class Transport(base.Transport):
    Channel = Channel
    polling_interval = 0.15  # it cannot be given as an option: those go to SQLAlchemy
