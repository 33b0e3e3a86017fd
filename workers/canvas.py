"""The Celery app, and a job's canvas: a chain of the steps, with a chord where one fans out.

    chain(split … divide, chord([index, index, …], merge … report))

A message carries a ticket, never the article. Any message may be lost: the job's lease then runs out, and it
starts again from what is stored.
"""

import gc
import logging
from collections.abc import Iterable
from itertools import count
from typing import Any

from celery import Celery, chain, chord
from kombu import Queue
from msgspec.structs import astuple

from medgist.tasks.resources import Resources
from medgist.workers.broker import SEND_ERRORS, ChordBackend, Consumer, Transport, report_unsent
from medgist.workers.execution import Execution
from medgist.workers.ledger import OUTAGES, keys
from medgist.workers.ledger.records import Ticket
from medgist.workers.ledger.work import WorkLedger
from medgist.workers.logs import about_job
from medgist.workers.settings import QueueSettings
from medgist.workers.slots import Slot
from medgist.workers.steps import chord_size, steps_of

log = logging.getLogger(__name__)

# Jobs leave too few objects behind to set off a full collection, and only that empties Python's free lists.
_TASKS_A_COLLECTION = 200


class Canvas:
    """Launches jobs from any process of a worker, and runs their tasks in its children."""

    def __init__(self, settings: QueueSettings, resources: Resources, name: str, build: str) -> None:
        self._resources = resources
        self._tasks_run = count(1)
        self.ledger = WorkLedger(settings, name, build)
        self.app = _celery_app(settings.redis_url, keys.TASKS + build)

        @self.app.task(name="medgist.step", bind=True, shared=False, lazy=False, typing=False)
        def step(task: Any, ticket: list[Any], number: int, member: int) -> None:
            if not self._execute(Ticket(*ticket), number, member):
                # The canvas stops here. Raising Ignore would do that too, but its traceback costs more than a task.
                task.request.chain = task.request.chord = None

        self._step = step

    def enter_child(self, slot: Slot) -> None:
        self._slot = slot

    def of(self, ticket: Ticket) -> Any:
        def task(number: int, member: int = 0) -> Any:
            return self._step.si(astuple(ticket), number, member)

        steps = steps_of(ticket)
        links, numbers = [], iter(range(len(steps)))
        for number in numbers:
            if steps[number].fans_out:
                members = [task(number, member) for member in range(chord_size(ticket))]
                links.append(chord(members, task(next(numbers)), app=self.app))
            else:
                links.append(task(number))
        return chain(*links, app=self.app)

    def launch(self, tickets: Iterable[Ticket]) -> None:
        """Never fails for an outage: the jobs are leased, so they will start again. The caller's own job goes on."""
        try:
            for ticket in tickets:
                self.of(ticket).apply_async()
        except SEND_ERRORS as error:
            report_unsent(error)

    def _execute(self, ticket: Ticket, number: int, member: int) -> bool:
        execution = Execution(ticket, number, member, self.ledger, self._resources, self._slot, self.launch)
        with about_job(ticket.id):
            try:
                return execution.run()
            except OUTAGES as error:
                log.warning("it will start again: %s", error)
                return False
            except MemoryError:
                self._slot.die_of_memory()
            finally:
                self._slot.clear()
                if next(self._tasks_run) % _TASKS_A_COLLECTION == 0:
                    gc.collect()


def _celery_app(url: str, queue: str) -> Celery:
    app = Celery("medgist", backend=ChordBackend, fixups=[])
    app.conf.update(
        broker_transport=Transport,
        broker_transport_options={"url": url},
        broker_connection_retry_on_startup=True,
        broker_channel_error_retry=True,
        task_queues=[Queue(queue, no_declare=True)],
        task_default_queue=queue,
        task_publish_retry=False,
        task_ignore_result=True,
        task_serializer="json",
        accept_content=["json"],
        # Acknowledge early and fetch little: leases, not the broker, bring back what a dead worker held.
        task_acks_late=False,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_consumer=Consumer,
        worker_enable_remote_control=False,
        worker_disable_rate_limits=True,
        worker_proc_alive_timeout=60,
    )
    return app
