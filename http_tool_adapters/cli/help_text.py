"""What `--help` says of each command."""

from typing import NamedTuple


class Help(NamedTuple):
    """One command's page of help. Its first example also stands on the front page."""

    operands: str
    summary: str
    examples: list[str]
    details: str = ""


_VALUES = """\
arguments:
  limit=5 draft=true        converted to the type that the tool asks for
  tag=a tag=b               a list; so is tag='["a","b"]'
  owner.name=Ada            a member of an object; so is owner='{"name":"Ada"}'
  extra:=null               JSON, whatever the type
  photo=@cat.png            a file, or its text; @- is stdin, and @@ a plain @

It exits 0 for a 2xx answer, 1 for another status or a network failure, and 2
for a wrong command."""

COMMANDS = {
    "list": Help(
        "SOURCE [QUERY]",
        "list the tools, or the best matches for a query",
        ["openapi.json 'close an issue'", "https://api.example.com/openapi.json --read-only"],
    ),
    "show": Help(
        "SOURCE TOOL",
        "show a tool's description and arguments",
        ["openapi.json get_issue", "tools.yaml get_issue --json"],
    ),
    "call": Help(
        "SOURCE TOOL [name=value ...]",
        'call a tool, and print {"status", "body"} as JSON',
        [
            "openapi.json get_issue id=7 --bearer '${env:TOKEN}'",
            "tools.yaml create_issue title=Bug labels=ui labels=urgent --dry-run",
            "https://api.example.com get path=/issues query.state=open --kind base_url",
            "tools.yaml get_avatar user=ada --output ada.png",
        ],
        _VALUES,
    ),
    "save": Help(
        "SOURCE FILE",
        "write the tools to a YAML or JSON file, less credentials",
        ["openapi.json tools.yaml --include 'issue*'"],
    ),
    "serve": Help(
        "SOURCE",
        "serve the tools to an MCP client, on stdio",
        ["openapi.json --bearer '${env:TOKEN}' --code read"],
    ),
}


def front_page() -> str:
    return "\n".join(
        [
            "usage: http-tools COMMAND SOURCE [options]\n",
            "Try an HTTP API, or serve it to an agent. SOURCE is a tool file, or the path or",
            "URL of an OpenAPI description, a Postman collection, a HAR recording or a GraphQL",
            "schema. With --kind graphql or --kind base_url, it is the API's own address.",
            "\ncommands:",
            *(f"  {name:7}{page.summary}" for name, page in COMMANDS.items()),
            "\nexamples:",
            *(f"  http-tools {name} {page.examples[0]}" for name, page in COMMANDS.items()),
            "\nFor a command's options: http-tools COMMAND --help",
        ]
    )


def epilog(command: str) -> str:
    page = COMMANDS[command]
    examples = [f"  http-tools {command} {example}" for example in page.examples]
    return "\n".join([page.details, "", "examples:", *examples]).lstrip()
