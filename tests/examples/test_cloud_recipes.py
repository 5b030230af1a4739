"""The recipes of docs/reference/credentials.md, run against services on loopback."""

import httpx2
import pytest
from azure.identity import ClientSecretCredential
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from http_tool_adapters import DefinitionError
from tests.examples.test_docs import ROOT, blocks
from tests.support.servers import Response


def recipe(name):
    [source] = [
        b for b in blocks(ROOT / "docs/reference/credentials.md", "python") if f"def {name}(" in b
    ]
    names = {}
    exec(source, names)
    return names[name]


def is_signed_by(credentials, request):
    """By botocore's signer, over the request as it arrived."""
    fields = dict(part.split("=") for part in request.headers["authorization"].split()[1:])
    signed = {name: request.headers[name] for name in fields["SignedHeaders"][:-1].split(";")}
    url = f"http://{request.headers['host']}{request.path}"
    again = AWSRequest(request.method, url, signed, request.body, dict(request.query))
    again.context["timestamp"] = request.headers["x-amz-date"]
    signer = SigV4Auth(credentials, "execute-api", "eu-west-1")
    text = signer.string_to_sign(again, signer.canonical_request(again))
    return signer.signature(text, again) == fields["Signature"]


@pytest.mark.parametrize(("secret", "status"), [("the-secret-key", 200), ("another-key", 403)])
def test_the_aws_signature_verifies(call, server, secret, status):
    known = Credentials("AKIDEXAMPLE", "the-secret-key", "the-session-token")
    server.respond = lambda request: Response(
        request.headers["x-amz-security-token"], 200 if is_signed_by(known, request) else 403
    )
    tool = recipe("aws_orders")(server.url, "AKIDEXAMPLE", secret, "the-session-token")
    result = call(tool, {"shop": "Café & Co/2: a,b", "item": "thé"})
    assert (result.status, result.body) == (status, "***")


def test_azures_provider_gives_and_caches_the_token(call, serve, server, authority):
    entra = serve(tls=authority.server_context())
    endpoints = {
        f"{kind}_endpoint": f"{entra.url}/acme/{kind}" for kind in ("authorization", "token")
    }
    entra.respond = lambda request: Response(
        {"access_token": "from-the-sdk", "expires_in": 3600, "token_type": "Bearer"}
        if request.method == "POST"
        else endpoints | {"issuer": f"{entra.url}/acme/v2.0"}
    )
    with ClientSecretCredential(
        "acme",
        "app",
        "secret",
        authority=entra.url,
        disable_instance_discovery=True,
        connection_verify=authority.path,
    ) as credential:
        tool = recipe("azure_subscriptions")(server.url, credential)
        call(tool), call(tool)
    assert [sent.headers["authorization"] for sent in server.received] == [
        "Bearer from-the-sdk"
    ] * 2
    [asked] = [dict(sent.form) for sent in entra.received if sent.method == "POST"]
    assert asked["scope"] == "https://management.azure.com/.default"


def test_an_auth_of_httpx2_is_refused_with_the_reason(make):
    with pytest.raises(DefinitionError, match=r"auth: must be an httpx\.Auth; .* from httpx2"):
        make(auth=httpx2.BasicAuth("user", "password"))
