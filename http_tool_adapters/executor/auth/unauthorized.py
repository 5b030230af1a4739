"""Says which credentials a tool was never given, when the service asks for them."""

from http_tool_adapters.definition.model import Definition


def missing_credentials(definition: Definition, status: int) -> list[str]:
    """The note for a 401, unless credentials were added since the tool was imported."""
    wanted = definition.options.get("security")
    if status != 401 or not wanted or definition.credential_keys or "auth" in definition.options:
        return []
    return [
        f"this tool was given no credentials, and the API asks for {', or '.join(wanted)}; "
        "no argument can supply them, so tell the user"
    ]
