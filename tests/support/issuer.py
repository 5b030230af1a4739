"""Authlib's authorization server, set to rotate refresh tokens and to punish their reuse."""

import secrets
import threading
from dataclasses import dataclass

from authlib.integrations.flask_oauth2 import AuthorizationServer
from authlib.oauth2.rfc6749 import ClientMixin, TokenMixin, grants
from flask import Flask

from tests.support.servers import Response

SECRET = "the-client-secret"


@dataclass
class Client(ClientMixin):
    name: str

    def get_client_id(self):
        return self.name

    def get_allowed_scope(self, scope):
        return scope

    def check_client_secret(self, secret):
        return secret == SECRET

    def check_endpoint_auth_method(self, method, endpoint):
        return (method == "none") == (self.name == "public")

    def check_grant_type(self, grant_type):
        return True


@dataclass
class Token(TokenMixin):
    user: str
    is_spent: bool = False

    def check_client(self, client):
        return True

    def get_scope(self):
        return "read write"


class Issuer:
    """Serves tokens at `token_server`, and at `api` says whose an access token is."""

    def __init__(self, token_server, api):
        self.refresh_tokens, self.access_tokens, self.locked_out = {}, {}, set()
        self.server, self.url = token_server, token_server.url + "/token"
        self.has_rotated, self.may_answer = threading.Event(), threading.Event()
        self.may_answer.set()
        self._lock, self._app = threading.Lock(), self._application()
        token_server.respond, api.respond = self._token, self._whose

    def log_in(self, user):
        token = secrets.token_urlsafe()
        self.refresh_tokens[token] = Token(user)
        return token

    def _application(self):
        issuer, app = self, Flask(__name__)
        app.config["OAUTH2_REFRESH_TOKEN_GENERATOR"] = True

        class Rotation(grants.RefreshTokenGrant):
            INCLUDE_NEW_REFRESH_TOKEN = True
            TOKEN_ENDPOINT_AUTH_METHODS = ("client_secret_basic", "client_secret_post", "none")

            def authenticate_refresh_token(self, text):
                token = issuer.refresh_tokens.get(text)
                if token and token.is_spent:
                    issuer.locked_out.add(token.user)
                return token if token and token.user not in issuer.locked_out else None

            def authenticate_user(self, token):
                return token.user

            def revoke_old_credential(self, token):
                token.is_spent = True

            def revoke_refresh_token_tokens(self, *_):
                pass

        def save(token, request):
            self.access_tokens[token["access_token"]] = request.user
            self.refresh_tokens[token["refresh_token"]] = Token(request.user)

        server = AuthorizationServer(app, Client, save)
        server.register_grant(Rotation)
        app.post("/token")(lambda: server.create_token_response())
        return app

    def _token(self, request):
        with self._lock:
            answer = self._app.test_client().post(
                "/token", base_url="https://localhost", data=request.body, headers=request.headers
            )
        self.has_rotated.set()
        self.may_answer.wait(10)
        return Response(answer.json, answer.status_code)

    def _whose(self, request):
        user = self.access_tokens.get(request.headers["authorization"].removeprefix("Bearer "))
        return Response({"user": user}, 200 if user and user not in self.locked_out else 401)
