"""The process that the VEP plugin starts. It agrees terms on stdin, then serves a socket.

The plugin puts the socket in a private folder under TMPDIR. This process ends when VEP does, and
removes both. If it dies first, the plugin stops VEP.
"""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingUnixStreamServer
from threading import Lock, Thread

import msgspec

from vep_acmg.config.policy import Policy
from vep_acmg.errors import UsageError, VepAcmgError
from vep_acmg.vep_plugin.answers import Answerer, Offer

PROTOCOL = 3


def serve(path: Path, policy: Policy) -> None:
    """Answer until stdin ends, which it does however VEP ends; then remove the socket."""
    with suppress(OSError):
        os.setsid()  # A signal to all of VEP's processes leaves this one to clean up.

    answerer: Answerer | None = None

    def finish() -> None:
        _remove(path)
        if answerer:
            for warning in answerer.warnings():
                print(f"vep-acmg: warning: {warning}", file=sys.stderr, flush=True)

    def leave(*_: object) -> None:
        finish()
        os._exit(0)  # An exception could land in the middle of the ordinary way out.

    signal.signal(signal.SIGTERM, leave)
    try:
        if offer := sys.stdin.buffer.readline():
            answerer = Answerer(_read_offer(offer), policy)
            _listen(path, answerer)
            sys.stdout.buffer.write(msgspec.json.encode(answerer.terms()) + b"\n")
            sys.stdout.buffer.flush()
            sys.stdin.buffer.read()
    finally:
        finish()


def _remove(socket: Path) -> None:
    with suppress(OSError):
        if socket.is_socket():
            socket.unlink()
        socket.parent.rmdir()


def _read_offer(line: bytes) -> Offer:
    with suppress(msgspec.DecodeError):
        if (offer := msgspec.json.decode(line, type=Offer)).protocol == PROTOCOL:
            return offer
    raise UsageError("the plugin is of another version; run `vep-acmg plugin install` again")


def _listen(path: Path, answerer: Answerer) -> None:
    """Serve in threads: VEP's workers are short-lived, and a fork for each would lose caches."""
    one_at_a_time = Lock()

    class Connection(StreamRequestHandler):
        def handle(self) -> None:
            with suppress(ConnectionError):
                while (request := self.rfile.readline()).endswith(b"\n"):
                    try:
                        with one_at_a_time:
                            answer = answerer.answer(request)
                    except VepAcmgError as error:  # Hanging up stops VEP.
                        print(f"vep-acmg: error: {error}", file=sys.stderr, flush=True)
                        return
                    self.wfile.write(answer)

    class Server(ThreadingUnixStreamServer):
        daemon_threads = True
        request_queue_size = 256

    Thread(target=Server(str(path), Connection).serve_forever, daemon=True).start()
