"""Reads a request's query, form and uploads as a server would."""

from dataclasses import dataclass
from email.parser import BytesHeaderParser
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Part:
    filename: str
    data: bytes


def route_of(request):
    return urlsplit(request.path).path


def query_of(request):
    return dict(parse_qsl(urlsplit(request.path).query, keep_blank_values=True))


def form_of(request):
    """Of a repeated key the last value stands. A part with a file name is a `Part`."""
    kind = request.headers.get_content_type()
    if kind == "application/x-www-form-urlencoded":
        return dict(parse_qsl(request.body.decode(), keep_blank_values=True))
    boundary = request.headers.get_boundary()
    if kind != "multipart/form-data" or not boundary:
        return {}
    form = {}
    for section in (b"\r\n" + request.body).split(f"\r\n--{boundary}".encode())[1:-1]:
        head, _, data = section.removeprefix(b"\r\n").partition(b"\r\n\r\n")
        headers = BytesHeaderParser().parsebytes(head)
        name = headers.get_param("name", header="content-disposition")
        filename = headers.get_filename()
        form[name] = Part(filename, data) if filename else data.decode()
    return form
