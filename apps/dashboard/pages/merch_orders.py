"""The shirt store's orders."""

from fastapi import APIRouter

router = APIRouter()
