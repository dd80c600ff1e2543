"""The one way to connect to a shop's Temporal."""

from temporalio.client import Client
from temporalio.contrib.pydantic import pydantic_data_converter

from apps.stack.endpoints import Endpoints
from apps.stack.ports import LOOPBACK
from shopforge.environment import Environment
from shopforge.errors import OutageError


async def connect(endpoints: Endpoints, environment: Environment) -> Client:
    address = endpoints.temporal_address
    # A server on this machine has no login, and a key would switch TLS on.
    key = None if address.startswith(f"{LOOPBACK}:") else environment.temporal_api_key
    try:
        return await Client.connect(
            address,
            namespace=endpoints.temporal_namespace,
            api_key=key.get_secret_value() if key else None,
            data_converter=pydantic_data_converter,
        )
    except (RuntimeError, ValueError) as error:
        raise OutageError(f"Cannot reach Temporal at {address}.") from error
