"""The scene library, and each scene's openings."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from apps.dashboard.replies import done, page
from apps.dashboard.shop import CurrentShop
from apps.operations.own_scenes import add_scene, library, scene_named, set_corners, try_out
from apps.operations.scenes import RoomsRequest, make_scenes, remove_scene
from shopforge.errors import ShopForgeError
from shopforge.imaging.compositor.corners import parse_corners
from shopforge.imaging.compositor.scene_files import MAX_SCENE_BYTES

router = APIRouter(prefix="/scenes")


@router.get("")
async def library_page(request: Request, shop: CurrentShop) -> Response:
    can_make = shop.environment.gemini_api_key is not None
    return page(request, "scenes/library.html", scenes=await library(shop), can_make=can_make)


@router.post("", max_body_size=MAX_SCENE_BYTES)
async def add(request: Request, shop: CurrentShop, scene: UploadFile) -> Response:
    added = await add_scene(shop, scene.filename or "scene", await scene.read())
    return done(request, f"/scenes/{added.name}", "New packs will use it." if added.sure else "")


@router.post("/make")
async def make(
    request: Request,
    shop: CurrentShop,
    wish: Annotated[str, Form()],
    frame: Annotated[str, Form()],
) -> Response:
    rooms = RoomsRequest.model_validate({"wish": wish, "count": 1, "frame": frame})
    (made,) = await make_scenes(shop, rooms)
    if made.fault:
        raise ShopForgeError(f"The room that Gemini made cannot be used: {made.fault}")
    return done(request, f"/scenes/{made.name}", "New packs will use it.")


@router.get("/{name}")
async def scene_page(request: Request, shop: CurrentShop, name: str) -> Response:
    return page(request, "scenes/scene.html", scene=await scene_named(shop, name))


@router.get("/{name}/filled.jpg")
async def filled(shop: CurrentShop, name: str) -> Response:
    jpeg = await asyncio.to_thread(try_out, shop.store, await scene_named(shop, name))
    return Response(jpeg, media_type="image/jpeg")


@router.post("/{name}/corners")
async def correct(
    request: Request,
    shop: CurrentShop,
    name: str,
    corners: Annotated[list[str], Form(default_factory=list)],
) -> Response:
    scene = await set_corners(shop, name, [parse_corners(each) for each in corners])
    return done(request, f"/scenes/{scene.name}", "Saved. New packs will use these corners.")


@router.post("/{name}/remove")
async def remove(request: Request, shop: CurrentShop, name: str) -> Response:
    await remove_scene(shop, name)
    return done(request, "/scenes", f"Removed {name}. Packs that already use it keep it.")
