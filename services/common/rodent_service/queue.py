"""The broker's one message: "there is work". What the work is stands in PostgreSQL.

A lost or repeated message therefore costs at most a few seconds, and never a result.
"""

import redis
from celery import Celery
from kombu.exceptions import KombuError

from rodent.schemas.messages import MESSAGE_VERSION
from rodent_service.logs import log
from rodent_service.settings import QueueSettings

WORK = "rodent.work"
_STALE_SECONDS = 30


def celery_app(settings: QueueSettings) -> Celery:
    app = Celery("rodent", broker=settings.broker_url.get_secret_value(), set_as_current=False)
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "socket_timeout": 5,
            "socket_connect_timeout": 1,
            # An acknowledgement that Redis missed would hold its worker's place for ever.
            "ack_emulation": False,
        },
    )
    return app


def wake_a_worker(app: Celery) -> None:
    try:
        with app.producer_or_acquire() as producer:
            producer.connection.ensure_connection(max_retries=0)
            app.send_task(
                WORK,
                kwargs={"schema_version": MESSAGE_VERSION},
                expires=_STALE_SECONDS,
                producer=producer,
            )
    except (KombuError, redis.RedisError, OSError) as error:
        log.warning(
            "The broker is not answering; workers will find the work once it does: %s", error
        )
