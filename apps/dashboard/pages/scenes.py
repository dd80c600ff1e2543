"""The owner's own scenes."""

from fastapi import APIRouter

router = APIRouter()
