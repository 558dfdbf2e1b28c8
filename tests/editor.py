"""A client of `memlint server`, which speaks to a real process as an editor does."""

import json
import subprocess
import sys
import threading
from pathlib import Path


class Editor:
    def __init__(self, root, env, patience=10, folders=(), flags=(), **capabilities):
        self.root, self.count = Path(root), 0
        command = [sys.executable, "-m", "memlint", "server", *flags]
        self.server = subprocess.Popen(command, cwd=root, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._watchdog = threading.Timer(patience, self.server.kill)
        self._watchdog.start()
        self.shown, self.messages = {}, []
        workspace = [{"uri": folder.as_uri(), "name": folder.name} for folder in folders]
        self.ask(
            "initialize", processId=None, rootUri=self.uri(""), workspaceFolders=workspace, capabilities=capabilities
        )
        self.tell("initialized")

    def close(self):
        self._watchdog.cancel()
        self.server.kill()
        self.server.communicate()

    def uri(self, name):
        return (self.root / name).as_uri()

    def tell(self, method, id=None, **params):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | ({"id": id} if id else {})).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def until(self, wanted):
        while True:
            headers = list(iter(lambda: self.server.stdout.readline().strip(), b""))
            assert headers, "the server stopped, or never sent what was wanted"
            length = next(int(line.split(b":")[1]) for line in headers if line.startswith(b"Content-Length"))
            message = json.loads(self.server.stdout.read(length))
            if message.get("method") == "textDocument/publishDiagnostics":
                self.shown[message["params"]["uri"]] = [d["code"] for d in message["params"]["diagnostics"]]
            elif message.get("method") == "window/showMessage":
                self.messages.append(message["params"]["message"])
            if wanted(message):
                return message

    def ask(self, method, **params):
        self.count += 1
        self.tell(method, self.count, **params)
        return self.until(lambda message: message.get("id") == self.count and "method" not in message)["result"]

    def ask_at(self, method, name, line, character):
        return self.ask(method, textDocument={"uri": self.uri(name)}, position={"line": line, "character": character})

    def settled(self):
        """The rules that the editor shows for each URI, once the server has caught up."""
        self.ask_at("textDocument/hover", "none.md", 0, 0)
        return {uri: codes for uri, codes in self.shown.items() if codes}

    def open(self, name, text):
        document = {"uri": self.uri(name), "languageId": "markdown", "version": 1, "text": text}
        self.tell("textDocument/didOpen", textDocument=document)

    def change(self, name, text):
        document = {"uri": self.uri(name), "version": 2}
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def disk_changed(self, name):
        self.tell("workspace/didChangeWatchedFiles", changes=[{"uri": self.uri(name), "type": 2}])

    def diagnostics(self, name, *codes):
        """Waits until the file has exactly these."""

        def wanted(message):
            params = message.get("params") or {}
            return params.get("uri") == self.uri(name) and [d["code"] for d in params["diagnostics"]] == list(codes)

        return self.until(wanted)["params"]["diagnostics"]
