"""Gives the team in the working folder each of the model server's tasks, and cancels the one that hangs."""

import asyncio
import inspect
import json
import os
import signal
import sys
import threading
from urllib.request import urlopen

server, mode = sys.argv[1:]
stream = mode == "streaming"
sys.path.insert(0, os.getcwd())
import team


def get(path):
    with urlopen(server + path) as response:
        return json.load(response)


def tasks(cancel):
    def cancel_when_hung():
        get("/when-to-cancel")
        cancel()

    while step := get("/next-task"):
        if step["cancel"]:
            threading.Thread(target=cancel_when_hung, daemon=True).start()
        yield step["task"]


async def drive_async():
    loop = asyncio.get_running_loop()
    for task in tasks(lambda: loop.call_soon_threadsafe(running.cancel)):
        running = asyncio.create_task(team.run(task, stream))
        try:
            await running
        except (Exception, asyncio.CancelledError) as error:
            print(f"{task}: {error!r}", file=sys.stderr)


def drive_blocking():
    """A call that blocks is cancelled with Ctrl-C, pressed again while it waits for its threads."""

    def interrupt():
        this_run = ended
        while not this_run.wait(1):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    for task in tasks(interrupt):
        ended = threading.Event()
        try:
            team.run(task, stream)
        except (Exception, KeyboardInterrupt) as error:
            print(f"{task}: {error!r}", file=sys.stderr)
        ended.set()


if inspect.iscoroutinefunction(team.run):
    asyncio.run(drive_async())
else:
    drive_blocking()
team.shutdown()
# A thread may still wait for the model that hangs.
os._exit(0)
