"""A stand-in for the APIs of Anthropic, OpenAI and Google that records each request. It listens on loopback only."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

ToolCall = tuple[str, dict[str, Any]]


class ModelApi(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests: list[str] = []
        self.tool_calls: list[ToolCall | None] = []
        """What the model asks of the client, one in each turn, before it answers. None is an answer in between."""
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"


class _Handler(BaseHTTPRequestHandler):
    server: ModelApi

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        self.server.requests.append(body)
        number = len(self.server.requests)
        if "/responses" in self.path:
            self._stream(_response(self._next_call(body), number))
        elif "enerateContent" in self.path:
            reply = _candidates(self._next_call(body))
            self._stream([reply]) if "stream" in self.path else self._send("application/json", json.dumps(reply))
        elif "count" in self.path:
            self._send("application/json", '{"input_tokens": 1, "totalTokens": 1}')
        else:
            self._stream(_message(self._next_call(body), number))

    def _next_call(self, body: str) -> ToolCall | None:
        """A request that offers no tools is one of the client's own, such as for a title."""
        return self.server.tool_calls.pop(0) if self.server.tool_calls and '"tools":[{' in body else None

    def _stream(self, events: list[dict[str, Any]]) -> None:
        named = ((f"event: {event['type']}\n" if "type" in event else "", json.dumps(event)) for event in events)
        self._send("text/event-stream", "".join(f"{name}data: {data}\n\n" for name, data in named))

    def _send(self, kind: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


def _response(call: ToolCall | None, number: int) -> list[dict[str, Any]]:
    """OpenAI's form. A tool whose only argument is `input` takes it as plain text."""
    item: dict[str, Any] = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "ok"}]}
    if call and call[1].keys() == {"input"}:
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": call[0], **call[1]}
    elif call:
        item = {"type": "function_call", "call_id": f"call_{number}", "name": call[0], "arguments": json.dumps(call[1])}
    end = {"type": "response.completed", "response": {"id": "r"}}
    return [{"type": "response.output_item.done", "item": item}, end]


def _candidates(call: ToolCall | None) -> dict[str, Any]:
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "ok"}
    return {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


def _message(call: ToolCall | None, number: int) -> list[dict[str, Any]]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    start = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "ok"}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    return [
        {"type": "message_start", "message": start},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]
