"""A sample API and scripted models for the demo and the notebooks. Not part of the public API."""

from http_tool_adapters.demo.server import SampleApi

__all__ = ["SampleApi"]
