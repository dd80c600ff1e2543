"""A pack's page, with its open review."""

from fastapi import APIRouter

router = APIRouter()
