"""Start a Ray that talks to nothing but loopback, or join a cluster."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from chemid_spacy.formats.records import InputError

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# The reader runs ahead until its share of this is full.
_OBJECT_STORE_BYTES = 500_000_000


def check_ray(address: str | None) -> None:
    """Ray itself tries a wrong address for many minutes."""
    if not (find_spec("ray") and find_spec("pyarrow") and find_spec("pandas")):
        raise InputError('--ray needs the ray extra: pip install "en_chemid[ray]"')
    if address is None:
        return
    try:
        parts = urlsplit(f"//{address}")
        if not (parts.hostname and parts.port) or parts.path:
            raise ValueError
        socket.create_connection((parts.hostname, parts.port), timeout=10).close()
    except ValueError:
        raise InputError(f"--ray-address takes the head's HOST:PORT, not {address}") from None
    except OSError as error:
        raise InputError(f"no Ray answers at {address}: {error.strerror or error}") from None


@contextmanager
def ray_session(address: str | None, local_cpus: int | None = None) -> Iterator[Any]:
    """Enter it before anything imports Ray, which reads these variables once."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address is None or urlsplit(f"//{address}").hostname in _LOOPBACK:
        # On Linux too, this binds Ray to loopback. Without it, Ray replaces even a loopback
        # address with the one it learns from a socket toward a public DNS server.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        try:
            context = ray.init(address, **quiet) if address else _start(local_cpus, quiet)
        except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
            action = f"join the Ray at {address}" if address else "start Ray"
            raise InputError(f"cannot {action}: {str(error) or repr(error)}") from None
        yield context
    finally:
        ray.shutdown()


def _start(cpus: int | None, options: dict[str, Any]) -> Any:
    # Imported here, since every command loads this module and mock brings in asyncio.
    from unittest import mock

    import ray
    from ray._private.node import Node

    # With no dashboard and no usage statistics, Ray still starts its API server, whose one job
    # is then to ask the cloud metadata addresses where it runs. No setting turns that off.
    with mock.patch.object(Node, "start_api_server"):
        return ray.init(
            "local",
            num_cpus=cpus,
            num_gpus=0,
            # A TPU that Ray detects is looked up at a metadata address too.
            resources={"TPU": 0},
            object_store_memory=_OBJECT_STORE_BYTES,
            include_dashboard=False,
            **options,
        )
