"""A visitor that speaks Bokeh's protocol and draws nothing, so that two cores can play a whole class."""

import asyncio
import json
import re
import time

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect


class Visitor:
    """`frames` holds the time and the epochs of each update to the curves, and `texts` all the HTML sent."""

    def __init__(self):
        self.frames, self.texts, self.errors = [], [], []

    async def arrive(self, url):
        page = (await AsyncHTTPClient().fetch(url, request_timeout=120)).body.decode()
        address = re.sub(r"^http([^?]*).*", r"ws\1/ws", url)
        self._socket = await websocket_connect(address, subprotocols=["bokeh", re.search(r'"token":"(.+?)"', page)[1]])
        async with asyncio.timeout(120):
            await self._socket.read_message()  # the server's greeting: until then it is not listening
            self._send("PULL-DOC-REQ", {})
            while (part := await self._socket.read_message())[:6] != '{"doc"':
                pass
        self._document = json.loads(part)
        self._event("document_ready")
        self._listening = asyncio.create_task(self._listen())
        return self

    def press(self, label):
        self._event("data_event", model={"id": _transport(self._document)}, data=label)

    async def until(self, condition, seconds=120):
        async with asyncio.timeout(seconds):
            while not condition(self):
                await asyncio.sleep(0.02)

    async def leave(self):
        self._socket.close()
        await self._listening

    async def _listen(self):
        while (part := await self._socket.read_message()) is not None:
            if isinstance(part, str) and '"msgtype": "ERROR"' in part:
                self.errors.append(part)
            for event in json.loads(part)["events"] if part[:10] == '{"events":' else ():
                if event["kind"] == "ColumnsStreamed":
                    self.frames.append((time.perf_counter(), dict(event["data"]["entries"])))
                elif event.get("attr") == "html":
                    self.texts.append(event["new"])

    def _event(self, name, **values):
        event = {"type": "event", "name": name, "values": {"type": "map", "entries": list(values.items())}}
        self._send("PATCH-DOC", {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}]})

    def _send(self, kind, content):
        for part in {"msgid": "1", "msgtype": kind}, {}, content:
            self._socket.write_message(json.dumps(part))


def _transport(node):
    if isinstance(node, dict) and isinstance(data := node.get("attributes", {}).get("data"), dict):  # noqa: SIM102
        if data.get("name", "").startswith("Transport"):
            return node["id"]
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return next(filter(None, (_transport(child) for child in children)), None)


async def a_class(url, size, frames):
    """One visitor trains a large pool while `size` others, each with a seed of their own, press Play at once."""
    pupils = [await Visitor().arrive(f"{url}?train.seed={seed}") for seed in range(size)]
    analyst = await Visitor().arrive(f"{url}?page=ensembles&data.source=credit_card_default")
    await analyst.until(lambda visitor: any("Trained" in text for text in visitor.texts))
    for pupil in pupils:
        pupil.frames.clear()
        pupil.press("Play")
    pressed = time.perf_counter()
    for pupil in pupils:
        await pupil.until(lambda visitor: len(visitor.frames) >= frames)
    for visitor in (analyst, *pupils):
        await visitor.leave()
    return pupils, analyst, pressed


async def a_queue(url):
    """A visitor waits behind another's pool, whose tab then closes. Also gives the seconds until they move up."""

    def said(words):
        return lambda visitor: any(words in text for text in visitor.texts)

    large = f"{url}?page=ensembles&data.source=credit_card_default&ensembles.preset=paper"
    first = await Visitor().arrive(f"{large}&ensembles.folds=10")
    await first.until(said("Trained"))
    second = await Visitor().arrive(f'{large}&ensembles.learners=["logistic_regression"]&ensembles.samplings=["none"]')
    await second.until(said("Queued"))
    second.texts.clear()
    closed = time.perf_counter()
    await first.leave()
    await second.until(lambda visitor: said("Train")(visitor) or said("Your ensemble")(visitor))
    waited = time.perf_counter() - closed
    await second.until(said("Your ensemble of 1"))
    await second.leave()
    return second, waited
