"""Every key of the queue. The Lua functions use these names too, and docs/queue.md lists them.

A name that ends in a colon is a prefix, which the job's id (or what the comment says) completes.
"""

# Permanent.
INTAKE = "medgist:intake"  # stream of waiting messages
RESULTS = "medgist:results"  # stream, one entry for each job that ended; trimmed by age
DEAD = "medgist:dead"  # stream, one entry for each job that failed; trimmed by age
STATS = "medgist:stats"  # hash of counters, histograms and cursors
CORRECTIONS = "medgist:corrections"  # hash: an article's digest -> its training record, as JSON
PERMANENT = frozenset((INTAKE, RESULTS, DEAD, STATS, CORRECTIONS))

# Expire after the retention time.
RESULT = "medgist:result:"  # string: the result or the error, as JSON
JOB = "medgist:job:"  # hash: the job's record; it starts to expire when the job ends
DEAD_INPUT = "medgist:dead:"  # + the entry in DEAD. Hash: the message, kept for a retry

# Exist while a job is unfinished.
INPUT = "medgist:input:"  # hash: the message, once it has left the intake
WORK = "medgist:work:"  # hash: the stages' outputs, and how many tasks of each step have ended
PARTS = "medgist:parts:"  # list: a batch's waiting articles, each a header and its content
OPEN_CHILDREN = "medgist:children:"  # set: a batch's children that have a record and have not ended
SKIPPED = "medgist:skipped:"  # set: a batch's children that were cancelled before their turn
LEASES = "medgist:leases"  # sorted set: jobs in flight, by the end of their lease
BATCHES = "medgist:batches"  # sorted set: batches with waiting articles, by whose turn it is
FLIGHT = "medgist:flight:"  # + build. Set: the jobs in flight on that build
TASKS = "medgist:tasks:"  # + build. List: Celery's messages

# Expire unless they are renewed.
WORKERS = "medgist:workers"  # sorted set: workers, by the end of their lease
WORKER_DETAILS = "medgist:workers:details"  # hash: each worker's description, as JSON
SLOTS = "medgist:slots:"  # + build. Hash: each worker's working processes
EXPORT = "medgist:export:"  # + its name. String: how far an export has come in RESULTS
HISTORY = "medgist:history"  # stream of recent samples of STATS

# Not a key: the channel on which a job's end is published.
ENDED = "medgist:ended:"
