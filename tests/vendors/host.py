"""Stands in for wherever an owner shares a folder."""

from tests.vendors.server import Response, StandIn


class FileHost(StandIn):
    def reset(self):
        super().reset()
        self.pages = {}

    def answer(self, request):
        return self.pages.get(request.path, Response(404))
