from support.queue import running_queue  # noqa: F401
