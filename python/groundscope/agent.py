"""Serves a function as an agent."""

from __future__ import annotations

import base64
import io
import json
import threading
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from ._json import dumps


@dataclass(frozen=True)
class Task:
    """One image and one query. Boxes are pixels of this image."""

    jpeg: bytes
    query: str
    width: int
    height: int

    @property
    def file(self) -> io.BytesIO:
        """For `PIL.Image.open`."""
        return io.BytesIO(self.jpeg)


Agent = Callable[[Task], Mapping[str, Any]]


def agent_server(agent: Agent, port: int = 8100, *, host: str = "127.0.0.1", at_once: int = 1) -> ThreadingHTTPServer:
    """The server, not yet started. `at_once` calls run together; most models take one."""
    turns = threading.Semaphore(at_once)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            try:
                sent = json.loads(self.rfile.read(int(self.headers["content-length"])))
                task = Task(base64.b64decode(sent["image"].split(",")[1]), sent["query"], sent["width"], sent["height"])
                with turns:
                    status, body = 200, dumps(dict(agent(task)))
            except Exception as error:
                traceback.print_exc()
                # This status fails the one sample, where a 500 would be tried again and then pause the run.
                status, body = 422, dumps({"error": {"message": f"{type(error).__name__}: {error}"}})
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_: Any) -> None:
            pass

    return ThreadingHTTPServer((host, port), Handler)


def serve(agent: Agent, port: int = 8100, *, host: str = "127.0.0.1", at_once: int = 1) -> None:
    """Answers Groundscope's calls until it is interrupted."""
    with agent_server(agent, port, host=host, at_once=at_once) as server:
        print(f"agent.url=http://{host}:{server.server_port}", flush=True)
        server.serve_forever()
