"""The shirt store's drops."""

from fastapi import APIRouter

router = APIRouter()
