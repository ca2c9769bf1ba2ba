"""`rodent-server up`: starts a local deployment, and keeps it running until it is interrupted."""

import os
import signal
import time
from contextlib import ExitStack, suppress
from datetime import timedelta
from pathlib import Path

import rodent
from rodent.cli.output import complain, print_table, say
from rodent.errors import RodentError
from rodent_infra.accounts import api_token_for, sign_in_token_for
from rodent_infra.database import driver, migrate, transaction
from rodent_infra.local.portal import build_portal
from rodent_infra.local.processes import Process
from rodent_infra.local.stack import HOST, Stack, is_free

LOCAL_ACCOUNT = "local@rodent-lab.localhost"
EXAMPLE_RUNS = 200
RESTART_SECONDS = 1.0
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def launch(folder: Path, port: int) -> None:
    stack = Stack(folder)
    for number in _STOP_SIGNALS:
        if (number, signal.getsignal(number)) != (signal.SIGHUP, signal.SIG_IGN):  # under nohup
            signal.signal(number, _interrupt)
    with suppress(KeyboardInterrupt), stack.claimed(), ExitStack() as running:
        if not is_free(port):
            raise RodentError(f"Port {port} is in use. Choose another with --port.")

        def start(processes: list[Process]) -> list[Process]:
            for process in processes:
                running.callback(process.stop)
                process.start()
            for process in processes:
                running.callback(process.ask_to_stop)  # so that they stop side by side
            for process in processes:
                process.wait_until_ready()
            return processes

        say(f"Starting Rodent Lab, with its data in {stack.folder}")
        build_portal(stack.folder / "portal")
        servers = start([stack.postgres(), stack.redis(), stack.mailpit()])
        migrate(stack.admin)
        say("Starting the services. The first time, the worker compiles the engine.")
        *internal, gateway = stack.services(port)
        services = start(internal) + start([gateway])
        _welcome(stack, f"http://{HOST}:{port}")
        _watch(servers + services)


def _interrupt(number: int, frame: object) -> None:
    for other in _STOP_SIGNALS:  # a second Ctrl-C must not cut the stopping short
        signal.signal(other, signal.SIG_IGN)
    say("\nStopping.")
    raise KeyboardInterrupt


def _welcome(stack: Stack, url: str) -> None:
    with transaction(stack.admin) as connection:
        was_used = driver(connection).execute("select from projects limit 1").rowcount
    if not (was_used or (stack.folder / "welcomed").exists()):
        os.environ["no_proxy"] = HOST  # the token must not go to the user's web proxy
        token = api_token_for(stack.admin, LOCAL_ACCOUNT, timedelta(minutes=10))
        _run_example(rodent.login(url, token=token))
    (stack.folder / "welcomed").touch()
    say(("Rodent Lab is ready", "bold green"), f" at {url}. Ctrl-C stops it.")
    say(f"  API reference: {url}/docs")
    if link := sign_in_token_for(stack.admin, LOCAL_ACCOUNT):
        say(f"  Sign in, once, as {LOCAL_ACCOUNT}: {url}/api/v1/auth/link?token={link}")
    say(f"  Mail it sends: http://mail:{stack.keys['mail']}@{stack.address('mail')}")


def _run_example(client: rodent.Client) -> None:
    with client:
        project = client.create_project("Example project", template="light_dark_box")
        (experiment,) = project.experiments()
        table = experiment.submit_batch(range(1, EXAMPLE_RUNS + 1)).wait(timeout=120).to_dataframe()
    say(f"\nAn example batch from the queue, {len(table)} simulated runs of the light-dark box:\n")
    measures = table[["distance_cm", "light.time_s", "dark.time_s"]]
    rows = [
        (name, f"{values.mean():,.1f}", f"{values.std():,.1f}") for name, values in measures.items()
    ]
    print_table(("Measure", "Mean", "SD"), rows)


def _watch(processes: list[Process]) -> None:
    while True:
        time.sleep(0.2)
        for process in processes:
            process.trim_log()
            if not process.alive and time.monotonic() > process.started_at + RESTART_SECONDS:
                complain(
                    "Warning",
                    f"{process.name} stopped, and is starting again. See {process.log_path}",
                )
                process.start()
