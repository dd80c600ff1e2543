"""The shirt store's operator."""

from fastapi import APIRouter

router = APIRouter()
