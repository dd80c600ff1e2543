"""The two ways a route answers: with a page, or by sending the owner on."""

from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import Form, Path, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from apps.dashboard.controls import in_page_words
from apps.dashboard.rendering import render
from apps.dashboard.shop import cookie_name

# A cookie holds 4,096 bytes, and one character can take twelve.
MAX_CONFIRMATION = 320

# In a path. Postgres would refuse a larger number with an error of its own.
RowId = Annotated[int, Path(ge=1, lt=2**31)]
FormText = Annotated[str, Form()]


def page(request: Request, template: str, /, status: int = 200, **context: object) -> Response:
    cookie = cookie_name(request, "said")
    said = unquote(request.cookies.get(cookie, ""))
    html = render(template, here=request.scope["path"], confirmation=said, **context)
    response = HTMLResponse(html, status)
    if said:
        response.delete_cookie(cookie)
    return response


def done(request: Request, path: str, confirmation: str = "") -> Response:
    """Ends a form's work. The page at `path` shows the confirmation, once."""
    response = (
        JSONResponse({"next": path}) if is_from_script(request) else RedirectResponse(path, 303)
    )
    if confirmation:
        said = quote(in_page_words(confirmation)[:MAX_CONFIRMATION], safe="")
        response.set_cookie(cookie_name(request, "said"), said, max_age=60, httponly=True)
    return response


def is_from_script(request: Request) -> bool:
    """`app.js` sends forms itself, so that a refusal leaves what was typed in place."""
    return request.headers.get("accept") == "application/json"
