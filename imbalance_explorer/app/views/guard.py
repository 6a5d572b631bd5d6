"""Who may visit: this computer alone, until sharing is switched on."""

import ipaddress
import os
import socket
from collections.abc import Iterable

import psutil
from bokeh.document import Document

from imbalance_explorer.app.views.internals import visitor_of

SHARE = "IMBALANCE_EXPLORER_SHARE"
_PRIVATE = (
    "This app serves only its own computer, and not through a proxy. "
    f"To share it, start it with --share, or with {SHARE}=1."
)
_FORWARDING = ("forwarded", "x-forwarded", "x-original-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")


def may_visit(address: str, headers: Iterable[str] = ()) -> bool:
    """`panel serve` listens on every interface, and a proxy makes every visitor look local."""
    if os.environ.get(SHARE) == "1":
        return True
    if any(name.lower().startswith(_FORWARDING) for name in headers):
        return False
    visitor = ipaddress.ip_address(address)
    return (getattr(visitor, "ipv4_mapped", None) or visitor).is_loopback


def refusal(document: Document) -> str:
    """What to show this document's visitor in place of the app, or nothing if they may see it."""
    visitor = visitor_of(document)
    return "" if visitor is None or may_visit(*visitor) else _PRIVATE


def own_addresses() -> list[str]:
    """This computer's addresses on the networks that it is connected to."""
    up = {name for name, interface in psutil.net_if_stats().items() if interface.isup}
    entries = (entry for name, entries in psutil.net_if_addrs().items() if name in up for entry in entries)
    found = (ipaddress.ip_address(entry.address) for entry in entries if entry.family == socket.AF_INET)
    return [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
