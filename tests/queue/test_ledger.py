"""The ledger on a real Redis. The tests play the workers, so that each order of events is exact."""

import json
import threading
import time
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.shared.settings import Limits
from medgist.workers.ledger import BacklogFull, Ledger, QueueFull, RedisUnavailable, keys
from medgist.workers.ledger.records import BatchCounts, Histogram, WorkerInfo
from medgist.workers.ledger.work import WorkLedger
from medgist.workers.processes import PrivateRedis, free_port
from medgist.workers.settings import QueueSettings
from support.queue import ended, endings, lasting_keys, wait_until

RESULT = '{"schema":1,"id":"x"}'
BAD = MedgistError("unreadable", "it is damaged")
CRASH = MedgistError("crashed", "it crashed")


class Player(WorkLedger):
    """A worker with one slot, and so a window of four jobs."""

    def __init__(self, ledger_url, name="one", build="old", **settings):
        super().__init__(QueueSettings(redis_url=ledger_url, lease_seconds=3600, **settings), name, build)
        self.info = WorkerInfo(name, "host", 1, 1, 0, False, {}, build, datetime.now(UTC))
        self.heartbeat(self.info, ["extract", "index"], [])

    def take(self):
        (ticket,), _ = self.admit()
        return ticket

    def done(self, ticket):
        return self.finish(ticket, RESULT, "", [])

    def split(self, ticket, articles):
        parts = [(b'{"name":"b","size":1}', b"%d" % number) for number in range(1, articles + 1)]
        return self.extend_batch(ticket, 0, parts, last=True)


@pytest.fixture
def worker(redis_server):
    return Player(redis_server.url)


def expire(ledger, key, *members):
    ledger.redis.zadd(key, dict.fromkeys(members, 0), xx=True)


def xadd(ledger, **fields):
    return ledger.redis.xadd(keys.INTAKE, fields).decode()


def test_a_job_goes_from_waiting_through_its_stages_to_done(ledger, worker):
    receipt = ledger.submit(b"text", id="a")
    assert (ledger.status("a").status, ledger.result("a").json) == ("waiting", None)
    ticket = worker.take()
    assert ledger.redis.xlen(keys.INTAKE) == 0
    assert worker.begin(ticket, "extract", "", [], content=True).message.content == b"text"
    worker.heartbeat(worker.info, [], [(ticket, "rank")])
    assert (ledger.status("a").status, ledger.status("a").stage) == ("running", "rank")
    worker.done(ticket)
    job, status = ended(ledger, "a")["job"], ledger.status("a")
    assert (job["entry"], status.status, status.stage) == (receipt.entry, "done", None)
    assert [datetime.fromisoformat(job[name]) for name in ("accepted", "ended")] == [status.accepted, status.ended]
    assert ledger.status("b") is None
    assert not lasting_keys(ledger)


@pytest.mark.parametrize("time", ["1970-01-01T00:00:00.001", "2000-02-29T23:59:59.999", "2024-12-31T12:00:00.500"])
def test_times_follow_the_calendar(ledger, time):
    milliseconds = round(datetime.fromisoformat(time + "Z").timestamp() * 1000)
    ledger.redis.xadd(keys.INTAKE, {"id": "a", "content": "x"}, id=f"{milliseconds}-0")
    ledger.cancel("a")
    assert ended(ledger, "a")["job"]["accepted"] == time + "Z"


def test_a_result_is_stored_digit_for_digit(ledger, worker):
    ledger.submit(b"text", id='quo"te\\ é')
    text = '{"meta":{"big":123456789012345678901234567890,"small":0.1234567890123456789,"none":[]}}'
    worker.finish(worker.take(), text, "own/id", [])
    assert ledger.result('quo"te\\ é').json.startswith(text[:-1].encode())
    assert ended(ledger, 'quo"te\\ é')["job"]["article"] == "own/id"


def test_a_job_ends_once_however_often_it_is_finished(ledger, worker):
    ledger.submit(b"text", id="a")
    ticket = worker.take()
    worker.done(ticket), worker.done(ticket), worker.fail(ticket, BAD, []), worker.strike(ticket, "crashed", CRASH)
    assert ledger.cancel("a").status == "done"
    assert endings(ledger) == [("a", "done")]
    assert ledger.statistics.snapshot().jobs == {"done": 1, "failed": 0, "cancelled": 0}


def test_a_restart_voids_the_old_ticket_and_keeps_what_was_stored(ledger, worker):
    ledger.submit(b"text", id="a")
    old = worker.take()
    assert worker.save(old, 0, 0, {"extract": b"first"}, []) == 1
    assert worker.reap() == []
    expire(ledger, keys.LEASES, "a")
    (new,) = worker.reap()
    assert worker.begin(old, "index", "", [], content=False) is None
    assert worker.save(old, 1, 0, {"index": b"late"}, []) == 0
    worker.done(old)
    worker.save(new, 0, 0, {"extract": b"second"}, [])
    work = worker.begin(new, "split", "extract", ["extract", "index"], content=False)
    assert (work.is_stored, work.outputs) == (True, {"extract": b"first", "index": None})
    assert (ledger.status("a").status, ledger.status("a").retries) == ("running", 1)


def test_a_member_of_a_chord_counts_once(ledger, worker):
    ledger.submit(b"text", id="a")
    ticket = worker.take()
    assert [worker.save(ticket, 1, member, {}, []) for member in (2, 2, 0, 1)] == [1, 0, 2, 3]


def test_another_build_starts_from_the_content(ledger, worker, redis_server):
    ledger.submit(b"text", id="a")
    worker.save(worker.take(), 0, 0, {"extract": b"of the old models"}, [])
    upgraded = Player(redis_server.url, "two", build="new")
    worker.leave()
    (ticket,) = upgraded.reap()
    work = upgraded.begin(ticket, "split", "extract", [], content=True)
    assert (work.is_stored, work.message.content) == (False, b"text")
    upgraded.done(ticket)
    assert not lasting_keys(ledger)


def test_waiting_costs_nothing_but_the_eleventh_vanished_worker_ends_the_job(ledger, worker, redis_server):
    ledger.submit(b"text", id="a")
    ticket = worker.take()
    for _ in range(15):
        worker.begin(ticket, "extract", "", [], content=False)  # and then Redis was away
        expire(ledger, keys.LEASES, "a")
        (ticket,) = worker.reap()
    tickets = [ticket]
    for _ in range(11):
        Player(redis_server.url, "doomed").begin(*tickets, "extract", "", [], content=False)
        expire(ledger, keys.WORKERS, "doomed"), expire(ledger, keys.LEASES, "a")
        tickets = worker.reap()
    assert tickets == []
    assert "vanished 11 times" in ended(ledger, "a")["error"]["message"]
    retries = ledger.statistics.snapshot().retries
    assert (retries["lost"], retries["vanished"]) == (15, 10)


def test_the_window_follows_the_live_slots(ledger, worker, redis_server):
    for number in range(20):
        xadd(ledger, content=number)
    tickets, more = worker.admit()
    assert (len(tickets), more, worker.admit()) == (4, True, ([], True))
    assert all(ticket.crowded for ticket in tickets)
    assert len(worker.done(tickets[0])) == 1
    assert len(Player(redis_server.url, "two").admit()[0]) == 4
    snapshot = ledger.statistics.snapshot()
    assert (snapshot.backlog, snapshot.in_flight, len(snapshot.workers)) == (11, 8, 2)


class TestTheSameIdAgain:
    def test_is_the_same_job_while_waiting_running_or_done(self, ledger, worker):
        options = Options(sentences=3, limit=5)
        first = ledger.submit(b"text", id="a", options=options)

        def again():
            receipt = ledger.submit(b"text", id="a", options=options)
            assert (receipt.duplicate, receipt.entry) == (True, first.entry)
            xadd(ledger, id="a", content="text", options=' { "limit": 5,  "sentences": 3 }')

        again()
        ticket = worker.take()
        again()
        assert worker.done(ticket) == []
        again()
        assert worker.admit() == ([], False)
        assert endings(ledger) == [("a", "done")]

    @pytest.mark.parametrize("change", [{"content": "other"}, {"options": '{"limit": 3}'}])
    def test_with_a_change_replaces_the_result_at_once(self, ledger, worker, change):
        ledger.submit(b"text", id="a")
        worker.done(worker.take())
        entry = xadd(ledger, **{"id": "a", "content": "text"} | change)
        answer = ledger.result("a")
        assert (answer.job.status, answer.job.entry, answer.json) == ("waiting", entry, None)
        assert not ledger.redis.exists("medgist:result:a")

    def test_with_a_change_cancels_the_running_job(self, ledger, worker):
        ledger.submit(b"text", id="a")
        old = worker.take()
        receipt = ledger.submit(b"other", id="a")
        worker.done(old)
        worker.done(worker.take())
        assert ended(ledger, "a")["job"]["entry"] == receipt.entry
        assert endings(ledger) == [("a", "cancelled"), ("a", "done")]
        assert [bool(each.json) for each in ledger.ended_after("0")] == [False, True]

    def test_the_later_message_wins_behind_a_long_backlog(self, ledger, worker):
        with ledger.redis.pipeline() as pipeline:
            for _ in range(600):
                pipeline.xadd(keys.INTAKE, {"id": "filler", "content": "same"})
            pipeline.xadd(keys.INTAKE, {"id": "a", "content": "earlier"}).execute()
        later = ledger.submit(b"later", id="a")
        assert ledger.status("a").entry == later.entry
        assert endings(ledger) == [("a", "cancelled")]

    def test_runs_again_after_a_failure_and_leaves_the_dead(self, ledger, worker):
        ledger.submit(b"text", id="a")
        worker.fail(worker.take(), BAD, [])
        assert not ledger.submit(b"text", id="a").duplicate
        assert (ledger.status("a").status, list(ledger.dead.newest())) == ("waiting", [])

    def test_runs_again_if_its_entry_or_result_was_deleted_by_hand(self, ledger, worker):
        ledger.redis.xdel(keys.INTAKE, ledger.submit(b"text", id="a").entry)
        assert not ledger.submit(b"text", id="a").duplicate
        worker.done(worker.take())
        ledger.redis.delete("medgist:result:a")
        assert ledger.result("a") is None
        assert not ledger.submit(b"text", id="a").duplicate


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary(max_size=6) | st.text(max_size=8).map(str.encode))
@example("é".encode() * 200)
@example("é".encode() * 201)
@example("a 中😀".encode())
@example(b"a~1")
@example(b"\xed\xa0\x80")
@example(b"\xc2\x85")
@example(b"\xe4 \xb8\xad")
@example(b"a\n")
def test_a_message_goes_by_its_id_if_that_is_safe_and_else_by_its_entry(ledger, worker, id):
    text = id.decode(errors="surrogateescape")
    unsafe = any(c == "~" or c < " " or "\x7f" <= c <= "\x9f" or "\ud800" <= c <= "\udfff" for c in text)
    entry = xadd(ledger, id=id, content="x")
    ticket = worker.take()
    worker.fail(ticket, BAD, [])
    assert ticket.id == (entry if unsafe or not 1 <= len(text) <= 200 else text)


class TestBatches:
    def test_end_with_their_last_child_and_give_results_in_input_order(self, ledger, worker):
        ledger.submit(b"many", id="b", options=Options(limit=3), meta={"k": 1})
        tickets = worker.split(worker.take(), 6)
        assert [ticket.id for ticket in tickets] == ["b~1", "b~2", "b~3", "b~4"]
        assert [ledger.status(f"b~{n}").status for n in (4, 5)] == ["running", "waiting"]
        assert (ledger.status("b~7"), ledger.statistics.snapshot().backlog) == (None, 2)
        message = worker.begin(tickets[2], "split", "", [], content=True).message
        assert (message.content, message.options, message.meta) == (b"3", b'{"limit":3}', b'{"k":1}')
        tickets += worker.fail(tickets.pop(), BAD, [])
        assert ledger.status("b").batch == BatchCounts(total=6, done=0, failed=1, cancelled=0)
        while tickets:
            assert ledger.status("b").status == "running"
            tickets += worker.done(tickets.pop())
        assert ended(ledger, "b")["batch"] == {"total": 6, "done": 5, "failed": 1, "cancelled": 0}
        assert [json.loads(child)["job"]["id"] for child in ledger.children("b")] == [f"b~{n}" for n in range(1, 7)]
        assert ledger.statistics.snapshot().jobs == {"done": 5, "failed": 1, "cancelled": 0}
        assert not lasting_keys(ledger)

    def test_take_turns_with_messages_and_with_each_other(self, ledger, worker):
        ledger.submit(b"many", id="b"), ledger.submit(b"more", id="c")
        first, second = worker.admit()[0]
        tickets = worker.split(first, 1000) + worker.split(second, 1000)
        ledger.submit(b"one", id="next")
        admitted = [each.id for ticket in tickets for each in worker.done(ticket)]
        assert {id.partition("~")[0] for id in admitted} == {"b", "c", "next"}

    def test_a_chunk_is_stored_once(self, ledger, worker):
        ledger.submit(b"many", id="b")
        ticket, parts = worker.take(), [(b'{"name":"b","size":1}', b"x")] * 2
        worker.extend_batch(ticket, 0, parts, last=False)
        assert worker.extend_batch(ticket, 0, parts, last=False) is None
        (ticket,) = worker.requeue(ticket)
        assert worker.begin(ticket, "split", "", [], content=False).split_off == 2

    def test_one_that_fails_half_unpacked_says_so_after_its_articles(self, ledger, worker):
        ledger.submit(b"many", id="b")
        ticket = worker.take()
        first, _ = worker.extend_batch(ticket, 0, [(b'{"name":"b","size":1}', b"x")] * 2, last=False)
        worker.done(first), worker.fail(ticket, BAD, [])
        codes = [json.loads(each).get("error", {}).get("code") for each in ledger.outcomes(ledger.result("b"))]
        assert codes == [None, "cancelled", "unreadable"]

    def test_cancel_ends_what_is_left(self, ledger, worker):
        ledger.submit(b"many", id="b")
        tickets = worker.split(worker.take(), 10)
        worker.done(tickets[0])
        assert ledger.cancel("b~9").status == "cancelled"
        assert ledger.cancel("b").batch == BatchCounts(total=10, done=1, failed=0, cancelled=9)
        children = [json.loads(child).get("error", {}).get("code") for child in ledger.children("b")]
        assert children == [None] + ["cancelled"] * 9
        assert json.loads(ledger.ended_after("0")[-1].json)["batch"]["cancelled"] == 9
        for id in ("b~2", "b~10"):  # one that had started, and one that had not
            assert ended(ledger, id)["error"]["message"] == f"job {id} was cancelled: its batch was stopped"
        snapshot = ledger.statistics.snapshot()
        assert (snapshot.backlog, snapshot.in_flight, snapshot.jobs["cancelled"]) == (0, 0, 9)
        assert not lasting_keys(ledger)

    def test_a_child_that_was_cancelled_before_its_turn_is_skipped(self, ledger, worker):
        ledger.submit(b"many", id="b")
        tickets = worker.split(worker.take(), 6)
        ledger.cancel("b~5"), ledger.cancel("b~6")
        for ticket in tickets:
            assert worker.done(ticket) == []
        assert ledger.status("b").batch == BatchCounts(total=6, done=4, failed=0, cancelled=2)
        assert ledger.statistics.snapshot().backlog == 0
        assert not lasting_keys(ledger)

    def test_a_replaced_batch_takes_its_children_along(self, ledger, worker):
        ledger.submit(b"many", id="b")
        worker.done(worker.split(worker.take(), 6)[0])
        ledger.submit(b"just one", id="b")
        assert not ledger.redis.keys("*b~*")

    def test_a_retried_child_reopens_its_batch(self, ledger, worker):
        ledger.submit(b"many", id="b")
        first, second = worker.split(worker.take(), 2)
        worker.done(first), worker.fail(second, BAD, [])
        assert ledger.dead.retry(["b~2"]) == ["b~2"]
        assert ledger.result("b").job.status == "running"
        ticket = worker.take()
        assert (ticket.id, worker.begin(ticket, "split", "", [], content=True).message.content) == ("b~2", b"2")
        worker.done(ticket)
        assert ended(ledger, "b")["batch"] == {"total": 2, "done": 2, "failed": 0, "cancelled": 0}
        assert not lasting_keys(ledger)
        announced = [(fields[b"id"], fields[b"entry"]) for _, fields in ledger.redis.xrange(keys.RESULTS)]
        assert len(set(announced)) == len(announced) == 5

    def test_an_expired_child_keeps_its_place_and_the_counts_are_not_exported(self, ledger, worker):
        ledger.submit(b"many", id="b")
        for ticket in worker.split(worker.take(), 2):
            worker.done(ticket)
        assert [each.id for each in ledger.ended_after("0") if each.json] == ["b~1", "b~2"]
        ledger.redis.delete(f"{keys.JOB}b~1", f"{keys.RESULT}b~1")
        first, second = map(json.loads, ledger.outcomes(ledger.result("b")))
        assert "b~1 has expired" in first["error"]["message"]
        assert second["job"]["id"] == "b~2"


@pytest.mark.parametrize("between", [None, "other"])
def test_a_message_sent_again_wins_over_one_deep_in_the_intake(between, ledger, worker):
    first = ledger.submit(b"same", id="a").entry
    for _ in range(600):
        xadd(ledger, content="filler")
    if between:
        xadd(ledger, id="a", content=between)
    ledger.submit(b"same", id="a")
    entry = ledger.status("a").entry
    assert ledger.redis.xrange(keys.INTAKE, entry, entry)[0][1][b"content"] == b"same"
    assert (entry == first, ledger.redis.xlen(keys.INTAKE)) == (not between, 601)


def test_a_lower_retention_frees_the_content_of_older_dead_jobs(ledger, worker):
    ledger.submit(b"text", id="a")
    worker.fail(worker.take(), BAD, [])
    worker.reap()
    assert len(ledger.redis.keys("medgist:dead:*")) == 1
    ledger.redis.hset(keys.STATS, "retention", 0)
    worker.reap()
    assert (ledger.redis.keys("medgist:dead:*"), ledger.redis.xlen(keys.DEAD)) == ([], 0)


@pytest.mark.parametrize("wrong", [{"id": 123}, {"options": Options(block=("caf\udce9",))}])
def test_what_cannot_be_sent_is_refused(wrong, ledger):
    with pytest.raises(MedgistError, match="must be"):
        ledger.submit(b"text", **wrong)


def test_dead_jobs_are_listed_retried_and_purged(ledger, worker):
    for number in range(205):
        ledger.submit(b"text %d" % number, id=f"j{number}", name="é.xml")
        worker.fail(worker.take(), BAD, [])
    (latest,) = ledger.dead.newest(1)
    assert (latest.id, latest.name, latest.code, latest.message) == ("j204", "é.xml", "unreadable", "it is damaged")
    assert ledger.dead.retry(["j3", "unknown"]) == ["j3"]
    ticket = worker.take()
    assert (ticket.id, worker.begin(ticket, "split", "", [], content=True).message.content) == ("j3", b"text 3")
    assert len(ledger.dead.purge()) == 204
    assert (ledger.redis.keys("medgist:dead:*"), ended(ledger, "j7")["error"]["code"]) == ([], "unreadable")


def test_cancel_takes_a_waiting_message_out_of_the_intake(ledger, worker):
    xadd(ledger, id="a", content="text")
    assert (ledger.cancel("a").status, ledger.cancel("unknown")) == ("cancelled", None)
    assert (ended(ledger, "a")["error"]["code"], worker.admit()) == ("cancelled", ([], False))
    assert ledger.statistics.snapshot().dead == 0


def test_wait_sleeps_until_the_job_ends(ledger, worker):
    ledger.submit(b"text", id="a")
    ticket, answers = worker.take(), []
    assert ledger.wait("a", 0.05).json is None
    waiter = threading.Thread(target=lambda: answers.append(ledger.wait("a", 100)))
    waiter.start()
    wait_until(lambda: ledger.redis.pubsub_numsub("medgist:ended:a")[0][1])
    ledger.redis.config_resetstat()
    time.sleep(0.3)
    assert ledger.redis.info("commandstats").get("cmdstat_evalsha", {"calls": 0})["calls"] <= 1
    with ledger.redis.pubsub(ignore_subscribe_messages=False) as channel:
        channel.subscribe("medgist:ended:a")
        channel.get_message(timeout=60)
        worker.done(ticket)
        assert channel.get_message(timeout=60)["data"] == b"done"
    waiter.join()
    assert answers[0].job.status == "done"


def test_results_and_dead_jobs_go_by_age(ledger, redis_server):
    worker = Player(redis_server.url, retention_seconds=1)
    ledger.submit(b"good", id="a"), ledger.submit(b"bad", id="b"), ledger.submit(b"slow", id="c")
    good, bad, _ = worker.admit()[0]
    worker.done(good), worker.fail(bad, BAD, [])
    wait_until(lambda: not worker.reap() and not ledger.redis.xlen(keys.RESULTS) and not ledger.redis.xlen(keys.DEAD))
    wait_until(lambda: not ledger.status("a") and not ledger.status("b") and not ledger.redis.keys("medgist:dead:*"))
    assert (ledger.redis.keys("medgist:result:*"), ledger.status("c").status) == ([], "running")


def test_what_a_later_release_wrote_is_left_for_it(ledger, worker):
    ledger.submit(b"text", id="running")
    worker.take()
    ledger.redis.hset("medgist:job:running", "schema", 2)
    expire(ledger, keys.LEASES, "running")
    left = [xadd(ledger, schema=2, content=n) for n in range(3)] + [xadd(ledger, id="running", content="other")]
    xadd(ledger, id="ours", content="text")
    assert (worker.take().id, worker.reap(), worker.admit()[0]) == ("ours", [], [])
    assert [entry.decode() for entry, _ in ledger.redis.xrange(keys.INTAKE)] == left
    for call in (ledger.status, ledger.cancel, lambda id: ledger.submit(b"text", id=id)):
        with pytest.raises(MedgistError, match="later medgist; upgrade"):
            call("running")


class TestRefusals:
    def test_at_80_percent_of_maxmemory_new_work_is_refused_and_accepted_work_goes_on(self, ledger, worker):
        ledger.submit(b"x" * 5_000_000, id="a")
        ledger.redis.config_set("maxmemory", int(ledger.statistics.snapshot().memory_bytes * 1.2))
        with pytest.raises(QueueFull, match="80% of its maxmemory"):
            ledger.submit(b"text", id="b")
        assert ledger.status("b") is None
        worker.done(worker.take())
        assert ledger.status("a").status == "done"

    def test_a_full_redis_still_answers_cancels_and_lets_running_jobs_end(self, ledger, worker):
        ledger.submit(b"text", id="a")
        ticket = worker.take()
        ledger.submit(b"text", id="b"), ledger.submit(b"text", id="c"), xadd(ledger, content="unseen")
        ledger.redis.config_set("maxmemory", 1)
        with pytest.raises(QueueFull):
            worker.admit()
        worker.heartbeat(worker.info, [], [(ticket, "rank")])
        assert (worker.done(ticket), ledger.status("a").status, ledger.cancel("b").status) == ([], "done", "cancelled")
        assert ledger.statistics.snapshot().backlog == 2
        ledger.redis.config_set("maxmemory", 0)
        assert len(worker.admit()[0]) == 2

    def test_past_the_backlog_limit(self, ledger):
        ledger.submit(b"text", id="a", max_backlog=1)
        assert ledger.submit(b"text", id="a", max_backlog=1).duplicate
        with pytest.raises(BacklogFull):
            ledger.submit(b"text", id="b", max_backlog=1)

    @pytest.mark.parametrize("id", ["", "a~1", "x" * 201, "a\nb", "\ud800"])
    def test_an_odd_id(self, ledger, id):
        with pytest.raises(MedgistError, match="1 to 200 printable"):
            ledger.submit(b"text", id=id)
        assert ledger.status(id) is None

    def test_a_long_message(self, redis_server):
        with pytest.raises(MedgistError, match=r"big\.xml: .* MEDGIST_MAX_MESSAGE_BYTES"):
            Ledger(redis_server.url, Limits(max_message_bytes=3)).submit(b"text", name="big.xml")

    def test_a_wrong_address_or_password_is_explained_without_the_password(self, redis_server):
        for url, expected in {
            f"redis://:s3cret@127.0.0.1:{free_port()}": "cannot reach Redis",
            f"redis://:s3cret@127.0.0.1:{redis_server.port}": "refuses the password",
            f"redis://:s3cret/x@127.0.0.1:{redis_server.port}": "not a Redis URL",
            f"http://:s3cret@127.0.0.1:{redis_server.port}": "not a Redis URL",
        }.items():
            with pytest.raises(MedgistError, match=expected) as caught:
                Ledger(url).status("a")
            assert "s3cret" not in str(caught.value)
            assert isinstance(caught.value, RedisUnavailable) == ("URL" not in expected)


def test_the_snapshot_and_the_history_count_what_happened(ledger, worker):
    ledger.statistics.sample()
    ledger.submit(b"good"), ledger.submit(b"bad")
    good, bad = worker.admit()[0]
    worker.finish(good, RESULT, "", [("index", 0.001), ("extract", 0.2), ("extract", 1000)])
    worker.fail(bad, BAD, [])
    ledger.redis.xadd(keys.INTAKE, {"content": "x"})
    time.sleep(0.01)
    snapshot = ledger.statistics.snapshot()
    assert (snapshot.errors["unreadable"], snapshot.dead, snapshot.latency.count, snapshot.backlog) == (1, 1, 2, 1)
    assert snapshot.oldest_seconds >= 0.01
    assert list(snapshot.stages) == ["extract", "index"]
    extract = dict(snapshot.stages["extract"].buckets)
    assert [extract[bound] for bound in (0.1, 0.25, 120, float("inf"))] == [0, 1, 1, 2]
    assert snapshot.stages["index"].buckets[0] == (0.001, 1)
    ledger.redis.hdel(keys.STATS, "sampled")
    (sample,) = ledger.statistics.history()
    assert (sample.jobs["done"], sample.backlog, sample.workers) == (1, 1, 1)
    assert sample.stage_seconds == pytest.approx({"extract": 500.1, "index": 0.001})


def test_a_quantile_is_interpolated_within_its_bucket():
    histogram = Histogram(((1.0, 0), (2.0, 4), (4.0, 8), (float("inf"), 10)), 0)
    assert [histogram.quantile(share) for share in (0.2, 0.6, 0.95)] == [1.5, 3.0, 4.0]
    assert Histogram(((float("inf"), 0),), 0).quantile(0.5) is None


def test_a_durable_redis_keeps_jobs_through_kill_9_and_any_other_is_reported(ledger, tmp_path):
    assert [problem.split("; ")[1] for problem in ledger.statistics.durability_problems()] == [
        "set appendonly yes",
        "set appendfsync always",
    ]
    with PrivateRedis(tmp_path / 'a "folder" é', password="p@ss/word #1") as server:
        durable = Ledger(server.url)
        durable.submit(b"text", id="a")
        server.kill()
        server.start()
        assert (durable.status("a").status, durable.statistics.durability_problems()) == ("waiting", [])
