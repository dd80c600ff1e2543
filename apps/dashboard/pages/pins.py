"""The pins review and the calendar."""

from fastapi import APIRouter

router = APIRouter()
