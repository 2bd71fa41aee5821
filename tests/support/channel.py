"""Serves, on loopback, a conda channel whose one package stands in for Bats.

Usage: channel.py FOLDER. The address goes to FOLDER/url and each request to FOLDER/requests.
While FOLDER/stall exists, a download stops halfway. If FOLDER/busy exists, each page is refused
the first time; if FOLDER/slow does, the download trickles. The package has the constraint of
conda-forge's CUDA 13 packages, and the channel's CMake needs a glibc that no machine has.
"""

import hashlib
import io
import json
import sys
import tarfile
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FOLDER = Path(sys.argv[1])
INDEX = {"name": "bats-core", "version": "1.13.0", "build": "0", "build_number": 0, "depends": []}
PACKAGE = "bats-core-1.13.0-0.tar.bz2"


def make_package():
    program = b"#!/bin/sh\necho Bats 1.13.0\n"
    entry = {"_path": "bin/bats", "path_type": "hardlink", "size_in_bytes": len(program)}
    files = {
        "bin/bats": program,
        "info/index.json": json.dumps(INDEX).encode(),
        "info/paths.json": json.dumps({"paths_version": 1, "paths": [entry]}).encode(),
    }
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(data), 0o755
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


DATA = make_package()
RECORD = INDEX | {"subdir": "noarch", "size": len(DATA), "sha256": hashlib.sha256(DATA).hexdigest()}
RECORDS = {
    PACKAGE: RECORD | {"constrains": ["__cuda >=13"]},
    "cmake-4.4.4-0.tar.bz2": RECORD
    | {"name": "cmake", "version": "4.4.4", "depends": ["__glibc >=99"]},
}
PAGES = {
    "/noarch/repodata.json": json.dumps({"packages": RECORDS}).encode(),
    f"/noarch/{PACKAGE}": DATA,
}
REFUSED = set()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = PAGES.get(self.path, b"")
        if (FOLDER / "busy").exists() and (self.command, self.path) not in REFUSED:
            REFUSED.add((self.command, self.path))
            return self.send_error(503)
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "HEAD":
            return
        self.wfile.write(body[:100])
        with open(FOLDER / "requests", "a") as log:
            print(self.path, file=log)
        while body is DATA and (FOLDER / "stall").exists():
            time.sleep(0.05)
        for start in range(100, len(body), 40):
            time.sleep(0.2 * (body is DATA and (FOLDER / "slow").exists()))
            self.wfile.write(body[start : start + 40])

    do_HEAD = do_GET


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
(FOLDER / "url").write_text(f"http://127.0.0.1:{server.server_port}")
server.serve_forever()
