"""Real handshakes."""

import datetime
import ssl

import pytest

from http_tool_adapters import DefinitionError, HttpExecutor, HttpTool, NetworkError
from tests.support.servers import redirect


def secure(service, executor=None, **tls):
    return HttpTool(name="t", url=service.url, tls=tls, executor=executor, overrides=["url"])


def test_an_own_authority_by_path_id_or_variable(call, serve, authority, monkeypatch):
    service = serve(tls=authority.server_context())
    with pytest.raises(NetworkError, match="CERTIFICATE_VERIFY_FAILED"):
        call(secure(service))
    assert call(secure(service, trusted_certs=[authority.path])).ok
    assert call(
        secure(service, HttpExecutor(certificates={"ca": authority.path}), trusted_certs=["ca"])
    ).ok
    monkeypatch.setenv("SSL_CERT_FILE", authority.path)
    assert call(secure(service)).ok


def test_a_refused_certificate_is_not_retried(call, serve, authority, dns):
    lookups = []
    dns["localhost"] = lambda: lookups.append(1) or ["127.0.0.1"]
    url = serve(tls=authority.server_context()).url.replace("127.0.0.1", "localhost")
    with pytest.raises(NetworkError, match="CERTIFICATE"):
        call(HttpTool(name="t", url=url, retries=2))
    assert len(lookups) == 1


def test_loose_checks_the_chain_but_not_the_name(call, serve, authority):
    service = serve(tls=authority.server_context("elsewhere.test"))
    assert call(secure(service, loose=True, trusted_certs=[authority.path])).ok
    for tls in ({"loose": True}, {"trusted_certs": [authority.path]}):
        with pytest.raises(NetworkError, match="CERTIFICATE"):
            call(secure(service, **tls))


def test_trust_all_warns_and_holds_only_at_the_origin(call, serve, authority):
    expired = {
        "not_before": datetime.datetime(2001, 1, 1),
        "not_after": datetime.datetime(2002, 1, 1),
    }
    service, second = (serve(tls=authority.server_context(**expired)) for _ in range(2))
    with pytest.warns(UserWarning, match="trust_all") as caught:
        tool = secure(service, trust_all=True)
    assert caught[0].filename == __file__
    assert call(tool).ok
    with pytest.raises(NetworkError, match="CERTIFICATE"):
        call(tool, {"url": second.url})
    with pytest.raises(NetworkError, match="CERTIFICATE"):
        call(secure(service))  # nor is the relaxed connection shared


def test_mutual_tls(call, serve, authority):
    service = serve(tls=authority.server_context(clients=ssl.CERT_REQUIRED))
    certificate, key, both = authority.client_files()
    executor = HttpExecutor(certificates={"me": (certificate, key)})
    for name in ("me", both):
        call(secure(service, executor, certs=[name], trusted_certs=[authority.path]))
        assert service.last.client_certificate["subjectAltName"] == (("DNS", "client.test"),)
    with pytest.raises(NetworkError):
        call(secure(service, executor, trusted_certs=[authority.path]))


def test_the_client_certificate_stays_at_the_origin(call, serve, authority, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", authority.path)
    service, second = (
        serve(tls=authority.server_context(clients=ssl.CERT_OPTIONAL)) for _ in range(2)
    )
    service.respond = lambda _: redirect(second.url)
    call(secure(service, certs=[authority.client_files()[2]]))
    assert (bool(service.last.client_certificate), second.last.client_certificate) == (True, None)


def test_large_bodies_both_ways(call, serve, authority):
    service, text = serve(tls=authority.server_context()), "0123456789" * 300_000
    service.answer(text)
    assert call(secure(service, trusted_certs=[authority.path]).replace(body=text)).body == text
    assert service.last.body == text.encode()


def test_a_service_that_does_not_speak_tls(call, server):
    with pytest.raises(NetworkError, match="could not connect") as caught:
        call(HttpTool(name="t", url=server.url.replace("http", "https"), body="x"))
    assert "may have arrived" not in str(caught.value)


def test_a_file_that_is_no_certificate(server, authority):
    with pytest.raises(DefinitionError, match=r"tls\.certs: .* cannot be loaded"):
        secure(server, certs=[authority.path])
