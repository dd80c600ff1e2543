import httpx2
import pytest

from shopforge.messages.holds import Vendor
from shopforge.vendors.errors import ReplyLostError, VendorDownError
from shopforge.vendors.http import send_once


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (httpx2.ConnectError, VendorDownError),
        (httpx2.ProxyError, VendorDownError),
        (httpx2.PoolTimeout, VendorDownError),
        (httpx2.ReadTimeout, ReplyLostError),
        (httpx2.WriteError, ReplyLostError),
    ],
)
async def test_only_a_request_that_may_have_arrived_is_in_doubt(fault, kind):
    def fail(_):
        raise fault("No.")

    async with httpx2.AsyncClient(transport=httpx2.MockTransport(fail)) as http:
        with pytest.raises(kind):
            await send_once(http, http.build_request("POST", "http://etsy.invalid"), Vendor.ETSY, 5)
